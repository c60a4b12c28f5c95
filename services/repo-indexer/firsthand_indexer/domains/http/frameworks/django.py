"""Django's URL configurations, and Django REST framework's routers."""

import re
from collections.abc import Hashable, Iterator

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    METHODS,
    Declaration,
    Framework,
    Mount,
    Route,
    Trace,
)
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Thing,
    Value,
    listed,
    text,
    texts,
)
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View

_PATTERNS = ("path", "re_path", "url")

# An action of a view set: its method, whether it is of one object, and the bases that supply it.
_ACTIONS = {
    "list": ("GET", False, r"List|ModelViewSet"),
    "create": ("POST", False, r"Create|^ModelViewSet"),
    "retrieve": ("GET", True, r"Retrieve|ModelViewSet"),
    "update": ("PUT", True, r"Update|^ModelViewSet"),
    "partial_update": ("PATCH", True, r"Update|^ModelViewSet"),
    "destroy": ("DELETE", True, r"Destroy|^ModelViewSet"),
}
_REQUIRED = re.compile(r"@(?:\w+\.)*require_(GET|POST|safe)\b")
_LISTED = re.compile(r"@(?:\w+\.)*(?:api_view|require_http_methods)\(([^)]*)\)")
_EXTRA_ACTION = re.compile(r"@(?:\w+\.)*(action|detail_route|list_route)\((.*)", re.DOTALL)


def read(trace: Trace) -> Iterator[Declaration]:
    view = trace.view
    for path, file in trace.files.items():
        yield from _patterns(file.scope.get("urlpatterns"), path, view)
    for call in trace.calls:
        router = call.owner
        is_rest = isinstance(router, Invocation) and router.name.endswith("Router")
        if call.name == "register" and isinstance(router, Invocation) and is_rest:
            yield from _view_set(call, router, view)


def _patterns(patterns: Value, router: Hashable, view: View) -> Iterator[Declaration]:
    for entry in listed(patterns):
        if not isinstance(entry, Thing):
            continue
        if entry.name == "urls" and isinstance(entry.owner, Thing):
            yield Mount(entry.owner, router, "")
        elif isinstance(entry, Invocation) and entry.name in _PATTERNS:
            yield from _pattern(entry, router, view)
        elif isinstance(entry, Invocation) and entry.name.endswith("_patterns"):
            yield from _patterns(list(entry.arguments), router, view)


def _pattern(call: Invocation, router: Hashable, view: View) -> Iterator[Declaration]:
    spelt, target = text(call.argument(0, "route")), call.argument(1, "view")
    pattern = paths.from_angle_brackets(spelt) if call.name == "path" else paths.from_regex(spelt)
    if isinstance(target, Invocation) and target.name == "include":
        target = target.argument(0)
        # In `include((patterns, "app"))` the string is a namespace.
        included = target[0] if isinstance(target, list) and texts(target[1:]) else target
        if isinstance(included, str | Thing) and (module := _module(included, view)):
            yield Mount(module, router, pattern)
            return
        target = listed(included)
    if isinstance(target, list) or getattr(target, "name", "") == "urls":
        yield Mount(call, router, pattern)
        yield from _patterns(target, call, view)
    else:
        for method, handler in _served(target, view).items():
            yield Route(router, method, pattern, handler, call)


def _module(named: str | Thing, view: View) -> str:
    if isinstance(named, Thing):
        return named.symbol.path if named.symbol and named.symbol.kind == "module" else ""
    ending = "/" + named.replace(".", "/")
    endings = (f"{ending}.py", f"{ending}/__init__.py")
    return min((path for path in view.sources if f"/{path}".endswith(endings)), key=len, default="")


def _served(target: Value, view: View) -> dict[str, Value]:
    """The handler for each method that a view answers."""
    found = handlers.resolve(target, view)
    if found is None:
        return {ANY: target}
    symbol = found.symbol
    if symbol.kind != "class":
        return dict.fromkeys(_required_methods(handlers.heading(symbol, view)), target)
    own = handlers.methods(symbol, view)
    mapped = target.argument(0) if isinstance(target, Invocation) else None
    if isinstance(mapped, dict):
        return {verb.upper(): own.get(text(action), target) for verb, action in mapped.items()}
    bases = handlers.base_names(symbol, view)
    served: dict[str, Value] = {}
    if generic := [base for base in bases if base.endswith("APIView")]:
        for action, (method, _, supplier) in _ACTIONS.items():
            if any(re.search(supplier, base) for base in generic):
                served[method] = own.get(action, target)
    elif any(base.endswith("View") and base != "View" for base in bases):
        served[ANY] = target
    return {**served, **handlers.verb_methods(target, view)} or {ANY: target}


def _required_methods(heading: str) -> list[str]:
    if required := _REQUIRED.search(heading):
        return ["POST" if required[1] == "POST" else "GET"]
    if stated := _LISTED.search(heading):
        return [method for method in METHODS if method in stated[1].upper()] or ["GET"]
    return [ANY]


def _view_set(call: Invocation, router: Invocation, view: View) -> Iterator[Route]:
    target = call.argument(1, "viewset")
    found = handlers.resolve(target, view)
    if found is None:
        return
    own, bases = handlers.methods(found.symbol, view), handlers.base_names(found.symbol, view)
    slash = "" if router.option("trailing_slash") == "false" else "/"
    many = paths.from_regex(text(call.argument(0, "prefix")))
    one = f"{many}/{{{_lookup(found.symbol, view)}}}"
    for action, (method, detail, supplier) in _ACTIONS.items():
        if action in own or any(re.search(supplier, base) for base in bases):
            pattern = (one if detail else many) + slash
            yield Route(router, method, pattern, own.get(action, target), call)
    for name, handler in own.items():
        extra = handler.symbol and _EXTRA_ACTION.search(handlers.heading(handler.symbol, view))
        if not extra:
            continue
        detail = extra[1] == "detail_route" or bool(re.search(r"detail\s*=\s*True", extra[2]))
        named = re.search(r"""url_path\s*=\s*r?["']([^"']*)""", extra[2])
        pattern = (
            f"{one if detail else many}/{paths.from_regex(named[1]) if named else name}{slash}"
        )
        stated = [each for each in METHODS if re.search(f"""(?i)["']{each}["']""", extra[2])]
        yield from (Route(router, method, pattern, handler, call) for method in stated or ["GET"])


def _lookup(view_set: Symbol, view: View) -> str:
    members = {each.name: each for each in view.children(view_set.id)}
    stated = members.get("lookup_url_kwarg") or members.get("lookup_field")
    found = stated and re.search(r"""["'](\w+)["']""", view.source_line(stated.path, stated.line))
    return found[1] if found else "pk"


FRAMEWORK = Framework(
    "Django",
    (".py",),
    rb"urlpatterns|DefaultRouter\(|SimpleRouter\(",
    calls=frozenset({*_PATTERNS, "include", "register", "as_view"}),
    read=read,
)
