"""One path across memory and the repository graph. An anchor is the bridge between them."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from firsthand.messages.anchors import Drift
from firsthand.messages.common import Edge, State
from firsthand.messages.graph import (
    GraphNode,
    GraphService,
    PathRequest,
    PathResponse,
    RouteRequest,
    RouteService,
    RouteStart,
)
from firsthand.messages.links import LinkService, MemoryEdgesRequest, MemoryPathRequest
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import CheckedAnchor, check_anchors, same_repository

# An entity, one related to it, and a memory about that one.
MEMORY_STEPS = 3
# When both ends are in memory, this many of the far end's anchors are tried.
FAR_EXITS = 5
INDEX_SECONDS = 10.0


@dataclass(frozen=True)
class Walk:
    """Nodes in order, and the edges between them, each in its own direction."""

    nodes: tuple[GraphNode, ...]
    edges: tuple[Edge, ...] = ()

    def across(self, edge: Edge) -> "Walk":
        far = edge.target if edge.source == self.nodes[-1].name else edge.source
        return Walk((*self.nodes, _memory_node(far)), (*self.edges, edge))

    def then(self, other: "Walk") -> "Walk":
        return Walk((*self.nodes[:-1], *other.nodes), (*self.edges, *other.edges))

    def reversed(self) -> "Walk":
        return Walk(self.nodes[::-1], self.edges[::-1])


@dataclass(frozen=True)
class Exit:
    """A walk through memory that ends, over an anchor, at a node of the repository graph."""

    walk: Walk
    node: str


def path(backends: Backends, request: PathRequest) -> PathResponse:
    request = backends.signed(request)
    match _in_memory(request.source), _in_memory(request.target):
        case False, False:
            return backends.call(GraphService.path, request)
        case True, True:
            return _within_memory(backends, request)
        case True, False:
            return _to_graph(backends, request, request.source, request.target)
        case _:
            answer = _to_graph(backends, request, request.target, request.source)
            return _showing(answer, Walk(answer.nodes, answer.edges).reversed())


def _within_memory(backends: Backends, request: PathRequest) -> PathResponse:
    ends = MemoryPathRequest(source=request.source, target=request.target, **_reader(request))
    found = backends.call(LinkService.memory_path, ends)
    answer = PathResponse(state=State.READY, notes=_cut(found.truncated))
    if found.edges and _follows(request, "memory"):
        walk = Walk((_memory_node(found.node),))
        for edge in found.edges:
            walk = walk.across(edge)
        return _showing(answer, walk)
    walks = []
    for far in _exits(backends, request, request.target)[0][:FAR_EXITS]:
        near = _to_graph(backends, request, request.source, far.node)
        if near.edges:
            walks.append(Walk(near.nodes, near.edges).then(far.walk.reversed()))
    return _showing(answer, min(walks, key=lambda walk: len(walk.edges))) if walks else answer


def _to_graph(backends: Backends, request: PathRequest, start: str, target: str) -> PathResponse:
    exits, notes = _exits(backends, request, start)
    route = backends.call(
        RouteService.route,
        RouteRequest(
            repo=request.repo,
            starts=tuple(RouteStart(node=each.node, cost=len(each.walk.edges)) for each in exits),
            target=target,
            min_confidence=request.min_confidence,
            domains=request.domains,
            hubs=request.hubs,
        ),
    )
    answer = route.path or PathResponse()
    answer = replace(answer, notes=(*answer.notes, *notes))
    if route.start is None:
        return answer
    return _showing(answer, exits[route.start].walk.then(Walk(answer.nodes, answer.edges)))


def _exits(
    backends: Backends, request: PathRequest, start: str
) -> tuple[list[Exit], tuple[str, ...]]:
    """The ways from a node of memory into this repository, shortest and surest first."""
    around = backends.call(
        LinkService.memory_edges,
        MemoryEdgesRequest(node=start, steps=MEMORY_STEPS, **_reader(request)),
    )
    walks = _shortest_walks(around.node, around.edges if _follows(request, "memory") else ())
    here = request.caller.repository if request.caller else None
    reached = (
        replace(
            memory,
            anchors=tuple(
                each for each in memory.anchors if same_repository(each.repository, here)
            ),
        )
        for memory in around.anchored
        if f"memory:{memory.id}" in walks and _follows(request, "link")
    )
    found = check_anchors(backends, request.repo, reached, INDEX_SECONDS)
    exits = [
        _exit(walks[f"memory:{each.memory.id}"], each)
        for each in found
        if each.check.drift is not Drift.GONE and each.anchor.confidence >= request.min_confidence
    ]
    exits.sort(key=lambda each: (len(each.walk.edges), -each.walk.edges[-1].confidence))
    gone = (f"{each.memory.id} {each.warning}" for each in found if each.check.drift is Drift.GONE)
    return exits, (*gone, *_cut(around.truncated))


def _exit(walk: Walk, standing: CheckedAnchor) -> Exit:
    anchor, check = standing.anchor, standing.check
    place = f"{check.path}:{check.line}" if check.line else check.path
    edge = Edge(
        source=walk.nodes[-1].name,
        target=check.target,
        kind="about",
        domain="link",
        derivation=anchor.derivation,
        confidence=anchor.confidence,
        evidence=", ".join(filter(None, (place, standing.warning or "unchanged since remembered"))),
    )
    is_symbol = ":" not in check.target
    node = GraphNode(name=check.target, path=check.path, line=check.line or None)
    # Two files may define one dotted name; a place cannot be mistaken.
    return Exit(
        Walk((*walk.nodes, node), (*walk.edges, edge)),
        place if is_symbol and check.line else check.target,
    )


def _shortest_walks(start: str, edges: Iterable[Edge]) -> dict[str, Walk]:
    touching = defaultdict(list)
    for edge in edges:
        touching[edge.source].append(edge)
        touching[edge.target].append(edge)
    walks = {start: Walk((_memory_node(start),))}
    queue = deque(walks)
    while queue:
        node = queue.popleft()
        for edge in touching[node]:
            walk = walks[node].across(edge)
            if walks.setdefault(walk.nodes[-1].name, walk) is walk:
                queue.append(walk.nodes[-1].name)
    return walks


def _showing(answer: PathResponse, walk: Walk) -> PathResponse:
    confidences = [edge.confidence for edge in walk.edges]
    weakest = confidences.index(min(confidences)) if confidences else None
    return replace(answer, nodes=walk.nodes, edges=walk.edges, weakest=weakest)


def _reader(request: PathRequest) -> dict[str, Any]:
    names = ("as_of", "scope", "user", "container", "repo", "caller", "min_confidence")
    return {name: getattr(request, name) for name in names}


def _in_memory(node: str) -> bool:
    return node.strip().startswith(("entity:", "memory:"))


def _memory_node(name: str) -> GraphNode:
    return GraphNode(name=name, kind=name.partition(":")[0], domain="memory")


def _follows(request: PathRequest, domain: str) -> bool:
    named = {word for each in request.domains for word in each.replace(",", " ").lower().split()}
    return not named or domain in named


def _cut(truncated: bool) -> tuple[str, ...]:
    return ("The search of memory stopped at its limit, so a path may be missed.",) * truncated
