"""FastAPI, with included routers and mounted applications."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes.declarations import (
    APPLICATION,
    Adds,
    Builder,
    Declaration,
    Framework,
    Makes,
    Mounts,
    OwnPrefix,
    Trace,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import text


def _subclassed_routers(trace: Trace) -> Iterator[Declaration]:
    for call in trace.calls:
        if call.name.endswith("Router"):
            yield OwnPrefix(call, paths.from_braces(text(call.option("prefix"))))


FRAMEWORK = Framework(
    "FastAPI",
    (".py",),
    rb"@[\w.]+\.(?:get|post|put|patch|delete|head|options|api_route|websocket)\("
    rb"|\.(?:include_router|add_api_route|mount)\(|FastAPI\(|APIRouter\(",
    builder=Builder(
        {
            **verbs(str.lower, (0, "path"), ()),
            "FastAPI": APPLICATION,
            "APIRouter": Makes(("prefix",)),
            "websocket": Adds("GET", (0, "path"), ()),
            "api_route": Adds("GET", (0, "path"), (), ("methods",)),
            "add_api_route": Adds("GET", (0, "path"), (1, "endpoint"), ("methods",)),
            "include_router": Mounts((0, "router"), ("prefix",)),
            "mount": Mounts((1, "app"), (0, "path")),
        },
        paths.from_braces,
        ("fastapi", "starlette"),
        r"\b(FastAPI)\b|Router\b",
        is_default=True,
    ),
    read=_subclassed_routers,
)
