"""PostgreSQL's catalog, from pg_catalog: information_schema hides what a role may not read."""

from collections.abc import Iterator

import psycopg

from firsthand.messages.runtime import EnumType, ForeignKey, Table, TableColumn, TableIndex
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.catalog import qualified

from .addresses import Address

ERRORS = (psycopg.Error,)

_PASSED_OPTIONS = ("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "options")
_ON_DELETE = {"r": "RESTRICT", "c": "CASCADE", "n": "SET NULL", "d": "SET DEFAULT"}
_OWN = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'"
_RELATIONS = f"""
    pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace AND {_OWN}
        AND c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition
"""
_TABLES = f"SELECT n.nspname, c.relname, c.relkind IN ('v', 'm') FROM {_RELATIONS}"
_COLUMNS = f"""
    SELECT n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod),
        NOT a.attnotnull, pg_get_expr(d.adbin, d.adrelid),
        coalesce(a.attnum = ANY (k.conkey), false)
    FROM {_RELATIONS}
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
    LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
    ORDER BY c.oid, a.attnum
"""
_KEY_COLUMNS = """
    ARRAY(SELECT attname::text FROM unnest(k.{numbers}) WITH ORDINALITY AS u (number, place)
        JOIN pg_attribute ON attrelid = k.{relation} AND attnum = number ORDER BY place)
"""
_FOREIGN_KEYS = f"""
    SELECT n.nspname, c.relname, k.conname,
        {_KEY_COLUMNS.format(numbers="conkey", relation="conrelid")}, tn.nspname, t.relname,
        {_KEY_COLUMNS.format(numbers="confkey", relation="confrelid")}, k.confdeltype
    FROM {_RELATIONS}
    JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0
    JOIN pg_class t ON t.oid = k.confrelid
    JOIN pg_namespace tn ON tn.oid = t.relnamespace
    ORDER BY k.conname
"""
_INDEXES = f"""
    SELECT n.nspname, c.relname, ic.relname, i.indisunique,
        ARRAY(SELECT pg_get_indexdef(i.indexrelid, place, true)
            FROM generate_series(1, i.indnkeyatts) AS place ORDER BY place),
        pg_get_expr(i.indpred, i.indrelid, true)
    FROM {_RELATIONS}
    JOIN pg_index i ON i.indrelid = c.oid AND NOT i.indisprimary
    JOIN pg_class ic ON ic.oid = i.indexrelid
    ORDER BY ic.relname
"""
_ENUMS = f"""
    SELECT n.nspname, t.typname, array_agg(e.enumlabel::text ORDER BY e.enumsortorder)
    FROM pg_enum e
    JOIN pg_type t ON t.oid = e.enumtypid
    JOIN pg_namespace n ON n.oid = t.typnamespace AND {_OWN}
    GROUP BY n.nspname, t.typname
"""


def read(address: Address, seconds: int) -> Iterator[changes.Change]:
    given = {
        "host": address.host,
        "port": address.port,
        "dbname": address.database,
        "user": address.user,
        "password": address.password,
        **{name: address.options.get(name) for name in _PASSED_OPTIONS},
    }
    settings = psycopg.conninfo.make_conninfo(**{k: str(v) for k, v in given.items() if v})
    with psycopg.connect(settings, connect_timeout=seconds, client_encoding="utf8") as connection:
        connection.read_only = True
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        connection.execute("SELECT set_config('statement_timeout', %s, true)", [f"{seconds}s"])
        yield from _tables(connection)
        yield from _constraints(connection)
        for schema, name, values in connection.execute(_ENUMS):
            yield EnumType(name=qualified(schema, name), values=tuple(values))


def _tables(connection: psycopg.Connection) -> Iterator[changes.Change]:
    for schema, name, is_view in connection.execute(_TABLES):
        kind = catalog.VIEW if is_view else catalog.TABLE
        yield changes.Create(Table(name=qualified(schema, name), kind=kind))
    for schema, table, name, kind, nullable, default, primary in connection.execute(_COLUMNS):
        column = TableColumn(
            name=name, type=kind, nullable=nullable, default=default, primary_key=primary
        )
        yield changes.SetColumn(qualified(schema, table), column)


def _constraints(connection: psycopg.Connection) -> Iterator[changes.Change]:
    for row in connection.execute(_FOREIGN_KEYS):
        schema, table, name, columns, target_schema, target, target_columns, action = row
        yield ForeignKey(
            name=name,
            table=qualified(schema, table),
            columns=tuple(columns),
            target_table=qualified(target_schema, target),
            target_columns=tuple(target_columns),
            on_delete=_ON_DELETE.get(action, ""),
        )
    for schema, table, name, unique, columns, where in connection.execute(_INDEXES):
        yield TableIndex(
            name=name,
            table=qualified(schema, table),
            columns=tuple(column.strip('"') if "(" not in column else column for column in columns),
            unique=unique,
            where=where or "",
        )
