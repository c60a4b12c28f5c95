"""Walks the graph of memories and entities, for `path`."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from firsthand.messages import memory as public
from firsthand.messages.common import Edge
from firsthand.messages.links import (
    MemoryEdgesRequest,
    MemoryEdgesResponse,
    MemoryPathRequest,
)
from firsthand_authority.access import scopes
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import MANUAL, WITHOUT_MODEL, Memory
from firsthand_authority.read import public_forms
from firsthand_authority.storage import memories
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

DEFAULT_STEPS = 2
MOST_EDGES = 20_000


def surroundings(store: Store, request: MemoryEdgesRequest) -> MemoryEdgesResponse:
    with store.reading() as tx:
        graph = _Graph(tx, request)
        start = graph.node(request.node)
        steps = [step for _, step, _ in graph.walk(start, request.steps or DEFAULT_STEPS)]
        return graph.answer(start, dict.fromkeys(steps))


def shortest_path(store: Store, request: MemoryPathRequest) -> MemoryEdgesResponse:
    with store.reading() as tx:
        graph = _Graph(tx, request)
        start, goal = graph.node(request.source), graph.node(request.target)
        reached_by: dict[str, tuple[str, _Step]] = {}
        for near, step, far in graph.walk(start, MOST_EDGES):
            if far != start:
                reached_by.setdefault(far, (near, step))
            if far == goal:
                break
        steps = []
        while goal in reached_by:
            goal, step = reached_by[goal]
            steps.append(step)
        return graph.answer(start, reversed(steps))


@dataclass(frozen=True)
class _Step:
    """An edge between ids: a memory's relation, or else its mention of an entity."""

    source: str
    target: str
    memory: str


class _Graph:
    """What one reader can see, as of one date."""

    def __init__(self, tx: Transaction, request: MemoryEdgesRequest | MemoryPathRequest) -> None:
        self._tx = tx
        self._reader = scopes.reader(tx, request, request.scope)
        self._directory = Directory(tx, self._reader)
        self._time = self._reader.date(request.as_of, tx.now)
        self._floor = request.min_confidence
        self._memories: dict[str, Memory] = {}
        self._truncated = False

    def node(self, text: str) -> str:
        if not (text.startswith("memory:") or ids.is_one(ids.MEMORY, text)):
            return self._directory.find(text)
        memory = public_forms.find_memory(self._tx, self._reader, text)
        self._memories[memory.id] = memory
        return memory.id

    def walk(self, start: str, depth: int) -> Iterator[tuple[str, _Step, str]]:
        """Breadth first: each step, with the node that it is taken from and the one it reaches."""
        depths, queue, taken = {start: 0}, deque([start]), 0
        while queue and depths[near := queue.popleft()] < depth:
            for step in self._steps(near):
                taken += 1
                if taken > MOST_EDGES:
                    self._truncated = True
                    return
                far = step.target if step.source == near else step.source
                yield near, step, far
                if far not in depths:
                    depths[far] = depths[near] + 1
                    queue.append(far)

    def answer(self, start: str, taken: Iterable[_Step]) -> MemoryEdgesResponse:
        steps = list(taken)
        used = {start, *(step.memory for step in steps)} & self._memories.keys()
        found = [self._memories[each] for each in sorted(used)]
        shown = {memory.id: memory for memory in public_forms.memories(self._tx, found)}
        label = cache(self._label)
        nodes = {start, *(step.source for step in steps)}
        return MemoryEdgesResponse(
            edges=tuple(
                _edge(label(step.source), label(step.target), shown[step.memory]) for step in steps
            ),
            node=label(start),
            anchored=tuple(each for each in shown.values() if each.anchors and each.id in nodes),
            truncated=self._truncated,
        )

    def _steps(self, node: str) -> Iterator[_Step]:
        root = self._directory.families.root
        if memory := self._memories.get(node):
            mentioned = memory.entities.split() if memory.confidence >= self._floor else []
            for entity in dict.fromkeys(map(root, mentioned)):
                yield _Step(node, entity, node)
            return
        members = self._directory.families.members(node)
        found = memories.about(
            self._tx, members, self._reader.audiences, self._time, MOST_EDGES + 1
        )
        found = [memory for memory in found if memory.confidence >= self._floor]
        self._memories.update((memory.id, memory) for memory in found)
        # Between two entities, the surest relation is the one that a path should show.
        for memory in sorted(found, key=lambda each: -each.confidence):
            ends = root(memory.subject_entity), root(memory.object_entity)
            if all(ends) and node in ends:
                yield _Step(*ends, memory.id)
        for memory in found:
            yield _Step(memory.id, node, memory.id)

    def _label(self, node: str) -> str:
        if node in self._memories:
            return f"memory:{node}"
        return f"entity:{public_forms.entity(self._tx, self._directory, node).name}"


def _edge(source: str, target: str, memory: public.Memory) -> Edge:
    assert memory.source and memory.valid_from
    origin = memory.source
    since = timestamps.shown(timestamps.stamp(memory.valid_from))
    doubts = ", tentative" * memory.tentative + ", in conflict" * bool(memory.conflicts)
    return Edge(
        source=source,
        target=target,
        kind="mentions" if source.startswith("memory:") else memory.relation,
        domain="memory",
        derivation="stated" if origin.kind in (MANUAL, *WITHOUT_MODEL) else "extracted",
        confidence=memory.confidence,
        evidence=f"memory:{memory.id} since {since}{doubts}; episode {origin.episode} {origin.ref}",
    )
