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

_GO_METHOD = re.compile(r"Method(Get|Head|Post|Put|Patch|Delete|Options)")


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


@dataclass(eq=False)
class Closure(Thing):
    function: Function | None = None
    scope: Scope = field(default_factory=ChainMap)


@dataclass(eq=False)
class Invocation(Thing):
    """A call, which also stands for its result. `name` and `owner` are the callee's."""

    callee: Value = None
    arguments: tuple[Value, ...] = ()
    keywords: dict[str, Value] = field(default_factory=dict)
    within: Invocation | None = None
    """The call that was handed the function in which this one stands."""
    decorated: Thing | None = None

    def argument(self, position: int, *keywords: str) -> Value:
        for keyword in keywords:
            if keyword in self.keywords:
                return self.keywords[keyword]
        return self.arguments[position] if 0 <= position < len(self.arguments) else None

    def keyword(self, name: str) -> Value:
        return self.keywords.get(name)


Value: TypeAlias = "str | list[Value] | dict[str, Value] | Thing | None"
Scope: TypeAlias = "ChainMap[str, Value]"


def text(value: Value) -> str:
    """A value where a string belongs. Only a missing one is empty."""
    if value is None:
        return ""
    if isinstance(value, Thing) and (constant := _GO_METHOD.fullmatch(value.name)):
        return constant[1].upper()
    return value if isinstance(value, str) else UNKNOWN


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
