"""Laravel, with groups, resources and the route files that the application loads."""

import re
from collections.abc import Hashable, Iterator

from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes import blocks
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    VERBS,
    Declaration,
    Framework,
    Mount,
    Route,
    Trace,
)
from firsthand_indexer.domains.http.tracing.values import (
    UNKNOWN,
    Invocation,
    Thing,
    Value,
    calls_in,
    chain,
    listed,
    text,
    texts,
)
from firsthand_indexer.model.folders import shared_folders
from firsthand_indexer.snapshot.view import View

_ACTIONS = blocks.rest_actions("index create store show edit update destroy", "create")
_FORMS = ("create", "edit")
_RESOURCES = ("resource", "apiResource", "resources", "apiResources")
_ROUTING = VERBS | {"any", "match", "view", "redirect"}
_API_FILE = "routes/api.php"


def read(trace: Trace) -> Iterator[Declaration]:
    view = trace.view
    # What is chained after a call says more about it: `resource(...)->only([...])`.
    last = {each: call for call in trace.calls for each in chain(call)}
    mounts = [mount for call in trace.calls for mount in _mounts(call, view)]
    yield from mounts
    for path in trace.files.keys() - {mount.router for mount in mounts}:
        if path.endswith(_API_FILE):
            yield Mount(path, "", "api")
    for call in filter(_is_on_router, trace.calls):
        if call.name in _ROUTING:
            yield from _routes(call, view)
        elif call.name in _RESOURCES:
            named = call.argument(0)
            several = named if isinstance(named, dict) else {text(named): call.argument(1)}
            for name, controller in several.items():
                yield from _resource(call, last[call], name, controller, view)


def _is_on_router(call: Invocation) -> bool:
    return any(each.name in ("Route", "$router") for each in chain(call.owner))


def _group_of(call: Invocation) -> Hashable:
    return next(blocks.enclosing(call, "group"), call.path)


def _option(call: Invocation, name: str) -> Value:
    """From `Route::prefix("a")->group(...)`, or `Route::group(["prefix" => "a"], ...)`."""
    given = [each.get(name) for each in call.arguments if isinstance(each, dict)]
    given += [each.argument(0) for each in calls_in(call, name)]
    return next((each for each in given if each is not None), None)


def _mounts(call: Invocation, view: View) -> Iterator[Mount]:
    if call.name == "group" and _is_on_router(call):
        yield Mount(call, _group_of(call), _pattern(_option(call, "prefix")))
        for path in _files(call.arguments[-1] if call.arguments else None, call, view):
            yield Mount(path, call, "")
    elif call.name == "require":
        yield from (
            Mount(path, _group_of(call), "") for path in _files(call.argument(0), call, view)
        )
    elif call.name == "withRouting":
        prefix = call.option("apiPrefix")
        for path in _files(call.option("api"), call, view):
            yield Mount(path, "", "api" if prefix is None else _pattern(prefix))


def _files(named: Value, call: Invocation, view: View) -> Iterator[str]:
    """The files that `base_path("routes/a.php")` or `__DIR__."/a.php"` mean: the nearest ones."""
    for each in listed(named):
        spelt = text(each.argument(0) if isinstance(each, Invocation) else each)
        ending = "/" + spelt.rpartition(UNKNOWN)[2].lstrip("./")
        found = [path for path in view.sources if f"/{path}".endswith(ending)]
        if ending.endswith(".php") and found:
            yield max(found, key=lambda path: (shared_folders(path, call.path), -len(path)))


def _pattern(path: Value) -> str:
    return paths.from_braces(text(path).strip("/"))


def _routes(call: Invocation, view: View) -> Iterator[Route]:
    if call.name == "match":
        methods, path, action = texts(call.argument(0)), call.argument(1), call.argument(2)
    else:
        methods = [{"any": ANY, "view": "GET", "redirect": ANY}.get(call.name, call.name)]
        path, action = call.argument(0, "uri"), call.argument(1, "action")
    if path is None or action is None:
        return
    pattern = paths.join(_pattern(_option(call, "prefix")), _pattern(path))
    handler = None if call.name in ("view", "redirect") else _handler(call, action, view)
    for method in methods:
        yield Route(_group_of(call), method.upper(), pattern, handler, call)


def _handler(call: Invocation, action: Value, view: View) -> Value:
    match action:
        case {"uses": uses}:
            return _handler(call, uses, view)
        case [controller, str(method)]:
            return _action(controller, method, call, view)
        case str() if "@" in action:
            name, _, method = action.partition("@")
            return _action(name, method, call, view)
        case str():
            controllers = (
                _option(group, "controller") for group in blocks.enclosing(call, "group")
            )
            if shared := next(filter(None, controllers), None):
                return _action(shared, action, call, view)
    return _action(action, "__invoke", call, view)


def _controller(named: Value, call: Invocation, view: View) -> Value:
    if not isinstance(named, str):
        return named
    spaces = [text(_option(group, "namespace")) for group in blocks.enclosing(call, "group")]
    parts = [part for each in (*reversed(spaces), named) for part in each.split("\\") if part]
    classes = [each for each in view.named("".join(parts[-1:])) if each.kind == "class"]
    near = [each for each in classes if each.path.endswith("/".join(parts[-2:]) + ".php")]
    if not classes:
        return None
    symbol = min(near or classes, key=lambda each: len(each.path))
    return handlers.thing(symbol, handlers.BY_NAME)


def _action(named: Value, method: str, call: Invocation, view: View) -> Value:
    controller = _controller(named, call, view)
    found = handlers.resolve(controller, view)
    if found is None or found.symbol.kind != "class":
        return controller
    return handlers.methods(found.symbol, view).get(method, controller)


def _resource(
    call: Invocation, last: Thing, name: str, controller: Value, view: View
) -> Iterator[Route]:
    def stated(option: str) -> list[str]:
        chained = [list(each.arguments) for each in calls_in(last, option)]
        return texts([_option(call, option), *chained])

    *parents, own = name.strip("/").split(".")
    base = "".join(f"{each}/{{{_singular(each)}}}/" for each in parents) + own
    left_out = [*stated("except"), *(_FORMS if call.name.startswith("api") else ())]
    served = {action: _action(controller, action, call, view) for action in _ACTIONS}
    # Laravel routes the actions that a controller lacks too, but they can only fail.
    written = [action for action, each in served.items() if getattr(each, "name", "") == action]
    chosen = set(written or _ACTIONS) & set(stated("only") or _ACTIONS) - set(left_out)
    for action, method, path in blocks.expanded(
        _ACTIONS, chosen, base, f"{base}/{{{_singular(own)}}}"
    ):
        yield Route(_group_of(call), method, paths.from_braces(path), served[action], call)


def _singular(resource: str) -> str:
    """Only a parameter's name depends on it."""
    word = resource.rpartition("/")[2].replace("-", "_")
    return re.sub(r"(?:(?<=ss|ch|sh)es|(?<=x)es|(?<!s)s)$", "", re.sub(r"ies$", "y", word))


FRAMEWORK = Framework(
    "Laravel",
    (".php",),
    rb"Route::|\$router->|->withRouting\(|require __DIR__|require base_path",
    calls=frozenset({*_ROUTING, *_RESOURCES, "group", "prefix"}),
    read=read,
)
