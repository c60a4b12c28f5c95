"""A work tree's code at one moment. Nothing in it changes, so reading it takes no lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from firsthand.messages.common import State
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import Link, code_links
from firsthand_indexer.model.symbols import INHERITS, Resolution, Symbol
from firsthand_indexer.snapshot.store import segment as records
from firsthand_indexer.snapshot.store.lookup import Layers, Lookup
from firsthand_indexer.snapshot.store.segment import Segment
from firsthand_indexer.snapshot.words import Words
from firsthand_indexer.syntax import text as source_text


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files and the code. A new one is made when either changes, so it can key a cache."""

    files: Set[str] = frozenset()
    parsed: Mapping[str, Segment] = field(default_factory=dict)
    """The parser's own results. In `layers`, a domain may have refined some."""
    configs: Mapping[str, bytes] = field(default_factory=dict)
    layers: Layers = field(default_factory=lambda: Layers.over(Lookup(), {}))


@dataclass(frozen=True, eq=False)
class CodeView:
    root: Path
    snapshot: Snapshot
    state: State = State.READY
    notes: tuple[str, ...] = ()
    words: Words = field(kw_only=True)
    """The work tree's own, shared by its views. `read_words` brings it up to this one."""
    _lines: dict[str, list[bytes] | list[str]] = field(default_factory=dict, init=False)

    @property
    def files(self) -> Set[str]:
        """Every file that is not ignored."""
        return self.snapshot.files

    @property
    def sources(self) -> Set[str]:
        """The files that were parsed."""
        return self.snapshot.parsed.keys()

    def symbol(self, node: str) -> Symbol | None:
        found = self._find(records.SYMBOL + node)
        return Symbol._make(found[0][1]) if found else None

    def named(self, name: str) -> list[Symbol]:
        return self.symbols_of(self._ids(records.NAMED + name))

    def dotted(self, symbol: str) -> list[Symbol]:
        """The definitions whose whole dotted name this is."""
        return self.symbols_of(self._ids(records.DOTTED + symbol))

    def children(self, node: str) -> list[Symbol]:
        return self.symbols_of(self._ids(records.CHILDREN + node))

    def symbols_of(self, nodes: Iterable[str]) -> list[Symbol]:
        return [symbol for node in nodes if (symbol := self.symbol(node))]

    def symbols_in(self, path: str) -> list[Symbol]:
        """A file's module, then its definitions."""
        segment = self.snapshot.parsed.get(path)
        return segment.symbols() if segment else []

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        """The innermost definition that holds a line, or else the module."""
        return innermost(self.symbols_in(path), line)

    def symbols(self) -> Iterator[Symbol]:
        for path in sorted(self.sources):
            yield from self.symbols_in(path)

    def names(self) -> set[str]:
        return {name for each in self.snapshot.parsed.values() for name in each.names.split("\n")}

    def edges_out(self, node: str) -> list[Link]:
        """The code's edges from a symbol, one for each site."""
        return self._edges(records.EDGES_OUT + node)

    def edges_in(self, node: str) -> list[Link]:
        return self._edges(records.EDGES_IN + node)

    def lineage(self, node: str) -> list[str]:
        """A class, then its ancestors inside the project, nearest first."""
        found = [node]
        for each in found:
            bases = (edge.target for edge in self.edges_out(each) if edge.kind == INHERITS)
            found += [base for base in dict.fromkeys(bases) if base not in found]
        return found

    def edges_of(self, path: str) -> list[Link]:
        """The code's edges whose sites are in a file, in source order."""
        segment = self.snapshot.layers.segments.get(path)
        return code_links(path, segment.edges()) if segment else []

    def spread(self, node: str) -> int:
        """About how many files use a symbol. It unpacks nothing, so it tells a hub cheaply."""
        layers, key = self.snapshot.layers, records.EDGES_IN + node
        return max(layers.generation.count(key), layers.overlay.count(key))

    def files_using(self, node: str) -> set[str]:
        """The files that use a symbol, and rarely another. It too unpacks nothing."""
        layers, key = self.snapshot.layers, records.EDGES_IN + node
        return {*layers.generation.paths(key), *layers.overlay.paths(key)}

    def read_words(self, seconds: float) -> int:
        """Has `words` read the changed files for about so long, and returns how many are left."""
        # A generation that answers after an upgrade knows only its sources.
        return self.words.catch_up(
            self.files or self.sources, self.snapshot.layers.segments, seconds
        )

    def parsed(self, path: str) -> Resolution:
        """A file as the parser resolved it, before any refinement."""
        return self.snapshot.parsed[path].resolution()

    def digest(self, path: str) -> str:
        """The digest of the content that was parsed."""
        return self.snapshot.parsed[path].reading.digest

    def revision(self, path: str) -> int:
        """Changes when the file's content, symbols or parsed edges do."""
        return self.snapshot.parsed[path].revision

    def source_line(self, path: str, line: int) -> str:
        """A line of a file as it is on disk, without its indentation."""
        if path not in self._lines:
            self._lines[path] = _lines_of(self.root / path)
        lines = self._lines[path]
        text = lines[line - 1] if 0 < line <= len(lines) else ""
        return (text.decode() if isinstance(text, bytes) else text).strip()

    def _find(self, key: str) -> list[tuple[str, Any]]:
        return self.snapshot.layers.find(key)

    def _ids(self, key: str) -> list[str]:
        return [node for _, nodes in self._find(key) for node in nodes]

    def _edges(self, key: str) -> list[Link]:
        return [link for path, edges in self._find(key) for link in code_links(path, edges)]


def innermost(symbols: Sequence[Symbol], line: int) -> Symbol | None:
    """Of a file's symbols, the smallest that holds a line."""
    holders = [each for each in symbols[1:] if each.start_line <= line <= each.end_line]
    if holders:
        return min(holders, key=lambda each: each.end_line - each.start_line)
    return symbols[0] if symbols else None


def _lines_of(file: Path) -> list[bytes] | list[str]:
    try:
        content = read_file(file)
    except OSError:
        return []
    if content.isascii() and b"\0" not in content:
        return content.splitlines()
    return (source_text.decode(content) or "").split("\n")
