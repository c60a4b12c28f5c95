"""A work tree's whole graph at one moment: its code, joined to what each domain adds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, TypeVar

import structlog

from firsthand.messages.common import State
from firsthand_indexer.model.nodes import (
    FILE,
    GIT,
    Declaration,
    Link,
    Node,
    defines,
    is_symbol,
)
from firsthand_indexer.model.symbols import Symbol, symbol_id
from firsthand_indexer.snapshot import symbol_names as naming
from firsthand_indexer.snapshot.code_view import CodeView
from firsthand_indexer.snapshot.contribution import Border, Contribution, History
from firsthand_indexer.snapshot.store import segment as records

Kind = TypeVar("Kind", bound="DomainReader")

log = structlog.get_logger()


class DomainReader:
    """The half of a domain's protocol that answers use. They know nothing else of a domain."""

    name: ClassVar[str]
    refines_code: ClassVar[bool] = False
    """Whether it gives `refined` edges, so that its failure is the code's too."""

    def live_nodes(self, view: View) -> Iterable[Node]:
        """Nodes that are joined at query time and never stored."""
        return ()

    def live_links(self, view: View, node: str) -> Iterable[Link]:
        """Edges at a node that are joined at query time. One replaces a stored edge that has the
        same ends and kind."""
        return ()

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterable[Link]:
        """Edges from or to the given code, or its files, whose other end a change may affect."""
        return ()

    def definition(self, view: View, name: str) -> Declaration | None:
        """The node of this domain that a user's name means, such as a table."""
        return None

    def history(self, view: View) -> History | None:
        return None

    def crossings(self, provider: Border, user: Border) -> Sequence[Link]:
        """Edges from the symbols of one work tree to the nodes of another."""
        return ()

    def indirect_uses(self, view: View) -> Callable[[Symbol], list[Link]] | None:
        """For one walk: finds the code that reaches a symbol without naming it, as over HTTP."""
        return None


@dataclass(frozen=True, eq=False)
class View(CodeView):
    contributions: Mapping[str, Contribution] = field(default_factory=dict)
    domains: Sequence[DomainReader] = ()

    def find(self, text: str) -> list[Symbol]:
        """What a user's name for a symbol means. Several are candidates; none is an error."""
        found = self.matches(text)
        if not found and self.state != State.BUILDING:
            raise naming.not_found(self, text)
        return found

    def matches(self, text: str) -> list[Symbol]:
        return naming.matches(self, text)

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

    def definition(self, domain: str, name: str) -> Declaration | None:
        return next(
            (each.definition(self, name) for each in self.domains if each.name == domain), None
        )

    def history(self) -> History | None:
        return next(filter(None, (each.history(self) for each in self.domains)), None)

    def history_gaps(self) -> tuple[str, ...]:
        """What an answer from history lacks."""
        contribution = self.contribution(GIT)
        if contribution.state == State.BUILDING:
            return ("The history is still being read. Ask again shortly.",)
        return (contribution.cause,) if contribution.cause else ()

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
