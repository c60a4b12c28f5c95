"""The edges that one question may follow, gathered from every domain node by node."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from firsthand.errors import BadInput, FirsthandError, quoted
from firsthand.messages.common import State
from firsthand_indexer.answers.lookup.shortfall import shortfall
from firsthand_indexer.answers.lookup.spelling import canonical, find_nodes
from firsthand_indexer.model.nodes import CODE, DEFINES, FILE, TABLE, Link, is_symbol
from firsthand_indexer.model.symbols import symbol_id
from firsthand_indexer.snapshot.view import View

DOMAINS = (CODE, "git", "schema", "http", "config", "coverage")
GATEWAY_DOMAINS = ("memory", "link")
# From the worst to the best.
STATES = (State.BUILDING, State.STALE, State.PARTIAL, State.READY)


def chosen_domains(given: Sequence[str]) -> tuple[str, ...]:
    """The graph's domains among those named, one by one or with commas. None named means all."""
    names = [name.lower() for each in given for name in each.replace(",", " ").split()]
    for name in names:
        if name not in DOMAINS + GATEWAY_DOMAINS:
            raise BadInput(
                f"There is no domain {quoted(name)}.",
                f"Use: {', '.join(DOMAINS + GATEWAY_DOMAINS)}.",
            )
    return tuple(domain for domain in DOMAINS if domain in names or not names)


def standing(
    view: View, domains: Collection[str], shown: Collection[Link] = ()
) -> tuple[State, tuple[str, ...]]:
    """How current an answer from these domains is, and what it lacks.

    Given the edges that it shows, the other domains matter only while they are being read: old
    coverage does not make a chain of calls stale.
    """
    used = {link.domain for link in shown} or domains
    states, notes = [view.state], list(view.notes)
    for name in sorted(domains):
        contribution = view.contribution(name)
        if contribution.state == State.BUILDING:
            states.append(State.PARTIAL)
            notes.append(f"The {name} domain is still being read.")
        elif name in used and contribution.state in (State.STALE, State.PARTIAL):
            states.append(contribution.state)
            notes.append(shortfall(view, name))
    worst = next((state for state in STATES if state in states), view.state)
    return worst, tuple(notes)


class Neighbourhood:
    def __init__(self, view: View, domains: Collection[str], min_confidence: float) -> None:
        if math.isnan(min_confidence) or not 0 <= min_confidence <= 1:
            raise BadInput(f"`min_confidence` is {min_confidence:g}.", "Give one from 0 to 1.")
        self.view = view
        self.domains = frozenset(domains)
        self.notes: list[str] = []
        self.authorship = view.history()
        self._min_confidence = min_confidence
        self._with_commits = False
        self._blame: dict[str, list[Link]] = {}
        self._links: dict[tuple[str, bool], list[Link]] = {}

    def find(self, text: str) -> list[str]:
        return find_nodes(self.view, self.authorship, text)

    def links(self, node: str, *, uses: bool = True) -> list[Link]:
        """An edge of the code is there once for each site. Those into the node may be thousands."""
        if (node, uses) not in self._links:
            self._links[node, uses] = [
                link
                for link in self._gather(node, uses)
                if link.confidence >= self._min_confidence and link.domain in self.domains
            ]
        return self._links[node, uses]

    def spread(self, node: str) -> int:
        """About how many files use the node. It costs far less than its edges."""
        return self.view.spread(_in_code(node))

    def add_commits(self, nodes: Iterable[str]) -> bool:
        """Brings in commits and authors, with the blame of these nodes. False if that adds nothing.

        Blame takes up to a second a file, so it is never run for all that a search passes.
        """
        if self.authorship is None or "git" not in self.domains:
            return False
        fresh = self.view.symbols_of(node for node in nodes if node not in self._blame)
        for symbol in fresh:
            self._blame[symbol.id] = []
            try:
                for link in self.authorship.blamed(symbol):
                    for end in (link.source, link.target):
                        self._blame.setdefault(end, []).append(link)
            except FirsthandError as error:
                self.notes.append(f"There is no blame for {symbol.path}: {error}")
        added = bool(fresh) or not self._with_commits
        self._with_commits = True
        self._links.clear()
        return added

    def _gather(self, node: str, uses: bool) -> Iterator[Link]:
        if node.startswith(FILE):
            both = self.view.links(node) + self.view.links(_in_code(node), uses=uses)
            yield from (link for link in both if canonical(link.source) != canonical(link.target))
        else:
            yield from self.view.links(node, uses=uses)
        if not is_symbol(node):
            yield from self._declarations.get(node, ())
        if self.authorship and self._with_commits:
            yield from self.authorship.links(node)
            yield from self._blame.get(node, ())

    @cached_property
    def _declarations(self) -> dict[str, list[Link]]:
        """A file defines the tables that are declared in it."""
        ends: dict[str, list[Link]] = {}
        for domain, contribution in self.view.contributions.items():
            for node in contribution.nodes:
                if node.id.startswith(TABLE) and node.path in self.view.files:
                    place = (node.path, node.line)
                    link = Link(FILE + node.path, node.id, DEFINES, domain, "declared", 1, *place)
                    for end in (link.source, link.target):
                        ends.setdefault(end, []).append(link)
        return ends


def _in_code(node: str) -> str:
    return symbol_id(node.removeprefix(FILE)) if node.startswith(FILE) else node
