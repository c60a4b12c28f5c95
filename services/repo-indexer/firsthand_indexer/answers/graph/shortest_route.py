"""The shortest route between two nodes: a breadth-first search from both ends at once.

A route follows edges either way, but it does not *turn* at a hub: it never arrives and leaves by
two edges that both enter the hub, or both leave it. So a call chain may run through a logger that
everything calls, but two functions are not joined merely because both call it. Files, tests and
nodes with many edges are hubs. A commit or an author is not passed at all.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from firsthand.errors import TimedOut
from firsthand.rpc import context
from firsthand_indexer.answers.graph.neighbourhood import Neighbourhood
from firsthand_indexer.answers.lookup.spelling import canonical
from firsthand_indexer.model.nodes import AUTHOR, COMMIT, COVERS, FILE, MERGED, Link

# A choice, not a fitted value: more neighbours on one side than anyone would read through.
HUB_NEIGHBOURS = 50
# Past this many nodes in its last step, a search seeks only a stronger route, not a straighter.
THOROUGH_NODES = 30

# How an edge meets a node. Git's edges have no flow to turn against.
ENTERS, LEAVES, ACROSS = SIDES = ("enters", "leaves", "across")
OPPOSITE = {ENTERS: LEAVES, LEAVES: ENTERS, ACROSS: ACROSS}
# A handler serves an endpoint, but a request runs from the endpoint to the handler.
AGAINST_THE_FLOW = ("serves",)


@dataclass(frozen=True)
class Route:
    nodes: tuple[str, ...]
    links: tuple[Link, ...]

    @property
    def is_straight(self) -> bool:
        """Whether all of its edges run one way."""
        sides = [
            _far_end(link, node)[1] for link, node in zip(self.links, self.nodes, strict=False)
        ]
        return not {ENTERS, LEAVES} <= set(sides)


class _Trail(NamedTuple):
    """A walk from one end of the search to `node`."""

    node: str
    side: str = ACROSS  # How its last edge meets `node`.
    link: Link | None = None
    before: _Trail | None = None
    # The lower the better: its weakest confidence negated, its turns, its confidences' sum negated.
    rank: tuple[float, int, float] = (-1.0, 0, 0.0)

    @property
    def weakest(self) -> float:
        return -self.rank[0]

    def back(self) -> Iterator[_Trail]:
        trail: _Trail | None = self
        while trail:
            yield trail
            trail = trail.before


class _Front:
    """One end's trails: the best of the shortest to each node, for each way to arrive there."""

    def __init__(self, ends: Sequence[str]) -> None:
        self.newest = {(end, ACROSS): _Trail(end) for end in ends}
        self.all = dict(self.newest)
        self.nodes = set(ends)
        self.effort: int | None = None


