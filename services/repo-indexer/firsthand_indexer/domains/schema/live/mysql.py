"""The catalog of one MySQL or MariaDB database."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import pymysql

from firsthand.errors import BadInput
from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn, TableIndex
from firsthand_indexer.domains.schema import catalog, changes

from .addresses import Address

ERRORS = (pymysql.MySQLError, OSError, RuntimeError)

_TABLES = """
    SELECT table_name, table_type FROM information_schema.tables
    WHERE table_schema = DATABASE() AND table_type <> 'SEQUENCE'
"""
_COLUMNS = """
    SELECT table_name, column_name, column_type, is_nullable, column_default
    FROM information_schema.columns WHERE table_schema = DATABASE()
    ORDER BY table_name, ordinal_position
"""
_FOREIGN_KEYS = """
    SELECT table_name, constraint_name,
        IF(referenced_table_schema = DATABASE(), '', referenced_table_schema),
        referenced_table_name, column_name, referenced_column_name
    FROM information_schema.key_column_usage
    WHERE table_schema = DATABASE() AND referenced_table_name IS NOT NULL
    ORDER BY table_name, constraint_name, ordinal_position
"""
_INDEXES = """
    SELECT table_name, index_name, non_unique, COALESCE(column_name, '(expression)')
    FROM information_schema.statistics WHERE table_schema = DATABASE()
    ORDER BY table_name, index_name, seq_in_index
"""
_ENUM_VALUE = re.compile(r"'((?:[^']|'')*)'")

Rows = Callable[[str], Sequence[Any]]


def read(address: Address, seconds: int) -> Iterator[changes.Change]:
    if not address.database:
        raise BadInput("The URL names no database.", "End it with /NAME.", reason="BAD_DATABASE")
    is_socket = address.host.startswith("/")
    connection = pymysql.connect(
        host=None if is_socket else address.host,
        unix_socket=address.host if is_socket else None,
        port=address.port,
        user=address.user or None,
        # PyMySQL would encode text as Latin-1.
        password=address.password.encode(),
        database=address.database,
        ssl_ca=address.options.get("ssl_ca"),
        ssl_verify_cert="ssl_ca" in address.options or None,
        connect_timeout=seconds,
        read_timeout=seconds,
        write_timeout=seconds,
    )
    with connection, connection.cursor() as cursor:

        def rows(query: str) -> Sequence[Any]:
            cursor.execute(query)
            return cursor.fetchall()

        cursor.execute("START TRANSACTION READ ONLY")
        yield from _tables(rows)
        yield from _constraints(rows)


def _tables(rows: Rows) -> Iterator[changes.Change]:
    for name, kind in rows(_TABLES):
        yield changes.Create(
            Table(name=name, kind=catalog.VIEW if kind == "VIEW" else catalog.TABLE)
        )
    for table, name, kind, nullable, default in rows(_COLUMNS):
        # MariaDB spells out the lack of a default.
        default = None if default == "NULL" else default
        column = TableColumn(name=name, type=kind, nullable=nullable == "YES", default=default)
        yield changes.SetColumn(table, column)
        if kind.startswith("enum("):
            values = (value.replace("''", "'") for value in _ENUM_VALUE.findall(kind))
            yield EnumType(name=f"{table}.{name}", values=tuple(values))


def _constraints(rows: Rows) -> Iterator[changes.Change]:
    for heading, parts in groupby(rows(_FOREIGN_KEYS), lambda row: row[:4]):
        table, name, schema, target = heading
        columns, target_columns = zip(*(row[4:] for row in parts), strict=True)
        yield ForeignKey(
            name=name,
            table=table,
            columns=columns,
            target_table=catalog.qualified(schema, target),
            target_columns=target_columns,
            on_delete=_on_delete(rows, table, name),
        )
    for (table, name, non_unique), parts in groupby(rows(_INDEXES), lambda row: row[:3]):
        columns = tuple(row[3] for row in parts)
        if name == "PRIMARY":
            yield changes.SetPrimaryKey(table, columns)
        else:
            yield TableIndex(name=name, table=table, columns=columns, unique=not int(non_unique))


def _on_delete(rows: Rows, table: str, constraint: str) -> str:
    """MariaDB's information_schema hides this from a user who may only read."""
    definition = rows(f"SHOW CREATE TABLE `{table.replace('`', '``')}`")[0][1]
    rule = (
        rf"CONSTRAINT .?{re.escape(constraint)}.? FOREIGN .* ON DELETE (SET \w+|CASCADE|RESTRICT)"
    )
    found = re.search(rule, definition)
    return found[1] if found else ""
