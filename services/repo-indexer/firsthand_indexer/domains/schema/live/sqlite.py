"""The catalog of a SQLite file."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from firsthand.messages.runtime import ForeignKey, Table, TableColumn, TableIndex
from firsthand_indexer.domains.schema import catalog, changes

from .addresses import Address

ERRORS = (sqlite3.Error,)

_TABLES = """
    SELECT name, type FROM sqlite_master
    WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'
"""
_COLUMNS = """
    SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_xinfo(?) WHERE hidden <> 1
"""
_FOREIGN_KEYS = """
    SELECT id, "table", on_delete, "from", "to" FROM pragma_foreign_key_list(?)
    ORDER BY id DESC, seq
"""
_INDEXES = """
    SELECT l.name, l."unique", IIF(l.partial, m.sql, ''), COALESCE(i.name, '(expression)')
    FROM pragma_index_list(?) l JOIN pragma_index_info(l.name) i
    LEFT JOIN sqlite_master m ON m.name = l.name
    WHERE l.origin <> 'pk' ORDER BY l.name, i.seqno
"""
_WHERE = re.compile(r"\)\s*WHERE\b", re.IGNORECASE)


def read(address: Address, seconds: int) -> Iterator[changes.Change]:
    uri = f"{Path(address.database).as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True, timeout=seconds)) as connection:
        connection.execute("BEGIN")
        for name, kind in connection.execute(_TABLES).fetchall():
            yield changes.Create(Table(name=name, kind=kind))
            try:
                yield from _parts(connection, name)
            except sqlite3.OperationalError:
                # A view of a dropped table, or a virtual table whose module is not loaded.
                continue


def _parts(connection: sqlite3.Connection, table: str) -> Iterator[changes.Change]:
    for name, kind, required, default, place in connection.execute(_COLUMNS, [table]):
        nullable = not (required or place)
        column = TableColumn(
            name=name, type=kind, nullable=nullable, default=default, primary_key=bool(place)
        )
        yield changes.SetColumn(table, column)
    keys = connection.execute(_FOREIGN_KEYS, [table])
    for (_, target, action), parts in groupby(keys, lambda row: row[:3]):
        columns, target_columns = zip(*(row[3:] for row in parts), strict=True)
        yield ForeignKey(
            table=table,
            columns=columns,
            target_table=target,
            target_columns=tuple(filter(None, target_columns)),
            on_delete=catalog.on_delete(action),
        )
    indexes = connection.execute(_INDEXES, [table])
    for (name, unique, definition), parts in groupby(indexes, lambda row: row[:3]):
        yield TableIndex(
            name=name,
            table=table,
            columns=tuple(row[3] for row in parts),
            unique=bool(unique),
            where=_WHERE.split(definition, 1)[-1].strip(),
        )
