"""Limits how often, and how many at once, one member or one address may call."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from firsthand.errors import Exhausted

# Of the port's 256 threads.
AT_ONCE = 32
MINUTE = 60.0


class Rate:
    """A token bucket for each key, which holds one minute's allowance."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval = MINUTE / per_minute
        self._clock = clock
        self._lock = threading.Lock()
        # When each bucket will be full again. A full one needs no entry.
        self._full_at: dict[str, float] = {}
        self._swept_at = clock()

    def take(self, key: str) -> float:
        """Takes one and returns zero, or returns the seconds until there is one to take."""
        with self._lock:
            now = self._clock()
            if now - self._swept_at > MINUTE:
                self._full_at = {it: at for it, at in self._full_at.items() if at > now}
                self._swept_at = now
            full_at = max(self._full_at.get(key, now), now) + self._interval
            if (wait := round(full_at - now - MINUTE, 6)) > 0:
                return wait
            self._full_at[key] = full_at
            return 0

    def give_back(self, key: str) -> None:
        with self._lock:
            if key in self._full_at:
                self._full_at[key] -= self._interval


class Crowd:
    """Counts the calls in progress, so that one caller cannot hold every thread."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside: Counter[str] = Counter()

    @contextmanager
    def place(self, key: str) -> Iterator[None]:
        with self._lock:
            if self._inside[key] >= AT_ONCE:
                raise too_many(f"calls at once; the limit is {AT_ONCE}", 1)
            self._inside[key] += 1
        try:
            yield
        finally:
            with self._lock:
                self._inside -= Counter([key])


def too_many(what: str, seconds: float) -> Exhausted:
    return Exhausted(
        f"Too many {what}.",
        f"The team's port is rate limited; try again in {math.ceil(seconds)} s.",
        reason="RATE_LIMITED",
    )
