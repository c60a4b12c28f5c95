"""Entity Framework Core: the snapshot that its migrations keep, and else its conventions."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from firsthand.messages.runtime import ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.terms import (
    Assign,
    Call,
    Function,
    Items,
    Name,
    calls_in,
    chain_of,
    first_text,
    name_of,
    text_of,
    texts_of,
)
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.changes import Change

from .entities import Entities, annotations_of
from .models import Classes, Declared, created

SIGNS = rb"DbSet<|: ModelSnapshot|IEntityTypeConfiguration<"
MARKS = rb"\.Entity[<(]|\.(?:ToTable|HasOne|Property)\b"

_VALUE_TYPES = re.compile(r"int|long|bool|decimal|double|float|short|byte|Guid|Date\w+")


class _Block(NamedTuple):
    """What a snapshot says of one entity, or of a type that it owns."""

    entity: str
    steps: list[dict[str, Call]]
    evidence: str
    prefix: str = ""  # Before an owned type's columns.


def sets(classes: Classes) -> Iterator[tuple[str, Declared]]:
    """The name of each `DbSet` property, and its entity."""
    for context in classes.of(".cs"):
        for name, assigned in context.attributes.items():
            found = re.match(r"DbSet<(?:\w+\.)*(\w+)>", assigned.annotation)
            if found and (entity := classes.named(found[1], context.path)):
                yield name, entity


def _tables(classes: Classes) -> dict[Declared, str]:
    found = {entity: name for name, entity in sets(classes)}
    for entity in found:
        found[entity] = first_text(annotations_of(entity.term).get("Table")) or found[entity]
    stated = [
        *_configured(classes),
        *((b.entity, t) for b in _blocks(classes) if (t := _table_of(b))),
    ]
    for name, table in stated:
        if named := classes.named(_short(name), ".cs"):
            found[named] = table
    return found


def _configured(classes: Classes) -> Iterator[tuple[str, str]]:
    """`Entity<A>().ToTable("a")`, with the call in a callback, or in a configuration class."""
    for each in classes.of(".cs"):
        own = [
            b.types[0]
            for b in each.term.bases
            if isinstance(b, Name) and b.name == "IEntityTypeConfiguration" and b.types
        ]
        for call in calls_in(each.term.body):
            steps = chain_of(call)
            entity = steps.get("Entity")
            names = entity.callee.types if entity and isinstance(entity.callee, Name) else own
            naming = [call, *calls_in(call.arguments)] if call is entity else [call]
            for named in (e for e in naming if name_of(e) == "ToTable" and first_text(e) and names):
                yield (
                    names[0],
                    catalog.qualified(text_of((*named.arguments, None)[1]), first_text(named)),
                )


def _short(name: str) -> str:
    return re.split(r"[.+]", name.partition("<")[0])[-1]


def _blocks(classes: Classes) -> Iterator[_Block]:
    for each in classes.of(".cs"):
        for call in (
            calls_in(each.term.body) if "ModelSnapshot" in map(name_of, each.term.bases) else ()
        ):
            body = call.arguments[-1] if call.arguments else None
            if name_of(call) in ("Entity", "OwnsOne", "OwnsMany") and isinstance(body, Function):
                prefix = f"{text_of(call.arguments[1])}_" if name_of(call) == "OwnsOne" else ""
                steps = list(filter(None, map(chain_of, body.body)))
                yield _Block(
                    first_text(call) if name_of(call) == "Entity" else "",
                    steps,
                    f"{each.path}:{call.line}",
                    prefix,
                )


def _table_of(block: _Block) -> str:
    for named in (each["ToTable"] for each in block.steps if first_text(each.get("ToTable"))):
        return catalog.qualified(text_of((*named.arguments, None)[1]), first_text(named))
    return ""


def snapshot(classes: Classes) -> Iterator[Change]:
    blocks = list(_blocks(classes))
    tables = {each.entity: table for each in blocks if (table := _table_of(each))}
    for block in blocks:
        bases = [first_text(each.get("HasBaseType")) for each in block.steps]
        own = _table_of(block) or (tables.get(block.entity, "") if block.entity else "")
        if table := own or next(filter(None, map(tables.get, filter(None, bases))), ""):
            yield created(table, block.evidence, derivation=catalog.MIGRATION)
            for step in block.steps:
                yield from _step(table, step, block, tables)


def _step(
    table: str, step: dict[str, Call], block: _Block, tables: Mapping[str, str]
) -> Iterator[Change]:
    action, call = next(iter(step.items()))
    names = texts_of(Items(call.arguments))
    keys = {first_text(each.get("HasKey")) for each in block.steps}
    if action == "Property" and names and not (block.prefix and names[0] in keys):
        kind = "".join(getattr(call.callee, "types", ()))
        column = TableColumn(
            name=first_text(step.get("HasColumnName")) or block.prefix + names[0],
            type=first_text(step.get("HasColumnType")) or kind,
            nullable="IsRequired" not in step and not _VALUE_TYPES.fullmatch(kind),
        )
        yield changes.SetColumn(table, column)
    elif action == "HasKey" and not block.prefix:
        yield changes.SetPrimaryKey(table, names)
    elif action == "HasIndex":
        yield TableIndex(table=table, columns=names, unique="IsUnique" in step)
    elif action == "HasOne" and "HasForeignKey" in step and names and names[0] in tables:
        columns = tuple(e for e in texts_of(Items(step["HasForeignKey"].arguments)) if "." not in e)
        yield ForeignKey(
            table=table, columns=columns, target_table=tables[names[0]], evidence=block.evidence
        )


def _has_no_snapshot(_entity: Declared, classes: Classes) -> bool:
    """A snapshot has what the fluent calls say of columns, which the classes do not."""
    return next(_blocks(classes), None) is None


def _marks(assigned: Assign) -> dict[str, Call]:
    is_column = {"public", "set"} <= set(assigned.modifiers)
    return annotations_of(assigned) if is_column else {"NotMapped": Call(None, (), {}, 0)}


read = Entities(
    "Entity Framework",
    _tables,
    column_name=lambda each: each.option("Column", "0") or each.name,
    is_nullable=lambda each: each.type.endswith("?") and "Required" not in each.marks,
    primary="Key",
    ignored="NotMapped",
    is_primary=lambda each, entity: each.name in ("Id", "ID", f"{entity.term.name}Id"),
    reference=lambda each: (
        "" if each.is_many else each.option("ForeignKey", "0") or f"{each.name}Id"
    ),
    marks=_marks,
    has_columns=_has_no_snapshot,
)
