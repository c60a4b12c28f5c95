"""The ORMs whose models are classes, and the tables that they and Prisma declare."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from firsthand.messages.runtime import ForeignKey
from firsthand_indexer.analysis.outline.reading import Outline, outline
from firsthand_indexer.domains.schema import changes
from firsthand_indexer.domains.schema.catalog import Catalog, key

from . import django, eloquent, prisma, sqlalchemy
from .models import Classes, Model, Reader

# What a file of each ORM's models contains, and its reader.
ORMS: tuple[tuple[bytes, Reader], ...] = (
    (sqlalchemy.SIGNS, sqlalchemy.read),
    (django.SIGNS, django.read),
    (eloquent.SIGNS, eloquent.read),
)
SIGNS = b"|".join(signs for signs, _ in ORMS)

# A function that makes an application may declare its models too.
_NESTED_MODEL = re.compile(rb"__tablename__|db\.Model\b")


def read_outline(path: str, content: bytes) -> Outline:
    return outline(path, content, _NESTED_MODEL)


def declared(classes: Classes, blocks: Mapping[str, prisma.Block]) -> tuple[Catalog, list[Model]]:
    found = [each for _, read in ORMS for each in read(classes)]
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
