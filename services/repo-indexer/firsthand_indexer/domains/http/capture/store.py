"""One work tree's captured exchanges, in a SQLite file that proxies write and the indexer reads.

It is a scratch file: nothing in it is older than its expiry, and a damaged one is thrown away.
"""

import fcntl
import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from firsthand import disposable
from firsthand import home as homes
from firsthand.errors import Refused
from firsthand.messages.runtime import Exchange, HttpHeader, HttpMessage, ProxyStatus

FOLDER = "captures"
MAX_EXCHANGES = 10_000
BUSY_SECONDS = 5.0
# A file that nothing has written for this long is deleted. Its ids then start again from 1.
UNUSED = timedelta(days=7)

# Closing any descriptor of a file drops every lock that the process has on it, SQLite's too.
_ONE_DESCRIPTOR = threading.Lock()

_SETUP = """
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS exchanges (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL, expires REAL, method TEXT, path TEXT, query TEXT, status INTEGER,
        duration_ms REAL, error TEXT, request TEXT, response TEXT, searched TEXT
    );
    CREATE INDEX IF NOT EXISTS by_expiry ON exchanges (expires);
"""
_SUMMARY = "id, at, method, path, query, status, duration_ms, error"


class Captures:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / "exchanges-1.sqlite"

    @classmethod
    def of(cls, home: Path, root: Path) -> "Captures":
        return cls(home / FOLDER / homes.graph_folder(home, root).name)

    def put(self, exchange: Exchange, keep: timedelta) -> str:
        """Adds an exchange, or replaces the one with its id. Returns the id."""
        assert exchange.at
        messages = [exchange.request, exchange.response]
        row = (
            int(exchange.id) if exchange.id else None,
            exchange.at.timestamp(),
            (exchange.at + keep).timestamp() + exchange.duration_ms / 1000,
            *(exchange.method, exchange.path, exchange.query, exchange.status),
            *(exchange.duration_ms, exchange.error),
            *(each and json.dumps(asdict(each)) for each in messages),
            "\n".join(_searchable(exchange)).casefold(),
        )
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file.touch(mode=0o600)
        with self._opened() as database:
            marks = ", ".join("?" * len(row))
            number = database.execute(f"REPLACE INTO exchanges VALUES ({marks})", row).lastrowid
            database.execute("DELETE FROM exchanges WHERE id <= ? - ?", (number, MAX_EXCHANGES))
        return str(number)

    def listed(self, now: datetime, search: str = "") -> list[Exchange]:
        """Newest first, without headers and bodies."""
        condition = "instr(searched, :search)" if search else "1"
        return [_exchange(row) for row in self._select(_SUMMARY, condition, now, search.casefold())]

    def opened(self, exchange: str, now: datetime) -> Exchange | None:
        for row in self._select(f"{_SUMMARY}, request, response", "id = :search", now, exchange):
            return replace(_exchange(row), request=_message(row[-2]), response=_message(row[-1]))
        return None

    def next_expiry(self, now: datetime) -> float:
        return min((row[0] for row in self._select("expires", "1", now)), default=float("inf"))

    def expire(self, now: datetime) -> None:
        if not self._file.exists():
            return
        with self._opened() as database:
            expired = "DELETE FROM exchanges WHERE expires <= ?"
            removed = database.execute(expired, [now.timestamp()]).rowcount
            if removed and not database.execute("SELECT 1 FROM exchanges LIMIT 1").fetchall():
                database.executescript("VACUUM")  # Or the file stays as large as it ever was.

    def release(self, now: datetime) -> None:
        """Deletes the folder if no proxy has used it for long."""
        paths = (self.folder, *self.folder.iterdir())
        used = max(path.stat().st_mtime for path in paths)
        if used < (now - UNUSED).timestamp() and not self.proxies():
            shutil.rmtree(self.folder)

    def stamp(self) -> bytes:
        """Changes with every write: the file's header counts them. Empty when there is no file."""
        try:
            with _ONE_DESCRIPTOR, self._file.open("rb") as file:
                return file.read(100)
        except OSError:
            return b""

    @contextmanager
    def announced(self, proxy: ProxyStatus) -> Iterator[None]:
        """The record is locked for as long as its proxy lives, so a crash leaves no false one."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / f"proxy-{os.getpid()}.json"
        with path.with_suffix(".new").open("w") as record:
            fcntl.flock(record, fcntl.LOCK_EX)
            json.dump(asdict(proxy), record)
            record.flush()
            path.with_suffix(".new").replace(path)
            try:
                yield
            finally:
                path.unlink(missing_ok=True)

    def proxies(self) -> list[ProxyStatus]:
        running = []
        for path in sorted(self.folder.glob("proxy-*.json")):
            with suppress(OSError, ValueError), path.open() as record:
                try:
                    fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    path.unlink()
                except BlockingIOError:
                    running.append(ProxyStatus(**json.load(record)))
        return running

    def _select(self, columns: str, condition: str, now: datetime, search: str = "") -> list[Any]:
        if not self._file.exists():
            return []
        query = (
            f"SELECT {columns} FROM exchanges WHERE expires > :now AND {condition} ORDER BY id DESC"
        )
        with self._opened() as database:
            return database.execute(query, {"now": now.timestamp(), "search": search}).fetchall()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with _ONE_DESCRIPTOR, disposable.opened(self._file, _SETUP, BUSY_SECONDS) as database:
                yield database
        except sqlite3.DatabaseError as error:
            is_damaged = disposable.is_damage(error)
            raise Refused(
                f"Captured requests could not be read or written: {error}.",
                "They were thrown away; new ones are captured." if is_damaged else "Ask again.",
                reason="CAPTURES_UNREADABLE",
            ) from error


def expire_all(home: Path, now: datetime) -> None:
    for folder in (home / FOLDER).glob("*"):
        captures = Captures(folder)
        with suppress(Refused, OSError):
            captures.expire(now)
            captures.release(now)


def _searchable(exchange: Exchange) -> Iterator[str]:
    yield f"{exchange.path}?{exchange.query}"
    for message in filter(None, (exchange.request, exchange.response)):
        yield from (f"{header.name}: {header.value}" for header in message.headers)
        yield message.body


def _exchange(row: Any) -> Exchange:
    number, at, method, path, query, status, duration_ms, error, *_ = row
    return Exchange(
        id=str(number),
        at=datetime.fromtimestamp(at, UTC),
        method=method,
        path=path,
        query=query,
        status=status,
        duration_ms=duration_ms,
        error=error,
    )


def _message(stored: str | None) -> HttpMessage | None:
    if stored is None:
        return None
    fields = json.loads(stored)
    headers = tuple(HttpHeader(**header) for header in fields.pop("headers"))
    return HttpMessage(headers=headers, **fields)
