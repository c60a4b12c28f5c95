"""What the authority needs of a database. `sqlite/` and `postgres/` each provide it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from firsthand.errors import Refused, Unavailable
from firsthand.rpc import context
from firsthand_authority.storage.transaction import Transaction

TICK = timedelta(microseconds=1)
TRACES = "Traces may remain in the file until the service next starts (`firsthand down`)."
STILL_READ = f"An export or a backup is reading the store. {TRACES}"


class Store(ABC):
    """Opens on first use, and tries again after a failure, so a mended cause needs no restart.

    Writes take turns, so each sees all that came before it, and the feed is in their order.
    """

    format: int
    # What a purge must say that it cannot reach.
    beyond_purge: tuple[str, ...] = ()

    def __init__(self, folder: Path, clock: Callable[[], datetime]) -> None:
        self.folder = folder
        """Where it keeps files on this machine."""
        self.clock = clock
        self.writes = 0
        self._latest = datetime.min.replace(tzinfo=UTC)
        self._turn = threading.RLock()
        self.copying = threading.RLock()
        """Held while a backup, a restore or a purge works on the files in `folder`."""
        # Signalled by each write.
        self._state = threading.Condition()

    @property
    @abstractmethod
    def place(self) -> str:
        """Its name for people."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Transaction]:
        """What the block wrote is on disk when it ends, or else none of it is."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Transaction]:
        """The store as it was at one moment."""

    @abstractmethod
    def dump(self, target: Path) -> None:
        """Copies the store, as it was at one moment, to a new SQLite file."""

    @abstractmethod
    def replacing(self, staged: Path, aside: Path) -> AbstractContextManager[None]:
        """Holds off writes while the block readies the file `staged`, and then serves that.

        What the store held is kept as the file `aside`.
        """

    @abstractmethod
    def scrub(self) -> str:
        """Clears purged rows out of the database's files. Returns what it left undone."""

    @abstractmethod
    def size(self) -> int:
        """In bytes."""

    @abstractmethod
    def close(self) -> None: ...

    @contextmanager
    def lease(self, episodes: Iterable[str]) -> Iterator[str]:
        """The first episode that no other authority is extracting from; empty if there is none."""
        yield next(iter(episodes), "")

    def on_queued(self, wake: Callable[[], None]) -> None:  # noqa: B027
        """Calls `wake` when another authority leaves episodes to extract."""

    def await_write(self, seen: int, seconds: float) -> None:
        """Returns when `writes` is no longer `seen`, or the time is up."""
        with self._state:
            self._state.wait_for(lambda: self.writes != seen, seconds)

    def _announce(self) -> None:
        with self._state:
            self.writes += 1
            self._state.notify_all()

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        if not self._turn.acquire(timeout=patience()):
            raise busy()
        try:
            yield
        finally:
            self._turn.release()


def patience() -> float:
    """The seconds that the present call can wait, and still say why it gave up."""
    return max(0, min(context.current().remaining() - 1, 3600))


def too_new(place: Path | str, found: int, known: int) -> Refused:
    return Refused(
        f"{place} is from a newer release (format {found}; this one reads up to {known}), "
        "and was left untouched.",
        "Upgrade Firsthand.",
        reason="STORE_TOO_NEW",
    )


def busy() -> Unavailable:
    return Unavailable(
        "The memory store is busy with an export, a restore or a purge.",
        "Try again when that is done.",
        reason="STORE_BUSY",
    )
