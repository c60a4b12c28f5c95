"""Variables and properties through which code queries one model's table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from firsthand_indexer.analysis.outline.terms import (
    Name,
)

from . import ef_core, entity_uses
from .models import Classes, Model

# `Repository<User>` in a declaration, with the name before it or after it.
_OF_MODEL = r"(?:\w*Repository<|getRepository\()(?:\w+\.)*(\w+)[^=;(){}\n]*?[>)]"
# What has a property for each table: Entity Framework's context, and Drizzle's `db.query`.
_CONTEXT = re.compile(r"(?i)\b\w*(?:db|context|ctx|query)\w*\s*$")
_LONGEST_OWNER = 80


@dataclass(frozen=True)
class Repositories:
    models: Mapping[str, str] = field(default_factory=dict)  # The table of each class's name.
    types: Mapping[str, str] = field(default_factory=dict)  # Of each repository's own type.
    properties: Mapping[str, str] = field(default_factory=dict)  # As in `db.Orders`.

    def accesses(self, text: str) -> Iterator[tuple[str, str, str, int]]:
        """The table, the access, the name that it goes through, and the offset."""
        names = dict(self._declared(text))
        for name, table in names.items():
            for found in re.finditer(rf"{name}(?<!\w{name})(?=\s*[?!]*\.\s*\w+\s*[(<])", text):
                for access in entity_uses.of_repository(text, found.start(), found.end()):
                    yield table, access, name, found.start()
        present = [name for name in self.properties if name in text]
        for found in re.finditer(rf"\.({'|'.join(present)})\b", text) if present else ():
            if owner := _CONTEXT.search(
                text, max(0, found.start() - _LONGEST_OWNER), found.start()
            ):
                for access in entity_uses.of_repository(text, owner.start(), found.end()):
                    yield self.properties[found[1]], access, found[1], found.start(1)

    def _declared(self, text: str) -> Iterator[tuple[str, str]]:
        kinds = [(_OF_MODEL, self.models)] if "Repository" in text else []
        if present := [name for name in self.types if name in text]:
            kinds.append((rf"\b({'|'.join(present)})\b", self.types))
        for kind, tables in kinds:
            for found in re.finditer(kind, text):
                before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
                named = re.compile(r"[ \t]+(\w+)\s*[;,)=]").match(text, found.end())
                named = named or re.search(r"(\w+)[!?]?\s*[:=]\s*(?:await )?[\w.]*$", before)
                if named and found[1] in tables:
                    yield named[1], tables[found[1]]


def read(classes: Classes, models: Sequence[Model]) -> Repositories:
    by_class = {
        each.name: each.table
        for each in models
        if each.orm in ("TypeORM", "JPA", "Entity Framework")
    }
    types = {
        each.term.name: by_class[base.types[0]]
        for each in classes
        for base in each.term.bases
        if isinstance(base, Name)
        and "Repository" in base.name
        and base.types
        and base.types[0] in by_class
    }
    properties = {
        name: by_class[e.term.name] for name, e in ef_core.sets(classes) if e.term.name in by_class
    }
    properties |= {each.name: each.table for each in models if each.orm == "Drizzle"}
    return Repositories(by_class, types, properties)
