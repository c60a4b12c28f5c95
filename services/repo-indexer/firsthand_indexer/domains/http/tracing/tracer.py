"""Follows values through a repository's code, and lists the calls that it would make.

Nothing is run. Outlines are read from top to bottom, with the code graph to say what a name from
another file means. Each unknown value gets an identity, so a router is the same router through
variables, imports, parameters and return values, and a framework need only read the calls.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.analysis.outline import terms
from firsthand_indexer.analysis.outline.reading import Outline
from firsthand_indexer.analysis.outline.terms import Term
from firsthand_indexer.model.nodes import Link
from firsthand_indexer.model.symbols import IMPLEMENTS, OVERRIDES, RESOLVED, Symbol
from firsthand_indexer.snapshot.view import View

from . import builtins
from .modules import module_path
from .values import MORE, UNKNOWN, Closure, Invocation, Parameter, Scope, Thing, Type, Value, text

# These bound the work on recursive or generated code; wiring by hand stays far below them.
MAX_DEPTH = 12
MAX_FOLLOWED_CALLS = 20_000
# One file's value may wait for another's, and that for a third. Past this depth it stays unknown,
# and its file is read in its own turn, so that no chain of imports can use up Python's stack.
MAX_NESTING = 40

_DATA_KINDS = frozenset({"variable", "constant", "attribute", "property"})


@dataclass
class File:
    path: str
    edges: dict[tuple[int, int], Link]
    scope: Scope = field(default_factory=ChainMap)
    assigned: dict[tuple[str, int], Value] = field(default_factory=dict)  # By name and line.
    untried: list[Closure] = field(default_factory=list)
    packages: dict[str, str] = field(default_factory=dict)  # By the name that is imported.
    imports: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # The other files that its values come from.


@dataclass(frozen=True)
class _Context:
    trial: Closure | None = None
    within: Invocation | None = None
    via: tuple[Invocation, ...] = ()
    stack: tuple[terms.Function, ...] = ()


class Tracer:
    """It follows every call and every variable. A subclass narrows that to what it looks for."""

    def __init__(self, view: View, outline: Callable[[str], Outline]) -> None:
        self.view = view
        self.files: dict[str, File] = {}
        self.calls: list[Invocation] = []
        self.types: list[Type] = []
        self.called: set[int] = set()  # The ids of the functions that were entered from a call.
        self.context = _Context()
        self._outline = outline
        self._followed = 0
        self._nesting = 0

    def follows(self, call: Invocation) -> bool:
        """Whether to read the function that is called."""
        return True

    def calls_back(self, call: Invocation, callback: Thing) -> bool:
        """Whether a function that is an argument of a call is read as run by it."""
        return isinstance(callback, Closure) and not callback.name

    def looks_up(self, variable: Symbol) -> bool:
        """Whether to read the file that gives a variable its value."""
        return True

    def defined(self, closure: Closure, file: File) -> None:
        if not self.context.stack:
            file.untried.append(closure)

    def entered(self, closure: Closure, *, is_callback: bool) -> None:
        """A function that a call has led to need not be tried by itself."""
        self.called.add(id(closure.function))

    def made(self, fields: dict[str, Value], path: str, line: int) -> None:
        """Is told of each literal object."""

    def missing(self, parameter: Parameter) -> Value:
        """What a parameter is when a call does not give it."""
        return parameter

    def file(self, path: str, reader: File | None = None) -> File:
        if reader:
            reader.reads.add(path)
        if path not in self.files:
            if self._nesting >= MAX_NESTING:
                return File(path, {})
            edges = self.view.edges_of(path)
            resolved = {(e.line, e.column): e for e in edges if e.confidence >= RESOLVED}
            file = self.files[path] = File(path, resolved)
            with self._in(_Context()):
                self._run(self._outline(path), file, file.scope)
        return self.files[path]

    def try_functions(self, file: File) -> None:
        """An application factory, or `main`, is called by nothing in the repository."""
        while file.untried and self._nesting < MAX_NESTING:
            closure = file.untried.pop(0)
            if id(closure.function) not in self.called:
                if not self.context.stack:
                    self._followed = 0
                with self._in(_Context(trial=closure)):
                    self._enter(closure, lambda parameter: parameter)

    def record(self, name: str, path: str, line: int, **fields: Any) -> Invocation:
        at = self.context
        call = Invocation(name, path, line, within=at.within, via=at.via, trial=at.trial, **fields)
        self.calls.append(call)
        return call

    @contextmanager
    def _in(self, context: _Context) -> Iterator[None]:
        outer, self.context = self.context, context
        self._nesting += 1
        try:
            yield
        finally:
            self.context = outer
            self._nesting -= 1

    def _run(self, body: Iterable[Term], file: File, scope: Scope) -> Value:
        """The value that the statements return."""
        result: Value = None
        for term in body:
            match term:
                case terms.Return(value):
                    returned = self._value(value, file, scope)
                    result = result if returned is None or returned == "none" else returned
                case terms.Loop(names, over, statements):
                    for item in builtins.items(self._value(over, file, scope)):
                        unpacked = item if len(names) > 1 and isinstance(item, list) else [item]
                        scope.update(zip(names, unpacked, strict=False))
                        self._run(statements, file, scope)
                case terms.Import(package, names):
                    file.imports.add(package)
                    file.packages.update(dict.fromkeys(names, package))
                case _:
                    self._value(term, file, scope)
        return result

    def _value(self, term: Term, file: File, scope: Scope) -> Value:
        match term:
            case terms.Name():
                return self._named(term, file, scope)
            case terms.Call():
                return self._call(term, file, scope)
            case terms.Text(value):
                return value
            case terms.Assign():
                return self._assign(term, file, scope)
            case terms.Joined(parts):
                return builtins.joined([self._value(part, file, scope) for part in parts])
            case terms.Either(first, second):
                return builtins.either(*(self._value(e, file, scope) for e in (first, second)))
            case terms.Items(items):
                return [self._value(item, file, scope) for item in items]
            case terms.Record():
                return self._record(term, file, scope)
            case terms.Required():
                return self._required(term, file)
            case terms.Function():
                return self._function(term, file, scope)
            case terms.Class():
                return self._class(term, file, scope)
            case terms.Block(body):
                self._run(body, file, scope)
            case terms.Loop():
                self._run([term], file, scope)
        return None

    def _record(self, term: terms.Record, file: File, scope: Scope) -> Value:
        fields: dict[str, Value] = {}
        for spread in (self._value(each, file, scope) for each in term.spread):
            fields |= spread if isinstance(spread, dict) else {MORE: spread}
        # A method of a literal is no name of the scope around it.
        inner = scope.new_child()
        fields |= {key: self._value(each, file, inner) for key, each in term.fields.items()}
        self.made(fields, file.path, term.line)
        return fields

    def _assign(self, term: terms.Assign, file: File, scope: Scope) -> Value:
        target, value = term.target, self._value(term.value, file, scope)
        file.assigned[target.name, target.line] = value
        if value is None and term.annotation:
            value = Thing(target.name, file.path, target.line, annotation=term.annotation)
        if target.owner is None:
            # A prefix that is empty unless a deployment sets one stays empty.
            if scope.get(target.name) != "" or UNKNOWN not in text(value):
                scope[target.name] = value
        elif isinstance(owner := self._value(target.owner, file, scope), Thing):
            owner.members[target.name] = value
        elif isinstance(owner, dict):
            owner[target.name] = value
        # The attribute may be declared in one place and given its value in another.
        if target.owner and (symbol := self._symbol(target, file)) and symbol.path == file.path:
            file.assigned[symbol.name, symbol.line] = value
        return value

    def _function(self, term: terms.Function, file: File, scope: Scope) -> Closure:
        closure = Closure(term.name, file.path, term.line, function=term, scope=scope)
        if term.name:
            file.assigned[term.name, term.line] = closure
            if not term.receiver:
                scope[term.name] = closure
        if term.body:
            self.defined(closure, file)
        self._decorate(closure, term.decorators, file, scope)
        return closure

    def _class(self, term: terms.Class, file: File, scope: Scope) -> Thing:
        inner = scope.new_child()
        bases = tuple(self._value(each, file, scope) for each in term.bases)
        self._run((each for each in term.body if type(each) is not terms.Function), file, inner)
        functions = (each for each in term.body if type(each) is terms.Function)
        methods = tuple(self._function(each, file, inner) for each in functions)
        made = Type(term.name, file.path, term.line, members=dict(inner.maps[0]))
        made.bases, made.methods, made.modifiers = bases, methods, tuple(term.keywords)
        named = (
            e for e in self.view.named(term.name) if (e.path, e.line) == (file.path, term.line)
        )
        made.symbol = next(named, None) or self.view.symbol_at(file.path, term.line)
        scope[term.name] = made
        self.types.append(made)
        self._decorate(made, term.decorators, file, inner)
        return made

    def _decorate(self, thing: Thing, decorators: Iterable[Term], file: File, scope: Scope) -> None:
        for decorator in decorators:
            if isinstance(value := self._value(decorator, file, scope), Thing):
                thing.decorators.append(value)
                if isinstance(value, Invocation):
                    value.decorated = thing

    def _symbol(self, name: terms.Name, file: File) -> Symbol | None:
        edge = file.edges.get((name.line, name.column))
        return self.view.symbol(edge.target) if edge else None

    def _named(self, name: terms.Name, file: File, scope: Scope, owner: Value = None) -> Value:
        owner = owner if owner is not None else self._value(name.owner, file, scope)
        given = owner.keywords if isinstance(owner, Invocation) else owner
        if isinstance(given, dict) and name.name in given:
            return given[name.name]
        known = owner.members if isinstance(owner, Thing) else {} if name.owner else scope
        found = known.get(name.name)
        if found is not None and not (type(found) is Thing and found.annotation and name.owner):
            return found
        symbol = self._symbol(name, file)
        is_data = symbol is not None and symbol.kind in _DATA_KINDS and self.looks_up(symbol)
        if symbol and is_data and (value := self._stored(symbol, file)) is not None:
            return value
        if found is not None:
            return found
        thing = Thing(name.name, file.path, name.line, owner, symbol)
        if symbol:
            thing.confidence = file.edges[name.line, name.column].confidence
        elif not name.owner:
            thing.package = file.packages.get(name.name, "")
        # `app` is the same thing at each use, and so is `self.router` in each method.
        (known if name.owner else file.scope)[name.name] = thing
        return thing

    def _stored(self, symbol: Symbol, reader: File) -> Value:
        file = self.file(symbol.path, reader)
        if symbol.parent.endswith("::") and symbol.name in file.scope:
            return file.scope[symbol.name]
        if file.assigned.get((symbol.name, symbol.line)) is None:
            self.try_functions(file)
        return file.assigned.get((symbol.name, symbol.line))

    def _required(self, term: terms.Required, file: File) -> Value:
        path = module_path(self.view, term, file.path, file.edges.values())
        if path is None:
            file.imports.add(term.specifier)
            return Thing(term.specifier, file.path, term.line, package=term.specifier)
        if not (symbols := self.view.symbols_in(path)):
            return None
        scope = self.file(path, file).scope
        module = scope.get("module")
        exported = module.members.get("exports") if isinstance(module, Thing) else None
        if exported is not None:
            return exported
        if term.default and "default" in scope:
            return scope["default"]
        exports = scope.get("exports")
        members = {**scope, **(exports.members if isinstance(exports, Thing) else {})}
        return Thing(symbols[0].name, path, 1, members=members)

    def _call(self, term: terms.Call, file: File, scope: Scope) -> Value:
        named = term.callee if isinstance(term.callee, terms.Name) else None
        owner = self._value(named.owner, file, scope) if named else None
        arguments = tuple(self._value(each, file, scope) for each in term.arguments)
        keywords = {key: self._value(each, file, scope) for key, each in term.keywords.items()}
        if named:
            callee = self._named(named, file, scope, owner)
        else:
            callee = self._value(term.callee, file, scope)
        given = {"owner": owner, "callee": callee, "arguments": arguments, "keywords": keywords}
        call = self.record(named.name if named else "", file.path, term.line, **given)
        call.annotation = ", ".join(named.types) if named else ""
        if (built := builtins.result(call)) is not None:
            return built
        if self.follows(call) and (closures := self._definitions(callee, file)):
            result = [self._follow(each, call) for each in closures][-1]
            return call if result is None or isinstance(result, Closure) else result
        for callback in (*arguments, *keywords.values()):
            if isinstance(callback, Thing) and self.calls_back(call, callback):
                for closure in self._definitions(callback, file):
                    self._call_back(closure, call)
        return call

    def _definitions(self, callee: Value, reader: File) -> list[Closure]:
        """A function; for an interface's method, each one that implements it."""
        symbol = callee.symbol if isinstance(callee, Thing) else None
        found = [callee]
        if symbol and symbol.kind in CALLABLE_KINDS:
            symbols, holder = [symbol], self.view.symbol(symbol.parent)
            if holder and holder.kind in ("interface", "trait"):
                edges = self.view.edges_in(symbol.id)
                below = (each.source for each in edges if each.kind in (IMPLEMENTS, OVERRIDES))
                symbols += self.view.symbols_of(below)
            found = [self.file(e.path, reader).assigned.get((e.name, e.line)) for e in symbols]
        return [each for each in found if isinstance(each, Closure)]

    def _follow(self, closure: Closure, call: Invocation) -> Value:
        function = closure.function
        if function is None or not self._may_enter(function):
            return None
        self.entered(closure, is_callback=False)
        arguments: Sequence[Value] = call.arguments
        given = dict(call.keywords)
        if function.receiver in function.parameters and len(arguments) < len(function.parameters):
            arguments = (call.owner, *arguments)
        elif function.receiver:
            given[function.receiver] = call.owner
        given = dict(zip(function.parameters, arguments, strict=False)) | given
        with self._in(replace(self.context, via=(*self.context.via, call))):
            return self._enter(closure, self.missing, given)

    def _call_back(self, closure: Closure, call: Invocation) -> None:
        function = closure.function

        def given(parameter: Parameter) -> Value:
            if function and parameter.name == function.parameters[0]:
                parameter.given_by = call
            return parameter

        if function and self._may_enter(function):
            self.entered(closure, is_callback=True)
            with self._in(replace(self.context, within=call)):
                call.returned = self._enter(closure, given)

    def _may_enter(self, function: terms.Function) -> bool:
        stack = self.context.stack
        self._followed += bool(stack)
        is_new = bool(function.body) and not any(function is each for each in stack)
        return is_new and len(stack) < MAX_DEPTH and self._followed <= MAX_FOLLOWED_CALLS

    def _enter(
        self,
        closure: Closure,
        unknown: Callable[[Parameter], Value],
        given: dict[str, Value] | None = None,
    ) -> Value:
        function = closure.function
        assert function is not None
        names: dict[str, Value] = {k: v for k, v in (given or {}).items() if v is not None}
        types = dict(zip(function.parameters, function.types, strict=False))
        for name in function.parameters:
            if name not in names:
                parameter = Parameter(name, closure.path, closure.line, of=closure)
                parameter.annotation = types.get(name, "")
                names[name] = unknown(parameter)
            elif isinstance(made := names[name], Invocation):
                # A parameter's type says what an unknown function has made.
                made.annotation = made.annotation or types.get(name, "")
        with self._in(replace(self.context, stack=(*self.context.stack, function))):
            scope = closure.scope.new_child(names)
            return self._run(function.body, self.files[closure.path], scope)
