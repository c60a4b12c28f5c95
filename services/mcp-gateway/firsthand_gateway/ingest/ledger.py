"""What this machine has sent already. It is only a cache: memory ignores a repeat."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from firsthand import disposable
from firsthand import home as homes
from firsthand.errors import Refused

BUSY_SECONDS = 30
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, sent TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS unread (path BLOB PRIMARY KEY, problem TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS store (id INTEGER PRIMARY KEY, epoch TEXT NOT NULL);
"""


@dataclass(frozen=True)
class Entry:
    path: Path
    stamp: str
    """The file's size and time when it was read to its end. Empty if part was left for later."""
    sent: frozenset[str]


class Ledger:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def follow(self, epoch: str) -> None:
        """Another epoch is another store, or one that was restored and may lack what was sent."""
        with self._connection as database:
            if database.execute("SELECT epoch FROM store").fetchone() != (epoch,):
                database.execute("DELETE FROM files")
                database.execute("REPLACE INTO store VALUES (1, ?)", (epoch,))

    def forget_missing(self) -> None:
        """Hosts delete their old transcripts."""
        with self._connection as database:
            query = "SELECT path FROM files UNION SELECT path FROM unread"
            rows = database.execute(query).fetchall()
            gone = [row for row in rows if not os.path.exists(row[0])]  # noqa: PTH110 (never raises)
            database.executemany("DELETE FROM files WHERE path = ?", gone)
            database.executemany("DELETE FROM unread WHERE path = ?", gone)

    def entry(self, path: Path) -> Entry:
        query = "SELECT stamp, sent FROM files WHERE path = ?"
        stamp, sent = self._connection.execute(query, (os.fsencode(path),)).fetchone() or ("", "")
        return Entry(path, stamp, frozenset(sent.split()))

    def record(self, entries: Iterable[Entry]) -> None:
        rows = [(os.fsencode(each.path), each.stamp, " ".join(each.sent)) for each in entries]
        with self._connection as database:
            database.executemany("REPLACE INTO files VALUES (?, ?, ?)", rows)
            database.executemany("DELETE FROM unread WHERE path = ?", (row[:1] for row in rows))

    def record_unread(self, path: Path, problem: str) -> None:
        with self._connection as database:
            database.execute("REPLACE INTO unread VALUES (?, ?)", (os.fsencode(path), problem))

    def unread(self) -> list[str]:
        """Why each transcript that still exists could not be read, the latest first."""
        rows = self._connection.execute("SELECT path, problem FROM unread ORDER BY rowid DESC")
        return [problem for path, problem in rows if os.path.exists(path)]  # noqa: PTH110


@contextmanager
def opened(home: Path) -> Iterator[Ledger]:
    path = homes.folder(home, "ingest") / "ledger.db"
    try:
        with disposable.opened(path, SCHEMA, BUSY_SECONDS) as connection:
            yield Ledger(connection)
    except sqlite3.Error as error:
        raise Refused(
            f"Cannot use {path}: {error}.", "It is only a cache: ingest again."
        ) from error
