"""Counts, for each memory and day, how often it was recalled or given. No query is kept here."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from firsthand import disposable
from firsthand import home as homes
from firsthand.errors import FirsthandError, Refused

SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS uses (
    day TEXT, event TEXT, id TEXT, times INTEGER NOT NULL, PRIMARY KEY (day, event, id)
) WITHOUT ROWID;
"""
# An answer does not wait longer to be counted.
BUSY_SECONDS = 0.2

# A verdict is counted under its own name, in place of an id.
Event = Literal["verdict", "strong", "lead", "given"]


def count(home: Path, event: Event, ids: Iterable[str]) -> None:
    """Never fails: a count is not worth an answer."""
    rows = [(datetime.now(UTC).date().isoformat(), event, each) for each in set(ids)]
    if rows:
        with (
            suppress(sqlite3.Error, FirsthandError),
            disposable.opened(_path(home), SCHEMA, BUSY_SECONDS) as database,
        ):
            adding = (
                "INSERT INTO uses VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET times = times + 1"
            )
            database.executemany(adding, rows)


def totals(home: Path, since: str) -> tuple[str, dict[str, Counter[str]]]:
    """The first day with a count from `since` on, and for each event the times of each id."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    try:
        with disposable.opened(_path(home), SCHEMA) as database:
            rows = database.execute("SELECT * FROM uses WHERE day >= ?", (since,)).fetchall()
    except sqlite3.Error as error:
        raise Refused(
            f"Cannot read {_path(home)}: {error}.", "If it was damaged, counting starts again."
        ) from error
    for _, event, each, times in rows:
        found[event][each] += times
    return min((row[0] for row in rows), default=""), found


def _path(home: Path) -> Path:
    return homes.folder(home, "usage") / "counts.db"
