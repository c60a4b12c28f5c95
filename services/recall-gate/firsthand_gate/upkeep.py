"""Work that no caller waits for: embedding what is new, and looking for conflicts in it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import structlog

from firsthand.errors import FirsthandError
from firsthand.messages.feed import FeedService, ReportConflictRequest
from firsthand.rpc.methods import Transport
from firsthand_gate.replica.protocols import Replica
from firsthand_gate.verdict import conflicts

# Recalls in a burst come first, but an endless stream of them must not stop all upkeep.
QUIET_SECONDS = 0.1
LONGEST_YIELD_SECONDS = 5.0

log = structlog.get_logger()


class Upkeep:
    def __init__(self, authority: Transport) -> None:
        self._authority = authority
        self._changed = threading.Event()
        self._quiet = threading.Condition()
        self.readers = 0
        self._had_reader = False
        self._is_stopped = False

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

    def run(self, replica: Replica) -> None:
        while self._changed.wait() and not self._is_stopped:
            self._changed.clear()
            try:
                for _ in chain(replica.embed_backlog(), self._check(replica)):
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

    def _check(self, replica: Replica) -> Iterator[None]:
        """Compares each memory with its neighbours, once."""
        for each in replica.uncompared():
            if each is None:
                yield
                continue
            for other in conflicts.of(each.corpus, each.memory, each.audiences):
                report = ReportConflictRequest(
                    first=each.memory.id,
                    second=other.id,
                    reason="the verifier found a contradiction",
                )
                self._authority.call(FeedService.report_conflict, report)
