"""Schemas that calls build step by step: Rails' `schema.rb` and migrations, and Alembic's."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import inflection

from firsthand.messages.runtime import EnumType, ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.reading import outline
from firsthand_indexer.analysis.outline.terms import (
    Call,
    Class,
    Function,
    Items,
    calls_in,
    name_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.catalog import Catalog
from firsthand_indexer.domains.schema.changes import Change

from . import sqlalchemy
from .models import assignments, created

RAILS_SIGNS = rb"ActiveRecord::(?:Schema|Migration)"
ALEMBIC_SIGNS = rb"\ndown_revision\b"

# The calls that take only names, in both languages, with how many each takes.
_PLAIN: dict[str, tuple[int, Callable[..., Change]]] = {
    "drop_table": (1, changes.Drop),
    "rename_table": (2, changes.Rename),
    "drop_column": (2, changes.DropColumn),
    "remove_column": (2, changes.DropColumn),
    "rename_column": (3, changes.RenameColumn),
}
_BLOCK_STEPS = {
    "remove": "remove_column",
    "rename": "rename_column",
    "index": "add_index",
    "timestamps": "add_timestamps",
    "references": "add_reference",
    "belongs_to": "add_reference",
    "column": "add_column",
    "foreign_key": "add_foreign_key",
}
_NO_COLUMNS = re.compile(r"\w*constraint|remove_\w+|change\w*")


class Revision(NamedTuple):
    name: str
    follows: tuple[str, ...]
    changes: tuple[Change, ...]


def _plain(action: str, names: tuple[str, ...]) -> Iterator[Change]:
    count, change = _PLAIN.get(action, (0, changes.Drop))
    if 0 < count <= len(names):
        yield change(*names[:count])


def _created(name: str, evidence: str, kind: str = catalog.TABLE) -> changes.Create:
    return created(name, evidence, kind, catalog.MIGRATION)


def read_rails(path: str, content: bytes) -> tuple[Change, ...]:
    found: list[Change] = []
    for top in outline(path, content):
        parts = (
            top.body if isinstance(top, Class) else top.arguments if isinstance(top, Call) else ()
        )
        for steps in (
            e for e in parts if isinstance(e, Function) and e.name in ("", "up", "change")
        ):
            for call in (each for each in steps.body if isinstance(each, Call)):
                names = texts_of(Items(call.arguments))
                found += _rails(name_of(call), names, call, f"{path}:{call.line}") if names else ()
    return tuple(found)


def _rails(action: str, names: tuple[str, ...], call: Call, evidence: str) -> Iterator[Change]:
    table, options = names[0], {key: text_of(each) for key, each in call.keywords.items()}
    listed = next((texts_of(each) for each in call.arguments if isinstance(each, Items)), ())
    yield from _plain(action, names)
    if action in ("create_table", "change_table"):
        yield from _rails_table(table, call, evidence)
    elif action in ("create_view", "create_virtual_table"):
        yield _created(table, evidence, catalog.VIEW if action == "create_view" else catalog.TABLE)
        yield from (
            changes.SetColumn(table, TableColumn(name=e, nullable=True))
            for e in listed
            if "=" not in e
        )
    elif action == "create_enum":
        yield EnumType(name=table, values=listed)
    elif action == "add_column" and names[2:]:
        nullable, default = options.get("null") != "false", options.get("default") or None
        yield changes.SetColumn(
            table, TableColumn(name=names[1], type=names[2], nullable=nullable, default=default)
        )
    elif action == "add_timestamps":
        for name in ("created_at", "updated_at"):
            yield changes.SetColumn(table, TableColumn(name=name, type="datetime"))
    elif action == "add_reference" and names[1:]:
        for ending in ("_id", "_type") if "polymorphic" in options else ("_id",):
            yield changes.SetColumn(
                table, TableColumn(name=names[1] + ending, nullable=options.get("null") != "false")
            )
    elif action == "add_index":
        unique = options.get("unique") == "true"
        yield TableIndex(
            name=options.get("name", ""),
            table=table,
            columns=listed or names[1:],
            unique=unique,
            where=options.get("where", ""),
        )
    elif action == "add_foreign_key" and names[1:]:
        yield ForeignKey(
            table=table,
            columns=(options.get("column") or f"{inflection.singularize(names[1])}_id",),
            target_table=names[1],
            on_delete=catalog.on_delete(
                options.get("on_delete", "").replace("nullify", "set null")
            ),
            evidence=evidence,
        )


def _rails_table(table: str, call: Call, evidence: str) -> Iterator[Change]:
    """`t.string "a"` in its block is `add_column table, "a", "string"`."""
    keys, kind = texts_of(call.keywords.get("primary_key")), text_of(call.keywords.get("id"))
    if name_of(call) == "create_table":
        yield _created(table, evidence)
        if kind != "false" and len(keys) < 2:
            yield changes.SetColumn(
                table, TableColumn(name=(*keys, "id")[0], type=kind or "bigint", primary_key=True)
            )
    for step in getattr(call.arguments[-1], "body", ()):
        if isinstance(step, Call) and not _NO_COLUMNS.fullmatch(action := name_of(step)):
            names = texts_of(Items(step.arguments))
            if action in _BLOCK_STEPS:
                yield from _rails(_BLOCK_STEPS[action], (table, *names), step, evidence)
            else:
                for name in names:
                    yield from _rails("add_column", (table, name, action), step, evidence)
    if keys[1:]:
        yield changes.SetPrimaryKey(table, keys)


def read_alembic(path: str, content: bytes) -> Revision:
    terms = outline(path, content)
    stated = {name: texts_of(each.value) for name, each in assignments(terms).items()}
    found: list[Change] = []
    for upgrade in (
        each for each in terms if isinstance(each, Function) and each.name == "upgrade"
    ):
        batch: tuple[str, ...] = ()
        for call in calls_in(upgrade.body):
            names = texts_of(Items(call.arguments))
            owner = name_of(getattr(call.callee, "owner", None))
            if name_of(call) == "batch_alter_table":
                batch = names[:1]
            elif (names and owner == "op") or (batch and owner.startswith("batch")):
                found += _alembic(
                    call, names if owner == "op" else batch + names, f"{path}:{call.line}"
                )
    return Revision(
        "".join(stated.get("revision", ())), stated.get("down_revision", ()), tuple(found)
    )


def _alembic(call: Call, names: tuple[str, ...], evidence: str) -> Iterator[Change]:
    action = name_of(call)
    table = catalog.qualified(text_of(call.keywords.get("schema")), names[0])
    yield from _plain(action, (table, *names[1:]))
    if action in ("create_table", "add_column"):
        yield replace(_created(table, evidence), like=table if action == "add_column" else "")
        yield from sqlalchemy.parts(table, call.arguments, evidence)
    elif action == "alter_column" and (renamed := text_of(call.keywords.get("new_column_name"))):
        yield from _plain("rename_column", (table, *names[1:2], renamed))


def in_order(revisions: Sequence[Revision], base: Catalog) -> Iterator[Change]:
    """Each revision after those that it follows. A table that is altered but never created starts
    as `base` has it."""
    waiting, done = list(revisions), set[str]()
    known = {each.name for each in revisions}
    while ready := [each for each in waiting if done >= known.intersection(each.follows)]:
        done |= {each.name for each in ready}
        waiting = [each for each in waiting if each.name not in done]
        for change in (change for each in ready for change in each.changes):
            if isinstance(change, changes.Create) and (table := base.find(change.like)):
                columns = (changes.SetColumn(table.name, each) for each in table.columns)
                yield replace(change, parts=tuple(columns))
            else:
                yield change
