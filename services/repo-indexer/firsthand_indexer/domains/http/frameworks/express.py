"""Express, with routers at any depth. Hono declares routes in the same way."""

from collections.abc import Iterator

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import (
    UNKNOWN,
    Closure,
    Invocation,
    Thing,
    Value,
    calls_in,
    chain,
    listed,
    texts,
)
from firsthand_indexer.snapshot.view import View

from .declarations import ANY, VERBS, Declaration, Framework, Mount, Route

EXTENSIONS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
ROUTING = VERBS | {"all"}
HONO = ("Hono", "OpenAPIHono")

_ROUTERS = ("express", "Router", *HONO)
# Each returns its router, so calls can be chained.
_CHAINED = ROUTING | {"use", "route", "on", "openapi", "onError", "notFound", "param"}


def read(trace: Trace, view: View) -> Iterator[Declaration]:
    for call in trace.calls:
        router = router_of(call)
        if router is None or is_hono(router):
            continue
        if call.name == "use":
            prefixes = texts(call.argument(0)) or [
                UNKNOWN if _is_unknown_prefix(call, view) else ""
            ]
            for child in filter(None, map(router_of, listed(list(call.arguments)))):
                yield from (Mount(child, router, paths.from_colons(each)) for each in prefixes)
        elif call.name in ROUTING:
            yield from routes(call, router, view)


def router_of(value: Value) -> Thing | None:
    """The router that a chain of calls starts from."""
    for each in chain(value):
        if not (isinstance(each, Invocation) and each.name in _CHAINED and each.owner):
            return each
    return None


def is_hono(router: Thing) -> bool:
    return router.name in (*HONO, "basePath", "createApp")


def routes(call: Invocation, router: Thing, view: View) -> Iterator[Route]:
    handler = next(reversed(listed(list(call.arguments))), None)
    patterns = _patterns(call)
    if not isinstance(handler, Thing) or not patterns:
        return
    is_router = router.name in _ROUTERS or is_hono(router)
    # An HTTP client's `api.post("/orders", order)` has the same shape.
    if not is_router and not (patterns[0].startswith("/") and _is_function(handler, view)):
        return
    method = ANY if call.name == "all" else call.name.upper()
    for pattern in patterns:
        yield Route(router, method, paths.from_colons(pattern), handler, call)


def _is_function(value: Value, view: View) -> bool:
    """A client is passed the results of calls, so of those only a wrapped function counts."""
    if isinstance(value, Invocation):
        return value.name == "bind" or any(_is_function(each, view) for each in value.arguments)
    found = handlers.resolve(value, view)
    return isinstance(value, Closure) or bool(found and found.symbol.kind in CALLABLE_KINDS)


def _patterns(call: Invocation) -> list[str]:
    """A call without a path has that of the one before it: `route("/a").get(f).post(g)`."""
    stated = (texts(each.argument(0)) for each in calls_in(call, "route", *ROUTING))
    return next(filter(None, stated), [])


def _is_unknown_prefix(call: Invocation, view: View) -> bool:
    """A first argument such as `config.prefix`, as against middleware."""
    first = call.argument(0)
    is_setting = type(first) is Thing and first.owner is not None and not _is_function(first, view)
    return is_setting and len(call.arguments) == 2


FRAMEWORK = Framework(
    "Express",
    EXTENSIONS,
    rb"\.(?:get|post|put|patch|delete|head|options|all|route|use)\(\s*\[?[\"'`][/*$]"
    rb"|\.(?:(?<=outer\.)|(?<=outes\.)|(?<=oute\.)|(?<=[Aa]pp\.))(?:get|post|put|patch|delete|all|use)\("
    rb"|Router\(|express\(",
    frozenset({*_ROUTERS, *_CHAINED}),
    read,
    keeps_slash=False,
)
