"""FastAPI, with included routers and mounted applications."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import UNKNOWN, Invocation, Thing, Value, text, texts
from firsthand_indexer.snapshot.view import View

from . import flask
from .declarations import VERBS, Declaration, Framework, Mount, OwnPrefix, Route

_ROUTERS = ("FastAPI", "APIRouter")
_WIRING = ("api_route", "add_api_route", "websocket", "include_router", "mount")


def read(trace: Trace, _view: View) -> Iterator[Declaration]:
    for call in trace.calls:
        router = call.owner
        # Subclasses of APIRouter are common.
        if call.name.endswith("Router"):
            yield OwnPrefix(call, _pattern(call.keyword("prefix")))
        elif not isinstance(router, Thing) or flask.is_own(router):
            continue
        elif call.name == "include_router" and isinstance(
            child := call.argument(0, "router"), Thing
        ):
            yield Mount(child, router, _pattern(call.keyword("prefix")))
        elif call.name == "mount" and isinstance(child := call.argument(1, "app"), Thing):
            yield Mount(child, router, _pattern(call.argument(0, "path")))
        elif handler := _handler(call):
            pattern = _pattern(call.argument(0, "path"))
            # `@mock.patch("a.b")` has the shape of a route, but not a path.
            if pattern.startswith("/") or (
                pattern[:1] in ("", UNKNOWN) and "Router" in router.name
            ):
                yield from (Route(router, each, pattern, handler, call) for each in _methods(call))


def _pattern(path: Value) -> str:
    return paths.from_braces(text(path))


def _handler(call: Invocation) -> Value:
    if call.name == "add_api_route":
        return call.argument(1, "endpoint")
    return call.decorated if call.name in VERBS | {"api_route", "websocket"} else None


def _methods(call: Invocation) -> list[str]:
    stated = [call.name] if call.name in VERBS else texts(call.keyword("methods"))
    return [method.upper() for method in stated] or ["GET"]


FRAMEWORK = Framework(
    "FastAPI",
    (".py",),
    rb"@[\w.]+\.(?:get|post|put|patch|delete|head|options|api_route|websocket)\("
    rb"|\.(?:include_router|add_api_route|mount)\(|FastAPI\(|APIRouter\(",
    frozenset({*_ROUTERS, *_WIRING, *VERBS}),
    read,
)
