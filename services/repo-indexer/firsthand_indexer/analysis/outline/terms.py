"""The terms of an outline. `None` stands for whatever an outline has no term for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Text:
    """A string, or the spelling of a number or a truth value (in lower case)."""

    value: str


@dataclass(frozen=True, slots=True)
class Joined:
    """Strings or lists, concatenated or interpolated."""

    parts: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Items:
    items: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Record:
    fields: dict[str, Term]


@dataclass(frozen=True, slots=True)
class Name:
    """A name, or with an owner a member. Positions are the code graph's."""

    name: str
    line: int
    column: int
    owner: Term = None


@dataclass(frozen=True, slots=True)
class Call:
    callee: Term
    arguments: tuple[Term, ...]
    keywords: dict[str, Term]
    line: int


@dataclass(frozen=True, slots=True)
class Required:
    """A JavaScript module, or with `default` its default export."""

    specifier: str
    line: int
    default: bool = False


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    parameters: tuple[str, ...]
    body: tuple[Term, ...]
    line: int
    decorators: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Class:
    name: str
    bases: tuple[Term, ...]
    body: tuple[Term, ...]
    line: int
    keywords: dict[str, Term]
    decorators: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Assign:
    target: Name
    value: Term
    annotation: str = ""


@dataclass(frozen=True, slots=True)
class Loop:
    names: tuple[str, ...]
    over: Term
    body: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Return:
    value: Term


@dataclass(frozen=True, slots=True)
class Block:
    """Statements in order. The branches of a condition simply follow each other."""

    body: tuple[Term, ...]


Expression: TypeAlias = Text | Joined | Items | Record | Name | Call | Required | Function | Class
Term: TypeAlias = Expression | Assign | Loop | Return | Block | None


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
