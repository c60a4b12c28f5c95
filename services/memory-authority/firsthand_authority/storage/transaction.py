"""One consistent view of the store, and the mapping between records and rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any, Protocol, TypeVar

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


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...

    def __iter__(self) -> Iterator[Any]: ...

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...


class Transaction(ABC):
    """Queries are written once, in the SQL that SQLite and PostgreSQL share.

    `:name` is a value, `IN $name` is a collection of any size, and `episode_words(:words)` is a
    full-text search. SQLite's hints to its planner may be used: `CROSS JOIN … ON`, `+column` and
    `INDEXED BY`.
    """

    def __init__(self, now: Stamp) -> None:
        self.now = now
        # The memories and episodes that it has changed, which the feed will give.
        self.touched: set[str] = set()
        # What it has added to the record or changed in it, which the journal will keep.
        self.recorded: list[object] = []

    @abstractmethod
    def execute(self, sql: str, **values: Any) -> Rows: ...

    @abstractmethod
    def stream(self, sql: str, **values: Any) -> Iterator[Any]:
        """For rows that may not fit in memory."""

    @abstractmethod
    def define_holds(self, holds: Callable[[str], bool], texts: Mapping[str, str]) -> None:
        """Lets SQL test `holds(column)`. `texts` gives each table's columns that it may be."""

    @abstractmethod
    def add_words(self, index: str, number: int, text: str) -> None: ...

    @abstractmethod
    def drop_words(self, index: str, number: int, text: str) -> None: ...

    @abstractmethod
    def drop_purged_words(self) -> bool:
        """False if the full-text index must be rebuilt instead."""

    @abstractmethod
    def _write(self, sql: str, row: Sequence[Any], *, numbered: bool = False) -> int:
        """Zero if no row was written. Otherwise, with `numbered`, the row's number."""

    def column(self, sql: str, **values: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, **values)]

    def value(self, sql: str, **values: Any) -> Any:
        """The first row's first value, or None."""
        return next(iter(self.column(sql, **values)), None)

    def scan(self, kind: type[Record], clauses: str, **values: Any) -> Iterator[Record]:
        """Records from their table, which `clauses` know as `it`."""
        for row in self.stream(_selection(kind) + clauses, **values):
            yield kind(*row)

    def select(self, kind: type[Record], clauses: str, **values: Any) -> list[Record]:
        return [kind(*row) for row in self.execute(_selection(kind) + clauses, **values)]

    def insert(self, record: object) -> int:
        """Adds a record unless its key is taken. Returns its row's number, or else zero."""
        sql, read = _insertion(type(record))
        numbered = isinstance(record, records.Episode | records.Statement)
        if number := self._write(f"{sql} ON CONFLICT DO NOTHING", read(record), numbered=numbered):
            self._note(record)
        return number

    def put(self, changed: Iterable[object]) -> None:
        """Adds records, or overwrites those that have the same first field."""
        for record in changed:
            sql, read = _insertion(type(record))
            self._write(sql + _overwriting(type(record)), read(record))
            self._note(record)

    def _note(self, record: object) -> None:
        if type(record) in export_format.LABELS:
            self.recorded.append(record)


def _once_per_kind(function: Callable[[type], Record]) -> Callable[[type], Record]:
    return cache(function)


@_once_per_kind
def _names(kind: type) -> list[str]:
    """Quoted, since `user` is a word of PostgreSQL's."""
    return [f'"{field.name}"' for field in fields(kind)]


@_once_per_kind
def columns(kind: type) -> str:
    return ", ".join(f"it.{name}" for name in _names(kind))


@_once_per_kind
def _selection(kind: type) -> str:
    return f"SELECT {columns(kind)} FROM {TABLES[kind]} it "


@_once_per_kind
def _insertion(kind: type) -> tuple[str, Callable[[object], tuple[Any, ...]]]:
    names = _names(kind)
    marks = ", ".join("?" * len(names))
    read = attrgetter(*(field.name for field in fields(kind)))
    return f"INSERT INTO {TABLES[kind]} ({', '.join(names)}) VALUES ({marks})", read


@_once_per_kind
def _overwriting(kind: type) -> str:
    key, *others = _names(kind)
    settings = ", ".join(f"{name} = excluded.{name}" for name in others)
    return f" ON CONFLICT ({key}) DO UPDATE SET {settings}"
