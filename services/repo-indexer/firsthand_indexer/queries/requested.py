"""The tests that reach a handler over HTTP, going by the paths that they spell out."""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path

from firsthand_indexer.code.facts import is_test_path
from firsthand_indexer.code.graph import Symbol
from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.endpoints import PREFIX, Endpoints
from firsthand_indexer.nodes import Link
from firsthand_indexer.queries import text
from firsthand_indexer.view import View, innermost

DOMAIN = "http"
# A guess, as nothing shows that the client is this application's; but one that a walk follows.
CONFIDENCE = 0.6
# Stands for what a test computes inside a path. Every kind of parameter takes it.
ANY_VALUE = "1"
FILES_REMEMBERED = 8192

# `client.post("/a")`, `postJson('/a')`, `NewRequest("POST", "/a")` or `http.MethodPost, "/a"`.
_REQUEST = re.compile(
    r"""(?:\b|(?<=Method))(?P<method>get|post|put|patch|delete|head|options)(?:_?json)?"""
    r"""(?:\(|["']?,)\s*f?(?P<quote>["'`])(?P<path>/(?:(?!(?P=quote)).){0,300})(?P=quote)""",
    re.IGNORECASE,
)
_COMPUTED = re.compile(r"\$?\{[^{}]*\}|%[sdv]")
_CONTINUED = re.compile(r"\s*[+.]\s")

_Request = tuple[str, str]  # A method and a path.


class Requests:
    """For one walk. It reads the tests when the walk first comes to a handler."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._http = view.contribution(DOMAIN)
        self._symbols_in = cache(view.symbols_in)

    def to(self, symbol: Symbol) -> list[Link]:
        """A class that serves an endpoint serves it with all of its methods."""
        nodes = (symbol.id, symbol.parent) if symbol.kind == "method" else (symbol.id,)
        served = [link.target for node in nodes for link in self._http.links_by_end.get(node, ())]
        endpoints = self._http.facts
        if not served or not isinstance(endpoints, Endpoints) or is_test_path(symbol.path):
            return []
        return [
            Link(holder.id, symbol.id, "requests", DOMAIN, "request", CONFIDENCE, path, line)
            for endpoint in dict.fromkeys(served)
            for request in self._answered_by(endpoints, endpoint.removeprefix(PREFIX))
            for path, line in self._places[request]
            if (holder := innermost(self._symbols_in(path), line))
        ]

    def _answered_by(self, endpoints: Endpoints, name: str) -> list[_Request]:
        patterns = [route.pattern for route in endpoints.routes.get(name, ())]
        beginnings = tuple(pattern.partition("{")[0].rstrip("/") for pattern in patterns)
        return [
            (method, path)
            for method, path in self._places
            if path.startswith(beginnings)
            and any(paths.matches(pattern, path) for pattern in patterns)
            and endpoints.folded(method, path) == name
        ]

    @cached_property
    def _places(self) -> dict[_Request, list[tuple[str, int]]]:
        places: dict[_Request, list[tuple[str, int]]] = {}
        for path in sorted(filter(is_test_path, self._view.sources)):
            for request, line in _requests_in(self._view.root, path, self._view.digest(path)):
                places.setdefault(request, []).append((path, line))
        return places


@lru_cache(maxsize=FILES_REMEMBERED)
def _requests_in(root: Path, path: str, _digest: str) -> list[tuple[_Request, int]]:
    source = text.source_of(root, path)
    found = list(_REQUEST.finditer(source)) if re.search("""["'`]/""", source) else []
    hits = text.hits_in(path, source, (each.start("path") for each in found))
    return [(_request(each), hit.line) for each, hit in zip(found, hits, strict=True)]


def _request(found: re.Match[str]) -> _Request:
    is_continued = found["path"].endswith("/") and _CONTINUED.match(found.string, found.end())
    path = _COMPUTED.sub(ANY_VALUE, found["path"]) + (ANY_VALUE if is_continued else "")
    return found["method"].upper(), path.partition("?")[0]
