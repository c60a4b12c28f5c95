"""Lays an imported index over the parser's edges, for the files that have not changed since."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from firsthand_indexer.domains.scip import imported
from firsthand_indexer.domains.scip.imported import FileEntry, Imported, Target
from firsthand_indexer.model import symbols
from firsthand_indexer.model.symbols import Edge, Resolution, Symbol
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

DERIVATION = "scip"
CONFIDENCE = 1.0

_KINDS = {
    imported.REFERENCE: symbols.REFERENCES,
    imported.CALL: symbols.CALLS,
    imported.IMPORT: symbols.IMPORTS,
}


class Meaning(NamedTuple):
    """A target among the symbols that exist now."""

    ids: tuple[str, ...] = ()
    is_current: bool = False  # Its own file is unchanged too, so nothing can have displaced it.
    kind: str = ""


class Merger:
    """Remembers each file's result, so that a refresh pays only for what changed."""

    def __init__(self, index: Imported) -> None:
        self.index = index
        self._defined: dict[str, list[int]] = {}
        for number, target in enumerate(index.targets):
            if target.name:
                self._defined.setdefault(target.path, []).append(number)
        self._meanings = [Meaning()] * len(index.targets)
        self._revisions: dict[str, int | None] = {}
        self._merged: dict[str, tuple[object, tuple[Edge, ...]]] = {}

    def edges(self, view: View) -> Mapping[str, tuple[Edge, ...]]:
        """All the edges of each file that the index still describes."""
        self._follow(view)
        merged = {}
        for path, entry in self.index.files.items():
            if self._is_current(view, path):
                basis = (view.revision(path), [self._meanings[each] for each in entry.targets])
                known = self._merged.get(path)
                if known is None or known[0] != basis:
                    known = (basis, self._merge(view.parsed(path), entry))
                merged[path] = known
        self._merged = merged
        return {path: edges for path, (_, edges) in merged.items()}

    def _is_current(self, view: View, path: str) -> bool:
        entry = self.index.files.get(path)
        return entry is not None and path in view.sources and view.digest(path) == entry.digest

    def _follow(self, view: View) -> None:
        targets = self.index.targets
        for path, numbers in self._defined.items():
            revision = view.revision(path) if path in view.sources else None
            if not path:
                for number in numbers:
                    self._meanings[number] = _by_dotted_name(view, targets[number])
            elif self._revisions.get(path) != revision:
                self._revisions[path] = revision
                by_name: dict[str, list[Symbol]] = {}
                for symbol in view.symbols_in(path)[1:]:
                    by_name.setdefault(symbol.name, []).append(symbol)
                is_current = self._is_current(view, path)
                for number in numbers:
                    namesakes = by_name.get(targets[number].name, [])
                    self._meanings[number] = _in_file(namesakes, targets[number], is_current)

    def _merge(self, parsed: Resolution, entry: FileEntry) -> tuple[Edge, ...]:
        at: dict[tuple[int, int], list[Edge]] = {}
        for edge in parsed.edges:
            at.setdefault((edge.line, edge.column), []).append(edge)
        said: dict[tuple[int, int, int], list[int]] = {}
        # A setter's or an overload's own name comes as a reference to the first definition.
        definitions = {(symbol.line, symbol.column) for symbol in parsed.symbols[1:]}
        for line, column, number, use in entry.sites():
            if (line, column) not in definitions:
                said.setdefault((line, column, use), []).append(number)
        for (line, column, use), numbers in said.items():
            earlier = at.get((line, column), [])
            meanings = [self._meanings[each] for each in numbers if self._meanings[each].ids]
            if not meanings:
                at[line, column] = _outside(earlier, [self.index.targets[n] for n in numbers])
            elif earlier:
                at[line, column] = _overruled(earlier, meanings)
            elif source := innermost(parsed.symbols, line):
                at[line, column] = [
                    Edge(source.id, each.ids[0], _KINDS[use], line, column, DERIVATION, CONFIDENCE)
                    for each in meanings
                ]
        edges = [edge for listed in at.values() for edge in listed]
        edges = _with_implementations(edges, list(self._implementations(parsed, entry)))
        return tuple(sorted(dict.fromkeys(edges), key=lambda edge: (edge.line, edge.column)))

    def _implementations(self, parsed: Resolution, entry: FileEntry) -> Iterator[Edge]:
        own = {symbol.id: symbol for symbol in parsed.symbols}
        for low, high in entry.implementations:
            below, above = self._meanings[low], self._meanings[high]
            source = own.get(below.ids[0]) if below.ids else None
            kind = {"method": symbols.OVERRIDES, "interface": symbols.IMPLEMENTS}.get(above.kind)
            if source and kind and above.is_current:
                place = (source.line, source.column)
                yield Edge(source.id, above.ids[0], kind, *place, DERIVATION, CONFIDENCE)


