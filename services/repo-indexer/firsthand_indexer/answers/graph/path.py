"""`path`, and the routes that the gateway joins memory to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.common import State
from firsthand.messages.graph import PathRequest, PathResponse, RouteRequest, RouteResponse
from firsthand_indexer.answers.graph.neighbourhood import Neighbourhood, chosen_domains, standing
from firsthand_indexer.answers.graph.shortest_route import Route, Search
from firsthand_indexer.answers.lookup.spelling import shown_edge, shown_node
from firsthand_indexer.model.nodes import AUTHOR, COMMIT, FILE, MENTION, QUERIES, access_of
from firsthand_indexer.model.symbols import RESOLVED
from firsthand_indexer.snapshot.view import View

MOST_CANDIDATES = 40


def path(view: View, request: PathRequest) -> PathResponse:
    graph = Neighbourhood(view, chosen_domains(request.domains), request.min_confidence)
    if view.state == State.BUILDING:
        return _answer(graph, None)
    sources, targets = graph.find(request.source), graph.find(request.target)
    for text, found in ((request.source, sources), (request.target, targets)):
        if len(found) > 1:
            return _ambiguous(graph, text, found)
    return _answer(graph, shortest(graph, sources, targets[0], request.hubs))


def route(view: View, request: RouteRequest) -> RouteResponse:
    graph = Neighbourhood(view, chosen_domains(request.domains), request.min_confidence)
    if view.state == State.BUILDING:
        return RouteResponse(path=_answer(graph, None))
    targets = graph.find(request.target)
    if len(targets) > 1:
        return RouteResponse(path=_ambiguous(graph, request.target, targets))
    by_cost: dict[int, dict[str, int]] = {}
    for index, node in _known_starts(graph, request):
        by_cost.setdefault(request.starts[index].cost, {}).setdefault(node, index)
    found: list[tuple[int, int, Route]] = []
    for cost, starts in sorted(by_cost.items()):
        if any(total < cost for total, _, _ in found):
            break
        if best := shortest(graph, list(starts), targets[0], request.hubs):
            found.append((cost + len(best.links), starts[best.nodes[0]], best))
    if not found:
        return RouteResponse(path=_answer(graph, None))
    _, start, cheapest = min(found, key=lambda each: each[:2])
    return RouteResponse(start=start, path=_answer(graph, cheapest))


def _known_starts(graph: Neighbourhood, request: RouteRequest) -> Iterator[tuple[int, str]]:
    for index, start in enumerate(request.starts):
        with suppress(NotFound, BadInput):
            if len(found := graph.find(start.node)) == 1:
                yield index, found[0]


def shortest(graph: Neighbourhood, sources: Sequence[str], target: str, hubs: bool) -> Route | None:
    ends = (*sources, target)
    from_git = any(end.startswith((COMMIT, AUTHOR)) for end in ends)
    if from_git or hubs:
        graph.add_commits(ends)
    search = Search(graph, through_hubs=hubs, through_files=True)
    if from_git:
        found = search.shortest(sources, target)
        # A symbol on the way may be joined to that end by blame, which spares the step to its file.
        if found and graph.add_commits(found.nodes):
            return search.shortest(sources, target)
        return found
    if hubs or any(end.startswith(FILE) for end in ends):
        return _past_mentions(search, sources, target)
    # That two files import each other, or change together, must not hide a chain of calls.
    direct = _past_mentions(replace(search, through_files=False), sources, target)
    return direct or _past_mentions(search, sources, target)


def _past_mentions(search: Search, sources: Sequence[str], target: str) -> Route | None:
    """A word that is spelt like a table must not hide the calls that lead to its query."""
    found = search.shortest(sources, target)
    if found and any(link.kind == QUERIES and access_of(link) == MENTION for link in found.links):
        resolved = replace(search, floor=RESOLVED).shortest(sources, target)
        return resolved if resolved and resolved.is_straight else found
    return found


def _answer(graph: Neighbourhood, found: Route | None) -> PathResponse:
    state, notes = standing(graph.view, graph.domains, found.links if found else ())
    answer = PathResponse(state=state, notes=(*notes, *graph.notes))
    if found is None:
        return answer
    confidences = [link.confidence for link in found.links]
    return replace(
        answer,
        edges=tuple(shown_edge(graph.view, link) for link in found.links),
        weakest=confidences.index(min(confidences)) if confidences else None,
        nodes=tuple(shown_node(graph.view, node) for node in found.nodes),
    )


def _ambiguous(graph: Neighbourhood, text: str, found: Sequence[str]) -> PathResponse:
    answer = _answer(graph, None)
    rest = " `defs` lists them all." if len(found) > MOST_CANDIDATES else ""
    return replace(
        answer,
        candidates=tuple(shown_node(graph.view, node) for node in found[:MOST_CANDIDATES]),
        notes=(f"{quoted(text)} could mean {len(found):,} nodes.{rest}", *answer.notes),
    )
