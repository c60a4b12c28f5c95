"""Joins a work tree's domains into a new generation when things have gone quiet."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import structlog

from firsthand_indexer.files.listing import Stamp, stamp_at
from firsthand_indexer.jobs.workers import Workers
from firsthand_indexer.model.nodes import FILE, Node
from firsthand_indexer.snapshot.store.generations import GRAPH, Contents, Generation, Generations
from firsthand_indexer.snapshot.view import View

# After a build, the next waits this many times as long as it took, unless Cypher asks for it. So
# steady editing spends at most a third of one core on builds.
REST_PER_BUILD_SECOND = 2
# One load of Kuzu at a time on a machine: each is large, and none is urgent.
_BUILDING = threading.Lock()

log = structlog.get_logger()


@dataclass(frozen=True)
class Joined:
    """A generation whose graph was found sound, and the edition of the tree that it holds."""

    generation: Generation
    edition: int
    stamp: Stamp


class Builder:
    """`changed` guards its fields, and is the work tree's own condition."""

    def __init__(
        self,
        generations: Generations,
        workers: Workers,
        changed: threading.Condition,
        settled_view: Callable[[], View | None],
        swap: Callable[[View], None],
    ) -> None:
        self._generations = generations
        self._workers = workers
        self._changed = changed
        self._settled_view = settled_view
        self._swap = swap
        self._number = 0
        self._edition = 0
        self._begun = self._attempted = 0
        self._due = self._rested = 0.0
        self._hurried = False
        self._closed = False
        self.joined: Joined | None = None
        self.failure = ""
        self._thread = threading.Thread(target=self._run, name="builder", daemon=True)

    @property
    def is_current(self) -> bool:
        return self.joined is not None and self.joined.edition == self._edition

    @property
    def is_idle(self) -> bool:
        return self._attempted == self._edition > 0

    def start(self, recovered: Generation | None) -> None:
        if recovered:
            self._number = recovered.number
            if recovered.is_sound(GRAPH):
                self.joined = Joined(recovered, -1, stamp_at(recovered.graph))
        self._thread.start()

    def request(self, quiet_seconds: float) -> None:
        with self._changed:
            self._edition += 1
            self._due = max(time.monotonic() + quiet_seconds, self._rested)
            self._changed.notify_all()

    def hurry(self) -> None:
        """Builds as soon as it can if it is behind, even after a failure."""
        with self._changed:
            if not self.is_current:
                self._edition += self.is_idle
                self._hurried = True
                self._changed.notify_all()

    def graph(self) -> Path | None:
        """The graph's file. One that has been tampered with is dropped, and built again."""
        with self._changed:
            if self.joined and stamp_at(self.joined.generation.graph) != self.joined.stamp:
                self.joined = None
            return self.joined.generation.graph if self.joined else None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            view = self._settled_view() if self._edition > self._begun else None
        # Other repositories' questions are answered from what is stored.
        if view and view.root.is_dir():
            with suppress(OSError):
                self._save_last(view)

    def _save_last(self, view: View) -> None:
        contents = _contents(view)
        signature, earlier = contents.signature(), self._generations.current()
        if not (earlier and self._generations.holds(earlier, signature)):
            # A build that is running has the next number.
            self._generations.save(self._number + 2, contents, signature)

    def _run(self) -> None:
        while job := self._next():
            view, edition = job
            try:
                self._build(view, edition)
                failure = ""
            except Exception as error:  # The last good generation goes on serving.
                if self._closed:
                    return
                log.exception("build failed")
                failure = f"The last build of the graph for Cypher failed: {error}"
            with self._changed:
                self.failure, self._attempted = failure, edition
                self._hurried &= not self.is_idle
                self._changed.notify_all()

    def _next(self) -> tuple[View, int] | None:
        with self._changed:
            while not self._closed:
                view = self._settled_view() if self._edition > self._attempted else None
                early = 0 if self._hurried else self._due - time.monotonic()
                if view and early <= 0:
                    self._hurried = False
                    self._begun = self._edition
                    return view, self._edition
                self._changed.wait(early if view else None)
            return None

    def _build(self, view: View, edition: int) -> None:
        started = time.monotonic()
        contents = _contents(view)
        signature = contents.signature()
        earlier = self.joined
        if earlier and self._generations.holds(earlier.generation, signature):
            generation, stamp = earlier.generation, earlier.stamp
            self._swap(view)
        else:
            self._number += 1
            generation = self._generations.save(self._number, contents, signature)
            self._swap(view)
            # A query may have been given the previous graph's name and not have opened it yet.
            self._generations.release(keep=[generation, *([earlier.generation] if earlier else [])])
            with _BUILDING:
                generation = self._generations.add_graph(generation, contents, self._workers)
            stamp = stamp_at(generation.graph)
        with self._changed:
            self.joined = Joined(generation, edition, stamp)
        seconds = time.monotonic() - started
        self._rested = time.monotonic() + REST_PER_BUILD_SECOND * seconds
        log.info("joined", generation=generation.number, seconds=round(seconds, 2))


def _contents(view: View) -> Contents:
    snapshot, contributions = view.snapshot, view.contributions.values()
    served = snapshot.layers.segments
    files = (Node(FILE + path, path) for path in sorted(snapshot.files))
    return Contents(
        parsed=snapshot.parsed,
        configs=snapshot.configs,
        refined=[each for path, each in served.items() if each is not snapshot.parsed[path]],
        nodes=[*(node for each in contributions for node in each.nodes), *files],
        links=[link for each in contributions for link in each.links],
        borders={name: each.border for name, each in view.contributions.items()},
    )
