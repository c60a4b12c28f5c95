"""The `schema` operation."""

import difflib
import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from typing import Any

from firsthand.errors import FirsthandError, NotFound, quoted
from firsthand.messages.common import State
from firsthand.messages.runtime import (
    EnumType,
    ForeignKey,
    SchemaAnswer,
    SchemaListing,
    SchemaRequest,
    Table,
    TableUse,
)
from firsthand.paging import paginate
from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.model.nodes import QUERIES, SCHEMA, TABLE, access_of
from firsthand_indexer.model.symbols import RESOLVED
from firsthand_indexer.snapshot.view import View

from . import catalog as catalogs
from . import settings
from .accesses import DEFINE
from .catalog import Catalog, key
from .domain import SchemaDomain
from .live import addresses
from .live.databases import Snapshot, introspect

DEFAULT_LIMIT = 40

NOTHING_KNOWN = (
    "No SQL file, model or query that is read names a table. `database` reads a live database."
)


def read_databases(domain: SchemaDomain, request: SchemaRequest, now: datetime) -> Snapshot | None:
    """Reads the database that the request names, or else each that is configured for the tree."""
    context, databases = domain.context, domain.databases
    configured = settings.load(context.home)

    def read(name: str) -> Snapshot:
        entry = configured.databases.get(name)
        address = addresses.parse(entry.url if entry else _nearby(name, request.repo), context.root)
        return introspect(address, name if entry else address.name, configured.timeout_seconds, now)

    if request.forget or databases.failures:
        databases.forget(snapshots=request.forget)
        context.changed()
    if request.database:
        databases.keep(snapshot := read(request.database))
        context.changed()
        return snapshot
    with ThreadPoolExecutor() as pool:
        readings = {name: pool.submit(read, name) for name in configured.databases_of(context.root)}
    for name, reading in readings.items():
        try:
            databases.keep(reading.result())
        except FirsthandError as error:
            databases.fail(name, str(error).replace("`database`", f"The url of {name}"))
        context.changed()
    return None


def _nearby(database: str, repo: str) -> str:
    """A file is looked for where the request was made, before the top of the repository."""
    path = f"{repo}/{database}"
    return path if os.path.isfile(path) else database  # noqa: PTH113


def answer(view: View, request: SchemaRequest, named: Snapshot | None) -> SchemaAnswer:
    """With a database that was named, of that database alone."""
    domain = view.domain(SchemaDomain)
    contribution = view.contribution(domain.name)
    if named:
        catalog = catalogs.merged([named.catalog])
        base = SchemaAnswer(state=State.READY, databases=(named.status,))
    else:
        catalog = domain.catalog(view)
        note = NOTHING_KNOWN if contribution.state is State.EMPTY else contribution.cause
        base = SchemaAnswer(
            state=contribution.state,
            notes=(note,) if note else (),
            databases=tuple(each.status for each in domain.databases.snapshots.values()),
        )
    if base.state is State.BUILDING:
        return base
    table = _table(catalog, request.table, base.notes) if request.table else None
    if table and request.show in (SchemaListing.UNSPECIFIED, SchemaListing.TABLES):
        base = replace(
            base,
            tables=(table,),
            relations=tuple(_relations(catalog, table)),
            indexes=table.indexes,
            enums=tuple(_enums(catalog, table)),
        )
        return _paged(base, "uses", _uses(view, table), request)
    listed = _listed(catalog, table, request.show)
    wanted = request.search.strip().casefold()
    found = [each for each in listed if any(wanted in word.casefold() for word in _words(each))]
    return _paged(base, request.show or SchemaListing.TABLES, found, request)


def _paged(
    base: SchemaAnswer, field: str, found: Sequence[Any], request: SchemaRequest
) -> SchemaAnswer:
    page = paginate(found, request.limit, request.page, DEFAULT_LIMIT)
    fields: dict[str, Any] = {str(field): page.items}
    return replace(base, total=page.total, next_page=page.next_page, **fields)


def _table(catalog: Catalog, typed: str, notes: Sequence[str]) -> Table:
    name = re.sub(r'["`]', "", typed.strip().removeprefix(TABLE))
    if table := catalog.find(name):
        return table
    close = difflib.get_close_matches(key(name), catalog.tables, n=3)
    near = close or [each for each in catalog.tables if key(name) in each][:3]
    names = ", ".join(catalog.tables[each].name for each in near)
    step = f"Did you mean {names}?" if near else "`schema` alone lists the tables."
    raise NotFound(
        f"No table is named {quoted(name)}.", " ".join([step, *notes]), reason="NO_TABLE"
    )


def _listed(catalog: Catalog, table: Table | None, show: SchemaListing) -> Sequence[Any]:
    tables = [table] if table else list(catalog.tables.values())
    match show:
        case SchemaListing.RELATIONS:
            return _relations(catalog, table)
        case SchemaListing.INDEXES:
            return [index for each in tables for index in each.indexes]
        case SchemaListing.ENUMS:
            return _enums(catalog, table) if table else list(catalog.enums.values())
    return tables


def _words(item: Any) -> Sequence[str]:
    """What a search looks through."""
    match item:
        case Table():
            return [item.name, *(column.name for column in item.columns)]
        case EnumType():
            return [item.name, *item.values]
        case ForeignKey():
            return [item.name, item.table, item.target_table, *item.columns]
    return [item.name, item.table, *item.columns]


def _relations(catalog: Catalog, table: Table | None) -> list[ForeignKey]:
    keys = [each for other in catalog.tables.values() for each in other.foreign_keys]
    return [each for each in keys if table is None or table.name in (each.table, each.target_table)]


def _enums(catalog: Catalog, table: Table) -> list[EnumType]:
    types = {key(column.type.replace('"', "").removesuffix("[]")) for column in table.columns}
    own = {key(f"{table.name}.{column.name}") for column in table.columns}
    return [enum for name, enum in catalog.enums.items() if name in types | own]


def _uses(view: View, table: Table) -> list[TableUse]:
    at_table = view.contribution(SCHEMA).links_by_end.get(TABLE + table.name, ())
    found = [
        TableUse(
            symbol=view.label(link.source),
            path=link.path,
            line=link.line,
            access=access_of(link),
            domain=link.domain,
            derivation=link.derivation,
            confidence=link.confidence,
        )
        for link in at_table
        if link.kind == QUERIES
    ]
    return sorted(found, key=_rank)


def _rank(use: TableUse) -> tuple[bool, bool, bool, str, int]:
    return (
        use.confidence < RESOLVED,
        use.access != DEFINE,
        is_test_path(use.path),
        use.path,
        use.line,
    )
