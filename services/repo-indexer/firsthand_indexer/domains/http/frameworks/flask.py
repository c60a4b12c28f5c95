"""Flask, with blueprints, class-based views and the resources of Flask-RESTful and Flask-RESTX."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.tracing import Trace
from firsthand_indexer.domains.http.values import Invocation, Thing, Value, text, texts
from firsthand_indexer.snapshot.view import View

from .declarations import VERBS, Declaration, Framework, Mount, OwnPrefix, Route

_ROUTERS = ("Flask", "Blueprint", "Quart", "APIFlask", "APIBlueprint")
_WIRING = ("route", "add_url_rule", "add_resource", "register_blueprint", "add_namespace")


def read(trace: Trace, view: View) -> Iterator[Declaration]:
    for call in trace.calls:
        router = call.owner
        if call.name in _ROUTERS:
            yield OwnPrefix(call, _pattern(call.keyword("url_prefix")))
        elif call.name == "Api" and isinstance(parent := call.argument(0, "app"), Thing):
            yield Mount(call, parent, _pattern(call.keyword("prefix")))
        elif call.name == "Namespace":
            yield OwnPrefix(call, _pattern(call.keyword("path") or call.argument(0, "name")))
        elif not isinstance(router, Thing):
            continue
        elif call.name == "add_namespace" and isinstance(child := call.argument(0), Thing):
            prefix = call.argument(1, "path")
            yield Mount(child, router, _pattern(prefix), replaces_own=prefix is not None)
        elif call.name == "register_blueprint" and isinstance(child := call.argument(0), Thing):
            prefix = call.keyword("url_prefix")
            yield Mount(child, router, _pattern(prefix), replaces_own=prefix is not None)
        elif call.name == "add_resource":
            for rule in texts(list(call.arguments[1:])):
                yield from _view_routes(call, rule, call.argument(0), view)
        elif call.name == "add_url_rule":
            yield from _view_routes(call, call.argument(0, "rule"), _view(call, trace), view)
        elif call.decorated and (call.name == "route" or (call.name in VERBS and is_own(router))):
            yield from _view_routes(call, call.argument(0, "rule"), call.decorated, view)


def is_own(router: Thing) -> bool:
    """`@app.get` is FastAPI's spelling too."""
    return router.name in _ROUTERS


def _pattern(rule: Value) -> str:
    return paths.from_angle_brackets(text(rule))


def _view(call: Invocation, trace: Trace) -> Value:
    """A rule that names only an endpoint is one more address of that endpoint's function."""
    if given := call.argument(2, "view_func"):
        return given
    endpoint = text(call.argument(1, "endpoint")).rpartition(".")[2]
    rule = call.argument(0, "rule")
    for other in trace.calls:
        is_named = other.decorated and other.decorated.name == endpoint
        if is_named and (other.argument(0) == rule or other.owner is call.owner):
            return other.decorated
    return None


def _view_routes(call: Invocation, rule: Value, handler: Value, view: View) -> Iterator[Route]:
    if handler is None or rule is None or not isinstance(router := call.owner, Thing):
        return
    stated = [method.upper() for method in texts(call.keyword("methods"))]
    methods = [call.name.upper()] if call.name in VERBS else stated
    own = handlers.verb_methods(handler, view)
    for method in methods or own or ["GET"]:
        yield Route(router, method, _pattern(rule), own.get(method, handler), call)


FRAMEWORK = Framework(
    "Flask",
    (".py",),
    rb"\.(?:route|add_url_rule|add_resource|add_namespace|register_blueprint)\(|Flask\(|Blueprint\(",
    frozenset({*_ROUTERS, *_WIRING, *VERBS, "as_view"}),
    read,
)
