"""NestJS's controllers, with the global prefix, versions in the path and RouterModule."""

from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes import annotations
from firsthand_indexer.domains.http.shapes.annotations import Action, Annotations
from firsthand_indexer.domains.http.shapes.declarations import (
    SCRIPTS,
    Adds,
    Framework,
    Trace,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Type,
    Value,
    decorators_of,
    listed,
    name_of,
    text,
    texts,
)


def _whole(action: Action, trace: Trace) -> Iterator[str]:
    controller = action.controller
    own = paths.join(action.prefix or "", action.path or "")
    own = paths.join(_module_prefix(controller, trace), own)
    prefix = ""
    for call in annotations.nearest(trace.named("setGlobalPrefix"), controller.path):
        excluded = (
            e.get("path") if isinstance(e, dict) else e for e in listed(call.option("exclude"))
        )
        if paths.shape(own) not in map(paths.shape, texts(list(excluded))):
            prefix = text(_configured(call.argument(0), trace))
    for version in _versions(action, trace):
        yield paths.join(paths.join(prefix, version), own).rstrip("/")


def _configured(value: Value, trace: Trace) -> Value:
    """`config.get("app.prefix")` is a field of what the callback of `registerAs("app")` gives."""
    space, _, key = text(value.argument(0) if isinstance(value, Invocation) else "").partition(".")
    given = (each.returned for each in trace.named("registerAs") if each.argument(0) == space)
    return next((each[key] for each in given if isinstance(each, dict) and key in each), value)


def _versions(action: Action, trace: Trace) -> list[str]:
    for call in annotations.nearest(trace.named("enableVersioning"), action.controller.path):
        if name_of(call.option("type")) in ("", "URI"):
            stated = [each.argument(0) for each in decorators_of(action.method, "Version")]
            stated += [e.option("version") for e in decorators_of(action.controller, "Controller")]
            versions = next(filter(None, [*stated, call.option("defaultVersion")]), None)
            letter = "" if call.option("prefix") == "false" else text(call.option("prefix") or "v")
            spelt = [
                "" if name_of(e) == "VERSION_NEUTRAL" else letter + text(e)
                for e in listed(versions)
            ]
            return spelt or [""]
    return [""]


def _module_prefix(controller: Type, trace: Trace) -> str:
    routes = [
        ("", route)
        for call in trace.named("register")
        if name_of(call.owner) == "RouterModule"
        for route in listed(call.argument(0))
    ]
    if not routes:
        return ""
    holders = (
        c
        for c in trace.named("Module")
        if controller.name in map(name_of, listed(c.option("controllers")))
    )
    modules = {name_of(each.decorated) for each in holders}
    for outer, route in routes:
        fields = route if isinstance(route, dict) else {"module": route}
        prefix = paths.join(outer, text(fields.get("path")))
        if name_of(fields.get("module")) in modules:
            return prefix
        routes += ((prefix, child) for child in listed(fields.get("children")))
    return ""


FRAMEWORK = Framework(
    "NestJS",
    SCRIPTS,
    rb"@(?:Controller|Module|Get|Post)\(|\.(?:setGlobalPrefix|enableVersioning)\(|RouterModule\.register"
    rb"|registerAs[(<]",
    marks=rb"\.(?:setGlobalPrefix|enableVersioning)\(|process\.env\.\w*PREFIX|[pP]refix:",
    read=Annotations(
        lambda lineage: bool(decorators_of(lineage[0], "Controller")),
        {"Controller": ("path", 0)},
        {**verbs(str.title), "All": Adds(), "Sse": Adds("GET")},
        paths.from_colons,
        _whole,
    ),
)
