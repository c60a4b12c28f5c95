"""Go's routers: net/http with gorilla/mux, gin, chi and echo."""

import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    APPLICATION,
    Adds,
    Builder,
    Declaration,
    Finder,
    Framework,
    Groups,
    Makes,
    Mount,
    Mounts,
    Route,
    Trace,
    passes,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import Invocation, Thing, Value, chain, text


def _handle(call: Invocation, mux: Thing, find: Finder, trace: Trace) -> Iterator[Declaration]:
    """A pattern may start with a method and a host. gorilla/mux adds `.Methods(...)` after it."""
    method, _, address = text(call.argument(0)).strip().rpartition(" ")
    _, slash, path = address.partition("/")
    if not slash or len(call.arguments) != 2:
        return
    if nested := _nested(call.arguments[1], find):
        yield Mount(nested[0], mux, nested[1])
        return
    pattern = paths.from_braces(slash + path.removesuffix("{$}"))
    pattern += paths.SUBTREE if address.endswith("/") else ""
    narrowing = (each for each in trace.named("Methods") if call in chain(each))
    stated = [text(verb).upper() for each in narrowing for verb in each.arguments]
    for each in stated or [method.strip() or ANY]:
        yield Route(mux, each, pattern, call.arguments[1], call)


def _nested(handler: Value, find: Finder) -> tuple[Thing, str] | None:
    """The mux inside any middleware, and what is stripped from a path on the way to it."""
    if isinstance(handler, Thing) and handler.name == "ServeHTTP":
        handler = handler.owner
    if not isinstance(handler, Invocation):
        return None
    if (router := find(handler)) and router.name in ("NewServeMux", "NewRouter", "NewMux"):
        return router, ""
    stripped = text(handler.argument(0)) if handler.name == "StripPrefix" else ""
    for argument in handler.arguments:
        if found := _nested(argument, find):
            return found[0], paths.join(stripped, found[1])
    return None


def _chi_pattern(rule: str) -> str:
    return re.sub(r"\*$", paths.ANYTHING, paths.from_braces(rule))


NET_HTTP = Framework(
    "net/http",
    (".go",),
    rb"\.(?:Handle|HandleFunc|NewServeMux|NewRouter)\(",
    builder=Builder(
        {
            **dict.fromkeys(("NewServeMux", "mux.NewRouter"), APPLICATION),
            **dict.fromkeys(("Handle", "HandleFunc"), _handle),
            "PathPrefix": Groups(),
            "Subrouter": passes,
        },
        paths.from_braces,
        ("net/http", "gorilla/mux"),
        r"(http\.ServeMux)|mux\.Router",
        is_default=True,
    ),
    calls=frozenset({"Methods", "StripPrefix"}),
)

_CAPITALS = rb"\.(?:GET|POST|PUT|PATCH|DELETE|Any|Group)\(|"

GIN = Framework(
    "gin",
    (".go",),
    _CAPITALS + rb"gin\.(?:Default|New|Engine|Router|IRoute)",
    builder=Builder(
        {
            **verbs(str.upper),
            **dict.fromkeys(("gin.Default", "gin.New"), APPLICATION),
            **dict.fromkeys(("Handle", "Match"), Adds(path=(1,), methods=(0,))),
            "Any": Adds(),
            "Group": Groups(),
        },
        paths.from_colons,
        ("gin-gonic/gin",),
        r"gin\.(?:(Engine)|RouterGroup|IRoute)",
    ),
)

ECHO = Framework(
    "echo",
    (".go",),
    _CAPITALS + rb"echo\.(?:New|Echo\b|Group\b)",
    builder=Builder(
        {
            **verbs(str.upper, handler=(1,)),
            **dict.fromkeys(("Add", "Match"), Adds(path=(1,), handler=(2,), methods=(0,))),
            **dict.fromkeys(("echo.New", "echo.NewWithConfig"), APPLICATION),
            "Any": Adds(handler=(1,)),
            "Group": Groups(),
        },
        paths.from_colons,
        ("labstack/echo",),
        r"echo\.(?:(Echo)|Group)\b",
    ),
    adds_slash=False,
)

CHI = Framework(
    "chi",
    (".go",),
    rb"chi\.(?:New|Router|Mux)|\.(?:Get|Post|Put|Patch|Delete|Route|Mount)\(\"/",
    builder=Builder(
        {
            **verbs(str.title),
            **dict.fromkeys(("chi.NewRouter", "chi.NewMux"), Makes()),
            **dict.fromkeys(("Handle", "HandleFunc"), Adds()),
            **dict.fromkeys(("Method", "MethodFunc"), Adds(path=(1,), methods=(0,))),
            "Route": Groups(),
            "Group": Groups(()),
            "With": passes,
            "Mount": Mounts((1,), (0,)),
        },
        _chi_pattern,
        ("go-chi/chi",),
        r"chi\.(?:Router|Mux)\b",
    ),
    keeps_slash=False,
)
