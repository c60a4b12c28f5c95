"""What the expressions of an outline evaluate to."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from firsthand_indexer.analysis.outline.terms import Function
from firsthand_indexer.model.symbols import Symbol

# Stands in a string for a part that the source does not state.
UNKNOWN = "\0"
# A key of an object that has more fields than the source states.
MORE = "..."

# `http.MethodGet`, `RequestMethod.GET`, `HttpMethod.Get` and `Method::GET`.
_METHOD = re.compile(
    r"(?:http\.Method|\w*Method\.|\w*\.Method)(Get|Head|Post|Put|Patch|Delete|Options)", re.I
)


@dataclass(eq=False)
class Thing:
    """A value that is known only by where it came from, such as a router or a function."""

    name: str
    path: str
    line: int
    owner: Value = None
    symbol: Symbol | None = None
    """What the code graph says that the name means."""
    confidence: float = 1.0
    members: dict[str, Value] = field(default_factory=dict)
    package: str = ""
    """Where the name was imported from."""
    annotation: str = ""
    decorators: list[Thing] = field(default_factory=list)

    @property
    def declaration(self) -> str:
        """Text that holds its type, if the source states one."""
        return self.annotation or (self.symbol.signature if self.symbol else "")


@dataclass(eq=False)
class Closure(Thing):
    function: Function | None = None
    scope: Scope = field(default_factory=ChainMap)


@dataclass(eq=False)
class Parameter(Thing):
    """An argument that no call in the repository gives."""

    of: Closure | None = None
    given_by: Invocation | None = None
    """For a callback's first parameter, the call that was handed the callback."""


@dataclass(eq=False)
class Type(Thing):
    bases: tuple[Value, ...] = ()
    methods: tuple[Closure, ...] = ()
    modifiers: tuple[str, ...] = ()


@dataclass(eq=False)
class Invocation(Thing):
    """A call, which also stands for its result. `name` and `owner` are the callee's."""

    callee: Value = None
    arguments: tuple[Value, ...] = ()
    keywords: dict[str, Value] = field(default_factory=dict)
    within: Invocation | None = None
    """The call that was handed the function in which this one stands."""
    via: tuple[Invocation, ...] = ()
    """The calls that were followed to get here, outermost first."""
    trial: Closure | None = None
    """The function that was being read although nothing had called it."""
    decorated: Thing | None = None
    returned: Value = None  # By its callback.

    def argument(self, *places: int | str) -> Value:
        """The first that is given, by keyword or by position; -1 is the last one."""
        for place in sorted(places, key=lambda each: isinstance(each, int)):
            if isinstance(place, str):
                if (found := self.option(place)) is not None:
                    return found
            elif -len(self.arguments) <= place < len(self.arguments):
                return self.arguments[place]
        return None

    def option(self, name: str) -> Value:
        """A keyword, or a field of an object that is an argument."""
        objects = (each for each in self.arguments if isinstance(each, dict))
        return next((each[name] for each in (self.keywords, *objects) if name in each), None)


Value: TypeAlias = "str | list[Value] | dict[str, Value] | Thing | None"
Scope: TypeAlias = "ChainMap[str, Value]"
# Where a call takes something: keywords, and a position.
Places: TypeAlias = tuple[int | str, ...]


def text(value: Value) -> str:
    """A value where a string belongs. Only a missing one is empty."""
    if value is None:
        return ""
    if type(value) is Thing and (constant := _METHOD.fullmatch(qualified(value))):
        return constant[1].upper()
    return value if isinstance(value, str) else UNKNOWN


def name_of(value: Value) -> str:
    return value.name if isinstance(value, Thing) else ""


def qualified(thing: Thing) -> str:
    return f"{name_of(thing.owner)}.{thing.name}"


def listed(value: Value) -> list[Value]:
    if isinstance(value, list):
        return [item for each in value for item in listed(each)]
    return [] if value is None else [value]


def texts(value: Value) -> list[str]:
    return [each for each in listed(value) if isinstance(each, str)]


def chain(value: Value) -> Iterator[Thing]:
    """For `a.b().c()`: the call of `c`, the call of `b`, then `a`."""
    while isinstance(value, Thing):
        yield value
        value = value.owner


def calls_in(value: Value, *names: str) -> list[Invocation]:
    return [each for each in chain(value) if isinstance(each, Invocation) and each.name in names]


def decorators_of(thing: Thing, *names: str) -> list[Invocation]:
    return [
        each for each in thing.decorators if isinstance(each, Invocation) and each.name in names
    ]


def package_of(value: Value) -> str:
    """The package that a chain of calls starts from."""
    for each in chain(value):
        origin = each.callee if isinstance(each, Invocation) else each
        if isinstance(origin, Thing) and origin.package:
            return origin.package
    return ""
