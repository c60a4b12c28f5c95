"""Endpoints, their handlers and captured requests."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from firsthand.errors import Refused
from firsthand.messages.common import State
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, REQUESTS, SERVES, Declaration, Link, Node
from firsthand_indexer.model.symbols import ID_SEPARATOR, RESOLVED, Symbol
from firsthand_indexer.snapshot.contribution import Border, Contribution
from firsthand_indexer.snapshot.view import View

from . import paths, routes, traffic, wiring
from .capture.store import Captures
from .clients.finder import Finder
from .clients.matching import Matcher
from .clients.request import Request
from .endpoints import Endpoints
from .shapes.declarations import JOB, RPC
from .traffic import Traffic

# A search asks at every node that it visits; within one, the captures are looked at this often.
RECHECK_SECONDS = 1.0

_TYPED = re.compile(r"\s*(?:([A-Za-z]+)\s+)?(?:https?://[^/]*)?/?(.*?)(?:\?[^/}]+)?\s*", re.DOTALL)
_NONE = Endpoints()
# Several handlers serve the endpoint, as when two services each have a `/health`.
SHARED_ENDPOINT = 0.6
BORDERS_REMEMBERED = 256
# From so many source files, tracing requests takes seconds, and the routes are given first.
SOURCES_FOR_ROUTES_FIRST = 500
STILL_TRACING = "The code that makes requests is still being read. Ask again shortly."


class Facts(NamedTuple):
    endpoints: Endpoints
    requests: Sequence[Request]


class _Joined(NamedTuple):
    view: View
    checked: float
    stamp: bytes
    expires: float
    traffic: Traffic


class HttpDomain(Domain):
    name = HTTP

    def __init__(self, context: DomainContext, clock: Callable[[], float] = time.time) -> None:
        super().__init__(context)
        self.captures = Captures.of(context.home, context.root)
        self.clock = clock
        self._declared = routes.Declared()
        self._endpoints = _NONE
        self._matcher = Matcher(_NONE)
        self._finder = Finder()
        self._last = Contribution()
        self._has_begun = False
        self._joined: _Joined | None = None

    def wants(self, path: str) -> bool:
        return path.endswith((*wiring.EXTENSIONS, ".mdx")) or wiring.is_config(path)

    def refresh(self, sources: Sources) -> Contribution:
        before, self._declared = self._declared, routes.declared(sources, self._declared)
        now = self._declared
        if (before.routes, before.unread) != (now.routes, now.unread):
            self._endpoints = Endpoints(now.routes, now.unread)
            self._matcher = Matcher(self._endpoints)
        found = self._endpoints
        declaring = {(each.path, each.line) for each in now.routes}
        unfinished = not self._has_begun and len(sources.view.sources) >= SOURCES_FOR_ROUTES_FIRST
        self._has_begun = True
        requests = [
            each
            for each in (() if unfinished else self._finder.requests(sources, found))
            if (each.path, each.line) not in declaring
            or each.method in (RPC, JOB)
            or each.client == "fetch"
        ]
        if self._last.facts != (facts := Facts(found, requests)):
            serving = (
                link for name in found.routes for link in traffic.declared_links(found, name)
            )
            links = self._matcher.links(requests)
            self._last = Contribution(
                State.READY if found.routes else State.EMPTY,
                nodes=[Node(ENDPOINT + n, e[0].path, e[0].line) for n, e in found.routes.items()],
                links=[*serving, *links],
                border=Border(now.routes, _unanswered(requests, links, found)),
                facts=facts,
            )
        if unfinished:
            return replace(self._last, cause=STILL_TRACING, unfinished=True)
        return self._last

    def live_nodes(self, view: View) -> Iterable[Node]:
        return self._recent_traffic(view).nodes

    def live_links(self, view: View, node: str) -> Iterable[Link]:
        return self._recent_traffic(view).links_by_end.get(node, ())

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterable[Link]:
        """A class that serves an endpoint serves it with all of its methods."""
        symbols = [*changed, *dependants]
        parents = view.symbols_of({each.parent for each in symbols if each.kind == "method"})
        # A module's edge stands for a handler that is not known, and would follow any import.
        serving = [
            each for each in (*symbols, *parents) if each.kind != "module" or each in changed
        ]
        return [link for symbol in serving for link in self.serving(view, symbol.id)]

    def indirect_uses(self, view: View) -> Callable[[Symbol], list[Link]]:
        """The code that requests what a symbol serves. A class serves with all of its methods."""
        by_end = view.contribution(self.name).links_by_end

        def requests_of(symbol: Symbol) -> list[Link]:
            nodes = (symbol.id, symbol.parent) if symbol.kind == "method" else (symbol.id,)
            served = (
                each for node in nodes for each in by_end.get(node, ()) if each.kind == SERVES
            )
            return [
                link for each in served for link in through(each, by_end[each.target], symbol.id)
            ]

        return requests_of

    def crossings(self, provider: Border, user: Border) -> Sequence[Link]:
        return _crossings(provider, user) if provider.offers and user.needs else ()

    def serving(self, view: View, node: str) -> list[Link]:
        """The `serves` edges at a handler or an endpoint."""
        stored = view.contribution(self.name).links_by_end
        links = self._recent_traffic(view).links_by_end.get(node) or stored.get(node, ())
        return [link for link in links if link.kind == SERVES]

    def endpoints(self, view: View) -> Endpoints:
        found: Facts | None = view.contribution(self.name).facts
        return found.endpoints if found else _NONE

    def now(self) -> datetime:
        return datetime.fromtimestamp(self.clock(), UTC)

    def traffic(self, view: View) -> Traffic:
        now, stamp, last = self.now(), self.captures.stamp(), self._joined
        is_current = (
            last is not None
            and (last.stamp, last.view.snapshot) == (stamp, view.snapshot)
            and self.endpoints(last.view) is self.endpoints(view)
            and now.timestamp() < last.expires
        )
        if last and is_current:
            expires, joined = last.expires, last.traffic
        else:
            expires = self.captures.next_expiry(now)
            joined = Traffic(view, self.endpoints(view), self.captures.listed(now))
        self._joined = _Joined(view, now.timestamp(), stamp, expires, joined)
        return joined

    def definition(self, view: View, name: str) -> Declaration | None:
        parts = _TYPED.fullmatch(name)
        assert parts
        method, route = (parts[1] or "").upper(), "/" + parts[2]
        endpoints, seen = self.endpoints(view), self._recent_traffic(view).undeclared
        alike = (each for each in seen if _is_spelling(each, method, route))
        name = endpoints.meant(method, route)
        if name not in endpoints.routes and name not in seen:
            name = next(alike, "")
        if not name:
            return None
        declared = endpoints.routes.get(name, [])
        handlers = tuple(sorted({each.handler for each in declared} - {""}))
        return Declaration(ENDPOINT + name, declared[0].path if declared else "", name, handlers)

    def _recent_traffic(self, view: View) -> Traffic:
        last = self._joined
        if last and last.view is view and self.clock() - last.checked < RECHECK_SECONDS:
            return last.traffic
        try:
            return self.traffic(view)
        except Refused:  # `requests` says so; declared routes answer without the captures.
            return Traffic(view, _NONE, ())


def _unanswered(
    requests: Sequence[Request], links: Sequence[Link], endpoints: Endpoints
) -> list[Request]:
    """A client's own copy of a `.proto` file gives it an endpoint, but no handler."""
    served = {
        ENDPOINT + name
        for name, routes in endpoints.routes.items()
        if any(e.handler for e in routes)
    }
    answered = {(e.path, e.line) for e in links if e.confidence >= RESOLVED and e.target in served}
    return [each._replace(target="") for each in requests if (each.path, each.line) not in answered]


@lru_cache(maxsize=BORDERS_REMEMBERED)
def _crossings(provider: Border, user: Border) -> Sequence[Link]:
    """Nothing shows that two repositories are deployed together, so no edge is more than resolved.
    Nearly every application has a `/`."""
    routes = (each for each in provider.offers if each.handler and re.search(r"/\w", each.pattern))
    links = Matcher(Endpoints(routes)).links(user.needs)
    return [link._replace(confidence=min(link.confidence, RESOLVED)) for link in links]


def through(serves: Link, at_endpoint: Sequence[Link], handler: str) -> list[Link]:
    """An endpoint's `requests` edges, led on to one of its handlers."""
    places = {each.source.partition(ID_SEPARATOR)[0] for each in at_endpoint if each.kind == SERVES}
    limit = min(serves.confidence, SHARED_ENDPOINT if len(places) > 1 else 1)
    return [
        each._replace(target=handler, confidence=min(each.confidence, limit))
        for each in at_endpoint
        if each.kind == REQUESTS
    ]


def _is_spelling(endpoint: str, method: str, route: str) -> bool:
    own_method, _, own_route = endpoint.partition(" ")
    return method in ("", own_method) and paths.shape(own_route) == paths.shape(route)