@dataclass(frozen=True)
class Search:
    graph: Neighbourhood
    through_hubs: bool
    through_files: bool
    floor: float = 0.0
    """No edge that is less sure is followed."""

    def shortest(self, sources: Sequence[str], target: str) -> Route | None:
        """Of several as short, the one whose weakest edge is strongest, then the straightest."""
        if target in sources:
            return Route((target,), ())
        outward, inward = _Front(sources), _Front([target])
        while outward.newest and inward.newest:
            moving, waiting = sorted((outward, inward), key=self._effort)
            if meetings := self._advance(moving, waiting):
                pair = min(meetings, key=lambda pair: _rank_of_both(*pair))
                return _joined(*pair) if moving is outward else _joined(*reversed(pair))
        return None

    def _effort(self, front: _Front) -> int:
        """About how much work its next step is. One hub can make that most of the graph."""
        if front.effort is None:
            front.effort = sum(map(self._work_at, front.newest.values()))
        return front.effort

    def _work_at(self, trail: _Trail) -> int:
        spread = self.graph.spread(trail.node)
        barred = spread > HUB_NEIGHBOURS and not self._may_leave(trail, ENTERS)
        return 1 if barred else 1 + spread

    def _advance(self, moving: _Front, waiting: _Front) -> list[tuple[_Trail, _Trail]]:
        """Takes each trail one edge further, the strongest first, and gives where the ends meet."""
        reached: dict[tuple[str, str], _Trail] = {}
        meetings: list[tuple[_Trail, _Trail]] = []
        best_met, best_waiting = 0.0, max(trail.weakest for trail in waiting.newest.values())
        for count, trail in enumerate(sorted(moving.newest.values(), key=attrgetter("rank"))):
            if context.current().remaining() <= 0:
                raise TimedOut("The search ran out of time.", "Narrow it with `domains`.")
            if meetings and count > THOROUGH_NODES and best_met >= min(trail.weakest, best_waiting):
                break
            for longer in self._longer(trail, moving):
                state = (longer.node, longer.side)
                if state not in reached or longer.rank < reached[state].rank:
                    reached[state] = longer
                    for far in self._met(longer, waiting):
                        meetings.append((longer, far))
                        best_met = max(best_met, min(longer.weakest, far.weakest))
        moving.newest, moving.effort = reached, None
        moving.all.update(reached)
        moving.nodes.update(node for node, _ in reached)
        return meetings

    def _longer(self, trail: _Trail, front: _Front) -> Iterator[_Trail]:
        weakest, turns, total = trail.rank
        for (node, side), link in self._steps(trail).items():
            if (node, OPPOSITE[side]) not in front.all:
                turned = turns + _is_turn(trail.side, side)
                rank = (max(weakest, -link.confidence), turned, total - link.confidence)
                yield _Trail(node, OPPOSITE[side], link, trail, rank)

    def _steps(self, trail: _Trail) -> dict[tuple[str, str], Link]:
        """The surest edge to each node that may come next, by the side that it leaves on."""
        open_sides = [side for side in SIDES if self._may_leave(trail, side)]
        if not open_sides:
            return {}
        walked = {step.node for step in trail.back()}
        steps: dict[tuple[str, str], Link] = {}
        for link in self.graph.links(trail.node, uses=ENTERS in open_sides):
            step = node, side = _far_end(link, trail.node)
            allowed = side in open_sides and node not in walked and link.confidence >= self.floor
            if allowed and (step not in steps or link.confidence > steps[step].confidence):
                steps[step] = link
        return steps

    def _met(self, near: _Trail, waiting: _Front) -> list[_Trail]:
        if near.node not in waiting.nodes:
            return []
        there = (waiting.all.get((near.node, side)) for side in SIDES)
        return [far for far in there if far and self._may_join(near, far)]

    def _may_join(self, near: _Trail, far: _Trail) -> bool:
        shared = {step.node for step in near.back()} & {step.node for step in far.back()}
        if len(shared) > 1:
            return False
        return not far.link or self._may_leave(near, far.side) or self._may_leave(far, near.side)

    def _may_leave(self, trail: _Trail, side: str) -> bool:
        if trail.link is None or self.through_hubs:
            return True
        if trail.node.startswith((COMMIT, AUTHOR)):
            return trail.link.kind == MERGED
        if trail.node.startswith(FILE):
            return self.through_files and not _is_turn(trail.side, side)
        return not (_is_turn(trail.side, side) and self._is_hub(trail.node, side))

    def _is_hub(self, node: str, side: str) -> bool:
        symbol = self.graph.view.symbol(node)
        if symbol and symbol.is_test:
            return True
        if side == ENTERS and self.graph.spread(node) > HUB_NEIGHBOURS:
            return True
        links = self.graph.links(node)
        if len(links) <= HUB_NEIGHBOURS:
            return False
        ends = {_far_end(link, node) for link in links if link.kind != COVERS}
        return sum(meets == side for _, meets in ends) > HUB_NEIGHBOURS


def _far_end(link: Link, node: str) -> tuple[str, str]:
    """The edge's other node, and how the edge meets this one."""
    leaves = link.source == node or (link.target != node and canonical(link.source) == node)
    other, side = (canonical(link.target), LEAVES) if leaves else (canonical(link.source), ENTERS)
    if link.domain == "git":
        return other, ACROSS
    return other, OPPOSITE[side] if link.kind in AGAINST_THE_FLOW else side


def _is_turn(arrival: str, departure: str) -> bool:
    return arrival == departure != ACROSS


def _rank_of_both(near: _Trail, far: _Trail) -> tuple[int, float, int, float]:
    length = sum(1 for _ in far.back())
    turns = near.rank[1] + far.rank[1] + _is_turn(near.side, far.side)
    return length, -min(near.weakest, far.weakest), turns, near.rank[2] + far.rank[2]


def _joined(outward: _Trail, inward: _Trail) -> Route:
    first, second = list(outward.back())[::-1], list(inward.back())
    return Route(
        tuple(step.node for step in first + second[1:]),
        tuple(step.link for step in first + second if step.link),
    )
