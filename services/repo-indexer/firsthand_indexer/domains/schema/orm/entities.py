"""ORMs whose tables are classes, and whose columns are fields that annotations describe."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from firsthand.messages.runtime import ForeignKey, TableColumn, TableIndex
from firsthand_indexer.analysis.outline.terms import (
    Assign,
    Call,
    Class,
    first_text,
    name_of,
    options_of,
    text_of,
)
from firsthand_indexer.domains.schema import changes
from firsthand_indexer.domains.schema.changes import Change

from .models import Classes, Declared, Model, created

_WRAPPERS = re.compile(
    r"List|Set|I?Collection|IEnumerable|I\w*List|HashSet|Mutable\w+|Array|Promise|Relation|null|undefined"
)
MAX_EMBEDDED = 3


class Field(NamedTuple):
    name: str
    type: str
    marks: Mapping[str, Call]
    modifiers: tuple[str, ...]
    evidence: str

    def option(self, mark: str, *names: str) -> str:
        """A keyword of an annotation; `0` stands for its first argument."""
        call = self.marks.get(mark)
        given = (
            first_text(call) if each == "0" else text_of(options_of(call).get(each))
            for each in names
        )
        return next(filter(None, given), "")

    @property
    def target(self) -> str:
        """The class in its type: the `Pet` of `List<Pet>`, `Pet[]` or `[]*models.Pet`."""
        words = re.findall(r"\w+(?![\w.])", self.type)
        return next((each for each in words if not _WRAPPERS.fullmatch(each)), "")

    @property
    def is_many(self) -> bool:
        return bool(re.search(r"\[\]|(?:List|Set|Collection|Enumerable|Array)<", self.type))


def annotations_of(assigned: Assign | Class) -> dict[str, Call]:
    return {name_of(each): each for each in assigned.decorators if isinstance(each, Call)}


class Join(NamedTuple):
    """The table of a many-to-many relation, and its columns that refer to each side."""

    table: str
    own: str
    other: str


@dataclass(frozen=True)
class Entities:
    """One ORM. Each set of annotations is their names, with spaces between."""

    name: str
    tables: Callable[[Classes], Mapping[Declared, str]]
    """The classes that are entities, and the table of each."""
    column_name: Callable[[Field], str]
    is_nullable: Callable[[Field], bool]
    columns: str = ""  # A field needs one of these to be a column. If there are none, all are.
    primary: str = ""
    ignored: str = ""
    embedded: str = ""
    unique: str = ""
    is_primary: Callable[[Field, Declared], bool] = lambda _field, _owner: False
    """For an entity that marks no key."""
    reference: Callable[[Field], str] = lambda _: ""
    """The column that a field whose type is an entity adds, if it adds one."""
    join: Callable[[Field, Declared, str, str], Join | None] = lambda *_: None
    """Of a field, its entity, that entity's table and the other table."""
    inherited: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The columns that a base class of the library gives."""
    marks: Callable[[Assign], Mapping[str, Call]] = annotations_of
    has_columns: Callable[[Declared, Classes], bool] = lambda _entity, _classes: True

    def __call__(self, classes: Classes) -> Iterator[Model | Change]:
        tables = self.tables(classes)
        for entity, table in tables.items():
            yield entity.model(table, self.name)
            yield created(table, entity.evidence)
        by_name = {entity.term.name: table for entity, table in tables.items()}
        for entity, table in tables.items():
            if self.has_columns(entity, classes):
                yield from self._changes(entity, table, classes, by_name)

    def _changes(
        self, entity: Declared, table: str, classes: Classes, tables: Mapping[str, str]
    ) -> Iterator[Change]:
        for base in sorted(classes.base_names(entity) & self.inherited.keys()):
            for name in self.inherited[base]:
                yield changes.SetColumn(
                    table, TableColumn(name=name, nullable=name != "id", primary_key=name == "id")
                )
        fields = list(self._fields(entity, classes))
        has_key = any(_has(each, self.primary) for each in fields)
        for each in fields:
            if other := tables.get(each.target):
                yield from self._relation(each, entity, table, other)
            elif (not self.columns or _has(each, self.columns)) and not self._is_object(
                each, classes
            ):
                is_key = _has(each, self.primary) if has_key else self.is_primary(each, entity)
                name, nullable = self.column_name(each), not is_key and self.is_nullable(each)
                yield changes.SetColumn(
                    table,
                    TableColumn(name=name, type=each.type, nullable=nullable, primary_key=is_key),
                )
                if _has(each, self.unique) or each.option("Column", "unique") == "true":
                    yield TableIndex(table=table, columns=(name,), unique=True)

    def _fields(self, entity: Declared, classes: Classes, depth: int = 0) -> Iterator[Field]:
        for owner in reversed(classes.lineage(entity)):
            for name, assigned in owner.attributes.items():
                evidence = f"{owner.path}:{assigned.target.line}"
                found = Field(
                    name, assigned.annotation, self.marks(assigned), assigned.modifiers, evidence
                )
                if _has(found, self.ignored) or {"static", "const", "transient"} & set(
                    found.modifiers
                ):
                    continue
                inner = (
                    classes.named(found.target, owner.path) if _has(found, self.embedded) else None
                )
                if inner and depth < MAX_EMBEDDED:
                    yield from self._fields(inner, classes, depth + 1)
                else:
                    yield found

    def _is_object(self, each: Field, classes: Classes) -> bool:
        """Where fields are columns by default, one that holds other objects is not."""
        if self.columns or {"Column", "column", "type", "serializer"} & each.marks.keys():
            return False
        other = classes.named(each.target, each.evidence)
        return (each.is_many and "byte" not in each.type) or bool(
            other and "enum" not in other.term.keywords
        )

    def _relation(self, each: Field, entity: Declared, table: str, other: str) -> Iterator[Change]:
        if join := self.join(each, entity, table, other):
            yield created(join.table, each.evidence)
            keys = [(join.table, join.own, table), (join.table, join.other, other)]
        elif column := self.reference(each):
            keys = [(other, column, table) if each.is_many else (table, column, other)]
        else:
            return
        for owner, name, target in keys:
            yield changes.SetColumn(
                owner, TableColumn(name=name, nullable=not join), if_missing=True
            )
            yield ForeignKey(
                table=owner, columns=(name,), target_table=target, evidence=each.evidence
            )


def _has(found: Field, marks: str) -> bool:
    return not found.marks.keys().isdisjoint(marks.split())
