"""tRPC. A procedure is the endpoint that its adapter serves, such as `GET /api/trpc/post.byId`."""

import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes.declarations import (
    SCRIPTS,
    Declaration,
    Framework,
    Route,
    Trace,
)
from firsthand_indexer.domains.http.tracing.tracer import MAX_DEPTH
from firsthand_indexer.domains.http.tracing.values import UNKNOWN, Invocation, Value, text, texts

PROCEDURES = {"query": "GET", "subscription": "GET", "mutation": "POST"}
# These adapters are a whole server, so without a stated path they have none.
_SERVERS = ("createHTTPServer", "createHTTPHandler")


def _read(trace: Trace) -> Iterator[Declaration]:
    made = [each for each in trace.calls if re.search(r"[Rr]outers?$", each.name) and _parts(each)]
    inner = {id(part) for each in made for _, part in _walk(each, "")}
    served = list(_served(trace))
    for router in (each for each in made if id(each) not in inner):
        prefixes = [prefix for each, prefix in served if each is router and prefix != UNKNOWN]
        for name, part in _walk(router, ""):
            if isinstance(part, Invocation) and part.name in PROCEDURES:
                for prefix in prefixes or [UNKNOWN]:
                    pattern = paths.join(prefix, "/" + name.lstrip("."))
                    yield Route(None, PROCEDURES[part.name], pattern, part.argument(0), part)


def _parts(router: Value) -> list[tuple[str, Value]]:
    if isinstance(router, Invocation) and router.name == "mergeRouters":
        return [("", each) for each in router.arguments]
    is_made = isinstance(router, Invocation) and router.name.lower().endswith("router")
    fields = router.argument(0) if isinstance(router, Invocation) and is_made else router
    return [(f".{key}", each) for key, each in fields.items()] if isinstance(fields, dict) else []


def _walk(router: Value, name: str) -> Iterator[tuple[str, Value]]:
    for key, part in _parts(router) if name.count(".") < MAX_DEPTH else ():
        yield name + key, part
        yield from _walk(part, name + key)


def _served(trace: Trace) -> Iterator[tuple[Value, str]]:
    """Each router that an adapter is given, and its path. Every adapter takes it as `router`."""
    for call in (each for each in trace.calls if _parts(each.option("router"))):
        users = (each for each in trace.named("use") if call in each.arguments)
        in_file = re.search(r"pages(/api.*)/\[", call.path)
        stated = [
            call.option("endpoint"),
            call.option("basePath"),
            call.option("url"),
            *(each.argument(0) for each in users),
        ]
        found = [*texts(stated), *(in_file.groups() if in_file else ())]
        yield (
            call.option("router"),
            found[0].rstrip("/*") if found else "" if call.name in _SERVERS else UNKNOWN,
        )
    for call in trace.named("register"):
        if isinstance(options := call.option("trpcOptions"), dict):
            yield options.get("router"), text(call.option("prefix"))


FRAMEWORK = Framework(
    "tRPC",
    SCRIPTS,
    rb"@trpc/server|TRPCRouter|rocedure\s*\.(?:input|query|mutation|use|meta|output)|outer\(\{"
    rb"|from ['\"]trpc-",
    marks=rb"@trpc/server|outer[:,(]",
    read=_read,
    calls=frozenset({"router", "createTRPCRouter", "mergeRouters", *PROCEDURES}),
)
