"""Flask, with blueprints, class-based views and the resources of Flask-RESTful and Flask-RESTX."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes.declarations import (
    APPLICATION,
    Adds,
    Builder,
    Declaration,
    Finder,
    Framework,
    Makes,
    Mount,
    Mounts,
    Route,
    Trace,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Thing,
    name_of,
    text,
    texts,
)


def _resource(call: Invocation, router: Thing, _find: Finder, trace: Trace) -> Iterator[Route]:
    for rule in map(paths.from_angle_brackets, texts(list(call.arguments[1:]))):
        served = handlers.verb_methods(call.argument(0), trace.view) or {"GET": call.argument(0)}
        yield from (Route(router, method, rule, each, call) for method, each in served.items())


def _read(trace: Trace) -> Iterator[Declaration]:
    for call in trace.calls:
        if call.name == "Api" and isinstance(parent := call.argument(0, "app"), Thing):
            yield Mount(call, parent, "")
        elif call.name == "add_url_rule" and call.argument(2, "view_func") is None:
            yield from _alias(call, trace)


def _alias(call: Invocation, trace: Trace) -> Iterator[Route]:
    """A rule that names only an endpoint is one more address of that endpoint's function."""
    endpoint, rule = text(call.argument(1, "endpoint")).rpartition(".")[2], call.argument(0, "rule")
    for other in trace.calls:
        is_near = other.argument(0) == rule or other.owner is call.owner
        if name_of(other.decorated) == endpoint != "" and is_near and isinstance(call.owner, Thing):
            for method in _RULE.stated_methods(call) or ["GET"]:
                pattern = paths.from_angle_brackets(text(rule))
                yield Route(call.owner, method, pattern, other.decorated, call)
            return


_RULE = Adds("GET", (0, "rule"), (2, "view_func"), ("methods",))

FRAMEWORK = Framework(
    "Flask",
    (".py",),
    rb"\.(?:route|add_url_rule|add_resource|add_namespace|register_blueprint)\(|Flask\(|Blueprint\(",
    builder=Builder(
        {
            **dict.fromkeys(("Flask", "Quart", "APIFlask"), APPLICATION),
            **dict.fromkeys(("Blueprint", "APIBlueprint"), Makes(("url_prefix",))),
            **verbs(str.lower, (0, "rule"), ()),
            "Api": Makes(("prefix",)),
            "Namespace": Makes(("path", 0, "name")),
            "route": Adds("GET", (0, "rule"), (), ("methods",)),
            "add_url_rule": _RULE,
            "add_resource": _resource,
            "add_namespace": Mounts((0,), (1, "path"), replaces_own=True),
            "register_blueprint": Mounts((0,), ("url_prefix",), replaces_own=True),
        },
        paths.from_angle_brackets,
        ("flask", "quart"),
        r"\b(?:(Flask|Quart)|Blueprint)\b",
        is_default=True,
    ),
    read=_read,
    calls=frozenset({"as_view"}),
)
