"""Calls and function literals, for each language's walk over its syntax tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis import facts

from . import marks
from .reading import Place, Reader, child, either, expecting, known, mark, word

# Nodes whose meaning depends on the type that a call expects of them.
_TARGETED = frozenset(
    {"lambda_expression", "method_reference", "anonymous_method_expression"}
    | {"implicit_object_creation_expression", "lambda_literal", "anonymous_function"}
    | {"callable_reference", "declaration_expression"}
)
# Words in the types of the expressions that may stand as a statement.
_STATEMENTS = [
    "invocation",
    "assignment",
    "creation",
    "update",
    "postfix",
    "throw",
    "conditional_access",
    "await",
]


class Given(NamedTuple):
    """An argument."""

    node: Node
    label: str = ""
    keyword: Node | None = None


def call(
    walk: Reader,
    operation: str,
    name: str,
    operands: Sequence[int],
    arguments: Sequence[Given],
    place: Place,
    stated: Sequence[int] = (),
    at: Node | None = None,
) -> int:
    """The result of a call. Equal calls share an expression, unless an argument refers back to it.

    Sites are resolved in the order of their recording. Each comes after what it depends on, so
    that neither a long chain nor deeply nested lambdas reach the evaluator's greatest depth.
    """
    values = [
        None if _is_targeted(each.node) else walk.visit(each.node, place) for each in arguments
    ]

    def given() -> list[int]:
        pairs = zip(arguments, (each or facts.UNKNOWN for each in values), strict=True)
        labelled = [
            walk.add(facts.LABELLED, a.label, value) if a.label else value for a, value in pairs
        ]
        return [*operands, *labelled, *walk.type_arguments(list(stated))]

    is_waiting = None in values
    index = walk.builder.reserve() if is_waiting else mark(walk, operation, name, *given())
    value = _result(walk, index, at, place)
    for n, each in enumerate(arguments):
        if values[n] is None:
            expected = mark(walk, marks.EXPECTED, str(len(arguments) - n), index)
            own = expecting(walk, each.node, place, expected)
            # C#'s `new()` has no type until the overload is chosen.
            is_built = marks.read(walk.builder.expressions[own])[0] == marks.RESULT
            values[n] = facts.UNKNOWN if is_built else own
        if each.keyword:
            keyword = mark(walk, marks.KEYWORD, each.label, index)
            walk.site(facts.REFERENCE_SITE, keyword, place.owner, each.keyword)
    if is_waiting:
        walk.builder.expressions[index] = (facts.SPECIAL, f"{operation} {name}", *given())
    return value


def _is_targeted(node: Node) -> bool:
    return node.type in _TARGETED or (
        node.type == "navigation_expression" and node.children[1].type == "::"
    )


def _result(walk: Reader, called: int, at: Node | None, place: Place) -> int:
    if at is not None:
        walk.site(facts.CALL_SITE, called, place.owner, at)
    return mark(walk, marks.RESULT, "", called)


def by_name(
    walk: Reader,
    receiver: int | None,
    at: Node,
    arguments: Sequence[Given],
    place: Place,
    stated: Sequence[int] = (),
) -> int:
    """The result of `f(...)` or `a.f(...)`. Outside Java, a local variable may be the callee."""
    name, context, language = word(walk, at), place.context, walk.builder.language
    may_be_local = language == marks.KOTLIN or (language == marks.CSHARP and receiver is None)
    if may_be_local and (local := place.find(name)):
        context = mark(walk, marks.VARIABLE, "", local[0], context)
    operation = marks.FUNCTION if receiver is None else marks.METHOD
    operands = [context] if receiver is None else [context, receiver]
    return call(walk, operation, name, operands, arguments, place, stated, at)


def construct(
    walk: Reader,
    built: int,
    at: Node | None,
    arguments: Sequence[Given],
    place: Place,
    operation: str = marks.NEW,
) -> int:
    return call(walk, operation, "", [built], arguments, place, at=at)


def implied_call(
    walk: Reader,
    receiver: int,
    name: str,
    arguments: Sequence[Given],
    place: Place,
    at: Node | None = None,
) -> int:
    """As `implied`, for arguments that have not been visited."""
    return call(walk, marks.IMPLIED, name, [place.context, receiver], arguments, place, at=at)


def implied(
    walk: Reader, receiver: int, name: str, place: Place, *values: int, at: Node | None = None
) -> int:
    """The result of a call that syntax implies. It is a site only `at` an operator."""
    if not receiver:
        return facts.UNKNOWN
    return _result(
        walk, mark(walk, marks.IMPLIED, name, place.context, receiver, *values), at, place
    )


def element(walk: Reader, iterable: int, place: Place) -> int:
    """What a loop takes from a JVM collection."""
    return implied(walk, implied(walk, iterable, "iterator", place), "next", place)


def reference(walk: Reader, receiver: int, at: Node, expected: int, place: Place) -> int:
    """`a::f` counts as a call, since it is passed in order to be called."""
    index = mark(walk, marks.REFERENCE, word(walk, at), place.context, receiver, expected)
    walk.site(facts.CALL_SITE, index, place.owner, at)
    return index


def literal_scope(walk: Reader, expected: int, place: Place) -> Place:
    inner = place.inner()
    inner.results, inner.returns = [], taken(walk, expected, marks.RETURNED)
    return inner


def taken(walk: Reader, expected: int, position: int | str) -> int:
    """A part of the function type that is expected of a literal."""
    return mark(walk, marks.PARAMETER, str(position), expected) if expected else facts.UNKNOWN


def literal(
    walk: Reader,
    count: str,
    stated: Sequence[int],
    body: Node | None,
    inner: Place,
    *,
    is_async: bool = False,
) -> int:
    """Java's and C#'s lambda. A call as its body may give something or nothing."""
    if body is not None and body.type != "block":
        inner.results.append(expecting(walk, body, inner, inner.returns))
        form = "" if any(each in body.type for each in _STATEMENTS) else marks.GIVES_VALUE
    else:
        walk.visit(body, inner)
        throws = child(body, "throw_statement")
        form = marks.GIVES_VALUE if inner.results else "" if throws else marks.GIVES_NOTHING
    result = (
        either(walk, inner.results)
        if inner.results
        else known(walk, "void")
        if form
        else facts.UNKNOWN
    )
    if is_async:
        form, result = marks.ASYNC, mark(walk, marks.TASK, "", result)
    return mark(walk, marks.LAMBDA, f"{count} {form}", result, *stated)