def _in_file(namesakes: Sequence[Symbol], target: Target, is_current: bool) -> Meaning:
    """By its line while the file is unchanged, and afterwards by the name of what holds it."""
    if is_current:
        found = [each for each in namesakes if each.line in target.lines]
    else:
        holder = (".", "::") if target.owner else ()
        endings = tuple(mark + target.owner for mark in holder) or "::"
        found = [each for each in namesakes if each.parent.endswith(endings)]
    return Meaning(tuple(each.id for each in found), is_current, found[0].kind if found else "")


def _by_dotted_name(view: View, target: Target) -> Meaning:
    """Under `src/`, scip-python uses a symbol by one name and defines it by another."""
    found = view.dotted(target.dotted)
    return Meaning(tuple(each.id for each in found), False, found[0].kind if found else "")


def _outside(earlier: list[Edge], targets: Sequence[Target]) -> list[Edge]:
    """What is left of a site's edges when the index names none of our symbols there."""
    # Only guesses go. Another package may be this repository's own, seen through its build
    # output, and scip-python takes some methods for the builtins of their names.
    if all(each.is_foreign for each in targets):
        return [edge for edge in earlier if edge.confidence >= symbols.RESOLVED]
    return earlier


def _overruled(earlier: list[Edge], meanings: Sequence[Meaning]) -> list[Edge]:
    named = {each for meaning in meanings for each in meaning.ids}
    agreed = [edge for edge in earlier if edge.target in named]
    resolved = [edge for edge in earlier if edge.confidence >= symbols.RESOLVED]
    if agreed:
        others = (edge for edge in resolved if edge not in agreed)
        return [*map(_confirmed, agreed), *map(_unconfirmed, others)]
    if resolved and not all(each.is_current for each in meanings):
        return earlier
    return [_confirmed(earlier[0])._replace(target=each.ids[0]) for each in meanings]


def _confirmed(edge: Edge) -> Edge:
    return edge._replace(derivation=DERIVATION, confidence=CONFIDENCE)


def _unconfirmed(edge: Edge) -> Edge:
    """What an alias stands for is still called. Another type is only possible: scip-python names
    just one member of a union."""
    if edge.derivation != "type":
        return edge
    return edge._replace(derivation="alternative", confidence=symbols.CONFIDENCE["alternative"])


def _with_implementations(edges: list[Edge], stated: Sequence[Edge]) -> list[Edge]:
    """Adds those that the parser did not find, and confirms those that it did."""
    pairs = {edge[:2] for edge in stated}
    heredity = (symbols.OVERRIDES, symbols.IMPLEMENTS, symbols.INHERITS)
    found = {edge for edge in edges if edge.kind in heredity and edge[:2] in pairs}
    known = {edge[:2] for edge in found}
    confirmed = [_confirmed(edge) if edge in found else edge for edge in edges]
    return confirmed + [edge for edge in stated if edge[:2] not in known]
