"""Follows how an application wires itself up, and lists the calls that it would make.

Nothing is run. Outlines are read from top to bottom, with the code graph to say what a name from
another file means. Each unknown value gets an identity, so a router is the same router through
variables, imports, parameters and return values, and a framework need only read the calls.
"""

from __future__ import annotations

import posixpath
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.analysis.outline import terms
from firsthand_indexer.analysis.outline.reading import Outline
from firsthand_indexer.analysis.outline.terms import Term
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.symbols import IMPORTS, RESOLVED, Symbol
from firsthand_indexer.snapshot.view import View

from .values import UNKNOWN, Closure, Invocation, Scope, Thing, Value, text, texts

# These bound the work on recursive or generated code; wiring by hand stays far below them.
MAX_DEPTH = 12
MAX_FOLLOWED_CALLS = 20_000
MAX_JOINED = 10_000

_DATA_KINDS = frozenset({"variable", "constant", "attribute"})
_SCRIPT_ENDINGS = [
    f"{index}.{extension}"
    for index in ("", "/index")
    for extension in ("ts", "js", "tsx", "jsx", "mts", "mjs", "cts", "cjs")
]
# They give their second argument where nothing else is configured.
_WITH_DEFAULT = frozenset({"getenv", "env", "config"})


@dataclass
class _File:
    path: str
    edges: dict[tuple[int, int], Link]
    scope: Scope = field(default_factory=ChainMap)
    assigned: dict[tuple[str, int], Value] = field(default_factory=dict)  # By name and line.
    untried: list[Closure] = field(default_factory=list)


@dataclass(frozen=True)
class _Context:
    trial: Closure | None = None  # The function being read although nothing called it.
    within: Invocation | None = None
    stack: tuple[terms.Function, ...] = ()


@dataclass(frozen=True)
class Trace:
    calls: Sequence[Invocation]
    scopes: dict[str, Scope]  # Each file's own names, as they end up.


def trace(
    view: View, paths: Iterable[str], outline: Callable[[str], Outline], opaque: Set[str]
) -> Trace:
    """Calls of `opaque` names are a framework's own, and are not followed into its source."""
    tracer = _Tracer(view, outline, opaque)
    for file in [tracer.file(path) for path in paths]:
        tracer.try_functions(file)
    # What a function does with unknown arguments is dropped where its real ones are known.
    calls = [call for call, trial in tracer.calls if not tracer.was_called(trial)]
    return Trace(calls, {path: file.scope for path, file in tracer.files.items()})


