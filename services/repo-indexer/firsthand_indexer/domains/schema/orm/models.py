"""What the readers of ORM models share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from firsthand.messages.runtime import Table
from firsthand_indexer.analysis.facts import CLASS_KINDS, is_test_path
from firsthand_indexer.analysis.outline.reading import Outline
from firsthand_indexer.analysis.outline.terms import Assign, Class, Function, Term, name_of, text_of
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.model.folders import shared_folders
from firsthand_indexer.model.symbols import ID_SEPARATOR
from firsthand_indexer.snapshot.view import View


@dataclass(frozen=True)
class Model:
    """A class or a variable through which code reaches a table."""

    symbol: str  # An id.
    table: str
    orm: str
    path: str
    line: int
    defines: bool = True  # False for an association, which only leads to the table.

    @property
    def name(self) -> str:
        return re.split(r"[:.]", self.symbol)[-1]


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

    def text(self, term: Term) -> str:
        """A string, or a constant of this class that holds one."""
        return text_of(term) or text_of(self.value(name_of(term)))

    def model(self, table: str, orm: str) -> Model:
        return Model(self.id, table, orm, self.path, self.term.line)


class Classes:
    """The classes of some outlines, with the bases that the code graph resolved.

    A class in another file is read when it is asked for, and `drawn_on` then has that file.
    """

    def __init__(
        self, view: View, outlines: Mapping[str, Outline], read: Callable[[str], Outline]
    ) -> None:
        self.view = view
        self.outlines = outlines
        self.drawn_on: dict[str, Outline] = {}
        self._read = read
        self._own = [each for path in outlines for each in self._declared(path)]
        self._by_id = {each.id: each for each in self._own}

    def __iter__(self) -> Iterator[Declared]:
        return iter(self._own)

    def of(self, *extensions: str) -> list[Declared]:
        return [each for each in self._own if each.path.endswith(extensions)]

    def outline(self, path: str) -> Outline:
        if path not in self.outlines and path not in self.drawn_on:
            self.drawn_on[path] = self._read(path)
            self._by_id.update((each.id, each) for each in self._declared(path))
        return self.outlines[path] if path in self.outlines else self.drawn_on[path]

    def named(self, name: str, near: str) -> Declared | None:
        """The nearest class of a name, in the language of the path `near`."""
        extension = "." + near.rpartition(".")[2].partition(":")[0]
        symbols = (each for each in self.view.named(name) if each.kind in CLASS_KINDS)
        own = [e for e in symbols if e.path.endswith(extension) and not is_test_path(e.path)]
        best = max(own, key=lambda each: shared_folders(each.path, near), default=None)
        return self._get(best.id) if best else None

    def lineage(self, declared: Declared) -> list[Declared]:
        """The class, then its ancestors, nearest first."""
        return list(filter(None, map(self._get, self.view.lineage(declared.id))))

    def _get(self, symbol: str) -> Declared | None:
        path = symbol.partition(ID_SEPARATOR)[0]
        # The bases of the Python and PHP models are in files that name their library.
        if symbol not in self._by_id and not path.endswith((".py", ".php")):
            self.outline(path)
        return self._by_id.get(symbol)

    def base_names(self, declared: Declared) -> set[str]:
        return {name_of(base) for each in self.lineage(declared) for base in each.term.bases}

    def _declared(self, path: str) -> Iterator[Declared]:
        ids = {(each.name, each.line): each.id for each in self.view.symbols_in(path)}
        for term in _classes(self.outlines.get(path) or self.drawn_on.get(path, ())):
            if symbol := ids.get((term.name, term.line)):
                yield Declared(symbol, path, term)


Reader = Callable[[Classes], Iterable[Model | changes.Change]]


def _classes(body: Sequence[Term]) -> Iterator[Class]:
    for term in body:
        if isinstance(term, Class):
            yield term
            yield from _classes(term.body) if "module" in term.keywords else ()
        elif isinstance(term, Function):
            yield from _classes(term.body)


def assignments(body: Sequence[Term]) -> dict[str, Assign]:
    return {term.target.name: term for term in body if isinstance(term, Assign)}


def created(
    name: str, evidence: str, kind: str = catalog.TABLE, derivation: str = catalog.ORM
) -> changes.Create:
    table = Table(name=name, kind=kind, derivation=derivation, evidence=evidence)
    return changes.Create(table, if_missing=True)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
