"""Captured exchanges, joined to endpoints and handlers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from firsthand.messages.runtime import Exchange
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, SERVES, Link, Node, by_end
from firsthand_indexer.snapshot.view import View

from . import guesses
from .endpoints import Endpoints
from .shapes.declarations import JOB, RPC

NOT_FOUND = 404
_NOUNS = {RPC: "method", JOB: "job"}


def declared_links(endpoints: Endpoints, name: str, observed: str = "") -> Iterator[Link]:
    """One for each handler."""
    for route in {each.handler: each for each in reversed(endpoints.routes[name])}.values():
        if not route.handler:
            continue
        detail = ", ".join(
            filter(
                None,
                (f"{route.framework} {_NOUNS.get(route.method, 'route')}", route.doubt, observed),
            )
        )
        evidence = (route.confidence, route.path, route.line, detail)
        yield Link(route.handler, ENDPOINT + name, SERVES, HTTP, "route", *evidence)


class Traffic:
    def __init__(self, view: View, endpoints: Endpoints, exchanges: Sequence[Exchange]) -> None:
        folded = cache(endpoints.folded)
        self.exchanges = [replace(e, endpoint=folded(e.method, e.path)) for e in exchanges]
        self.counts = Counter(exchange.endpoint for exchange in self.exchanges)
        self.undeclared = [name for name in self.counts if name not in endpoints.routes]
        self._view = view
        self._endpoints = endpoints

    @cached_property
    def nodes(self) -> list[Node]:
        return [Node(ENDPOINT + name, detail="seen only in traffic") for name in self.undeclared]

    @cached_property
    def links_by_end(self) -> dict[str, list[Link]]:
        """Empty when nothing is captured: the stored edges then say all that there is."""
        return by_end(self._links()) if self.exchanges else {}

    def _links(self) -> Iterator[Link]:
        for name in self._endpoints.routes:
            yield from declared_links(self._endpoints, name, self._observed(name))
        answered = {each.endpoint for each in self.exchanges if each.status not in (0, NOT_FOUND)}
        guessable = [name for name in self.undeclared if name in answered]
        names = self._view.names() if guessable else set()
        for name in guessable:
            detail = f"no route declares it, but the name fits, {self._observed(name)}"
            for symbol in guesses.handlers(name, names, self._view):
                evidence = (guesses.CONFIDENCE, symbol.path, symbol.line, detail)
                yield Link(symbol.id, ENDPOINT + name, SERVES, HTTP, "name", *evidence)

    def _observed(self, name: str) -> str:
        count = self.counts[name]
        return f"{count:,} request{'' if count == 1 else 's'} observed"
