"""Work that repeats on a thread of its own, and the pauses between tries of work that fails."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

log = structlog.get_logger()


@contextmanager
def repeating(
    name: str, work: Callable[[], object], seconds: float, *, at_once: bool = False
) -> Iterator[None]:
    """Calls `work` every so many seconds while the block runs. A failure is logged, and the next
    call still comes. Leaving the block waits for a call that is under way."""
    stopped = threading.Event()

    def repeat() -> None:
        pause = 0 if at_once else seconds
        while not stopped.wait(pause):
            pause = seconds
            try:
                work()
            except Exception:
                log.exception("background work failed", work=name)

    thread = threading.Thread(target=repeat, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


class Backoff:
    """Pauses that double from the first to the longest, until a success resets them."""

    def __init__(self, first_seconds: float, longest_seconds: float) -> None:
        self._first = self._next = first_seconds
        self._longest = longest_seconds

    def pause(self) -> float:
        seconds, self._next = self._next, min(2 * self._next, self._longest)
        return seconds

    def reset(self) -> None:
        self._next = self._first
