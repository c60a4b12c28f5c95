"""What each session has been told, so that no hook says a thing twice."""

import fcntl
import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from firsthand import home as homes
from firsthand_gateway.agents import orientation

KEPT_SECONDS = 7 * 24 * 3600
# A host that finds our hook in two of its files runs both, together or one after the other.
SAME_EVENT_SECONDS = 10.0


@dataclass
class Told:
    memories: list[str] = field(default_factory=list)
    leads: list[str] = field(default_factory=list)
    """One that was given as a lead may be given once more, as the answer."""
    files: list[str] = field(default_factory=list)
    """Those whose rules have all been given, so that a further edit costs no call."""
    owes_orientation: bool = False
    held: str = ""
    """What waits for an event that the host lets a hook answer."""
    events: dict[str, float] = field(default_factory=dict)
    """When each of the latest events was answered."""

    def claim(self, event: object, now: float) -> bool:
        """False for the second hook that is run for one event."""
        name = _digest(repr(event))
        recent = {it: at for it, at in self.events.items() if abs(now - at) < SAME_EVENT_SECONDS}
        self.events = {name: now} | recent
        return name not in recent

    def drop_held(self) -> None:
        """The turn ended with no event that could carry it, so it was never told."""
        self.memories = [each for each in self.memories if each not in self.held]
        self.leads = [each for each in self.leads if each not in self.held]
        self.owes_orientation |= orientation.HEADING in self.held
        self.held = ""

    def forget(self) -> None:
        """The host has emptied the agent's context."""
        self.memories, self.leads, self.files = [], [], []
        self.held, self.owes_orientation = "", True


@contextmanager
def opened(home: Path, session: str) -> Iterator[Told]:
    """Hooks run side by side, so the record is locked. Nothing slow is done with it open."""
    told = Told()
    if not session:
        yield told
        return
    with (homes.folder(home, "sessions") / _digest(session)).open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        with suppress(ValueError, TypeError):
            told = Told(**json.load(file))
        yield told
        file.truncate(0)
        file.write(json.dumps(vars(told)))


def sweep(home: Path) -> None:
    for record in homes.folder(home, "sessions").iterdir():
        # Another hook may be doing it too.
        with suppress(FileNotFoundError):
            if record.stat().st_mtime < time.time() - KEPT_SECONDS:
                record.unlink()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
