"""Opens another tool's store, which is an SQLite database, JSON, JSON Lines or text."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from firsthand.errors import BadInput
from firsthand.text import dates, decode
from firsthand_gateway.adopt.texts import Passage

SQLITE = b"SQLite format 3\0"
# Seconds since 1970 will not reach this for a thousand years, so a larger number is milliseconds.
MILLISECONDS = 10**11

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    passage: Passage
    project: str = ""
    """The other tool's name for its repository."""


@dataclass
class Store:
    path: Path
    data: bytes
    """All of a text file; of a database, only enough to know it."""
    problems: list[str] = field(default_factory=list)

    def table(self, name: str) -> list[Row] | None:
        if not self.data.startswith(SQLITE):
            return None
        try:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as database:
                database.row_factory, database.text_factory = sqlite3.Row, _replacing
                listed = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
                if not database.execute(listed, (name,)).fetchone():
                    return None
                return list(map(dict, database.execute(f"SELECT * FROM {name} ORDER BY rowid")))
        except sqlite3.Error as error:
            raise bad_store(f"{self.path} cannot be read as a database: {error}.") from error

    @cached_property
    def text(self) -> str:
        return "" if self.data.startswith(SQLITE) else decode.decode(self.data)

    @cached_property
    def document(self) -> Any:
        """None unless the whole file is one JSON value."""
        return parsed(self.text)

    def rows(self, listed: object, what: str) -> list[Row]:
        if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
            raise bad_store(f"In {self.path}, `{what}` is not a list of objects.")
        return listed

    def date(self, value: object) -> datetime | None:
        if value in (None, ""):
            return None
        with suppress(BadInput, ValueError, OverflowError, OSError):
            if isinstance(value, int | float):
                return datetime.fromtimestamp(value / 1000 if value > MILLISECONDS else value, UTC)
            return dates.parse(str(value), datetime.now(UTC))
        self.problems.append(f"The date {str(value)[:40]!r} cannot be read, and is not used.")
        return None


def parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def words(value: object) -> str:
    """A field as text. A list, or one that was stored as JSON, has an item on each line."""
    if isinstance(value, str) and value.startswith("["):
        value = listed if isinstance(listed := parsed(value), list) else value
    if isinstance(value, list):
        return "\n".join(filter(None, map(words, value)))
    return "" if value is None else str(value).encode(errors="replace").decode().strip()


def bad_store(cause: str) -> BadInput:
    return BadInput(cause, "Nothing was imported. Export it again.", reason="BAD_EXPORT")


def _replacing(data: bytes) -> str:
    return data.decode(errors="replace")
