"""GORM's structs. A tag such as `gorm:"column:a;primaryKey"` reads as two annotations."""

import re

import inflection

from firsthand_indexer.analysis.outline.terms import (
    Assign,
    Call,
    Function,
    Text,
    calls_in,
    name_of,
    text_of,
)

from .entities import Entities, Field, Join
from .models import Classes, Declared, snake_case

SIGNS = rb'gorm:"|gorm\.Model|AutoMigrate\('
MARKS = rb"TableName\(|AutoMigrate\("


def _marks(assigned: Assign) -> dict[str, Call]:
    tag = re.search(r'gorm:"([^"]*)"', "".join(map(text_of, assigned.decorators)))
    parts = (each.partition(":") for each in (tag[1].split(";") if tag else ()))
    found = {
        re.sub("[ _]", "", key.lower()): Call(None, (Text(value),), {}, 0)
        for key, _, value in parts
    }
    # A field that is not exported is no column.
    return found if assigned.target.name[:1].isupper() else {"-": Call(None, (), {}, 0)}


def _tables(classes: Classes) -> dict[Declared, str]:
    """A struct counts if it is migrated, or has tags and a key and is not just embedded."""
    structs = classes.of(".go")
    embedded = {name_of(base) for each in structs for base in each.term.bases}
    found = [each for each in structs if each.term.name not in embedded and _has_key(each, classes)]
    for path, terms in list(classes.outlines.items()):
        for call in (each for each in calls_in(terms) if name_of(each) == "AutoMigrate"):
            given = (
                each.arguments[0] if isinstance(each, Call) and each.arguments else each
                for each in call.arguments
            )
            found += filter(None, (classes.named(name_of(each), path) for each in given))
    return {
        each: _stated_name(each, classes) or inflection.pluralize(snake_case(each.term.name))
        for each in found
    }


def _has_key(struct: Declared, classes: Classes) -> bool:
    fields = [each for owner in classes.lineage(struct) for each in owner.attributes.values()]
    is_tagged = any("gorm:" in text_of(tag) for each in fields for tag in each.decorators)
    is_keyed = any(
        each.target.name in ("ID", "Id") or "primarykey" in _marks(each) for each in fields
    )
    return (
        (is_tagged and is_keyed)
        or "Model" in classes.base_names(struct)
        or bool(_stated_name(struct, classes))
    )


def _stated_name(struct: Declared, classes: Classes) -> str:
    for method in (each for each in classes.view.children(struct.id) if each.name == "TableName"):
        for function in classes.outline(method.path):
            if isinstance(function, Function) and function.line == method.line and function.body:
                return text_of(getattr(function.body[-1], "value", None))
    return ""


def _join(each: Field, entity: Declared, _own: str, _other: str) -> Join | None:
    table = each.option("many2many", "0")
    columns = (f"{snake_case(side)}_id" for side in (entity.term.name, each.target))
    return Join(table, *columns) if table else None


read = Entities(
    "GORM",
    _tables,
    column_name=lambda each: each.option("column", "0") or snake_case(each.name),
    is_nullable=lambda each: "notnull" not in each.marks,
    primary="primarykey",
    ignored="-",
    embedded="embedded",
    unique="unique uniqueindex",
    is_primary=lambda each, _: each.name in ("ID", "Id"),
    join=_join,
    inherited={"Model": ("id", "created_at", "updated_at", "deleted_at")},
    marks=_marks,
)
