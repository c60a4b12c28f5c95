"""Runs the shared queries on PostgreSQL."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import psycopg

from firsthand.errors import BadInput
from firsthand.postgresql import Connection
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import transaction
from firsthand_authority.storage.postgres import terms
from firsthand_authority.storage.transaction import Dangling, Rows
from firsthand_authority.storage.words import Query

# Each is a pattern of the shared SQL, and what PostgreSQL is given in its place.
SPELLINGS = (
    # With `join_collapse_limit = 1`, a plain join keeps its order, as a cross join does in SQLite.
    (r"\bCROSS JOIN\b", "JOIN"),
    (r" INDEXED BY \w+", ""),
    (r"(?<=[ (])\+(?=[a-z])", ""),
    (r"\binstr\(", "strpos("),
    (r"\bholds\((\w+)\)", r"\1 IN (SELECT value FROM $held)"),
)
PARAMETER = re.compile(r"'[^']*'|(NOT IN |IN )?\$(\w+)|:(\w+)")
COLLECTIONS = {
    "IN ": "= ANY({}::text[])",
    "NOT IN ": "NOT IN (SELECT unnest({}::text[]))",
    None: "(SELECT unnest({}::text[]) AS value)",
}
FETCHED_AT_ONCE = 500


class Transaction(transaction.Transaction):
    def __init__(self, connection: Connection, now: Stamp) -> None:
        super().__init__(now)
        self.connection = connection
        self._held: set[str] = set()
        self._cursors = itertools.count()

    def execute(self, sql: str, **values: Any) -> Rows:
        return self.connection.execute(*self._bound(sql, values), prepare=True)

    def stream(self, sql: str, **values: Any) -> Iterator[Any]:
        with psycopg.RawServerCursor(self.connection, f"rows_{next(self._cursors)}") as cursor:
            cursor.itersize = FETCHED_AT_ONCE
            yield from cursor.execute(*self._bound(sql, values))

    def define_holds(self, holds: Callable[[str], bool], texts: Mapping[str, str]) -> None:
        """The server cannot call the function, so the texts come here and are tested."""
        self._held = {
            text
            for table, columns in texts.items()
            for row in self.stream(f"SELECT {columns} FROM {table}")
            for text in row
            if text and holds(text)
        }

    def add_words(self, index: str, number: int, text: str) -> None:
        (words,) = terms.spelt([text])
        self.execute(
            f"INSERT INTO {index} VALUES (:n, :size, :words)",
            n=number,
            size=terms.size(words),
            words=words,
        )

    def drop_words(self, index: str, number: int, text: str) -> None:
        self.execute(f"DELETE FROM {index} WHERE rowid = :n", n=number)

    def drop_purged_words(self) -> bool:
        """Those of deleted rows have gone with them."""
        self.execute(
            """DELETE FROM episode_words
            WHERE rowid IN (SELECT number FROM episodes WHERE standing = 'purged')"""
        )
        return True

    def _write(self, sql: str, row: Sequence[Any], *, numbered: bool = False) -> int:
        text = _numbered_marks(sql) + (" RETURNING number" if numbered else "")
        try:
            cursor = self.connection.execute(text, list(map(_plain, row)), prepare=True)
        except psycopg.errors.ForeignKeyViolation as error:
            raise Dangling from error
        return next((number for (number,) in cursor), 0) if numbered else cursor.rowcount

    def _bound(self, sql: str, values: Mapping[str, Any]) -> tuple[str, list[Any]]:
        text, names = _translated(sql)
        values = {"held": self._held, **values}
        return text, [(_array if many else _plain)(values[name]) for name, many in names]


@lru_cache(maxsize=1024)
def _translated(sql: str) -> tuple[str, tuple[tuple[str, bool], ...]]:
    """The query, with each of its parameters' names and whether it is a collection."""
    numbers: dict[tuple[str, bool], int] = {}

    def parameter(found: re.Match[str]) -> str:
        test, collection, single = found.groups()
        if not (collection or single):
            return found[0]
        mark = f"${numbers.setdefault((collection or single, bool(collection)), len(numbers) + 1)}"
        return COLLECTIONS[test].format(mark) if collection else mark

    for pattern, spelling in SPELLINGS:
        sql = re.sub(pattern, spelling, sql)
    return PARAMETER.sub(parameter, sql), tuple(numbers)


@lru_cache(maxsize=128)
def _numbered_marks(sql: str) -> str:
    numbers = itertools.count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


def _plain(value: Any) -> Any:
    if isinstance(value, Query):
        return terms.argument(value)
    if isinstance(value, str) and "\0" in value:
        raise BadInput(
            "A name, key or id holds a NUL character, which PostgreSQL cannot store.",
            "Leave it out.",
            reason="NUL_CHARACTER",
        )
    return value


def _array(values: Iterable[str]) -> Any:
    """As one literal, which is several times quicker than psycopg's way with a list."""
    escaped = (each.replace("\\", "\\\\").replace('"', '\\"') for each in values)
    return _plain("{" + ",".join(f'"{each}"' for each in escaped) + "}")
