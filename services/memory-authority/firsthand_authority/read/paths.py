"""Memory's side of a path: relations between entities, mentions, and anchors."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from firsthand.messages.common import Edge
from firsthand.messages.links import (
    AnchoredRequest,
    AnchoredResponse,
    AttachAnchorsRequest,
    MemoryEdgesRequest,
    MemoryEdgesResponse,
    MemoryPathRequest,
)
from firsthand.messages.memory import Memory
from firsthand_authority.access import scopes
from firsthand_authority.derive import repositories
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import MANUAL, Run
from firsthand_authority.model.timestamps import FOREVER
from firsthand_authority.read import public_forms
from firsthand_authority.storage import anchors, changes, memories
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import remember

DEFAULT_STEPS = 2
MOST_EDGES = 20_000


def attach_anchors(store: Store, request: AttachAnchorsRequest) -> Memory:
    with store.writing() as tx:
        places = [repositories.learn(tx, anchor.repository) for anchor in request.anchors]
        run = public_forms.find_memory(tx, scopes.reader(tx, request, request.scope), request.id)
        # A later fingerprint would vouch for code that the author never saw.
        printed = {(it.repository, it.target) for _, it in anchors.of(tx, [run.id]) if it.digest}
        new = [
            anchor
            for anchor, place in zip(request.anchors, places, strict=True)
            if (place, anchor.target) not in printed
        ]
        before = public_forms.memories(tx, [run])
        remember.attach(tx, run.id, new)
        after = public_forms.memories(tx, [run])
        if after != before:
            tx.touched.update([run.id])
        return after[0]


def anchored(store: Store, request: AnchoredRequest) -> AnchoredResponse:
    """A version is the store's state and the question, then the time until which it holds."""
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        as_of = reader.date(request.as_of)
        asked = (*reader.audiences, reader.repository, as_of, str(request.unanchored))
        state = ids.digest(changes.epoch(tx), str(changes.memories_changed(tx)), *asked)
        held, _, until = request.version.partition(" ")
        if held == state and tx.now < until:
            return AnchoredResponse(version=request.version, unchanged=True)
        runs = anchors.anchored_in(
            tx,
            reader.repository,
            reader.audiences if reader.repository else (),
            or_made_in=request.unanchored,
        )
        coming = [time for run in runs for time in (run.valid_from, run.valid_to) if time > tx.now]
        return AnchoredResponse(
            memories=public_forms.memories(
                tx, [run for run in runs if run.holds_at(as_of or tx.now)]
            ),
            version=f"{state} {min(coming, default=FOREVER)}",
        )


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
        self._runs: dict[str, Run] = {}
        self._truncated = False

    def node(self, text: str) -> str:
        if not (text.startswith("memory:") or ids.is_one(ids.MEMORY, text)):
            return self._directory.find(text)
        run = public_forms.find_memory(self._tx, self._reader, text)
        self._runs[run.id] = run
        return run.id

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
        used = {start, *(step.memory for step in steps)} & self._runs.keys()
        runs = [self._runs[each] for each in sorted(used)]
        shown = {memory.id: memory for memory in public_forms.memories(self._tx, runs)}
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
        if run := self._runs.get(node):
            mentioned = run.entities.split() if run.confidence >= self._floor else []
            for entity in dict.fromkeys(map(root, mentioned)):
                yield _Step(node, entity, node)
            return
        members = self._directory.families.members(node)
        runs = memories.about(self._tx, members, self._reader.audiences, self._time, MOST_EDGES + 1)
        runs = [run for run in runs if run.confidence >= self._floor]
        self._runs.update((run.id, run) for run in runs)
        # Between two entities, the surest relation is the one that a path should show.
        for run in sorted(runs, key=lambda each: -each.confidence):
            ends = root(run.subject_entity), root(run.object_entity)
            if all(ends) and node in ends:
                yield _Step(*ends, run.id)
        for run in runs:
            yield _Step(run.id, node, run.id)

    def _label(self, node: str) -> str:
        if node in self._runs:
            return f"memory:{node}"
        return f"entity:{public_forms.entity(self._tx, self._directory, node).name}"


def _edge(source: str, target: str, memory: Memory) -> Edge:
    assert memory.source and memory.valid_from
    origin = memory.source
    since = timestamps.shown(timestamps.stamp(memory.valid_from))
    doubts = ", tentative" * memory.tentative + ", in conflict" * bool(memory.conflicts)
    return Edge(
        source=source,
        target=target,
        kind="mentions" if source.startswith("memory:") else memory.relation,
        domain="memory",
        derivation="stated" if origin.kind == MANUAL else "extracted",
        confidence=memory.confidence,
        evidence=f"memory:{memory.id} since {since}{doubts}; episode {origin.episode} {origin.ref}",
    )
