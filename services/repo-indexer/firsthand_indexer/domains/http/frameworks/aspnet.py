"""ASP.NET Core's controllers, routed by attributes or by convention, and its minimal APIs."""

import re
from collections.abc import Iterator

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.shapes import annotations
from firsthand_indexer.domains.http.shapes.annotations import Action, Annotations
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    APPLICATION,
    Adds,
    Builder,
    Finder,
    Framework,
    Groups,
    Trace,
    Unread,
    verbs,
)
from firsthand_indexer.domains.http.tracing.values import (
    Closure,
    Invocation,
    Thing,
    Type,
    decorators_of,
    name_of,
    text,
)

_TEMPLATE = ("template", 0)
_PARAMETER = re.compile(r"\{(\*{0,2})(\w+)((?::(?:[^{}=]|\{\{.*?\}\})*?)?)(\?|=[^{}]*)?\}")
_DEFAULT_ROUTE = "{controller=Home}/{action=Index}/{id?}"


def _is_controller(lineage: list[Type]) -> bool:
    names = [lineage[0].name, *(name_of(base) for each in lineage for base in each.bases)]
    is_marked = any(decorators_of(each, "ApiController", "Controller") for each in lineage)
    is_named = any(name.endswith(("Controller", "ControllerBase")) for name in names)
    has_routes = any(
        each.name.startswith("Http") for m in lineage[0].methods for each in m.decorators
    )
    return is_marked or is_named or has_routes


def _is_action(method: Closure) -> bool:
    modifiers = method.function.modifiers if method.function else ()
    is_plain = "public" in modifiers and not {"static", "override", "constructor"} & set(modifiers)
    return is_plain and not decorators_of(method, "NonAction")


def _whole(action: Action, trace: Trace) -> Iterator[str]:
    def stated(annotation: str, *things: Thing) -> str:
        marks = (mark for each in things for mark in decorators_of(each, annotation))
        return next((text(mark.argument(0)) for mark in marks), "")

    tokens = {
        "controller": action.controller.name.removesuffix("Controller"),
        "action": stated("ActionName", action.method) or action.method.name.removesuffix("Async"),
        "area": stated("Area", *action.lineage),
    }
    if action.prefix is None and action.path is None:
        templates = _conventions(action.controller, tokens["area"], trace)
    elif (action.path or "").startswith(("/", "~/")):
        templates = [(action.path or "").lstrip("~")]
    else:
        templates = [paths.join(action.prefix or "", action.path or "")]
    token = re.compile(r"[\[{](controller|action|area)\b[^\]}]*[\]}]", re.IGNORECASE)
    for template in templates:
        yield token.sub(lambda found: tokens[found[1].lower()], template).rstrip("/")


def _conventions(controller: Type, area: str, trace: Trace) -> list[str]:
    calls = trace.named("MapControllerRoute", "MapDefaultControllerRoute", "MapRoute")
    found = (
        text(each.argument("pattern", "template", 1))
        for each in annotations.nearest(calls, controller.path)
    )
    general = (each or _DEFAULT_ROUTE for each in found if not each or "{action" in each)
    return [each for each in general if "{controller" in each and ("{area" in each) == bool(area)][
        -1:
    ]


def _others(call: Invocation, _router: Thing, _find: Finder, _trace: Trace) -> Iterator[Unread]:
    yield Unread(call, f"`{call.name}` adds routes that are not read")


def _pattern(rule: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        is_number = re.match(r":(?:int|long)\b", found[3])
        mark = "..." if found[1] else "?" if found[4] else ":int" if is_number else ""
        return f"{{{found[2]}{mark}}}"

    return _PARAMETER.sub(spelt, rule.lstrip("~"))


FRAMEWORK = Framework(
    "ASP.NET",
    (".cs",),
    rb"Controller\b|ControllerBase|\[Http[A-Z]|\.Map[A-Z]\w*\(",
    marks=rb"\.Map[A-Z]\w*\(",
    builder=Builder(
        {
            **verbs(lambda method: f"Map{method.title()}", ("pattern", 0), ("handler", 1)),
            "Build": APPLICATION,
            "MapMethods": Adds(methods=(1,)),
            **dict.fromkeys(("MapIdentityApi", "MapRazorPages", "MapHub", "MapCarter"), _others),
            "MapGroup": Groups(),
        },
        _pattern,
        ("AspNetCore",),
        r"(WebApplication)|IEndpointRouteBuilder|RouteGroupBuilder",
        is_default=True,
    ),
    read=Annotations(
        _is_controller,
        {"Route": _TEMPLATE},
        {**verbs(lambda method: f"Http{method.title()}", _TEMPLATE), "Route": Adds(ANY, _TEMPLATE)},
        _pattern,
        _whole,
        _is_action,
    ),
    keeps_slash=False,
)
