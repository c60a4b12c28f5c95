"""What an expression can stand for. An expression has a tuple of these; none means unknown."""

from __future__ import annotations

from dataclasses import dataclass, field

from firsthand_indexer.analysis.facts import Definition, Expression, FileFacts
from firsthand_indexer.model.symbols import symbol_id


@dataclass(frozen=True, slots=True)
class External:
    """Known to be outside the project, so nothing of it is guessed to be inside."""


@dataclass(frozen=True, slots=True)
class Module:
    path: str  # A file, or the folder of a package that has no file of its own.


@dataclass(slots=True, unsafe_hash=True)
class Named:
    """A definition, with what its type variables stand for where it was reached."""

    path: str
    key: str
    bindings: Bindings
    file: FileFacts = field(compare=False, repr=False)
    definition: Definition = field(compare=False, repr=False)

    @property
    def id(self) -> str:
        return symbol_id(self.path, self.key)

    def bound(self, bindings: Bindings) -> Named:
        return Named(self.path, self.key, bindings, self.file, self.definition)


@dataclass(slots=True, unsafe_hash=True)
class Instance:
    of: Named


@dataclass(slots=True, unsafe_hash=True)
class Super:
    """An instance seen past its own class."""

    of: Named


@dataclass(slots=True, unsafe_hash=True)
class Shape:
    """A FUNCTION, RECORD or TUPLE expression, whose parts are evaluated when they are needed."""

    path: str
    index: int
    bindings: Bindings
    file: FileFacts = field(compare=False, repr=False)

    @property
    def expression(self) -> Expression:
        return self.file.expressions[self.index]


@dataclass(slots=True, unsafe_hash=True)
class Variable:
    """A type variable that nothing has bound yet. Until then it acts as its bound."""

    name: str
    bound: Values
    is_class: bool = False  # `type[T]` and not `T`.


Value = External | Module | Named | Instance | Super | Shape | Variable
Values = tuple[Value, ...]
Bindings = tuple[tuple[str, Values], ...]

EXTERNAL: Values = (External(),)
# The type variable that a member's receiver is bound to.
SELF_TYPE = "Self"