class _Tracer:
    def __init__(self, view: View, outline: Callable[[str], Outline], opaque: Set[str]) -> None:
        self.files: dict[str, _File] = {}
        self.calls: list[tuple[Invocation, Closure | None]] = []
        self._view = view
        self._outline = outline
        self._opaque = opaque
        self._context = _Context()
        self._called: set[int] = set()
        self._followed = 0

    def file(self, path: str) -> _File:
        if path not in self.files:
            edges = self._view.edges_of(path)
            resolved = {(e.line, e.column): e for e in edges if e.confidence >= RESOLVED}
            file = self.files[path] = _File(path, resolved)
            with self._in(_Context()):
                self._run(self._outline(path), file, file.scope)
        return self.files[path]

    def try_functions(self, file: _File) -> None:
        """An application factory, or `main`, is called by nothing in the repository."""
        while file.untried:
            closure = file.untried.pop(0)
            if not self.was_called(closure):
                with self._in(_Context(trial=closure)):
                    self._enter(closure, (), {})

    def was_called(self, closure: Closure | None) -> bool:
        return closure is not None and id(closure.function) in self._called

    @contextmanager
    def _in(self, context: _Context) -> Iterator[None]:
        outer, self._context = self._context, context
        try:
            yield
        finally:
            self._context = outer

    def _run(self, body: Iterable[Term], file: _File, scope: Scope) -> Value:
        """The value that the statements return."""
        result: Value = None
        for term in body:
            match term:
                case terms.Return(value):
                    returned = self._value(value, file, scope)
                    result = result if returned is None else returned
                case terms.Loop(names, over, statements):
                    for item in _items(self._value(over, file, scope)):
                        unpacked = item if len(names) > 1 and isinstance(item, list) else [item]
                        scope.update(zip(names, unpacked, strict=False))
                        self._run(statements, file, scope)
                case _:
                    self._value(term, file, scope)
        return result

    def _value(self, term: Term, file: _File, scope: Scope) -> Value:
        match term:
            case terms.Text(value):
                return value
            case terms.Joined(parts):
                return _joined([self._value(part, file, scope) for part in parts])
            case terms.Items(items):
                return [self._value(item, file, scope) for item in items]
            case terms.Record(fields):
                return {key: self._value(each, file, scope) for key, each in fields.items()}
            case terms.Name():
                return self._named(term, file, scope)
            case terms.Call():
                return self._call(term, file, scope)
            case terms.Required():
                return self._required(term, file)
            case terms.Function():
                return self._function(term, file, scope)
            case terms.Class():
                return self._class(term, file, scope)
            case terms.Assign():
                return self._assign(term, file, scope)
        return None

    def _assign(self, term: terms.Assign, file: _File, scope: Scope) -> Value:
        target, value = term.target, self._value(term.value, file, scope)
        if target.owner is None:
            # A prefix that is empty unless a deployment sets one stays empty.
            if scope.get(target.name) != "" or UNKNOWN not in text(value):
                scope[target.name] = value
        elif isinstance(owner := self._value(target.owner, file, scope), Thing):
            owner.members[target.name] = value
        file.assigned[target.name, target.line] = value
        # The attribute may be declared in one place and given its value in another.
        if target.owner and (symbol := self._symbol(target, file)) and symbol.path == file.path:
            file.assigned[symbol.name, symbol.line] = value
        return value

    def _function(self, term: terms.Function, file: _File, scope: Scope) -> Closure:
        closure = Closure(term.name, file.path, term.line, function=term, scope=scope)
        if term.name:
            scope[term.name] = file.assigned[term.name, term.line] = closure
        if term.body and not self._context.stack:
            file.untried.append(closure)
        self._decorate(closure, term.decorators, file, scope)
        return closure

    def _class(self, term: terms.Class, file: _File, scope: Scope) -> Thing:
        inner = scope.new_child()
        self._run(term.body, file, inner)
        made = Thing(term.name, file.path, term.line, members=dict(inner.maps[0]))
        made.symbol = self._view.symbol_at(file.path, term.line)
        scope[term.name] = made
        self._decorate(made, term.decorators, file, scope)
        return made

    def _decorate(
        self, thing: Thing, decorators: Iterable[Term], file: _File, scope: Scope
    ) -> None:
        for decorator in decorators:
            if isinstance(value := self._value(decorator, file, scope), Invocation):
                value.decorated = thing

    def _symbol(self, name: terms.Name, file: _File) -> Symbol | None:
        edge = file.edges.get((name.line, name.column))
        return self._view.symbol(edge.target) if edge else None

    def _named(self, name: terms.Name, file: _File, scope: Scope, owner: Value = None) -> Value:
        owner = owner if owner is not None else self._value(name.owner, file, scope)
        if isinstance(owner, dict) and name.name in owner:
            return owner[name.name]
        known = owner.members if isinstance(owner, Thing) else {} if name.owner else scope
        if known.get(name.name) is not None:
            return known[name.name]
        symbol = self._symbol(name, file)
        if symbol and symbol.kind in _DATA_KINDS and (value := self._stored(symbol)) is not None:
            return value
        thing = Thing(name.name, file.path, name.line, owner, symbol)
        if symbol:
            thing.confidence = file.edges[name.line, name.column].confidence
        # `app` is the same thing at each use, and so is `self.router` in each method.
        (known if name.owner else file.scope)[name.name] = thing
        return thing

    def _stored(self, symbol: Symbol) -> Value:
        file = self.file(symbol.path)
        if symbol.kind != "attribute" and symbol.name in file.scope:
            return file.scope[symbol.name]
        if file.assigned.get((symbol.name, symbol.line)) is None:
            self.try_functions(file)
        return file.assigned.get((symbol.name, symbol.line))

    def _required(self, term: terms.Required, file: _File) -> Value:
        path = self._module_path(term, file)
        if path is None:
            return Thing(term.specifier, file.path, term.line)
        if not (symbols := self._view.symbols_in(path)):
            return None
        scope = self.file(path).scope
        module = scope.get("module")
        exported = module.members.get("exports") if isinstance(module, Thing) else None
        if exported is not None:
            return exported
        if term.default and "default" in scope:
            return scope["default"]
        exports = scope.get("exports")
        members = {**scope, **(exports.members if isinstance(exports, Thing) else {})}
        return Thing(symbols[0].name, path, 1, members=members)

    def _module_path(self, term: terms.Required, file: _File) -> str | None:
        if not term.specifier.startswith("."):
            # An alias of the project's configuration, which the code graph has resolved.
            edges = (e for e in file.edges.values() if e.kind == IMPORTS and e.line == term.line)
            symbols = self._view.symbols_of(edge.target for edge in edges)
            return symbols[0].path if symbols else None
        named = posixpath.normpath(posixpath.join(posixpath.dirname(file.path), term.specifier))
        stem = named.removesuffix(".js")
        paths = (named, *((stem + ending).removeprefix("./") for ending in _SCRIPT_ENDINGS))
        return next((path for path in paths if path in self._view.sources), None)

    def _call(self, term: terms.Call, file: _File, scope: Scope) -> Value:
        named = term.callee if isinstance(term.callee, terms.Name) else None
        owner = self._value(named.owner, file, scope) if named else None
        arguments = tuple(self._value(each, file, scope) for each in term.arguments)
        keywords = {key: self._value(each, file, scope) for key, each in term.keywords.items()}
        name = named.name if named else ""
        if isinstance(owner, list) and name in ("append", "extend", "push"):
            owner += _items(arguments[0]) if name == "extend" and arguments else arguments
            return None
        if name == "Sprintf" and arguments:
            values = iter(arguments[1:])
            return re.sub(
                "%[sdv]", lambda _: _joined_text([next(values, None)]), text(arguments[0])
            )
        if name in _WITH_DEFAULT or getattr(owner, "name", "") == "environ":
            return next(iter(texts(list(arguments[1:]))), Thing(name, file.path, term.line))
        if named:
            callee = self._named(named, file, scope, owner)
        else:
            callee = self._value(term.callee, file, scope)
        call = Invocation(
            name,
            file.path,
            term.line,
            owner,
            callee=callee,
            arguments=arguments,
            keywords=keywords,
            within=self._context.within,
        )
        self.calls.append((call, self._context.trial))
        if name not in self._opaque and (closure := self._definition(callee)):
            result = self._follow(closure, arguments, keywords, self._context.within)
            return call if result is None or isinstance(result, Closure) else result
        for callback in (*arguments, *keywords.values()):
            if isinstance(callback, Closure) and not callback.name:
                self._follow(callback, (), {}, call)
        return call

    def _definition(self, callee: Value) -> Closure | None:
        symbol = callee.symbol if isinstance(callee, Thing) else None
        if symbol and symbol.kind in CALLABLE_KINDS:
            callee = self.file(symbol.path).assigned.get((symbol.name, symbol.line))
        return callee if isinstance(callee, Closure) else None

    def _follow(
        self,
        closure: Closure,
        arguments: Sequence[Value],
        keywords: dict[str, Value],
        within: Invocation | None,
    ) -> Value:
        function, stack = closure.function, self._context.stack
        if function is None or not function.body or any(function is each for each in stack):
            return None
        self._followed += 1
        if len(stack) >= MAX_DEPTH or self._followed > MAX_FOLLOWED_CALLS:
            return None
        self._called.add(id(function))
        with self._in(replace(self._context, within=within)):
            return self._enter(closure, arguments, keywords)

    def _enter(
        self, closure: Closure, arguments: Sequence[Value], keywords: dict[str, Value]
    ) -> Value:
        function = closure.function
        assert function is not None
        given = {**dict(zip(function.parameters, arguments, strict=False)), **keywords}
        names: dict[str, Value] = {
            name: Thing(name, closure.path, closure.line)
            if given.get(name) is None
            else given[name]
            for name in function.parameters
        }
        with self._in(replace(self._context, stack=(*self._context.stack, function))):
            return self._run(
                function.body, self.files[closure.path], closure.scope.new_child(names)
            )


def _items(value: Value) -> list[Value]:
    """The items of a list; anything else is taken for one unknown item."""
    return list(value) if isinstance(value, list) else [value]


def _joined(parts: list[Value]) -> Value:
    """A call's result is taken for a list unless it is joined to a string."""
    has_list = any(isinstance(part, list | Invocation) for part in parts)
    if has_list and not any(isinstance(part, str) for part in parts):
        return [item for part in parts for item in _items(part)][:MAX_JOINED]
    return _joined_text(parts)


def _joined_text(parts: list[Value]) -> str:
    return "".join(UNKNOWN if part is None else text(part) for part in parts)[:MAX_JOINED]
