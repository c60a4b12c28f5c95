"""From what a memory is about, and from the identifiers in its text, to anchors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.anchors import (
    ResolveAnchorsRequest,
    ResolveAnchorsResponse,
    TargetProblem,
    UnresolvedTarget,
)
from firsthand.messages.common import Anchor, Fingerprint, Repository
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.answers.anchors import cold, fingerprints, targets
from firsthand_indexer.answers.anchors.checkout import Checkout, Found, NotReady
from firsthand_indexer.answers.anchors.late import Earlier
from firsthand_indexer.answers.lookup import spelling
from firsthand_indexer.model.nodes import (
    AUTHOR,
    COMMIT,
    DOMAIN_OF,
    ENDPOINT,
    ENV,
    FILE,
    TABLE,
    is_symbol,
)
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.symbol_names import relative_path

ABOUT, MENTION = "about", "mention"
# Below 0.8, since a name in prose may be another project's, or beside the point.
CONFIDENCE = {ABOUT: 1.0, MENTION: 0.6}
# A text that names more is a listing, and is about none of them in particular.
MOST_MENTIONS = 20
MOST_CANDIDATES = 10

_MENTION = re.compile(
    r"(?P<request>\b(?:GET|POST|PUT|PATCH|DELETE) /[\w/{}:<>-]*)"
    r"|(?P<tick>`)?(?<![\w$./\\-])(?P<name>[\w$]+(?:(?:[./\\#-]|::|->)[\w$]+)*)(?P<call>\()?"
)
# What prose does not have: an underscore, a capital after a small letter, or joined parts.
_CODE_LIKE = re.compile(r"_|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w(?:[./\\#]|::|->)\w")
_SUGGESTED = re.compile(r"Did you mean (.*?)\?")


def fingerprint(checkout: Checkout, found: Found) -> Fingerprint:
    commit = str(checkout.head.id) if checkout.head else ""
    return Fingerprint(digest=str(found.digest), commit=commit, path=found.path)


def resolve(
    checkout: Checkout, identity: Repository, request: ResolveAnchorsRequest
) -> ResolveAnchorsResponse:
    made: dict[tuple[str, str], tuple[Found, str]] = {}
    unresolved = []
    for target in dict.fromkeys(request.about):
        if isinstance(found := named(checkout, target), Found):
            other, _ = made.setdefault((found.target, found.path), (found, ABOUT))
            # A name has one anchor, so two of its overloads widen it to all.
            key = fingerprints.of_all_overloads(found.digest.key)
            if other != found and (
                whole := targets.in_file(checkout, found.target, found.path, key)
            ):
                made[found.target, found.path] = (whole, ABOUT)
        else:
            unresolved.append(found)
    try:
        for found in _mentioned(checkout, request.text):
            made.setdefault((found.target, found.path), (found, MENTION))
        complete = all(each.problem != TargetProblem.NOT_READY for each in unresolved)
    except NotReady:
        complete = False
    earlier = Earlier(checkout, request.remembered_at) if request.remembered_at else None
    anchors = tuple(
        Anchor(
            repository=identity,
            target=found.target,
            derivation=derivation,
            confidence=CONFIDENCE[derivation],
            fingerprints=(
                (earlier and earlier.fingerprint(found)) or fingerprint(checkout, found),
            ),
        )
        for found, derivation in made.values()
    )
    return ResolveAnchorsResponse(anchors=anchors, unresolved=tuple(unresolved), complete=complete)


def named(checkout: Checkout, target: str) -> Found | UnresolvedTarget:
    """The one thing that a user's spelling means, or why there is none."""
    suggestions: list[str] = []
    try:
        if found := _without_index(checkout, target.strip()):
            return found
        nodes = _nodes(checkout, target.strip())
        if len(nodes) == 1 and (found := _at_node(checkout, nodes[0], target)):
            return found
        if len(nodes) > 1:
            suggestions = [_spelt_exactly(checkout, each) for each in nodes[:MOST_CANDIDATES]]
            rest = f" or {len(nodes) - len(suggestions)} more" if nodes[MOST_CANDIDATES:] else ""
            problem = TargetProblem.AMBIGUOUS
            message = f"{quoted(target)} could mean {', '.join(suggestions)}{rest}. Name one."
        else:
            problem, message = TargetProblem.UNKNOWN, f"{quoted(target)} is not in {checkout.root}."
    except NotReady as error:
        problem, message = TargetProblem.NOT_READY, f"{quoted(target)} must wait: {error}."
    except (NotFound, BadInput) as error:
        problem, message = TargetProblem.UNKNOWN, str(error)
        suggestions = near[1].split(", ") if (near := _SUGGESTED.search(message)) else []
    return UnresolvedTarget(
        target=target, problem=problem, suggestions=tuple(suggestions), message=message
    )


def _without_index(checkout: Checkout, target: str) -> Found | None:
    prefix = targets.prefix_of(target)
    if not prefix and checkout.is_cold and (symbol := cold.find(checkout, target)):
        return targets.symbol(checkout, symbol, target)
    if prefix not in (FILE, COMMIT):
        return None
    return targets.BY_PREFIX[prefix](checkout, target[len(prefix) :].strip())


def _nodes(checkout: Checkout, target: str) -> list[str]:
    prefix = targets.prefix_of(target)
    if prefix == COMMIT:
        return []
    if target.startswith((AUTHOR, ENV, *spelling.REMEMBERED)):
        raise BadInput(f"{quoted(target)} is not code.", "Name a symbol, file, table or endpoint.")
    if not prefix and spelling.REQUEST_LINE.match(target):
        prefix = ENDPOINT
    domain = DOMAIN_OF[prefix] if prefix in (TABLE, ENDPOINT) else ""
    return spelling.find_nodes(checkout.view(domain), None, target)


def _at_node(checkout: Checkout, node: str, text: str = "") -> Found | None:
    if is_symbol(node):
        symbol = checkout.view().symbol(node)
        return symbol and targets.symbol(checkout, symbol, text)
    prefix = targets.prefix_of(node)
    return targets.BY_PREFIX[prefix](checkout, node.removeprefix(prefix))


def _spelt_exactly(checkout: Checkout, node: str) -> str:
    symbol = checkout.view().symbol(node)
    return f"{symbol.path}:{symbol.line}" if symbol else node


def _mentioned(checkout: Checkout, text: str) -> Iterator[Found]:
    nodes: dict[str, None] = {}
    for name in dict.fromkeys(_identifiers(text)):
        if len(meant := _may_mean(checkout, name)) == 1:
            nodes[meant[0]] = None
        if len(nodes) == MOST_MENTIONS:
            break
    return filter(None, (_at_node(checkout, node) for node in nodes))


def _identifiers(text: str) -> Iterator[str]:
    for match in _MENTION.finditer(text):
        if match["request"]:
            yield match["request"].rstrip(":")
        elif match["tick"] or match["call"] or _CODE_LIKE.search(match["name"]):
            yield match["name"]


def _may_mean(checkout: Checkout, name: str) -> list[str]:
    view = checkout.view()
    if " " in name:
        with suppress(NotFound, BadInput, NotReady):
            return _nodes(checkout, name)
        return []
    if (path := relative_path(view, name)) in view.files:
        return [FILE + path]
    symbols = [each for each in view.matches(name) if not _is_inner(view.symbol(each.parent))]
    tables = [TABLE + name] if TABLE + name in view.contribution("schema").nodes_by_id else []
    return [*(each.id for each in symbols), *tables]


def _is_inner(parent: Symbol | None) -> bool:
    """What a function holds is not known by its name outside it."""
    return parent is not None and parent.kind in CALLABLE_KINDS
