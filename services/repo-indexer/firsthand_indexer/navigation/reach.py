"""Walks from symbols to what they reach or what reaches them, by the most certain route."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.model.nodes import SERVES, Link, defines
from firsthand_indexer.model.symbols import (
    CALLS,
    CONFIDENCE,
    ID_SEPARATOR,
    IMPLEMENTS,
    IMPORTS,
    INHERITS,
    OVERRIDES,
    RESOLVED,
    Symbol,
)
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

UNLIMITED = 1_000_000
# A weaker guess is listed, but a walk does not go on from it: it would reach everything.
FOLLOWED = CONFIDENCE["name"]
# A call of a base's method may or may not run a given override.
DISPATCH_CONFIDENCE = 0.6
VALUE_KINDS = ("variable", "constant")

# From a node, each next node and the edge that leads there.
Step = Callable[[str], Iterable[tuple[str, Link]]]


class Arrival(NamedTuple):
    depth: int
    confidence: float  # Of the weakest edge on the way.
    link: Link  # The last edge.


class Reached(NamedTuple):
    symbol: Symbol
    depth: int
    confidence: float
    link: Link


def walk(
    starts: Iterable[str], step: Step, depth: int = UNLIMITED, followed: float = FOLLOWED
) -> dict[str, Arrival]:
    """Breadth first over resolved edges, and only then over guesses. `starts` are left out."""
    origins = dict.fromkeys(starts)
    arrivals: dict[str, Arrival] = {}
    guesses: dict[int, list[tuple[str, Arrival]]] = {}

    def onward(node: str, distance: int, certainty: float) -> Iterator[tuple[str, Arrival]]:
        if distance < depth and certainty >= followed:
            for other, link in step(node):
                if other not in arrivals and other not in origins:
                    yield other, Arrival(distance + 1, min(certainty, link.confidence), link)

    def arrive(offers: list[tuple[str, Arrival]]) -> list[tuple[str, Arrival]]:
        fresh = []
        for node, arrival in sorted(offers, key=lambda offer: -offer[1].confidence):
            if node not in arrivals:
                arrivals[node] = arrival
                fresh.append((node, arrival))
        return [each for node, at in fresh for each in onward(node, at.depth, at.confidence)]

    offers = [each for node in origins for each in onward(node, 0, 1.0)]
    while offers:
        guesses[offers[0][1].depth] = [each for each in offers if each[1].confidence < RESOLVED]
        offers = arrive([each for each in offers if each[1].confidence >= RESOLVED])
    distance = 1
    while offers or distance in guesses:
        offers = arrive(offers + guesses.get(distance, []))
        distance += 1
    return arrivals


def reached(view: View, arrivals: dict[str, Arrival]) -> list[Reached]:
    """Resolved ones first, then the nearest."""
    found = [Reached(symbol, *at) for node, at in arrivals.items() if (symbol := view.symbol(node))]
    return sorted(found, key=_rank)


def dependants(
    view: View, symbols: Sequence[Symbol], depth: int = UNLIMITED, dangling: Sequence[Link] = ()
) -> list[Reached]:
    """Whatever uses these symbols, or the targets of `dangling`, directly or through others."""
    starts = starts_of(symbols, dangling)
    return reached(view, walk(starts, users_of(view, starts), depth))


def starts_of(symbols: Iterable[Symbol], dangling: Iterable[Link]) -> dict[str, list[Link]]:
    """Where a walk starts, each with the uses of it that the graph does not hold."""
    starts: dict[str, list[Link]] = {symbol.id: [] for symbol in symbols}
    for link in dangling:
        starts.setdefault(link.target, []).append(link)
    return starts


def users_of(view: View, starts: dict[str, list[Link]]) -> Step:
    """The step of one walk towards dependants."""
    indirect = [finder for each in view.domains if (finder := each.indirect_uses(view))]
    uses = partial(_uses, view, starts, set(), indirect)
    symbols_in, serving = cache(view.symbols_in), view.contribution("http").links_by_end

    def users(node: str) -> Iterator[tuple[str, Link]]:
        for link in uses(node):
            # A top-level `CurrentUser = Depends(load)` passes the change on; its module would not.
            is_top_level = link.source.endswith(ID_SEPARATOR) and link.kind != IMPORTS
            holder = innermost(symbols_in(link.path), link.line) if is_top_level else None
            if holder and holder.kind in (*VALUE_KINDS, "type") and holder.id != node:
                yield holder.id, link._replace(source=holder.id)
                if all(each.kind != SERVES for each in serving.get(link.source, ())):
                    continue
            yield link.source, link

    return users


def itself(test: Symbol) -> Reached:
    """A test that was changed, as one of those that the change reaches."""
    return Reached(test, 0, 1.0, Link(test.id, test.id, "", "", "changed", 1.0))


def with_members(view: View, symbols: Iterable[Symbol]) -> list[Symbol]:
    """The symbols, and all that is defined inside them."""
    found = list(symbols)
    for symbol in found:
        found += view.children(symbol.id)
    return list(dict.fromkeys(found))


def overridden(view: View, node: str) -> list[str]:
    """The methods above this one, whose callers may in fact run it."""

    def above(method: str) -> Iterator[tuple[str, Link]]:
        kinds = (OVERRIDES, IMPLEMENTS)
        return ((link.target, link) for link in view.edges_out(method) if link.kind in kinds)

    return list(walk([node], above))


def is_component(symbol: Symbol) -> bool:
    """Whether it is the class that stands for a whole Vue, Svelte or Astro file."""
    return symbol.kind == "class" and symbol.signature == f"<{symbol.name}>"


def is_constructor(symbol: Symbol) -> bool:
    language = language_of(symbol.path)
    return bool(language and symbol.kind == "method" and symbol.name in language.constructors)


def constructions(view: View, symbol: Symbol) -> list[Link]:
    """The calls that run a constructor: of its class, and of subclasses with none of their own."""

    def heirs(node: str) -> Iterator[tuple[str, Link]]:
        for link in view.edges_in(node):
            if link.kind == INHERITS:
                members = view.children(link.source)
                if not any(each.name == symbol.name for each in members):
                    yield link.source, link

    if not is_constructor(symbol):
        return []
    classes = [symbol.parent, *walk([symbol.parent], heirs)]
    return [link for node in classes for link in view.edges_in(node) if link.kind == CALLS]


def _uses(
    view: View,
    starts: dict[str, list[Link]],
    bases_seen: set[str],
    indirect: Sequence[Callable[[Symbol], list[Link]]],
    node: str,
) -> list[Link]:
    # A module that merely uses the changed code passes nothing on to those that import it.
    if node.endswith(ID_SEPARATOR) and node not in starts:
        return []
    links = view.edges_in(node) + starts.get(node, [])
    symbol = view.symbol(node)
    if symbol:
        links += [link for finder in indirect for link in finder(symbol)]
    if symbol and symbol.kind in CALLABLE_KINDS and not symbol.is_test:
        links += constructions(view, symbol) + _enclosing(view, symbol)
        if symbol.kind == "method":
            # A base with a thousand overrides gives its callers once.
            bases = [each for each in overridden(view, node) if each not in bases_seen]
            bases_seen.update(bases)
            links += _dispatches(view, bases)
    return links


def _dispatches(view: View, bases: Iterable[str]) -> list[Link]:
    """The calls of methods that may run an override. One through `super` cannot."""
    return [
        link._replace(derivation="override", confidence=min(link.confidence, DISPATCH_CONFIDENCE))
        for base in bases
        for link in view.edges_in(base)
        if link.kind == CALLS and link.derivation != "inheritance"
    ]


def _enclosing(view: View, symbol: Symbol) -> list[Link]:
    """A nested function is part of the one that defines it, even if only a decorator uses it."""
    owner = view.symbol(symbol.parent) if symbol.kind == "function" else None
    if owner is None or owner.kind not in (*CALLABLE_KINDS, *VALUE_KINDS):
        return []
    return [defines(owner.id, symbol.id, symbol.path)._replace(line=symbol.line)]


def _rank(each: Reached) -> tuple[bool, int, str, int]:
    return (each.confidence < RESOLVED, each.depth, each.symbol.path, each.symbol.line)
