"""The SQLite file: one writer, and many readers."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from firsthand.errors import Exhausted
from firsthand.files import publish
from firsthand_authority.model.timestamps import FOREVER, stamp
from firsthand_authority.storage import changes, store
from firsthand_authority.storage.sqlite import migrations
from firsthand_authority.storage.sqlite.failures import damaged, explained, file_errors
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.sqlite.transaction import Transaction
from firsthand_authority.storage.store import STILL_READ, TICK, busy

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
SIDECARS = ("-wal", "-shm", "-journal")
READY = ".ready"


class Store(store.Store):
    format = migrations.FORMAT

    def __init__(
        self, path: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        super().__init__(path.parent, clock)
        self.path = path
        self.journal = Journal(path.with_suffix(".journal"))
        self._writer: sqlite3.Connection | None = None
        # `_state` guards these, and is also signalled by each reader's leaving.
        self._idle: list[sqlite3.Connection] = []
        self._reading = 0

    @property
    def place(self) -> str:
        return str(self.path)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        with self.writer() as connection:
            # No two writes share a time, so the order of recording is never in doubt.
            self._latest = max(self.clock(), self._latest + TICK)
            with ExitStack() as around_commit, _transaction(connection, "IMMEDIATE"):
                tx = Transaction(connection, stamp(self._latest))
                yield tx
                if tx.recorded:
                    number = changes.last_write(tx) + 1
                    changes.set_last_write(tx, number)
                    around_commit.enter_context(self.journal.entering(number, tx.recorded))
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
                self._writer = _open(self.path, self.journal)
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
                    raise busy()
                for connection in (*self._idle, *filter(None, [writer])):
                    connection.close()
                self._idle.clear()
            yield
        self._announce()

    def dump(self, target: Path) -> None:
        with self.reader() as source, explained(target):
            source.execute("VACUUM INTO ?", (str(target),))

    @contextmanager
    def replacing(self, staged: Path, aside: Path) -> Iterator[None]:
        with self.closed():
            yield
            # Once this rename is done, the store's next opening would finish the rest.
            publish(staged, aside.with_name(f".{aside.name}{READY}"))
            finish_swap(self.path)

    def scrub(self) -> str:
        """Rewrites the file and empties its log."""
        with self.writer() as connection:
            connection.execute("VACUUM")
            blocked, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not blocked:
                connection.execute("DELETE FROM meta WHERE key = 'unscrubbed'")
        return STILL_READ if blocked else ""

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def close(self) -> None:
        with self.closed():
            pass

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


def finish_swap(path: Path) -> None:
    """Sets the store aside for a restored one that is ready. A crash may have come between."""
    for ready in path.parent.glob(f".*{READY}"):
        aside = path.with_name(ready.name[1:].removesuffix(READY))
        with file_errors(path):
            for suffix in (*SIDECARS, ""):
                if (present := Path(f"{path}{suffix}")).exists():
                    present.rename(f"{aside}{suffix}")
            publish(ready, path)


def _open(path: Path, journal: Journal) -> sqlite3.Connection:
    finish_swap(path)
    written = 0
    if path.exists():
        # A connection that can write would checkpoint a store that we then refuse. But only such
        # a one can roll back a switch to the write-ahead log that a crash cut short.
        with closing(connect(path, "rw" if Path(f"{path}-journal").exists() else "ro")) as probe:
            if migrations.format_of(probe, path):
                written = changes.last_write(Transaction(probe, FOREVER))
    # SQLite takes an emptied file for a new one, and drops a damaged log without a word.
    if written < journal.last():
        raise damaged(path, "it lacks its latest writes")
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
