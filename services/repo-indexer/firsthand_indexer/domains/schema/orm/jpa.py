"""JPA's entities, in Java and Kotlin, under the naming that Spring Boot gives them."""

import re

from firsthand_indexer.analysis.outline.terms import (
    calls_in,
    name_of,
    options_of,
    text_of,
)
from firsthand_indexer.domains.schema import catalog

from .entities import Entities, Field, Join, annotations_of
from .models import Classes, Declared

SIGNS = rb"@Entity\b(?!\()|@Entity\(name|@Table\(|Repository<"

_PRIMITIVES = ("int", "long", "boolean", "double", "float", "short")


def _tables(classes: Classes) -> dict[Declared, str]:
    found = {}
    for entity in classes.of(".java", ".kt"):
        above = [each for each in classes.lineage(entity) if "Entity" in annotations_of(each.term)]
        if entity in above:
            strategy = options_of(annotations_of(above[-1].term).get("Inheritance")).get("strategy")
            owner = above[-1] if name_of(strategy) in ("", "SINGLE_TABLE") else entity
            marks = annotations_of(owner.term)
            table, named = options_of(marks.get("Table")), options_of(marks["Entity"]).get("name")
            stated = owner.text(table.get("name")) or text_of(named) or owner.term.name
            found[entity] = catalog.qualified(text_of(table.get("schema")), _physical(stated))
    return found


def _physical(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z0-9])", "_", name.strip('`"')).lower()


def _reference(each: Field) -> str:
    is_owner = not each.is_many and not each.option("OneToOne", "mappedBy")
    return each.option("JoinColumn", "name") or (_physical(f"{each.name}_id") if is_owner else "")


def _join(each: Field, entity: Declared, own: str, _other: str) -> Join | None:
    kind = next((mark for mark in ("ManyToMany", "OneToMany") if mark in each.marks), "")
    if not kind or each.option(kind, "mappedBy") or "JoinColumn" in each.marks:
        return None
    options = options_of(each.marks.get("JoinTable"))
    sides = (calls_in([options.get(side)]) for side in ("joinColumns", "inverseJoinColumns"))
    names = [text_of(options_of(next(side, None)).get("name")) for side in sides]
    table = each.option("JoinTable", "name") or f"{own}_{each.name}"
    return Join(
        _physical(table),
        names[0] or _physical(f"{entity.term.name}_id"),
        names[1] or _physical(f"{each.name}_id"),
    )


read = Entities(
    "JPA",
    _tables,
    column_name=lambda each: _physical(each.option("Column", "name") or each.name),
    is_nullable=lambda each: (
        each.option("Column", "nullable") != "false" and each.type not in _PRIMITIVES
    ),
    primary="Id EmbeddedId",
    ignored="Transient Formula ElementCollection",
    embedded="Embedded EmbeddedId",
    reference=_reference,
    join=_join,
)
