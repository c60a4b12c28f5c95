"""Finds an anchor's target by its name, and gives the target's present digest."""

from __future__ import annotations

from firsthand.messages.common import State
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.answers.anchors import fingerprints
from firsthand_indexer.answers.anchors.checkout import Checkout, Found, NotReady
from firsthand_indexer.answers.anchors.fingerprints import Digest
from firsthand_indexer.model.nodes import COMMIT, ENDPOINT, FILE, HTTP, SCHEMA, TABLE
from firsthand_indexer.model.overloads import has_overloads
from firsthand_indexer.model.symbols import ID_SEPARATOR, Symbol
from firsthand_indexer.snapshot.symbol_names import singles_out


def key_of(symbol: Symbol) -> str:
    return fingerprints.key_of(symbol.id.removeprefix(symbol.path + ID_SEPARATOR))


def in_file(checkout: Checkout, target: str, path: str, key: str) -> Found | None:
    content = checkout.content(path)
    digest = content and content.digest(key)
    return Found(target, digest, path, content.line(key)) if content and digest else None


def file(checkout: Checkout, path: str) -> Found | None:
    return in_file(checkout, FILE + path, path, "")


def symbol(checkout: Checkout, of: Symbol, text: str = "") -> Found | None:
    """A module is its file. The `text` that named an overload may mean it alone."""
    key = key_of(of)
    if of.kind in CALLABLE_KINDS and has_overloads(of.path) and singles_out(text):
        key = fingerprints.of_overload(key, of.signature)
    return in_file(checkout, of.symbol, of.path, key) if key else file(checkout, of.path)


def commit(checkout: Checkout, revision: str) -> Found | None:
    found = checkout.revision(revision)
    return Found(f"{COMMIT}{found.id}", Digest(str(found.id))) if found else None


def table(checkout: Checkout, name: str) -> Found | None:
    view = checkout.view(SCHEMA)
    definition = view.definition(SCHEMA, name)
    if definition is None:
        if (schema := view.contribution(SCHEMA)).state == State.PARTIAL:
            raise NotReady(schema.cause.rstrip("."))
        return None
    node = view.node(definition.node)
    digest = fingerprints.of_text(definition.text)
    return Found(definition.node, digest, definition.path, node.line if node else 0)


def endpoint(checkout: Checkout, name: str) -> Found | None:
    """An endpoint changes when its handler does."""
    view = checkout.view(HTTP)
    definition = view.definition(HTTP, name)
    if definition is None:
        return None
    functions = (each for each in view.symbols_of(definition.symbols) if key_of(each))
    handlers = [found for each in functions if (found := symbol(checkout, each))]
    if len(handlers) == 1:
        return handlers[0]._replace(target=definition.node)
    hashes = " ".join(sorted(each.digest.hash for each in handlers))
    return Found(definition.node, fingerprints.of_text(hashes), definition.path)


BY_PREFIX = {FILE: file, COMMIT: commit, TABLE: table, ENDPOINT: endpoint}


def prefix_of(target: str) -> str:
    """Empty for a symbol."""
    return next((each for each in BY_PREFIX if target.lower().startswith(each)), "")
