"""Results for files, kept by content. Losing it costs time and nothing else."""

import hashlib
import sqlite3
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from firsthand import disposable

Key = tuple[str, str]  # A path, and the digest of its content.

# Beside the entries in use, the latest others are kept for a switch back to another branch.
SPARE_ENTRIES = 5000
SPARE_BYTES = 64 << 20
# Entries carry checksums, so a torn write is only a miss.
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS entries (
        kind TEXT, path TEXT, digest TEXT, checksum INTEGER, value BLOB, UNIQUE (kind, path, digest)
    )
"""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Cache:
    """A `kind` names a function and, after a space, its version."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()

    def get(self, kind: str, keys: Collection[Key]) -> dict[Key, bytes]:
        found = {}
        query = "SELECT checksum, value FROM entries WHERE kind = ? AND path = ? AND digest = ?"
        with suppress(sqlite3.Error), self._opened() as database:
            for key in keys:
                row = database.execute(query, (kind, *key)).fetchone()
                if row and isinstance(row[1], bytes) and zlib.crc32(row[1]) == row[0]:
                    found[key] = row[1]
        return found

    def put(self, kind: str, values: Mapping[Key, bytes]) -> None:
        rows = ((kind, *key, zlib.crc32(value), value) for key, value in values.items())
        with suppress(sqlite3.Error), self._opened() as database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)

    def prune(self, in_use: Collection[Key]) -> None:
        query = "SELECT rowid, kind, path, digest, length(value) FROM entries ORDER BY rowid DESC"
        with suppress(sqlite3.Error), self._opened() as database:
            unwanted = _unwanted(database.execute(query).fetchall(), in_use)
            database.executemany("DELETE FROM entries WHERE rowid = ?", unwanted)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with self._lock, disposable.opened(self._file, _SCHEMA) as database:
            yield database


def _unwanted(newest_first: Iterable[Any], in_use: Collection[Key]) -> Iterator[tuple[int]]:
    """What an earlier version of a function made, and the spare entries past the limits."""
    latest: dict[str, str] = {}
    spare_entries = spare_bytes = 0
    for row, kind, path, content, size in newest_first:
        if latest.setdefault(kind.partition(" ")[0], kind) != kind:
            yield (row,)
        elif (path, content) not in in_use:
            spare_entries, spare_bytes = spare_entries + 1, spare_bytes + size
            if spare_entries > SPARE_ENTRIES or spare_bytes > SPARE_BYTES:
                yield (row,)
