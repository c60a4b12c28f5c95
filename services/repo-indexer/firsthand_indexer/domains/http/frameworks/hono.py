"""Hono, with base paths, grouped applications and zod-openapi's routes."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import Invocation, Thing, text, texts
from firsthand_indexer.snapshot.view import View

from . import express
from .declarations import Declaration, Framework, Mount, Route


def read(trace: Trace, view: View) -> Iterator[Declaration]:
    for call in trace.calls:
        router = express.router_of(call.owner)
        if router is None:
            continue
        if call.name == "basePath":
            yield Mount(call, router, paths.from_colons(text(call.argument(0))))
        elif call.name == "route" and (child := express.router_of(call.argument(1))):
            yield Mount(child, router, paths.from_colons(text(call.argument(0))))
        elif call.name == "openapi":
            yield from _described(call, router)
        elif call.name == "on" and express.is_hono(router) and len(call.arguments) > 2:
            for method in texts(call.argument(0)):
                for pattern in map(paths.from_colons, texts(call.argument(1))):
                    yield Route(router, method.upper(), pattern, call.arguments[-1], call)
        elif call.name in express.ROUTING and express.is_hono(router):
            yield from express.routes(call, router, view)


def _described(call: Invocation, router: Thing) -> Iterator[Route]:
    route = call.argument(0)
    fields = route.argument(0) if isinstance(route, Invocation) else route
    if isinstance(fields, dict) and "path" in fields:
        method, pattern = text(fields.get("method")).upper(), text(fields["path"])
        yield Route(router, method, paths.from_colons(pattern), call.argument(1), call)


FRAMEWORK = Framework(
    "Hono",
    express.EXTENSIONS,
    rb"new \w*Hono\b|\.(?:basePath|openapi)\(",
    frozenset({"basePath", "createRoute"}),
    read,
    keeps_slash=False,
)
