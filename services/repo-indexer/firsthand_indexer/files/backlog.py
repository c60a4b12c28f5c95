"""Queues changes that are not yet indexed. Readers wait on it, and the indexer takes from it."""

import threading
import time

from firsthand_indexer.files.watcher import Events

# With nobody waiting, an update holds back this long, so that it sees a save and not its steps.
SETTLE_SECONDS = 0.02


class Backlog:
    """Events are numbered as they are added. Whoever needs them all waits for the last number."""

    def __init__(self, changed: threading.Condition) -> None:
        self._changed = changed
        self._events = Events(anything=True)
        self._added, self._applied = 1, 0
        self._hurried = True
        self._patient_until: float | None = None
        self.closed = False

    @property
    def is_empty(self) -> bool:
        return self._applied == self._added

    def add(self, events: Events) -> None:
        if events:
            with self._changed:
                self._events.add(events)
                self._added += 1
                self._changed.notify_all()

    def hurry(self) -> int:
        """Has what is here applied without delay, and gives the number to wait for."""
        with self._changed:
            if not self.is_empty:
                self._hurried = True
                self._changed.notify_all()
            return self._added

    def wait(self, number: int, seconds: float, *, through_builds: bool = False) -> bool:
        """Whether the events up to a number were applied in time, or never will be."""
        deadline = time.monotonic() + seconds
        with self._changed:
            while self._applied < number and not self.closed:
                limit = deadline if through_builds else self._patient_until or deadline
                if (remaining := min(deadline, limit) - time.monotonic()) <= 0:
                    break
                self._changed.wait(remaining)
            return self._applied >= number or self.closed

    def take(self) -> tuple[Events, int] | None:
        """Waits for events, and gives them with the last one's number; None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: not self.is_empty or self.closed)
            self._changed.wait_for(lambda: self._hurried or self.closed, SETTLE_SECONDS)
            events, self._events, self._hurried = self._events, Events(), False
            return None if self.closed else (events, self._added)

    def begin_build(self, patience_seconds: float) -> None:
        """Says that what was taken is much work, so that readers stop waiting for it."""
        with self._changed:
            self._patient_until = time.monotonic() + patience_seconds
            self._changed.notify_all()

    def finish(self, number: int) -> None:
        with self._changed:
            self._applied, self._patient_until = number, None
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()
