"""The rooms' SQLite file. Unlike a graph it cannot be rebuilt, so each write is made durable."""

from __future__ import annotations

import hashlib
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from importlib import resources
from pathlib import Path
from typing import Any

from firsthand import home as homes
from firsthand.errors import BadInput, Corrupt, Exhausted, FirsthandError, Refused, quoted

# A released migration is never edited: a change is a new file.
MIGRATIONS = ("0001_initial",)
# Far longer than any client goes on retrying.
REQUEST_MEMORY_SECONDS = 7 * 86400


@dataclass(frozen=True)
class Transaction:
    connection: sqlite3.Connection
    now: float

    def rows(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return self.connection.execute(statement, values).fetchall()

    def number(self, statement: str, *values: object) -> int:
        """The first column of the first row; 0 when there is none."""
        rows = self.rows(statement, *values)
        return int(rows[0][0] or 0) if rows else 0

    def once(self, request: Any, write: Callable[[], int]) -> int:
        """Makes a request's write unless it has been made, and gives the number that it gave."""
        if not request.request_id:
            return write()
        given = [(each.name, getattr(request, each.name)) for each in fields(request)]
        # Only the fields that are set, so that a release that adds one still knows a retry.
        digest = hashlib.sha256(ascii([each for each in given if each[1]]).encode()).hexdigest()
        for earlier in self.rows("SELECT * FROM requests WHERE id = ?", request.request_id):
            if earlier["digest"] != digest:
                cause = f"Request id {quoted(request.request_id)} was used for another request."
                raise BadInput(cause, "Give a new one, or none.", reason="REQUEST_ID_REUSED")
            return int(earlier["result"])
        if result := write():
            self.rows("DELETE FROM requests WHERE made_at < ?", self.now - REQUEST_MEMORY_SECONDS)
            values = (request.request_id, digest, result, self.now)
            self.rows("INSERT INTO requests VALUES (?, ?, ?, ?)", *values)
        return result


class Store:
    """Opens on first use, so that a bad file costs only the rooms."""

    def __init__(self, home: Path, clock: Callable[[], float] = time.time) -> None:
        self.path = homes.rooms_file(home)
        self.turn = threading.Condition()
        """Held through each transaction, and signalled after a message is posted."""
        self.waiting = 0
        self._home = home
        self._clock = clock
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield Transaction(connection, self._clock())

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        with self.turn:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except sqlite3.Error as error:
                self.close()
                raise _explained(self.path, error) from error

    def scrub(self) -> None:
        """Rewrites the file and empties its log, so that no deleted text lingers in either."""
        with self.connection() as connection:
            connection.execute("VACUUM")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self.turn:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _open(self) -> sqlite3.Connection:
        homes.folder(self._home, "rooms")
        version = self._version() if self.path.exists() else 0
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        self._connection = connection
        connection.row_factory = sqlite3.Row
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")
        for number, name in enumerate(MIGRATIONS[version:], version + 1):
            script = (resources.files(__package__) / f"{name}.sql").read_text(encoding="utf-8")
            connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
        return connection

    def _version(self) -> int:
        """Read without the right to write, so that a file that is refused stays as it was."""
        # Only a writer can roll back a switch to the write-ahead log that a crash cut short.
        mode = "rw" if Path(f"{self.path}-journal").exists() else "ro"
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode={mode}", uri=True)) as probe:
            version: int = probe.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            cause = f"A newer release wrote {self.path} (format {version}); it was left untouched."
            raise Refused(cause, "Upgrade Firsthand.", reason="STORE_TOO_NEW")
        return version


def moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _explained(path: Path, error: sqlite3.Error) -> FirsthandError:
    cause = f"The rooms in {path} cannot be used: {error}."
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return Corrupt(
            cause,
            "Move its folder away to start afresh, or run `firsthand restore --rooms`.",
            reason="STORE_CORRUPT",
        )
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return Exhausted(cause, "Nothing was changed. Free some space.", reason="DISK_FULL")
    return Refused(cause, "Check that nothing else holds the file.", reason="STORE_UNUSABLE")
