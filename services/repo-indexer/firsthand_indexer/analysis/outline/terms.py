"""The terms of an outline. `None` stands for whatever an outline has no term for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias


class _Term:
    __slots__: tuple[str, ...] = ()

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Outlines are cached as pickles, and a dataclass's own way is several times slower."""
        return type(self), tuple([getattr(self, name) for name in self.__slots__])


@dataclass(frozen=True, slots=True)
class Text(_Term):
    """A string, or the spelling of a number or a truth value (in lower case)."""

    value: str


@dataclass(frozen=True, slots=True)
class Joined(_Term):
    """Strings or lists, concatenated or interpolated."""

    parts: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Either(_Term):
    """`a or b`, or the branches of `x ? a : b`. The first is meant where the source states it."""

    first: Term
    second: Term


@dataclass(frozen=True, slots=True)
class Items(_Term):
    items: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Record(_Term):
    fields: dict[str, Term]
    spread: tuple[Term, ...] = ()
    line: int = 0


@dataclass(frozen=True, slots=True)
class Name(_Term):
    """A name, or with an owner a member. Positions are the code graph's."""

    name: str
    line: int
    column: int
    owner: Term = None
    types: tuple[str, ...] = ()  # The `A, B` of `Name<A, B>`.


@dataclass(frozen=True, slots=True)
class Call(_Term):
    callee: Term
    arguments: tuple[Term, ...]
    keywords: dict[str, Term]
    line: int


@dataclass(frozen=True, slots=True)
class Required(_Term):
    """A JavaScript module, or with `default` its default export."""

    specifier: str
    line: int
    default: bool = False


@dataclass(frozen=True, slots=True)
class Import(_Term):
    """The package that some names of the file come from."""

    package: str
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Function(_Term):
    name: str
    parameters: tuple[str, ...]
    body: tuple[Term, ...]
    line: int
    decorators: tuple[Term, ...] = ()
    types: tuple[str, ...] = ()  # Of the parameters, as they are spelt.
    receiver: str = ""  # The name under which a Go method or a C# extension gets its owner.
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Class(_Term):
    name: str
    bases: tuple[Term, ...]
    body: tuple[Term, ...]
    line: int
    keywords: dict[str, Term]  # With its modifiers, and its kind unless that is `class`.
    decorators: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Assign(_Term):
    target: Name
    value: Term
    annotation: str = ""
    decorators: tuple[Term, ...] = ()
    modifiers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Loop(_Term):
    names: tuple[str, ...]
    over: Term
    body: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Return(_Term):
    value: Term


@dataclass(frozen=True, slots=True)
class Block(_Term):
    """Statements in order. The branches of a condition simply follow each other."""

    body: tuple[Term, ...]


Literal: TypeAlias = Text | Joined | Either | Items | Record
Expression: TypeAlias = Literal | Name | Call | Required | Function | Class
Term: TypeAlias = Expression | Import | Assign | Loop | Return | Block | None


def name_of(term: Term) -> str:
    """The last name of `a.b` or of `a.b(...)`."""
    if isinstance(term, Call):
        return name_of(term.callee)
    return term.name if isinstance(term, Name) else ""


def text_of(term: Term) -> str:
    return term.value if isinstance(term, Text) else ""


def texts_of(term: Term) -> tuple[str, ...]:
    items = term.items if isinstance(term, Items) else (term,)
    return tuple(item.value for item in items if isinstance(item, Text))


def chain_of(term: Term) -> dict[str, Call]:
    """The calls of `a.b().c()` by name, in that order."""
    calls = []
    term = term.value if isinstance(term, Return) else term
    while isinstance(term, Call) and isinstance(term.callee, Name):
        calls.append(term)
        term = term.callee.owner
    return {name_of(call): call for call in reversed(calls)}


def options_of(call: Call | None) -> dict[str, Term]:
    """A call's keywords, with the fields of the objects that it is given."""
    records = (each for each in (call.arguments if call else ()) if isinstance(each, Record))
    fields = {name: value for record in records for name, value in record.fields.items()}
    return {**fields, **call.keywords} if call else {}


def first_text(call: Call | None) -> str:
    return text_of(call.arguments[0]) if call and call.arguments else ""


def calls_in(terms: Iterable[Term]) -> Iterator[Call]:
    """Every call, at any depth."""
    for term in terms:
        match term:
            case Call(callee, arguments, keywords):
                yield term
                yield from calls_in((callee, *arguments, *keywords.values()))
            case (
                Function(body=body) | Class(body=body) | Loop(body=body) | Block(body) | Items(body)
            ):
                yield from calls_in(body)
            case Name(owner=inner) | Assign(value=inner) | Return(inner):
                yield from calls_in((inner,))
