"""What the readers of ORM models share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from firsthand.messages.runtime import Table
from firsthand_indexer.analysis.outline.reading import Outline
from firsthand_indexer.analysis.outline.terms import Assign, Class, Function, Term, name_of
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.snapshot.view import View


@dataclass(frozen=True)
class Model:
    """A class or a variable through which code reaches a table."""

    symbol: str  # An id.
    table: str
    orm: str
    path: str
    line: int


@dataclass(frozen=True, eq=False)
class Declared:
    """A class of the project."""

    id: str
    path: str
    term: Class

    @property
    def evidence(self) -> str:
        return f"{self.path}:{self.term.line}"

    @cached_property
    def attributes(self) -> Mapping[str, Assign]:
        return assignments(self.term.body)

    def value(self, name: str) -> Term:
        return self.attributes[name].value if name in self.attributes else None

    def model(self, table: str, orm: str) -> Model:
        return Model(self.id, table, orm, self.path, self.term.line)


class Classes:
    """The classes of some outlines, with the bases that the code graph resolved."""

    def __init__(self, view: View, outlines: Mapping[str, Outline]) -> None:
        self.view = view
        self.outlines = outlines
        self._by_id = {each.id: each for path in self.outlines for each in self._declared(path)}

    def __iter__(self) -> Iterator[Declared]:
        return iter(self._by_id.values())

    def lineage(self, declared: Declared) -> list[Declared]:
        """The class, then its ancestors, nearest first."""
        return [self._by_id[each] for each in self.view.lineage(declared.id) if each in self._by_id]

    def base_names(self, declared: Declared) -> set[str]:
        return {name_of(base) for each in self.lineage(declared) for base in each.term.bases}

    def _declared(self, path: str) -> Iterator[Declared]:
        ids = {(each.name, each.line): each.id for each in self.view.symbols_in(path)}
        for term in _classes(self.outlines[path]):
            if symbol := ids.get((term.name, term.line)):
                yield Declared(symbol, path, term)


Reader = Callable[[Classes], Iterable[Model | changes.Change]]


def _classes(body: Sequence[Term]) -> Iterator[Class]:
    for term in body:
        if isinstance(term, Class):
            yield term
        elif isinstance(term, Function):
            yield from _classes(term.body)


def assignments(body: Sequence[Term]) -> dict[str, Assign]:
    return {term.target.name: term for term in body if isinstance(term, Assign)}


def created(name: str, evidence: str, kind: str = catalog.TABLE) -> changes.Create:
    table = Table(name=name, kind=kind, derivation=catalog.ORM, evidence=evidence)
    return changes.Create(table, if_missing=True)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
