"""A file of vectors by model and text, so that a restart embeds nothing again.

It holds hashes of texts and no text. Losing it costs only time, so a damaged one is replaced,
and a write that fails is let go.
"""

import hashlib
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import structlog

from firsthand import disposable
from firsthand_gate.models.protocols import Vector

# Half precision moves a cosine by about 0.0001, and halves the file.
STORED = np.float16
LAYOUT = """
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS vectors (
        model TEXT, digest BLOB, vector BLOB NOT NULL, PRIMARY KEY (model, digest)
    );
    CREATE TABLE IF NOT EXISTS compared (digest BLOB PRIMARY KEY) WITHOUT ROWID;
"""

log = structlog.get_logger()


def digest(text: str) -> bytes:
    return digest_of(text.encode(errors="replace"))


def digest_of(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=16).digest()


class Cache:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path it lives in memory."""
        self._path = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def vectors(self, model: str, digests: Iterable[bytes]) -> dict[bytes, Vector]:
        rows = []
        with self._open() as database:
            keys = list(digests)
            marks = ", ".join("?" * len(keys))
            query = f"SELECT digest, vector FROM vectors WHERE model = ? AND digest IN ({marks})"
            rows = database.execute(query, (model, *keys)).fetchall()
        if not rows:
            return {}
        found, packed = zip(*rows, strict=True)
        matrix = np.frombuffer(b"".join(packed), STORED).astype(np.float32)
        return dict(zip(found, matrix.reshape(len(rows), -1), strict=True))

    def save(self, model: str, vectors: Mapping[bytes, Vector]) -> None:
        rows = [(model, key, vector.astype(STORED).tobytes()) for key, vector in vectors.items()]
        with self._open() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def compared(self, keys: Collection[bytes]) -> set[bytes]:
        """Of these memories, those that have been checked for conflicts."""
        found: set[bytes] = set()
        with self._open() as database:
            query = f"SELECT digest FROM compared WHERE digest IN ({', '.join('?' * len(keys))})"
            found.update(key for (key,) in database.execute(query, tuple(keys)))
        return found

    def mark_compared(self, *keys: bytes) -> None:
        with self._open() as database:
            database.executemany("INSERT OR IGNORE INTO compared VALUES (?)", zip(keys))

    def keep_only(self, digests: Collection[bytes]) -> None:
        """Overwrites whatever belongs to any other text."""
        with self._open(must_succeed=True) as database:
            database.create_function("is_kept", 1, digests.__contains__)
            database.execute("DELETE FROM vectors WHERE NOT is_kept(digest)")
            database.execute("DELETE FROM compared WHERE NOT is_kept(digest)")

    def keep_models(self, names: Sequence[str]) -> None:
        marks = ", ".join("?" * len(names))
        with self._open() as database:
            database.execute(f"DELETE FROM vectors WHERE model NOT IN ({marks})", names)

    @contextmanager
    def _open(self, *, must_succeed: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock:
            database = self._database = self._database or self._connect()
            try:
                with database:
                    yield database
            except sqlite3.DatabaseError as error:
                log.warning("cache failed", error=str(error))
                if must_succeed or disposable.is_damage(error):
                    database.close()
                    self._database = None
                    if self._path:
                        disposable.discard(self._path)

    def _connect(self) -> sqlite3.Connection:
        # A second try follows the removal of a damaged file; a full disk ends in memory.
        for path in filter(None, (self._path, self._path)):
            try:
                return disposable.connect(path, LAYOUT)
            except sqlite3.DatabaseError as error:
                log.warning("cache unusable", error=str(error))
                disposable.discard(path)
        return disposable.connect(Path(":memory:"), LAYOUT)
