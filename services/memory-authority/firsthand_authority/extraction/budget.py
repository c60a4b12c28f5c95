"""The daily token cap. It holds across restarts, because a call is paid for before it is made."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

from firsthand import home as homes
from firsthand.files import write_atomically


class CapReached(Exception):
    """What is left of today's tokens does not cover the next call."""


class Budget:
    """Days are UTC's."""

    def __init__(self, home: Path, clock: Callable[[], datetime]) -> None:
        self._home, self._clock = home, clock
        self._path = home / "extraction" / "tokens.json"

    def spent(self) -> int:
        try:
            return int(json.loads(self._path.read_bytes()).get(self._today(), 0))
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            return 0

    def charge(self, tokens: int) -> None:
        """A negative charge gives back what was set aside and not used."""
        homes.folder(self._home, "extraction")
        total = {self._today(): max(self.spent() + tokens, 0)}
        write_atomically(self._path, json.dumps(total).encode())

    def seconds_until_tomorrow(self) -> float:
        now = self._clock().astimezone(UTC)
        midnight = datetime.combine(now.date() + timedelta(days=1), time(), UTC)
        return (midnight - now).total_seconds()

    def _today(self) -> str:
        return self._clock().astimezone(UTC).date().isoformat()
