"""The tests that reach a handler over HTTP, going by the paths that they spell out."""

import re
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.endpoints import Endpoints
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

# A guess, as nothing shows that the client is this application's; but one that a walk follows.
CONFIDENCE = 0.6
# Stands for what a test computes inside a path. Every kind of parameter takes it.
ANY_VALUE = "1"
FILES_REMEMBERED = 8192

# `client.post("/a")`, `postJson('/a')`, `NewRequest("POST", "/a")` or `http.MethodPost, "/a"`.
# The path may follow a base that is computed: `f"{API}/a"` or `server.URL + "/a"`.
_REQUEST = re.compile(
    r"""(?:\b|(?<=Method))(?P<method>get|post|put|patch|delete|head|options)(?:_?json)?"""
    r"""(?:\(|["']?,)\s*(?P<added>[\w.$]{1,80}\s*\+\s*)?f?(?P<quote>["'`])"""
    r"""(?P<base>\$?\{[^{}\n]{1,80}\})?(?P<path>/(?:(?!(?P=quote)).){0,300})(?P=quote)""",
    re.IGNORECASE,
)
# Such a route would also take the requests that a test makes of a server of its own.
_EVERY_PATH = re.compile(r"/\{\w*\.\.\.\}")
_COMPUTED = re.compile(r"\$?\{[^{}]*\}|%[sdv]")
_CONTINUED = re.compile(r"\s*[+.]\s")


class _Request(NamedTuple):
    method: str
    path: str
    has_base: bool = False


class Requests:
    """For one walk. It reads the tests when the walk first comes to a handler."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._http = view.contribution(HTTP)
        self._symbols_in = cache(view.symbols_in)

    def to(self, symbol: Symbol) -> list[Link]:
        """A class that serves an endpoint serves it with all of its methods."""
        nodes = (symbol.id, symbol.parent) if symbol.kind == "method" else (symbol.id,)
        served = [link.target for node in nodes for link in self._http.links_by_end.get(node, ())]
        endpoints = self._http.facts
        if not served or not isinstance(endpoints, Endpoints) or is_test_path(symbol.path):
            return []
        return [
            Link(holder.id, symbol.id, "requests", HTTP, "request", CONFIDENCE, path, line)
            for endpoint in dict.fromkeys(served)
            for request in self._answered_by(endpoints, endpoint.removeprefix(ENDPOINT))
            for path, line in self._places[request]
            if (holder := innermost(self._symbols_in(path), line))
        ]

    def _answered_by(self, endpoints: Endpoints, name: str) -> list[_Request]:
        routes = endpoints.routes.get(name, ())
        patterns = [each.pattern for each in routes if not _EVERY_PATH.fullmatch(each.pattern)]
        beginnings = tuple(pattern.partition("{")[0].rstrip("/") for pattern in patterns)
        return [
            each
            for each in self._places
            if each.path.startswith(beginnings)
            and any(paths.matches(pattern, each.path) for pattern in patterns)
            and endpoints.folded(each.method, each.path) == name
        ]

    @cached_property
    def _places(self) -> dict[_Request, list[tuple[str, int]]]:
        places: dict[_Request, list[tuple[str, int]]] = {}
        from_the_root = cache(partial(_from_the_root, self._http.facts))
        for path in sorted(filter(is_test_path, self._view.sources)):
            for request, line in _requests_in(self._view.root, path, self._view.digest(path)):
                if whole := from_the_root(request) if request.has_base else request:
                    places.setdefault(whole, []).append((path, line))
        return places


def _from_the_root(endpoints: Endpoints, request: _Request) -> _Request | None:
    """A computed base is taken to be the shortest with which a route spells the path's start."""
    first = f"/{request.path.split('/')[1]}/"
    bases = {
        route.pattern[:start]
        for routes in endpoints.routes.values()
        for route in routes
        if (start := f"{route.pattern}/".find(first)) >= 0 and "{" not in route.pattern[:start]
    }
    wholes = (
        _Request(request.method, base + request.path) for base in sorted(sorted(bases), key=len)
    )
    return next((each for each in wholes if endpoints.folded(*each[:2]) in endpoints.routes), None)


@lru_cache(maxsize=FILES_REMEMBERED)
def _requests_in(root: Path, path: str, _digest: str) -> list[tuple[_Request, int]]:
    source = "\n".join(read_lines(root / path))
    found = list(_REQUEST.finditer(source)) if re.search("""["'`}]/""", source) else []
    return [(_request(each), source.count("\n", 0, each.start("path")) + 1) for each in found]


def _request(found: re.Match[str]) -> _Request:
    is_continued = found["path"].endswith("/") and _CONTINUED.match(found.string, found.end())
    path = _COMPUTED.sub(ANY_VALUE, found["path"]) + (ANY_VALUE if is_continued else "")
    has_base = bool(found["added"] or found["base"])
    return _Request(found["method"].upper(), path.partition("?")[0], has_base)
