"""Drizzle's tables, each a call such as `pgTable("orders", { ... })`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from firsthand.messages.runtime import EnumType, ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.terms import (
    Assign,
    Call,
    Function,
    Name,
    Record,
    Return,
    Term,
    calls_in,
    chain_of,
    first_text,
    name_of,
    options_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.changes import Change

from .models import Classes, Model, assignments, created

NAME = "Drizzle"
SIGNS = rb"drizzle-orm/\w+-core|(?:pg|mysql|sqlite)Table\("
MARKS = rb"=>"

_TABLE = re.compile(r"(?i)(?:pg|mysql|sqlite|singlestore|create\w*)?(table|view)")


class _Table(NamedTuple):
    name: str
    call: Call
    columns: dict[str, dict[str, Call]]  # Each key's chain of calls.
    path: str
    line: int

    def column(self, key: str) -> str:
        chain = self.columns.get(key)
        return (chain and first_text(next(iter(chain.values())))) or key


def read(classes: Classes) -> Iterator[Model | Change]:
    values = {
        (path, name): assigned
        for path, terms in classes.outlines.items()
        if path.endswith(("ts", "js"))
        for name, assigned in assignments(terms).items()
    }
    named = {name: assigned.value for (_, name), assigned in values.items()}
    tables = {key: table for key, each in values.items() if (table := _table(key[0], each, named))}
    by_name = {name: table for (_, name), table in tables.items()}
    for (path, name), table in tables.items():
        for symbol in classes.view.named(name):
            if (symbol.path, symbol.line) == (path, table.line):
                yield Model(symbol.id, table.name, NAME, path, table.line)
        kind = catalog.VIEW if name_of(table.call).endswith("iew") else catalog.TABLE
        yield created(table.name, f"{path}:{table.line}", kind)
        for key, chain in table.columns.items():
            yield from _column(table, key, chain, by_name)
        for step in map(chain_of, calls_in(table.call.arguments[2:])):
            yield from _constraint(table, step, by_name)
        for call in calls_in(_returned(table.call.arguments[2:])):
            yield from _constraint(table, chain_of(call), by_name)
    for call in (each for each in named.values() if isinstance(each, Call)):
        if name_of(call) == "pgEnum" and call.arguments[1:]:
            yield EnumType(name=first_text(call), values=texts_of(call.arguments[1]))


def _returned(terms: Iterable[Term]) -> Iterator[Term]:
    """The fields of the objects that callbacks return."""
    for function in (each for each in terms if isinstance(each, Function)):
        for result in (each.value for each in function.body if isinstance(each, Return)):
            yield from result.fields.values() if isinstance(result, Record) else ()


def _table(path: str, assigned: Assign, named: Mapping[str, Term]) -> _Table | None:
    call = next(iter(chain_of(assigned.value).values()), None)
    if call is None or not first_text(call) or not isinstance(call.callee, Name):
        return None
    maker, schema = named.get(call.callee.name), named.get(name_of(call.callee.owner))
    is_custom = name_of(maker).endswith("TableCreator")
    if not is_custom and not (_TABLE.fullmatch(call.callee.name) and call.arguments[1:]):
        return None
    name = first_text(call)
    if isinstance(maker, Call) and is_custom:
        # `pgTableCreator((name) => `shop_${name}`)`
        parts = getattr(_result(maker.arguments[0]), "parts", (None,))
        name = "".join(text_of(part) or name for part in parts)
    fields = _fields(_result(call.arguments[1]) if call.arguments[1:] else None, named)
    columns = {key: chain for key, value in fields.items() if (chain := chain_of(value))}
    schema_name = first_text(schema) if isinstance(schema, Call) else ""
    return _Table(catalog.qualified(schema_name, name), call, columns, path, assigned.target.line)


def _result(term: Term) -> Term:
    is_callback = isinstance(term, Function) and term.body and isinstance(term.body[-1], Return)
    return (
        getattr(term.body[-1], "value", None)
        if isinstance(term, Function) and is_callback
        else term
    )


def _fields(term: Term, named: Mapping[str, Term]) -> dict[str, Term]:
    """With those that are spread in, or given by a variable."""
    if not isinstance(term, Record):
        return {}
    shared = (named.get(name_of(each)) for each in term.spread)
    fields = {
        **term.fields,
        **{k: v for each in shared if isinstance(each, Record) for k, v in each.fields.items()},
    }
    return {
        key: named.get(each.name) if isinstance(each, Name) else each
        for key, each in fields.items()
    }


def _column(
    table: _Table, key: str, chain: dict[str, Call], tables: Mapping[str, _Table]
) -> Iterator[Change]:
    name, is_key = table.column(key), "primaryKey" in chain
    column = TableColumn(
        name=name,
        type=next(iter(chain)),
        nullable=not is_key and "notNull" not in chain,
        default=first_text(chain.get("default")) or None,
        primary_key=is_key,
    )
    yield changes.SetColumn(table.name, column)
    if "unique" in chain:
        yield TableIndex(table=table.name, columns=(name,), unique=True)
    if (reference := chain.get("references")) and reference.arguments:
        yield from _foreign_key(
            table, (name,), [_result(reference.arguments[0])], reference, tables
        )


def _foreign_key(
    table: _Table,
    columns: tuple[str, ...],
    targets: Sequence[Term],
    call: Call,
    tables: Mapping[str, _Table],
) -> Iterator[ForeignKey]:
    if other := tables.get(name_of(getattr(next(iter(targets), None), "owner", None))):
        yield ForeignKey(
            table=table.name,
            columns=columns,
            target_table=other.name,
            target_columns=tuple(other.column(name_of(each)) for each in targets),
            on_delete=catalog.on_delete(text_of(options_of(call).get("onDelete"))),
            evidence=f"{table.path}:{call.line}",
        )


def _constraint(
    table: _Table, step: dict[str, Call], tables: Mapping[str, _Table]
) -> Iterator[Change]:
    if not step:
        return
    kind, call = next(iter(step.items()))
    options = options_of(call)
    given = (
        step["on"].arguments
        if "on" in step
        else getattr(options.get("columns"), "items", call.arguments)
    )
    columns = tuple(table.column(name_of(each)) for each in given if isinstance(each, Name))
    if kind == "primaryKey":
        yield changes.SetPrimaryKey(table.name, columns)
    elif kind in ("index", "uniqueIndex", "unique") and "on" in step:
        yield TableIndex(
            name=first_text(call), table=table.name, columns=columns, unique=kind != "index"
        )
    elif kind == "foreignKey":
        yield from _foreign_key(
            table, columns, getattr(options.get("foreignColumns"), "items", ()), call, tables
        )
