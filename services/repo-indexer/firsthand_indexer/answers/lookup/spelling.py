"""Nodes and edges as users write and read them. A source file and its module are one node."""

import difflib
import re

from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.common import Edge, State
from firsthand.messages.graph import GraphNode
from firsthand_indexer.model.nodes import (
    AUTHOR,
    CODE,
    COMMIT,
    DOMAIN_OF,
    ENDPOINT,
    ENV,
    FILE,
    HTTP,
    TABLE,
    Declaration,
    Link,
    is_symbol,
)
from firsthand_indexer.model.symbols import ID_SEPARATOR
from firsthand_indexer.snapshot.contribution import History
from firsthand_indexer.snapshot.symbol_names import (
    LONGEST_NAME,
    SUGGESTIONS,
    did_you_mean,
    relative_path,
)
from firsthand_indexer.snapshot.view import View

REMEMBERED = ("entity:", "memory:")
REQUEST_LINE = re.compile(r"[A-Z]+ /")


def canonical(node: str) -> str:
    is_module = node.endswith(ID_SEPARATOR) and is_symbol(node)
    return FILE + node.removesuffix(ID_SEPARATOR) if is_module else node


def prefix_of(node: str) -> str:
    """Empty for a symbol."""
    return "" if is_symbol(node) else node[: node.index(":") + 1]


def is_endpoint(text: str) -> bool:
    return text.lower().startswith(ENDPOINT) or bool(REQUEST_LINE.match(text))


def shown_node(view: View, node: str) -> GraphNode:
    if symbol := view.symbol(node):
        return GraphNode(
            name=symbol.symbol, kind=symbol.kind, domain=CODE, path=symbol.path, line=symbol.line
        )
    prefix = prefix_of(node)
    declared = view.node(node)
    return GraphNode(
        name=node,
        kind=prefix.rstrip(":"),
        domain=DOMAIN_OF.get(prefix, CODE),
        path=declared.path if declared else "",
        line=(declared.line or None) if declared else None,
    )


def shown_edge(view: View, link: Link) -> Edge:
    return Edge(
        source=view.label(canonical(link.source)),
        target=view.label(canonical(link.target)),
        kind=link.kind,
        domain=link.domain,
        derivation=link.derivation,
        confidence=link.confidence,
        evidence=link.evidence,
    )


def find_nodes(view: View, authorship: History | None, text: str) -> list[str]:
    """Several are candidates. None is an error, unless the first index is still being built."""
    text = text.strip()
    prefix = next((each for each in DOMAIN_OF if text.lower().startswith(each)), "")
    name = text[len(prefix) :].strip()
    if not name or len(name) > LONGEST_NAME or "\0" in name:
        raise BadInput(
            f"{quoted(text)} names nothing.",
            "Give a symbol, table:NAME, endpoint:METHOD /route, commit:SHA, file:PATH or "
            "author:NAME.",
        )
    if text.startswith(REMEMBERED):
        raise BadInput(f"{quoted(text)} is in memory, not in the graph.", "Use `recall` or `path`.")
    if prefix in (COMMIT, AUTHOR):
        if authorship is None:
            raise NotFound(f"There is no {quoted(text)}.", " ".join(view.history_gaps()))
        return authorship.find_commit(name) if prefix == COMMIT else authorship.find_author(name)
    if prefix in (TABLE, ENV):
        return [_declared(view, prefix, name, view.definition(DOMAIN_OF[prefix], name))]
    if is_endpoint(text):
        return [_declared(view, ENDPOINT, name, view.definition(HTTP, name))]
    if (path := relative_path(view, name)) in view.files:
        return [FILE + path]
    if prefix == FILE:
        ending = [FILE + each for each in sorted(view.files) if each.endswith(f"/{path}")]
        return ending or [_declared(view, FILE, path, None)]
    return [canonical(symbol.id) for symbol in view.find(text)]


def _declared(view: View, prefix: str, name: str, definition: Declaration | None) -> str:
    if definition:
        return definition.node
    known = [node.id.removeprefix(prefix) for node in view.nodes() if node.id.startswith(prefix)]
    noun = prefix.rstrip(":")
    near = [prefix + each for each in difflib.get_close_matches(name, known, SUGGESTIONS)]
    listing = f"`graph_query` with kind={noun} lists them." if known else "It has none."
    contribution = view.contribution(DOMAIN_OF[prefix])
    if contribution.state == State.BUILDING:
        listing = f"The {DOMAIN_OF[prefix]} domain is still being read; ask again."
    raise NotFound(
        f"There is no {noun} {quoted(name)} in {view.root}.",
        f"{did_you_mean(near) or listing} {contribution.cause}",
        reason="NO_SUCH_NODE",
    )
