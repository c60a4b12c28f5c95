"""`path` through several repositories."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from firsthand.errors import NotFound
from firsthand.messages.graph import GraphNode, PathRequest, PathResponse
from firsthand_indexer.answers.across.crossings import Crossings, ages, oldest
from firsthand_indexer.answers.graph import path as within
from firsthand_indexer.answers.graph.neighbourhood import Neighbourhood, chosen_domains, standing
from firsthand_indexer.answers.lookup.spelling import canonical, shown_edge, shown_node
from firsthand_indexer.model.nodes import ENDPOINT, Link, by_end
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.neighbour import Neighbour

# Between a node's id and the number of its repository. This one's nodes have neither.
_MARK = "\0"


class _Joined(Neighbourhood):
    """Every repository's edges, and those that cross between them."""

    def __init__(self, crossings: Crossings, request: PathRequest) -> None:
        super().__init__(
            crossings.own.view, chosen_domains(request.domains), request.min_confidence
        )
        self.repositories = [crossings.own, *crossings.others]
        self._graphs: dict[int, Neighbourhood] = {}
        usable = (
            e
            for e in self._crossing(crossings)
            if e.confidence >= request.min_confidence and e.domain in self.domains
        )
        self._crossings = by_end(usable)

    def _crossing(self, crossings: Crossings) -> Iterator[Link]:
        for (at, provider), (by, user) in permutations(enumerate(self.repositories), 2):
            links = crossings.requests(provider, user)
            links += crossings.imports(provider, user, _symbols(provider))
            yield from (_marked(link, by, at) for link in links)

    def _graph(self, number: int) -> Neighbourhood:
        if number not in self._graphs:
            view = self.repositories[number].view
            self._graphs[number] = Neighbourhood(view, self.domains, self._min_confidence)
        return self._graphs[number]

    def place(self, node: str) -> tuple[str, Neighbour]:
        name, _, number = node.partition(_MARK)
        return name, self.repositories[int(number or 0)]

    def find(self, text: str) -> list[str]:
        """This repository's node if it has one, and else those of the others."""
        try:
            return super().find(text)
        except NotFound:
            numbers = range(1, len(self.repositories))
            if found := [
                _mark(node, n) for n in numbers for node in self._find_in(n, text.strip())
            ]:
                return found
            raise

    def _find_in(self, number: int, text: str) -> list[str]:
        with suppress(NotFound):
            return self._graph(number).find(text)
        # A stored index has its nodes, but no domain to read other spellings of their names.
        return [each for each in (text, ENDPOINT + text) if self._graph(number).view.node(each)]

    def links(self, node: str, *, uses: bool = True) -> list[Link]:
        name, _, number = node.partition(_MARK)
        if number:
            own = [
                _marked(e, int(number), int(number))
                for e in self._graph(int(number)).links(name, uses=uses)
            ]
        else:
            own = super().links(node, uses=uses)
        return own + self._crossings.get(node, [])

    def spread(self, node: str) -> int:
        name, _, number = node.partition(_MARK)
        return self._graph(int(number)).spread(name) if number else super().spread(node)


def path(crossings: Crossings, request: PathRequest) -> PathResponse:
    graph = _Joined(crossings, request)
    sources, targets = graph.find(request.source), graph.find(request.target)
    state, notes = standing(graph.view, graph.domains)
    for found in (each for each in (sources, targets) if len(each) > 1):
        shown = tuple(_node(graph, each) for each in found[: within.MOST_CANDIDATES])
        return PathResponse(state=state, notes=notes, candidates=shown)
    route = (
        within.shortest(graph, sources, targets[0], request.hubs) if sources and targets else None
    )
    if route is None:
        return PathResponse(state=state, notes=(*notes, *oldest(crossings.others)))
    state, notes = standing(graph.view, graph.domains, route.links)
    edges = []
    for link in route.links:
        (source, user), (target, provider) = graph.place(link.source), graph.place(link.target)
        edge = shown_edge(user.view, link._replace(source=source))
        edges.append(replace(edge, target=provider.view.label(canonical(target))))
    confidences = [each.confidence for each in edges]
    return PathResponse(
        edges=tuple(edges),
        weakest=confidences.index(min(confidences)) if edges else None,
        nodes=tuple(_node(graph, each) for each in route.nodes),
        state=state,
        notes=(*notes, *ages(dict.fromkeys(graph.place(each)[1] for each in route.nodes))),
    )


def _symbols(provider: Neighbour) -> Iterator[Symbol]:
    """A generator, so that a graph is loaded only if its symbols are wanted."""
    yield from provider.view.symbols()


def _node(graph: _Joined, node: str) -> GraphNode:
    name, repository = graph.place(node)
    return replace(
        shown_node(repository.view, name), repo=str(repository.root) if name != node else ""
    )


def _mark(node: str, number: int) -> str:
    return f"{canonical(node)}{_MARK}{number}" if number else canonical(node)


def _marked(link: Link, source: int, target: int) -> Link:
    return link._replace(source=_mark(link.source, source), target=_mark(link.target, target))
