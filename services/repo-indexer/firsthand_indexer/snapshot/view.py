"""A work tree's graph at one moment. Nothing in it changes, so reading it takes no lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import structlog

from firsthand.messages.common import State
from firsthand_indexer.domains.protocol import Contribution, Domain
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import FILE, Link, Node, code_links, defines, is_symbol
from firsthand_indexer.model.symbols import INHERITS, Resolution, Symbol, symbol_id
from firsthand_indexer.navigation import names as naming
from firsthand_indexer.snapshot.store import segment as records
from firsthand_indexer.snapshot.store.lookup import Layers, Lookup
from firsthand_indexer.snapshot.store.segment import Segment
from firsthand_indexer.syntax import text as source_text

Kind = TypeVar("Kind", bound=Domain)

log = structlog.get_logger()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files and the code. A new one is made when either changes, so it can key a cache."""

    files: Set[str] = frozenset()
    parsed: Mapping[str, Segment] = field(default_factory=dict)
    """The parser's own results. In `layers`, a domain may have refined some."""
    configs: Mapping[str, bytes] = field(default_factory=dict)
    layers: Layers = field(default_factory=lambda: Layers.over(Lookup(), {}))


@dataclass(frozen=True, eq=False)
class View:
    root: Path
    snapshot: Snapshot
    state: State = State.READY
    notes: tuple[str, ...] = ()
    contributions: Mapping[str, Contribution] = field(default_factory=dict)
    domains: Sequence[Domain] = ()
    _lines: dict[str, list[bytes] | list[str]] = field(default_factory=dict, init=False)

    @property
    def files(self) -> Set[str]:
        """Every file that is not ignored."""
        return self.snapshot.files

    @property
    def sources(self) -> Set[str]:
        """The files that were parsed."""
        return self.snapshot.parsed.keys()

    def find(self, text: str) -> list[Symbol]:
        """What a user's name for a symbol means. Several are candidates; none is an error."""
        found = self.matches(text)
        if not found and self.state != State.BUILDING:
            raise naming.not_found(self, text)
        return found

    def matches(self, text: str) -> list[Symbol]:
        return naming.matches(self, text)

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

    def links(self, node: str, *, live: bool = True, uses: bool = True) -> list[Link]:
        """Every domain's edges into and out of a node; without `uses`, no code edges into it."""
        found = list(self._containment(node))
        if is_symbol(node):
            found += self.edges_out(node)
            if uses:
                found += [link for link in self.edges_in(node) if link.source != node]
        for contribution in self.contributions.values():
            found += contribution.links_by_end.get(node, ())
        joined = self._live_links(node) if live else []
        if joined:
            replaced = {link[:3] for link in joined}
            found = [link for link in found if link[:3] not in replaced] + joined
        return found

    def all_links(self) -> Iterator[Link]:
        """Every stored edge, except for containment."""
        for path in sorted(self.sources):
            yield from self.edges_of(path)
        for contribution in self.contributions.values():
            yield from contribution.links

    def node(self, node: str) -> Node | None:
        if node.startswith(FILE) and node.removeprefix(FILE) in self.files:
            return Node(node, node.removeprefix(FILE))
        for contribution in self.contributions.values():
            if found := contribution.nodes_by_id.get(node):
                return found
        return next((each for each in self._live_nodes() if each.id == node), None)

    def nodes(self) -> list[Node]:
        """Every node that is not a symbol."""
        files = (Node(FILE + path, path) for path in sorted(self.files))
        stored = (node for each in self.contributions.values() for node in each.nodes)
        return list({node.id: node for node in (*self._live_nodes(), *stored, *files)}.values())

    def label(self, node: str) -> str:
        """A node as users spell it."""
        symbol = self.symbol(node) if is_symbol(node) else None
        return symbol.symbol if symbol else node

    def contribution(self, domain: str) -> Contribution:
        return self.contributions.get(domain) or Contribution()

    def domain(self, kind: type[Kind]) -> Kind:
        return next(each for each in self.domains if isinstance(each, kind))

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

    def _containment(self, node: str) -> Iterator[Link]:
        if node.startswith(FILE):
            path = node.removeprefix(FILE)
            if path in self.sources:
                yield defines(node, symbol_id(path), path)
        elif is_symbol(node) and (symbol := self.symbol(node)):
            yield defines(symbol.parent or FILE + symbol.path, node, symbol.path)
            for child in self._ids(records.CHILDREN + node):
                yield defines(node, child, symbol.path)

    def _live_links(self, node: str) -> list[Link]:
        found: list[Link] = []
        for domain in self.domains:
            try:
                found += domain.live_links(self, node)
            except Exception:  # A domain fails alone.
                log.exception("live edges failed", domain=domain.name)
        return found

    def _live_nodes(self) -> list[Node]:
        found: list[Node] = []
        for domain in self.domains:
            try:
                found += domain.live_nodes(self)
            except Exception:  # A domain fails alone.
                log.exception("live nodes failed", domain=domain.name)
        return found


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
