"""Go's net/http, with the patterns of Go 1.22 and muxes nested by `StripPrefix`."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import Invocation, Thing, Value, text
from firsthand_indexer.snapshot.view import View

from .declarations import ANY, Declaration, Framework, Mount, Route

_HANDLING = ("Handle", "HandleFunc")
# gorilla/mux adds methods and subrouters to the same two calls.
_GORILLA = ("Methods", "PathPrefix", "Subrouter")


def read(trace: Trace, _view: View) -> Iterator[Declaration]:
    handling = [call for call in trace.calls if call.name in _HANDLING and len(call.arguments) == 2]
    muxes = {call.owner for call in handling if isinstance(call.owner, Invocation)}
    narrowed = {
        call.owner: [text(each).upper() for each in call.arguments]
        for call in trace.calls
        if call.name == "Methods" and isinstance(call.owner, Thing)
    }
    for call in trace.calls:
        match call:
            case Invocation(
                name="Subrouter", owner=Invocation(owner=Thing() as parent) as prefixed
            ):
                yield Mount(call, parent, paths.from_braces(text(prefixed.argument(0))))
    for call in handling:
        method, _, address = text(call.arguments[0]).strip().rpartition(" ")
        # A pattern may start with a host.
        _, slash, path = address.partition("/")
        if not slash or not isinstance(mux := call.owner, Thing):
            continue
        if nested := _nested(call.arguments[1], muxes):
            yield Mount(nested[0], mux, nested[1])
            continue
        pattern = paths.from_braces(slash + path.removesuffix("{$}"))
        if address.endswith("/"):
            pattern += paths.SUBTREE
        for each in narrowed.get(call) or [method.strip() or ANY]:
            yield Route(mux, each, pattern, call.arguments[1], call)


def _nested(handler: Value, muxes: set[Invocation]) -> tuple[Thing, str] | None:
    """The mux inside any middleware, and what is stripped from a path on the way to it."""
    if isinstance(handler, Thing) and handler.name == "ServeHTTP":
        handler = handler.owner
    if not isinstance(handler, Invocation):
        return None
    if handler in muxes:
        return handler, ""
    stripped = text(handler.argument(0)) if handler.name == "StripPrefix" else ""
    for argument in handler.arguments:
        if found := _nested(argument, muxes):
            return found[0], paths.join(stripped, found[1])
    return None


FRAMEWORK = Framework(
    "net/http",
    (".go",),
    rb"\.(?:Handle|HandleFunc|NewServeMux|NewRouter)\(",
    frozenset({*_HANDLING, *_GORILLA, "NewServeMux", "StripPrefix"}),
    read,
)
