"""TypeORM's entities, under its default naming strategy."""

import inflection

from firsthand_indexer.analysis.outline.terms import Record, first_text, options_of, text_of
from firsthand_indexer.domains.schema import catalog

from .entities import Entities, Field, Join, annotations_of
from .models import Classes, Declared, snake_case

SIGNS = rb"@(?:View|Child)?Entity\(|extends Repository<"


def _tables(classes: Classes) -> dict[Declared, str]:
    found: dict[Declared, str] = {}
    for entity in classes.of(".ts"):
        marks = [annotations_of(each.term) for each in classes.lineage(entity)]
        # A child entity shares the table of the entity above it.
        owners = (
            zip(classes.lineage(entity), marks, strict=True)
            if "ChildEntity" in marks[0]
            else [(entity, marks[0])]
        )
        for owner, own in owners:
            if mark := own.get("Entity") or own.get("ViewEntity"):
                options = options_of(mark)
                name = (
                    first_text(mark) or text_of(options.get("name")) or snake_case(owner.term.name)
                )
                found.setdefault(entity, catalog.qualified(text_of(options.get("schema")), name))
    return found


def _stated(each: Field, option: str) -> str:
    return next(
        filter(None, (each.option(mark, option) for mark in each.marks if "Column" in mark)), ""
    )


def _reference(each: Field) -> str:
    is_owner = "ManyToOne" in each.marks or ("JoinColumn" in each.marks and not each.is_many)
    return each.option("JoinColumn", "name") or f"{each.name}Id" if is_owner else ""


def _join(each: Field, _entity: Declared, own: str, other: str) -> Join | None:
    if "JoinTable" not in each.marks:
        return None
    options = options_of(each.marks["JoinTable"])
    stated = [options.get(side) for side in ("joinColumn", "inverseJoinColumn")]
    names = [
        text_of(side.fields.get("name")) if isinstance(side, Record) else "" for side in stated
    ]
    implied = [inflection.camelize(f"{table}_id", False) for table in (own, other)]
    if own == other:
        implied = [f"{name}_{number}" for number, name in enumerate(implied, 1)]
    table = each.option("JoinTable", "name") or snake_case(f"{own}_{each.name}_{other}")
    return Join(table, names[0] or implied[0], names[1] or implied[1])


read = Entities(
    "TypeORM",
    _tables,
    column_name=lambda each: _stated(each, "name") or each.name,
    is_nullable=lambda each: (
        _stated(each, "nullable") == "true" or "DeleteDateColumn" in each.marks
    ),
    columns="Column PrimaryColumn PrimaryGeneratedColumn CreateDateColumn UpdateDateColumn"
    " DeleteDateColumn VersionColumn ViewColumn",
    primary="PrimaryColumn PrimaryGeneratedColumn",
    reference=_reference,
    join=_join,
)
