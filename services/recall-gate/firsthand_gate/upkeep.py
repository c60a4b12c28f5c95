"""Work that no caller waits for: embedding what is new, and looking for conflicts in it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain

import structlog

from firsthand.errors import FirsthandError
from firsthand.messages.feed import FeedService, ReportConflictRequest
from firsthand.rpc.methods import Transport
from firsthand_gate.models.protocols import Models
from firsthand_gate.replica.catalog import Catalog, Record
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.vector_cache import digest
from firsthand_gate.verdict import conflicts

# Recalls in a burst come first, but an endless stream of them must not stop all upkeep.
QUIET_SECONDS = 0.1
LONGEST_YIELD_SECONDS = 5.0

log = structlog.get_logger()


class Upkeep:
    def __init__(self, current: Callable[[], Index], authority: Transport) -> None:
        self._current = current
        self._authority = authority
        self._changed = threading.Event()
        self._quiet = threading.Condition()
        self.readers = 0
        self._had_reader = False
        self._is_stopped = False
        self._catalog: Catalog | None = None
        self._unchecked: list[int] = []
        self._rows_seen = 0

    def wake(self) -> None:
        self._changed.set()

    def stop(self) -> None:
        self._is_stopped = True
        self.wake()

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._quiet:
            self.readers += 1
            self._had_reader = True
        try:
            yield
        finally:
            with self._quiet:
                self.readers -= 1
                self._quiet.notify_all()

    def run(self) -> None:
        while self._changed.wait() and not self._is_stopped:
            self._changed.clear()
            index = self._current()
            if index.models is None:
                continue
            try:
                for _ in chain(self._embed(index, index.models), self._check(index, index.models)):
                    if self._changed.is_set():
                        break
                    self._yield_to_readers()
            except FirsthandError as error:
                log.warning("upkeep interrupted", reason=error.reason)
            except Exception:
                log.exception("upkeep failed")

    def _yield_to_readers(self) -> None:
        with self._quiet:
            for _ in range(round(LONGEST_YIELD_SECONDS / QUIET_SECONDS)):
                if not (self.readers or self._had_reader):
                    return
                self._had_reader = False
                self._quiet.wait(QUIET_SECONDS)

    def _embed(self, index: Index, models: Models) -> Iterator[None]:
        """Memories before episodes, and the newest first."""
        catalog = index.catalog
        index.restore(models)
        with catalog.lock:
            live, episodes = catalog.live(), catalog.episodes()
        waiting = [*index.unembedded(live & episodes), *index.unembedded(live & ~episodes)][::-1]
        for batch in index.batches(waiting):
            index.embed(models, batch)
            yield

    def _check(self, index: Index, models: Models) -> Iterator[None]:
        """Compares each memory with its neighbours, once."""
        catalog = index.catalog
        if catalog is not self._catalog:
            self._catalog, self._unchecked, self._rows_seen = catalog, [], 0
        size = len(catalog.texts)
        self._unchecked += range(self._rows_seen, size)
        self._rows_seen = size
        while self._unchecked:
            row = self._unchecked[-1]
            record = catalog.records.get(catalog.owners[row])
            if record and not record.is_episode and row in record.rows[:1] and models.verifier:
                self._report_conflicts(index, record)
            self._unchecked.pop()
            yield

    def _report_conflicts(self, index: Index, record: Record) -> None:
        if index.cache.was_compared(digest(record.memory.id)):
            return
        for other in conflicts.of(index, record.memory):
            report = ReportConflictRequest(
                first=record.memory.id, second=other.id, reason="the verifier found a contradiction"
            )
            self._authority.call(FeedService.report_conflict, report)
        index.cache.mark_compared(digest(record.memory.id))
