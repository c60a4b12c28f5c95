"""From the value that a route is given to the symbol that serves it."""

import re
from typing import NamedTuple

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View

from .tracing.values import Closure, Invocation, Thing, Value

# A handler that is named by a string, or found inside the calls that wrap it.
BY_NAME = 0.9
WRAPPED = 0.9
# An inline function that is no symbol: the code around it stands for it, with all else there.
AROUND = 0.7

_VERBS = ("get", "post", "put", "patch", "delete")
_BASE = re.compile(r"\w+(?=\s*[,)\[])")


class Handler(NamedTuple):
    symbol: Symbol
    confidence: float


def thing(symbol: Symbol, confidence: float = 1.0) -> Thing:
    return Thing(symbol.name, symbol.path, symbol.line, symbol=symbol, confidence=confidence)


def resolve(value: Value, view: View) -> Handler | None:
    if isinstance(value, Closure):
        symbol = _symbol_of(value, view)
        is_around = symbol and symbol.kind in CALLABLE_KINDS and symbol.line != value.line
        return symbol and Handler(symbol, AROUND if is_around or symbol.kind == "module" else 1.0)
    if isinstance(value, Invocation):
        return _unwrapped(value, view)
    if (
        isinstance(value, Thing)
        and value.symbol
        and (value.symbol.kind != "module" or value.path == value.symbol.path)
    ):
        return Handler(value.symbol, value.confidence)
    return None


def _symbol_of(closure: Closure, view: View) -> Symbol | None:
    """Its own symbol, of several that may share a line; else whatever holds it."""
    symbols = view.symbols_in(closure.path)
    own = [each for each in symbols if each.line == closure.line and each.kind in CALLABLE_KINDS]
    own.sort(key=lambda each: each.name == closure.name)
    return own[-1] if own else view.symbol_at(closure.path, closure.line)


def _unwrapped(call: Invocation, view: View) -> Handler | None:
    """`View.as_view()`, `login_required(handler)`, or a function that makes the handler."""
    if call.name in ("as_view", "bind"):
        return resolve(call.owner, view)
    for argument in reversed(call.arguments):
        found = resolve(argument, view)
        if found and _can_be_wrapped(argument, found.symbol):
            return Handler(found.symbol, min(found.confidence, WRAPPED))
    made = resolve(call.callee, view)
    if made and made.symbol.kind == "struct":
        method = methods(made.symbol, view).get("ServeHTTP")
        return resolve(method, view) or made
    return made and Handler(made.symbol, min(made.confidence, WRAPPED))


def _can_be_wrapped(argument: Value, symbol: Symbol) -> bool:
    """In `listOrders(openStore())` the argument is not the handler."""
    if not isinstance(argument, Invocation):
        return isinstance(argument, Closure) or symbol.kind in CALLABLE_KINDS
    return not symbol.path.endswith(".go") or bool(
        re.search("Handler|ResponseWriter", symbol.signature)
    )


def methods(symbol: Symbol, view: View) -> dict[str, Thing]:
    """A class's methods by name, with those that it inherits inside the project."""
    members = (each for owner in reversed(view.lineage(symbol.id)) for each in view.children(owner))
    return {each.name: thing(each, BY_NAME) for each in members if each.kind in CALLABLE_KINDS}


def verb_methods(value: Value, view: View) -> dict[str, Value]:
    """For a class-based view, the method that answers each HTTP method."""
    found = resolve(value, view)
    own = methods(found.symbol, view) if found and found.symbol.kind == "class" else {}
    return {verb.upper(): own[verb] for verb in _VERBS if verb in own}


def base_names(symbol: Symbol, view: View) -> list[str]:
    """The bases from outside the project, which the code graph does not hold."""
    lineage = view.symbols_of(view.lineage(symbol.id))
    names = (name for each in lineage for name in _BASE.findall(each.signature.partition("(")[2]))
    return [name for name in names if all(name != each.name for each in lineage)]


def heading(symbol: Symbol, view: View) -> str:
    """A definition's decorators."""
    lines = range(symbol.start_line, symbol.line)
    return "\n".join(view.source_line(symbol.path, line) for line in lines)
