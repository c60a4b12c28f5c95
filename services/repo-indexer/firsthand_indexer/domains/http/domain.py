"""Endpoints, their handlers and captured requests."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from firsthand.errors import Refused
from firsthand.messages.common import State
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, Declaration, Link, Node
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import View

from . import paths, routes, traffic
from .capture.store import Captures
from .endpoints import Endpoints
from .requested import Requests
from .traffic import Traffic

# A search asks at every node that it visits; within one, the captures are looked at this often.
RECHECK_SECONDS = 1.0

_TYPED = re.compile(r"\s*(?:([A-Za-z]+)\s+)?(?:https?://[^/]*)?/?(.*?)(?:\?[^/}]+)?\s*", re.DOTALL)
_NONE = Endpoints()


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
        self._last = Contribution()
        self._joined: _Joined | None = None

    def wants(self, path: str) -> bool:
        return path.endswith(routes.EXTENSIONS)

    def refresh(self, sources: Sources) -> Contribution:
        before, self._declared = self._declared, routes.declared(sources, self._declared)
        if list(before.routes) != list(self._declared.routes):
            found = Endpoints(self._declared.routes)
            self._last = Contribution(
                State.READY if found.routes else State.EMPTY,
                nodes=[
                    Node(ENDPOINT + n, each[0].path, each[0].line)
                    for n, each in found.routes.items()
                ],
                links=[link for n in found.routes for link in traffic.declared_links(found, n)],
                facts=found,
            )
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
        return [link for symbol in serving for link in self.links(view, symbol.id)]

    def indirect_uses(self, view: View) -> Callable[[Symbol], list[Link]]:
        return Requests(view).to

    def links(self, view: View, node: str) -> Sequence[Link]:
        stored = view.contribution(self.name).links_by_end
        return self._recent_traffic(view).links_by_end.get(node) or stored.get(node, ())

    def endpoints(self, view: View) -> Endpoints:
        found: Endpoints | None = view.contribution(self.name).facts
        return found or _NONE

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
        handlers = tuple(sorted({each.handler for each in declared}))
        return Declaration(ENDPOINT + name, declared[0].path if declared else "", name, handlers)

    def _recent_traffic(self, view: View) -> Traffic:
        last = self._joined
        if last and last.view is view and self.clock() - last.checked < RECHECK_SECONDS:
            return last.traffic
        try:
            return self.traffic(view)
        except Refused:  # `requests` says so; declared routes answer without the captures.
            return Traffic(view, _NONE, ())


def _is_spelling(endpoint: str, method: str, route: str) -> bool:
    own_method, _, own_route = endpoint.partition(" ")
    return method in ("", own_method) and paths.shape(own_route) == paths.shape(route)
