"""The ORMs whose models are classes, and the tables that they and Prisma declare."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from firsthand.messages.runtime import ForeignKey
from firsthand_indexer.analysis.outline.reading import Outline, outline
from firsthand_indexer.domains.schema import changes
from firsthand_indexer.domains.schema.catalog import Catalog, key

from . import (
    active_record,
    django,
    drizzle,
    ef_core,
    eloquent,
    gorm,
    jpa,
    prisma,
    sqlalchemy,
    typeorm,
)
from .models import Classes, Model, Reader


class Orm(NamedTuple):
    extensions: tuple[str, ...]
    signs: bytes  # What a file of its models contains.
    read: Reader
    marks: bytes = b""  # What a function must contain for its body to be read.


ORMS = (
    # A function that makes an application may declare its models too.
    Orm((".py",), sqlalchemy.SIGNS, sqlalchemy.read, rb"__tablename__|db\.Model\b"),
    Orm((".py",), django.SIGNS, django.read),
    Orm((".php",), eloquent.SIGNS, eloquent.read),
    Orm((".ts", ".js"), drizzle.SIGNS, drizzle.read, drizzle.MARKS),
    Orm((".ts",), typeorm.SIGNS, typeorm.read),
    Orm((".java", ".kt"), jpa.SIGNS, jpa.read),
    Orm((".cs",), ef_core.SIGNS, ef_core.read, ef_core.MARKS),
    Orm((".go",), gorm.SIGNS, gorm.read, gorm.MARKS),
    Orm((".rb",), active_record.SIGNS, active_record.read),
)
SIGNS = {
    extension: b"|".join(each.signs for each in ORMS if extension in each.extensions)
    for orm in ORMS
    for extension in orm.extensions
}


def read_outline(path: str, content: bytes) -> Outline:
    marks = (each.marks for each in ORMS if each.marks and path.endswith(each.extensions))
    return outline(path, content, re.compile(b"|".join(marks) or b"(?!)"))


def declared(classes: Classes, blocks: Mapping[str, prisma.Block]) -> tuple[Catalog, list[Model]]:
    found = [each for orm in ORMS for each in orm.read(classes)]
    models = [each for each in found if isinstance(each, Model)]
    made = [each for each in found if not isinstance(each, Model)]
    return changes.replay([*_by_table(made, models), *prisma.tables(blocks)]), models


def _by_table(made: list[changes.Change], models: list[Model]) -> Iterable[changes.Change]:
    """A foreign key may name the model of its target."""
    tables = {key(model.table) for model in models}
    of_class = {model.symbol.rpartition(":")[2]: model.table for model in models}
    for change in made:
        if isinstance(change, ForeignKey) and key(change.target_table) not in tables:
            target = of_class.get(change.target_table, change.target_table)
            change = replace(change, target_table=target)
        yield change
