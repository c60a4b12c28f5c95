"""The words of a work tree, by passage: a definition's own lines, or a stretch of another file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from firsthand_indexer.analysis.facts import CALLABLE_KINDS, CLASS_KINDS
from firsthand_indexer.domains.search.postings import Numbers, Postings, Scores, rarity
from firsthand_indexer.domains.search.words import LINE_END, Scan, terms_of
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.snapshot.view import View

LINES_IN_A_STRETCH = 40
# The kind of a passage that is no definition.
TEXT = "text"
_OWN_PASSAGE = CALLABLE_KINDS | CLASS_KINDS | {"property"}


@dataclass(frozen=True)
class File:
    path: str
    scan: Scan
    digest: str
    """Of the content whose symbols these are; empty if it is not parsed."""
    role: Role
    ids: Sequence[str]
    """Each passage's symbol; none in a file that is not parsed."""
    kinds: Sequence[str]
    owners: NDArray[np.int32]
    """Each line's passage, from 0."""

    def path_terms(self) -> list[int]:
        """Without the extension."""
        return terms_of(self.path.rpartition(".")[0] or self.path)

    def occurrences(self) -> tuple[NDArray[np.uint32], Numbers]:
        """Its terms in order, and the line of each, from 0."""
        terms = np.frombuffer(self.scan.terms, np.uint32)
        ends = terms == LINE_END
        return terms[~ends], ends.cumsum()[~ends]


class Index:
    """It never changes. Passages are numbered through the files, in the order of their paths."""

    def __init__(
        self, view: View, scans: Mapping[str, Scan], earlier: "Index | None" = None
    ) -> None:
        known = {file.path: file for file in earlier.files} if earlier else {}
        self.files: list[File] = []
        self.first: dict[str, int] = {}
        """The number of each file's first passage."""
        renumbered = np.full(earlier.size if earlier else 0, -1)
        self.size: int = 0
        texts, names = [], []
        for path in sorted(scans):
            file, digest = known.get(path), view.digest(path) if path in view.sources else ""
            if earlier and file and file.scan is scans[path] and file.digest == digest:
                numbers = np.arange(len(file.kinds))
                renumbered[earlier.first[path] + numbers] = self.size + numbers
            else:
                symbols = _passages(view.symbols_in(path))
                file = _file(path, scans[path], digest, symbols)
                terms, lines = file.occurrences()
                texts.append(Postings.of(terms, file.owners[lines].astype(np.int64) + self.size))
                names.append(Postings.of_texts(_names(symbols), self.size))
            self.files.append(file)
            self.first[path] = self.size
            self.size += len(file.kinds)
        nothing = Postings.of_texts([])
        self.text: Postings = (earlier.text if earlier else nothing).updated(renumbered, texts)
        self.names: Postings = (earlier.names if earlier else nothing).updated(renumbered, names)
        self.numbers = {file.path: number for number, file in enumerate(self.files)}
        self.file_of = np.repeat(np.arange(len(self.files)), [len(f.kinds) for f in self.files])
        self.text_lengths = self.text.lengths(self.size)
        self.name_lengths = self.names.lengths(self.size)
        self.file_lengths = self.by_file(self.text_lengths)
        self.paths: Postings = (
            earlier.paths
            if earlier and earlier.numbers == self.numbers
            else Postings.of_texts([file.path_terms() for file in self.files])
        )
        self.path_lengths = self.paths.lengths(len(self.files))

    def by_file(self, values: Scores) -> Scores:
        return np.bincount(self.file_of, values, len(self.files)).astype(np.float64)

    def rarity(self, term: int) -> float:
        return rarity(len(self.text.holding(term)[0]), self.size)

    def place(self, passage: int) -> tuple[File, int]:
        """Its file, and its number within that."""
        file = self.files[self.file_of[passage]]
        return file, passage - self.first[file.path]

    def passage_of(self, symbol: Symbol) -> int | None:
        if symbol.path not in self.numbers:
            return None
        owners = self.files[self.numbers[symbol.path]].owners
        within = owners[min(symbol.line, len(owners)) - 1] if symbol.parent else 0
        return self.first[symbol.path] + int(within)

    @cached_property
    def roles(self) -> NDArray[np.str_]:
        """By file."""
        return np.array([file.role for file in self.files], str)

    @cached_property
    def kinds(self) -> NDArray[np.str_]:
        """By passage."""
        return np.array([kind for file in self.files for kind in file.kinds], str)

    @cached_property
    def functions(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, list(CALLABLE_KINDS))

    @cached_property
    def by_file_name(self) -> Mapping[str, Sequence[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.numbers:
            paths.setdefault(path.rpartition("/")[2], []).append(path)
        return paths


def _passages(symbols: Sequence[Symbol]) -> list[Symbol]:
    """The module first. A field or a local variable is part of what holds it."""
    open_scopes = {each.id for each in symbols if each.kind in ("module", "namespace")}
    return [
        each
        for each in symbols
        if not each.parent or each.kind in _OWN_PASSAGE or each.parent in open_scopes
    ]


def _file(path: str, scan: Scan, digest: str, symbols: Sequence[Symbol]) -> File:
    role, lines = role_of(path, signed=scan.signed), len(scan.comments)
    if not symbols:
        stretches = (np.arange(lines) // LINES_IN_A_STRETCH).astype(np.int32)
        return File(path, scan, digest, role, (), [TEXT] * (stretches[-1] + 1), stretches)
    owners = np.zeros(lines, np.int32)
    outermost_first = sorted(
        enumerate(symbols[1:], 1), key=lambda each: each[1].start_line - each[1].end_line
    )
    for number, symbol in outermost_first:
        start = min(symbol.start_line - 1, lines)
        # The comment above a definition documents it.
        while start > 0 and scan.comments[start - 1]:
            start -= 1
        owners[start : symbol.end_line] = number
    ids, kinds = [each.id for each in symbols], [each.kind for each in symbols]
    return File(path, scan, digest, role, ids, kinds, owners)


def _names(symbols: Sequence[Symbol]) -> list[list[int]]:
    """A member is also known by its class's name."""
    classes = {each.id: each.name for each in symbols if each.kind in CLASS_KINDS}
    return [terms_of(f"{classes.get(each.parent, '')} {each.name}") for each in symbols]
