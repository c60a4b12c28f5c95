"""Opens SQLite files that only save work, and so are thrown away when they are damaged."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

BUSY_SECONDS = 5.0
_PASSING = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
)


@contextmanager
def opened(
    path: Path, schema: str, busy_seconds: float = BUSY_SECONDS
) -> Iterator[sqlite3.Connection]:
    """A connection that commits on leaving. Errors are raised, after a damaged file is removed."""
    try:
        with closing(connect(path, schema, busy_seconds)) as database, database:
            yield database
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            discard(path)
        raise


def connect(path: Path, schema: str, busy_seconds: float = BUSY_SECONDS) -> sqlite3.Connection:
    """A connection for any thread, with the `schema` script run on it."""
    database = sqlite3.connect(path, timeout=busy_seconds, check_same_thread=False)
    try:
        database.executescript(schema)
    except sqlite3.DatabaseError:
        database.close()
        raise
    return database


def is_damage(error: sqlite3.Error) -> bool:
    """False when the file is only busy, or the disk is at fault."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING


def discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()
