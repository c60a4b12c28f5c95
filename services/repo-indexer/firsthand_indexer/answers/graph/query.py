"""`graph_query` without Cypher: finds nodes by name, and lists a node's edges."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from firsthand.errors import BadInput, quoted
from firsthand.messages.common import State
from firsthand.messages.graph import EdgeDirection, GraphQueryRequest, GraphQueryResponse
from firsthand.paging import paginate
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.answers.code.text import hint
from firsthand_indexer.answers.graph.neighbourhood import Neighbourhood, chosen_domains, standing
from firsthand_indexer.answers.lookup.spelling import (
    canonical,
    prefix_of,
    shown_edge,
    shown_node,
)
from firsthand_indexer.model.nodes import (
    AUTHORED_BY,
    CHANGED,
    CODE,
    COMMIT,
    DOMAIN_OF,
    FILE,
    MERGED,
    Link,
)
from firsthand_indexer.model.symbols import ID_SEPARATOR, RESOLVED
from firsthand_indexer.snapshot.view import View

DEFAULT_LIMIT = 40
MOST_WILDCARDS = 20
# The commits of a busy file would bury its other edges.
LISTED_LAST = (CHANGED, AUTHORED_BY)
_WORDS = re.compile(r"[\w ]+")

Matcher = Callable[[str], bool]


class _Named(NamedTuple):
    node: str
    name: str
    kind: str
    owner: str = ""


def neighbours(view: View, request: GraphQueryRequest) -> GraphQueryResponse:
    graph = Neighbourhood(view, chosen_domains(request.domains), request.min_confidence)
    found = [] if view.state == State.BUILDING else graph.find(request.node)
    if len(found) != 1:
        state, notes = view.state, view.notes
        meanings = paginate(found, request.limit, request.page, DEFAULT_LIMIT)
        return GraphQueryResponse(
            total=meanings.total,
            next_page=meanings.next_page,
            state=state,
            candidates=tuple(shown_node(view, node) for node in meanings.items),
            notes=notes,
        )
    node, kind = found[0], request.kind.lower()
    if kind in ("", AUTHORED_BY, CHANGED, MERGED):
        graph.add_commits([node])
    links = _one_for_each_pair(graph.links(node))
    state, notes = standing(view, graph.domains, links)
    kinds = sorted({link.kind for link in links})
    if kind and kinds and kind not in kinds:
        notes += (f"It has no edge of the kind {quoted(kind)}, but has {', '.join(kinds)}.",)
    links = [
        link for link in links if kind in ("", link.kind) and _runs(link, node, request.direction)
    ]
    page = paginate(sorted(links, key=_order), request.limit, request.page, DEFAULT_LIMIT)
    return GraphQueryResponse(
        target=shown_node(view, node),
        nodes=tuple(shown_node(view, _other(link, node)) for link in page.items),
        edges=tuple(shown_edge(view, link) for link in page.items),
        total=page.total,
        next_page=page.next_page,
        state=state,
        notes=(*notes, *graph.notes),
    )


def search(view: View, request: GraphQueryRequest) -> GraphQueryResponse:
    graph = Neighbourhood(view, chosen_domains(request.domains), request.min_confidence)
    text, kind = request.search.strip().casefold(), request.kind.lower()
    words = [_matcher(word) for word in text.split()]
    named = [
        each
        for each in _named_nodes(graph, kind)
        if kind in ("", each.kind) and all(fits(each.name.casefold()) for fits in words)
    ]
    if not kind and _WORDS.fullmatch(text):
        named = _without_contents(named, words)
    ranked = sorted((_relevance(each, text), each.node) for each in named)
    page = paginate(ranked, request.limit, request.page, DEFAULT_LIMIT)
    state, notes = standing(view, graph.domains - {"coverage"})
    if text and not ranked and (found := hint(view, request.search.strip())):
        notes = (found, *notes)
    return GraphQueryResponse(
        nodes=tuple(shown_node(view, node) for *_, node in page.items),
        total=page.total,
        next_page=page.next_page,
        state=state,
        notes=notes,
    )


def _without_contents(named: Sequence[_Named], words: Sequence[Matcher]) -> list[_Named]:
    """Leaves out what fits only by the name of its class or module, which is listed itself."""
    listed = {each.node for each in named}
    return [
        each
        for each in named
        if each.owner not in listed
        or any(fits(each.name.rpartition(".")[2].casefold()) for fits in words)
    ]


def _relevance(named: _Named, text: str) -> tuple[bool, bool, int, str]:
    is_whole = named.name.casefold().endswith((f".{text}", f":{text}", f"/{text}"))
    path = named.node.removeprefix(FILE).partition(ID_SEPARATOR)[0]
    return not is_whole, is_test_path(path), len(named.name), named.name


def _named_nodes(graph: Neighbourhood, kind: str) -> Iterator[_Named]:
    """Commits are many and nameless, so they come only by kind."""
    others = [node.id for node in graph.view.nodes()]
    if graph.authorship:
        others += graph.authorship.authors
        others += graph.authorship.commits if f"{kind}:" == COMMIT else []
    for node in others:
        prefix = prefix_of(node)
        if DOMAIN_OF[prefix] in graph.domains:
            yield _Named(node, node, prefix.rstrip(":"))
    if CODE in graph.domains and f"{kind}:" not in DOMAIN_OF:
        for symbol in graph.view.symbols():
            if symbol.parent or kind == symbol.kind:
                node, owner = canonical(symbol.id), canonical(symbol.parent)
                yield _Named(node, symbol.symbol, symbol.kind, owner)


def _matcher(text: str) -> Matcher:
    parts = text.split("*")
    if len(parts) > MOST_WILDCARDS:
        raise BadInput(f"`search` has more than {MOST_WILDCARDS} `*`.", "Use fewer.")

    def fits(name: str) -> bool:
        at = 0
        for part in parts:
            if (at := name.find(part, at)) < 0:
                return False
            at += len(part)
        return True

    return fits


def _one_for_each_pair(links: Sequence[Link]) -> list[Link]:
    """Of the sites that join two nodes in one way, the surest, with a count of the rest."""
    groups: dict[tuple[str, str, str], list[Link]] = {}
    for link in dict.fromkeys(links):
        groups.setdefault((link.source, link.target, link.kind), []).append(link)
    merged = []
    for sites in groups.values():
        best = max(sites, key=lambda link: link.confidence)
        rest = f"and {len(sites) - 1} more" if len(sites) > 1 else ""
        merged.append(best._replace(detail=", ".join(filter(None, (best.detail, rest)))))
    return merged


def _runs(link: Link, node: str, direction: EdgeDirection) -> bool:
    if direction == EdgeDirection.IN:
        return canonical(link.target) == node
    return direction != EdgeDirection.OUT or canonical(link.source) == node


def _other(link: Link, node: str) -> str:
    source = canonical(link.source)
    return canonical(link.target) if source == node else source


def _order(link: Link) -> tuple[bool, bool, str, float]:
    return link.kind in LISTED_LAST, link.confidence < RESOLVED, link.kind, -link.confidence
