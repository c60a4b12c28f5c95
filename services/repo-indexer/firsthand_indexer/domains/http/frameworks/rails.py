"""Rails' routing language, as ActionDispatch's mapper reads it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import inflection

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.domains.http import handlers, paths
from firsthand_indexer.domains.http.shapes import blocks
from firsthand_indexer.domains.http.shapes.declarations import (
    ANY,
    VERBS,
    Declaration,
    Framework,
    Route,
    Trace,
    Unread,
)
from firsthand_indexer.domains.http.tracing.values import (
    UNKNOWN,
    Invocation,
    Thing,
    Value,
    chain,
    name_of,
    text,
    texts,
)
from firsthand_indexer.snapshot.view import View

_ACTIONS = blocks.rest_actions("index new create show edit update destroy", "new")
_FILES = re.compile(r"(?:^|/)config/routes(?:/.*)?\.rb$")
_OPTIONAL = re.compile(r"\(([^()]*)\)")
_LEVELS = ("member", "collection", "new")
# Rails renders a view for an action that its controller does not define.
IMPLIED_ACTION = 0.7


class _Resource(NamedTuple):
    collection: str
    member: str
    nested: str
    is_single: bool


@dataclass(frozen=True)
class _Scope:
    path: str = ""
    module: str = ""
    controller: str = ""
    resource: _Resource | None = None  # Set directly inside its block.
    level: str = ""
    shallow: bool = False
    shallow_path: str = ""
    options: tuple[tuple[str, Value], ...] = ()

    def on(self, level: str) -> "_Scope":
        if self.resource is None:
            return self
        own = self.resource.collection + "/new" if level == "new" else getattr(self.resource, level)
        is_shallow = self.shallow and level in ("member", "nested") and not self.resource.is_single
        path = paths.join(self.shallow_path if is_shallow else self.path, own)
        return replace(self, path=path, resource=None, level=level)


class _Mapper:
    def __init__(self, trace: Trace) -> None:
        self._view = trace.view
        self._blocks = blocks.by_block(c for c in trace.calls if _FILES.search(c.path))
        self._concerns: dict[str, Invocation] = {}
        self._open: list[Invocation | str] = []

    def read(self, block: Invocation | str, scope: _Scope) -> Iterator[Declaration]:
        if block in self._open:
            return
        self._open.append(block)
        for call in self._blocks.get(block, ()):
            if call.owner is None:
                yield from self._statement(call, scope)
        self._open.pop()

    def _statement(self, call: Invocation, scope: _Scope) -> Iterator[Declaration]:
        names = texts([each for each in call.arguments if not isinstance(each, dict)])
        first = names[0] if names else ""
        if call.name in VERBS or call.name in ("match", "root", "mount"):
            yield from self._match(call, scope)
        elif call.name in ("resources", "resource"):
            for name in names:
                yield from self._resource(call, name, scope.on("nested"))
        elif call.name == "concern":
            self._concerns[first] = call
        elif call.name == "concerns":
            yield from self._of_concerns(names, scope)
        elif call.name == "draw":
            yield from self.read(
                f"{_FILES.sub('/', call.path)}config/routes/{first}.rb".lstrip("/"), scope
            )
        elif call.name.endswith("_for") or call.name.startswith("use_"):
            yield Unread(call, f"`{call.name}` adds a library's routes")
        else:
            yield from self.read(call, _entered(call, first, scope))

    def _of_concerns(self, names: Iterable[str], scope: _Scope) -> Iterator[Declaration]:
        for concern in filter(None, map(self._concerns.get, names)):
            yield from self.read(concern, scope)

    def _resource(self, call: Invocation, name: str, scope: _Scope) -> Iterator[Declaration]:
        def option(key: str) -> Value:
            return call.keywords.get(key, dict(scope.options).get(key))

        is_single, parameter = call.name == "resource", text(option("param")) or "id"
        path = text(call.keywords.get("path", name))
        singular = inflection.singularize(text(option("as")) or name)
        own = (
            (path, path)
            if is_single
            else (f"{path}/:{parameter}", f"{path}/:{singular}_{parameter}")
        )
        inner = replace(
            scope,
            module=paths.join(scope.module, text(call.option("module"))),
            controller=text(call.option("controller"))
            or (inflection.pluralize(name) if is_single else name),
            resource=_Resource(path, *own, is_single),
            shallow=text(call.option("shallow") or str(scope.shallow).lower()) == "true",
        )
        yield from self.read(call, inner)
        yield from self._of_concerns(texts(call.option("concerns")), inner)
        chosen = set(_ACTIONS if option("only") is None else texts(option("only")))
        chosen -= {*texts(option("except")), *(["index"] if is_single else [])}
        many, one = inner.on("collection").path, inner.on("member").path
        for action, method, pattern in blocks.expanded(_ACTIONS, chosen, many, one):
            yield from self._routes(call, [method], pattern, inner, f"{inner.controller}#{action}")

    def _match(self, call: Invocation, scope: _Scope) -> Iterator[Route]:
        first, target = call.argument(0), call.option("to")
        if isinstance(first, list) and len(first) == 2:
            first, target = first[::-1] if call.name == "mount" else first
        if call.name == "root":
            first, target = "", target or first
        elif call.name == "mount":
            first = text(call.option("at") or first).rstrip("/") + "/" + paths.SUBTREE
        name, level = text(first), text(call.option("on"))
        if scope.resource:
            default = (
                "member"
                if scope.resource.is_single
                else "collection"
                if call.name == "root"
                else "nested"
            )
            scope = scope.on(level if level in _LEVELS else default)
        # In a member's or a collection's block, `post :create` has no segment of its own.
        is_bare = scope.level in _LEVELS and name in _ACTIONS and name not in ("new", "edit")
        path = text(
            call.keywords.get(
                "path", "" if is_bare and _is_symbol(call, name, self._view) else name
            )
        )
        via = [each.upper() for each in texts(call.option("via"))]
        methods = (
            [call.name.upper()] if call.name in VERBS else ["GET"] if call.name == "root" else via
        )
        methods = [ANY] if not methods or "ALL" in methods else methods
        yield from self._routes(
            call, methods, paths.join(scope.path, path), scope, _target(call, name, target, scope)
        )

    def _routes(
        self, call: Invocation, methods: list[str], pattern: str, scope: _Scope, target: str
    ) -> Iterator[Route]:
        controller, _, action = target.partition("#")
        name = (
            controller.lstrip("/")
            if controller.startswith("/")
            else paths.join(scope.module, controller)
        )
        handler = self._handler(_FILES.sub("/", call.path), name, action) if controller else None
        for position, each in enumerate(_spellings(pattern)):
            names = "" if position else _helpers(call, each)
            yield from (Route(None, method, each, handler, call, names) for method in methods)

    def _handler(self, root: str, controller: str, action: str) -> Value:
        symbols = self._view.symbols_in(
            f"{root}app/controllers/{controller}_controller.rb".lstrip("/")
        )
        for symbol in symbols:
            if symbol.kind == "class" and symbol.name.endswith("Controller"):
                return handlers.methods(symbol, self._view).get(action) or handlers.thing(
                    symbol, IMPLIED_ACTION
                )
        return None


def _is_symbol(call: Invocation, name: str, view: View) -> bool:
    return f":{name}" in view.source_line(call.path, call.line).partition(",")[0]


def _entered(call: Invocation, first: str, scope: _Scope) -> _Scope:
    """The scope of a block. One that is not listed, such as `constraints`, changes nothing."""
    if call.name in (*_LEVELS, "nested"):
        return scope.on(call.name)
    if call.name == "controller":
        return replace(scope, controller=first)
    if call.name == "shallow":
        return replace(scope, shallow=True)
    if call.name not in ("namespace", "scope", "with_options"):
        return scope
    if call.name == "namespace":
        scope = scope.on("nested")
    elif not first and type(call.argument(0)) in (Thing, Invocation):
        first = UNKNOWN
    path = text(call.keywords.get("path", first))
    module = text(call.keywords.get("module", first if call.name == "namespace" else ""))
    kept = (
        (key, call.keywords[key]) for key in ("only", "except", "param") if key in call.keywords
    )
    return replace(
        scope,
        path=paths.join(scope.path, path),
        module=paths.join(scope.module, module),
        controller=text(call.option("controller")) or scope.controller,
        shallow=scope.shallow or call.option("shallow") == "true",
        shallow_path=paths.join(scope.shallow_path, text(call.keywords.get("shallow_path", path))),
        options=(*scope.options, *kept),
    )


def _target(call: Invocation, name: str, target: Value, scope: _Scope) -> str:
    """`controller#action`; empty for a redirect or another application."""
    if call.name == "mount" or isinstance(target, Thing):
        return ""
    if "#" in text(target):
        return text(target)
    action = text(target or call.option("action"))
    controller = text(call.option("controller"))
    if not (action or controller) and re.fullmatch(r"/?[-\w]+/[-\w/]+", name):
        return "#".join(name.lstrip("/").replace("-", "_").rsplit("/", 1))
    return f"{controller or scope.controller}#{action or name.strip('/').replace('-', '_')}"


def _helpers(call: Invocation, pattern: str) -> str:
    """The `edit_post` of `edit_post_path`. An action's word may come first or last."""
    if call.name == "root" or (call.name in (*VERBS, "match") and call.option("as")):
        return text(call.option("as") or "root")
    segments = pattern.strip("/").split("/")
    words = [
        inflection.singularize(each) if after.startswith("{") or after == "new" else each
        for each, after in zip(segments, [*segments[1:], ""], strict=True)
        if "{" not in each
    ]
    return " ".join(map("_".join, (words, [*words[-1:], *words[:-1]]))).replace("-", "_")


def _spellings(pattern: str) -> list[str]:
    """A route with an optional part is two routes."""
    pattern = pattern.replace("(.:format)", "")
    if not (found := _OPTIONAL.search(pattern)):
        return [paths.from_colons(pattern).rstrip("/")]
    before, after = pattern[: found.start()], pattern[found.end() :]
    return list(
        dict.fromkeys([*_spellings(before + after), *_spellings(before + found[1] + after)])
    )


def _read(trace: Trace) -> Iterator[Declaration]:
    mapper = _Mapper(trace)
    for call in trace.named("draw", "append", "prepend"):
        if name_of(call.owner) == "routes":
            # An engine's routes are under whatever prefix the application gives it.
            is_engine = "Engine" in map(name_of, chain(call))
            yield from mapper.read(call, _Scope(UNKNOWN if is_engine else ""))


FRAMEWORK = Framework(
    "Rails",
    (".rb",),
    marks=rb"\b(?:%b|match|root|resources?|mount|draw|concerns|\w+_for)\b"
    % "|".join(sorted(VERBS)).encode(),
    read=_read,
    files=lambda view, _: (
        e for e in view.sources if "routes" in e and _FILES.search(e) and not is_test_path(e)
    ),
)
