"""Rust's routers: axum and actix-web."""

import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    APPLICATION,
    METHODS,
    VERBS,
    Builder,
    Declaration,
    Finder,
    Framework,
    Groups,
    Makes,
    Mount,
    Mounts,
    Partial,
    Route,
    Trace,
)
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Thing,
    Value,
    chain,
    listed,
    text,
    texts,
)


def _served(methods: Value) -> Iterator[tuple[str, Value]]:
    """From axum's `get(a).post(b)`, and from actix-web's `web::get().to(a)`."""
    calls = [each for each in chain(methods) if isinstance(each, Invocation)]
    given = next((each.argument(0) for each in calls if each.name == "to"), None)
    for each in calls:
        verb = each.name.removesuffix("_service").removesuffix("_with")
        if verb in VERBS or verb in ("any", "route"):
            yield (verb.upper() if verb in VERBS else ANY), given or each.argument(0)


def _route(call: Invocation, router: Thing, _find: Finder, _trace: Trace) -> Iterator[Route]:
    """On an actix-web resource it has no path of its own."""
    pattern = _pattern(text(call.argument(0))) if call.arguments[1:] else ""
    for method, handler in _served(call.argument(-1)):
        yield Route(router, method, pattern, handler, call)


def _on_resource(call: Invocation, router: Thing, _find: Finder, _trace: Trace) -> Iterator[Route]:
    if router.name == "resource" and call.arguments:
        method = ANY if call.name == "to" else call.name.upper()
        yield Route(router, method, "", call.argument(0), call)


def _pattern(rule: str) -> str:
    plain = re.sub(r"\{\*(\w+)\}", r"{\1...}", rule)
    return paths.from_braces(plain) if "{" in rule else paths.from_colons(rule)


def _service(call: Invocation, router: Thing, find: Finder, trace: Trace) -> Iterator[Mount]:
    """A function that has a route in an attribute is a router of that one route."""
    for each in listed(call.argument(0)):
        found = None if isinstance(each, Invocation) else handlers.resolve(each, trace.view)
        yield Mount(found.symbol.id if found else find(each), router, "")


def _attributes(trace: Trace) -> Iterator[Declaration]:
    for call in trace.calls:
        is_route = call.name in VERBS or call.name == "route"
        if (
            is_route
            and texts(call.argument(0))
            and (found := handlers.resolve(call.decorated, trace.view))
        ):
            method = text(call.option("method")) or call.name.upper()
            pattern = _pattern(text(call.argument(0)))
            yield Route(
                found.symbol.id, method if method in METHODS else ANY, pattern, call.decorated, call
            )
            yield Partial(found.symbol.id, is_given=True)


AXUM = Framework(
    "axum",
    (".rs",),
    rb"Router\b|\.(?:route|nest)\(",
    builder=Builder(
        {
            **dict.fromkeys(("Router.new", "ApiRouter.new", "OpenApiRouter.new"), Makes()),
            **dict.fromkeys(("route", "api_route"), _route),
            "nest": Mounts((1,), (0,)),
            "merge": Mounts((0,)),
        },
        _pattern,
        ("axum", "aide"),
        r"\bRouter\b",
    ),
    keeps_slash=False,
)

ACTIX = Framework(
    "actix-web",
    (".rs",),
    rb"App::new\(|ServiceConfig|\.service\(|scope\(\"|#\[(?:\w+::)?(?:get|post|put|patch|delete|route)\(",
    builder=Builder(
        {
            **dict.fromkeys(("scope", "resource", "Scope.new"), Makes((0,))),
            **dict.fromkeys((*VERBS, "to"), _on_resource),
            "App.new": APPLICATION,
            "route": _route,
            "service": _service,
            "configure": Groups((), returns_owner=True),
        },
        _pattern,
        ("actix", "ntex"),
        r"\b(?:ServiceConfig|Scope)\b",
    ),
    read=_attributes,
)
