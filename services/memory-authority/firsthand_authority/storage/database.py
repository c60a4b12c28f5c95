"""The SQLite file: one writer, many readers, and what its failures mean."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from firsthand import calls
from firsthand.errors import Corrupt, Exhausted, Refused, Unavailable
from firsthand_authority.stamps import stamp
from firsthand_authority.storage import changes, migrations
from firsthand_authority.storage.transaction import Transaction

BUSY_SECONDS = 10.0
IDLE_READERS = 4
WRITER_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    # On macOS a plain fsync stops at the drive's cache.
    "fullfsync = ON",
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -32000",
    "journal_size_limit = 16000000",
)
TICK = timedelta(microseconds=1)


class Store:
    """Opens on first use, and tries again after a failure, so a mended cause needs no restart."""

    def __init__(
        self, path: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.path = path
        self.writes = 0
        self.clock = clock
        self._latest = datetime.min.replace(tzinfo=UTC)
        self._turn = threading.RLock()
        self._writer: sqlite3.Connection | None = None
        # Guards the rest, and is signalled by each write and each reader's leaving.
        self._state = threading.Condition()
        self._idle: list[sqlite3.Connection] = []
        self._reading = 0

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """What the block wrote is on disk when it ends, or else none of it is."""
        with self.writer() as connection:
            # No two writes share a time, so the order of recording is never in doubt.
            self._latest = max(self.clock(), self._latest + TICK)
            with _transaction(connection, "IMMEDIATE"):
                tx = Transaction(connection, stamp(self._latest))
                yield tx
                changes.record(tx)
        self._announce()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        with self.reader() as connection, _transaction(connection, "DEFERRED"):
            yield Transaction(connection, stamp(max(self.clock(), self._latest)))

    @contextmanager
    def writer(self) -> Iterator[sqlite3.Connection]:
        with self._my_turn(), explained(self.path):
            if self._writer is None:
                self._writer = _open(self.path)
            yield self._writer

    @contextmanager
    def reader(self) -> Iterator[sqlite3.Connection]:
        try:
            connection = self._borrow()
        except Exhausted:
            with self._my_turn(), explained(self.path), closing(connect(self.path, "rw")) as lone:
                if not self._reads_without_space(lone):
                    raise
                yield lone
            return
        try:
            with explained(self.path):
                yield connection
        finally:
            with self._state:
                if len(self._idle) < IDLE_READERS:
                    self._idle.append(connection)
                else:
                    connection.close()
                self._reading -= 1
                self._state.notify_all()

    @contextmanager
    def closed(self) -> Iterator[None]:
        """Keeps everyone out of the file for the length of the block."""
        with self._my_turn():
            with self._state:
                writer, self._writer = self._writer, None
                if not self._state.wait_for(lambda: not self._reading, BUSY_SECONDS):
                    self._writer = writer
                    raise _busy()
                for connection in (*self._idle, *filter(None, [writer])):
                    connection.close()
                self._idle.clear()
            yield
        self._announce()

    def close(self) -> None:
        with self.closed():
            pass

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
        if not self._turn.acquire(timeout=max(0, min(calls.current().remaining() - 1, 3600))):
            raise _busy()
        try:
            yield
        finally:
            self._turn.release()

    def _reads_without_space(self, connection: sqlite3.Connection) -> bool:
        """WAL's index is a file that a full disk refuses. A lone reader can keep it in memory."""
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA query_only = ON")
        return migrations.format_of(connection, self.path) == migrations.FORMAT

    def _borrow(self) -> sqlite3.Connection:
        while True:
            with self._state, explained(self.path):
                if self._writer is not None:
                    connection = self._idle.pop() if self._idle else connect(self.path, "ro")
                    self._reading += 1
                    return connection
            # Only the writer opens and migrates the file.
            with self.writer():
                pass


def connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?mode={mode}",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
    )


def _open(path: Path) -> sqlite3.Connection:
    if path.exists():
        # A connection that can write would checkpoint a store that we then refuse.
        with closing(connect(path, "ro")) as probe:
            migrations.format_of(probe, path)
    connection = connect(path, "rwc")
    try:
        for pragma in WRITER_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        migrations.migrate(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def _transaction(connection: sqlite3.Connection, kind: str) -> Iterator[None]:
    connection.execute(f"BEGIN {kind}")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        connection.rollback()


def _busy() -> Unavailable:
    return Unavailable(
        "The memory store is busy with an import, export, restore or purge.",
        "Try again when that is done.",
        reason="STORE_BUSY",
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns SQLite's failures into ones that say what to do."""
    try:
        yield
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise Exhausted(
                    f"Cannot write {path}: its disk is full or failing ({error}).",
                    "Nothing was changed. Free some space, and try again.",
                    reason="DISK_FULL",
                ) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(path, str(error)) from error
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise _busy() from error
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                raise Refused(
                    f"Cannot use {path}: {error}.",
                    "Check its permissions and the free space on its disk.",
                    reason="STORE_UNUSABLE",
                ) from error
        raise


def damaged(path: Path, cause: str) -> Corrupt:
    return Corrupt(
        f"{path} is damaged: {cause}.",
        "Go back to a sound backup with `firsthand restore`.",
        reason="STORE_CORRUPT",
    )
