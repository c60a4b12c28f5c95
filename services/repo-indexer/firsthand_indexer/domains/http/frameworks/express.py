"""Express and Hono, which declare routes in the same way."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes import builders
from firsthand_indexer.domains.http.shapes.declarations import (
    APPLICATION,
    SCRIPTS,
    Adds,
    Builder,
    Finder,
    Framework,
    Groups,
    Makes,
    Mount,
    Mounts,
    Route,
    Trace,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import (
    UNKNOWN,
    Invocation,
    Thing,
    listed,
    text,
    texts,
)

from .fastify import DESCRIBED


def _use(call: Invocation, router: Thing, find: Finder, trace: Trace) -> Iterator[Mount]:
    first = call.argument(0)
    # Such as `config.prefix`, as against middleware.
    is_setting = type(first) is Thing and first.owner is not None and len(call.arguments) == 2
    is_computed = is_setting and not builders.is_function(first, trace.view)
    for child in filter(None, map(find, listed(list(call.arguments)))):
        for prefix in texts(first) or [UNKNOWN if is_computed else ""]:
            yield Mount(child, router, paths.from_colons(prefix))


def _described(call: Invocation, router: Thing, _find: Finder, _trace: Trace) -> Iterator[Route]:
    """A route of zod-openapi."""
    route = call.argument(0)
    fields = route.argument(0) if isinstance(route, Invocation) else route
    if isinstance(fields, dict) and "path" in fields:
        method, pattern = text(fields.get("method")).upper(), text(fields["path"])
        yield Route(router, method, paths.from_colons(pattern), call.argument(1), call)


_ROUTES = {**verbs(str.lower), "all": Adds()}

EXPRESS = Framework(
    "Express",
    SCRIPTS,
    rb"\.(?:get|post|put|patch|delete|head|options|all|route|use)\(\s*\[?[\"'`][/*$]"
    rb"|\.(?:(?<=outer\.)|(?<=outes\.)|(?<=oute\.)|(?<=[Aa]pp\.))(?:get|post|put|patch|delete|all|use)\("
    rb"|Router\((?<!useRouter\()|express\(",
    builder=Builder(
        {
            **_ROUTES,
            "express": APPLICATION,
            "Router": Makes(("prefix",)),
            "use": _use,
            "route": DESCRIBED,  # A plugin of Fastify may not say that it is one.
        },
        paths.from_colons,
        ("express", "koa"),
        r"\b(?:(Express|Application)|I?Router)\b",
        is_default=True,
    ),
    keeps_slash=False,
)

HONO = Framework(
    "Hono",
    SCRIPTS,
    rb"new \w*Hono\b|\.(?:basePath|openapi)\(",
    builder=Builder(
        {
            **_ROUTES,
            **dict.fromkeys(("Hono", "OpenAPIHono"), Makes()),
            "basePath": Groups(),
            "route": Mounts((1,), (0,)),
            "on": Adds(path=(1,), methods=(0,)),
            "openapi": _described,
        },
        paths.from_colons,
        ("hono",),
        r"Hono\b|^createApp$",
        is_default=True,
    ),
    calls=frozenset({"createRoute"}),
    keeps_slash=False,
)
