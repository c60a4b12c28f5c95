"""One consistent view of the store, and the mapping between records and rows."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from firsthand_authority.model import export_format, records, team
from firsthand_authority.model.timestamps import Stamp

Record = TypeVar("Record")

TABLES: dict[type, str] = {
    records.RepositoryAlias: "repository_aliases",
    records.Episode: "episodes",
    records.Statement: "statements",
    records.Mention: "mentions",
    records.Name: "names",
    records.Anchor: "anchors",
    records.Correction: "corrections",
    records.Effect: "effects",
    records.Report: "reports",
    records.Belief: "beliefs",
    records.Tombstone: "tombstones",
    records.Claim: "claims",
    records.Memory: "memories",
    team.Member: "members",
    team.Token: "tokens",
    team.Restriction: "restrictions",
    team.Grant: "grants",
    team.AuditEntry: "audit",
}


class Dangling(Exception):
    """A record refers to one that is not stored."""


class Transaction:
    """In SQL, `:name` is a value and `IN $name` is a collection of any size."""

    def __init__(self, connection: sqlite3.Connection, now: Stamp) -> None:
        self._connection = connection
        self.now = now
        # The memories and episodes that it has changed, which the feed will give.
        self.touched: set[str] = set()
        # What it has added to the record or changed in it, which the journal will keep.
        self.recorded: list[object] = []

    def execute(self, sql: str, **values: Any) -> sqlite3.Cursor:
        text, collections = _expand(sql)
        for name in collections:
            values[name] = json.dumps(list(values[name]))
        return self._connection.execute(text, values)

    def define(self, name: str, function: Callable[[str], bool]) -> None:
        """Lets SQL call a function of one text."""
        self._connection.create_function(name, 1, function)

    def column(self, sql: str, **values: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, **values)]

    def value(self, sql: str, **values: Any) -> Any:
        """The first row's first value, or None."""
        return next(iter(self.column(sql, **values)), None)

    def scan(self, kind: type[Record], clauses: str, **values: Any) -> Iterator[Record]:
        """Records from their table, which `clauses` know as `it`."""
        for row in self.execute(
            f"SELECT {columns(kind)} FROM {TABLES[kind]} it {clauses}", **values
        ):
            yield kind(*row)

    def select(self, kind: type[Record], clauses: str, **values: Any) -> list[Record]:
        return list(self.scan(kind, clauses, **values))

    def insert(self, record: object) -> int:
        """Adds a record unless its key is taken. Returns its row's number, or else zero."""
        sql, read = _insertion(type(record))
        try:
            cursor = self._connection.execute(f"{sql} ON CONFLICT DO NOTHING", read(record))
        except sqlite3.IntegrityError as error:
            raise Dangling from error
        if not cursor.rowcount:
            return 0
        self._note(record)
        return cursor.lastrowid or 1

    def put(self, changed: Iterable[object]) -> None:
        """Adds records, or overwrites those that have the same first field."""
        for record in changed:
            sql, read = _insertion(type(record))
            self._connection.execute(sql + _overwriting(type(record)), read(record))
            self._note(record)

    def _note(self, record: object) -> None:
        if type(record) in export_format.LABELS:
            self.recorded.append(record)


def _once_per_kind(function: Callable[[type], Record]) -> Callable[[type], Record]:
    return cache(function)


@_once_per_kind
def _names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


@_once_per_kind
def columns(kind: type) -> str:
    return ", ".join(f"it.{name}" for name in _names(kind))


@_once_per_kind
def _insertion(kind: type) -> tuple[str, Callable[[object], tuple[Any, ...]]]:
    names = _names(kind)
    marks = ", ".join("?" * len(names))
    return f"INSERT INTO {TABLES[kind]} ({', '.join(names)}) VALUES ({marks})", attrgetter(*names)


@_once_per_kind
def _overwriting(kind: type) -> str:
    key, *others = _names(kind)
    settings = ", ".join(f"{name} = excluded.{name}" for name in others)
    return f" ON CONFLICT ({key}) DO UPDATE SET {settings}"


@lru_cache(maxsize=512)
def _expand(sql: str) -> tuple[str, frozenset[str]]:
    names = frozenset(re.findall(r"\$(\w+)", sql))
    return re.sub(r"\$(\w+)", r"(SELECT value FROM json_each(:\1))", sql), names
