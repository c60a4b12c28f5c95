"""Kotlin's expressions."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.languages.nominal import calling, declaring, marks, reading
from firsthand_indexer.analysis.languages.nominal.calling import Given
from firsthand_indexer.analysis.languages.nominal.reading import (
    Handler,
    Place,
    Reader,
    child,
    expected_of,
    expecting,
    known,
    mark,
)

from . import statements, types

_LITERALS = {"null": marks.NULL_TYPE, "true": "boolean", "false": "boolean"}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_COMPARED = ("<", ">", "<=", ">=")
# After these return, their first argument holds.
_CHECKS = frozenset({"require", "check", "assertTrue"})
# What Kotest's and Spek's styles call a test or a group of tests.
_TEST_BLOCKS = frozenset({"test", "it", "should", "then", "Then", "scenario", "expect"})
_WORD = re.compile(r"[^\W\d]\w*")


def arguments(walk: Reader, holder: Node) -> list[Given]:
    found = []
    for each in parts(child(holder, "value_arguments")):
        inner = parts(each)
        if not inner:
            continue
        name, value = inner[0] if child(each, "=") else None, inner[-1]
        label = reading.word(walk, name) if name else marks.SPREAD * (walk.text(value)[:1] == "*")
        found.append(Given(value, label, name))
    if literal := child(child(holder, "annotated_lambda"), "lambda_literal"):
        found.append(Given(literal, marks.TRAILING))
    return found


def _identifier(walk: Reader, node: Node, place: Place) -> int:
    text = walk.text(node)
    if text in _LITERALS:
        return known(walk, _LITERALS[text])
    if text in ("break", "continue"):
        return facts.UNKNOWN
    return _as_narrowed(reading.name(walk, node, place, facts.INDIRECT_SITE), place)


def _as_narrowed(value: int, place: Place) -> int:
    binding = place.find(statements.narrowed(value))
    return binding[0] if binding else value


def _number(walk: Reader, node: Node, place: Place) -> int:
    suffix = walk.text(node)[-1].lower()
    if node.type == "float_literal":
        return known(walk, "float" if suffix == "f" else "double")
    return known(walk, {"l": "long", "u": "UInt"}.get(suffix, "int"))


def _string(walk: Reader, node: Node, place: Place) -> int:
    """The grammar leaves `$name` as text, which it splits after the sign."""
    before = ""
    for each in node.named_children:
        text = walk.text(each)
        if each.type == "interpolation":
            walk.children(each, place)
        elif before == "$" and (name := _WORD.match(text)) and name[0] != "this":
            if place.find(name[0]):
                walk.local(each)
            else:
                walk.site(
                    facts.INDIRECT_SITE,
                    mark(walk, marks.NAME, name[0], place.context),
                    place.owner,
                    each,
                )
        before = text
    return known(walk, "String")


def _receiver(walk: Reader, navigation: Node, place: Place) -> int:
    """The grammar reads `!a.b` as `(!a).b`, and `*a.b` likewise."""
    node = parts(navigation)[0]
    while node.type in ("unary_expression", "spread_expression") and not node.children[0].is_named:
        node = parts(node)[-1]
    return walk.visit(node, place)


def _navigation(walk: Reader, node: Node, place: Place, operation: str = marks.MEMBER) -> int:
    expected, at = expected_of(node, place), node.children[-1]
    owner = _receiver(walk, node, place)
    if not child(node, "::"):
        return _as_narrowed(
            reading.member(walk, owner, at, place, facts.INDIRECT_SITE, operation), place
        )
    if walk.text(at) == "class":
        return known(walk, "KClass", mark(walk, marks.OF, "", owner))
    return calling.reference(walk, owner, at, expected, place)


def _reference(walk: Reader, node: Node, place: Place) -> int:
    expected, first, at = expected_of(node, place), node.children[0], node.children[-1]
    owner = walk.visit(first, place) if first.is_named else facts.UNKNOWN
    if walk.text(at) == "class":
        return known(walk, "KClass", owner)
    return calling.reference(walk, owner, at, expected, place)


def _call(walk: Reader, node: Node, place: Place) -> int:
    """`f(a) { }` is a call around a call in the tree."""
    given, callee = arguments(walk, node), node.children[0]
    is_split = callee.type == "call_expression" and not child(node, "value_arguments")
    if is_split and not child(callee, "annotated_lambda"):
        given, node, callee = arguments(walk, callee) + given, callee, callee.children[0]
    stated = [walk.visit(each, place) for each in parts(child(node, "type_arguments"))]
    if _is_respelled(walk, callee):
        callee, *listed = parts(callee)
        stated = [types.respelled(walk, each, place) for each in listed]
    while (
        callee.type in ("unary_expression", "spread_expression") and not callee.children[0].is_named
    ):
        callee = parts(callee)[-1]
    if callee.type == "navigation_expression":
        return calling.by_name(
            walk, _receiver(walk, callee, place), callee.children[-1], given, place, stated
        )
    scope = _test_block(walk, callee, given, place)
    if callee.type != "identifier":
        return calling.implied_call(
            walk,
            walk.visit(callee, place),
            "invoke",
            given,
            scope,
            child(node, "value_arguments", "annotated_lambda"),
        )
    value = calling.by_name(walk, None, callee, given, scope, stated)
    if given and walk.text(callee) in _CHECKS:
        statements.assume(walk, given[0].node, True, place)
    return value


def _test_block(walk: Reader, callee: Node, given: list[Given], place: Place) -> Place:
    """Kotest's `test("adds") { }` and `"adds" { }` are definitions, so that each is a test."""
    if not given or given[-1].label != marks.TRAILING or not place.holder.bases:
        return place
    title = given[0].node if walk.text(callee) in _TEST_BLOCKS else callee
    if title.type != "string_literal" or not facts.is_test_path(walk.builder.path):
        return place
    span = given[-1].node.parent and given[-1].node.parent.parent
    name = " ".join(walk.text(title).strip('"').split())
    draft = declaring.define(
        walk,
        title,
        "function",
        span or title,
        place.inner(),
        facts.TEST | marks.EXPLICIT,
        name or "test",
    )
    return declaring.inside(walk, draft, place)


def _is_respelled(walk: Reader, node: Node) -> bool:
    return node.type == "index_expression" and walk.builder.source[node.end_byte - 1] == ord(">")


def _item(walk: Reader, node: Node, place: Place, *assigned: int) -> int:
    owner, *indexes = (walk.visit(each, place) for each in parts(node))
    name = "set" if assigned else "get"
    return calling.implied(walk, owner, name, place, *indexes, *assigned, at=child(node, "["))


def _infix(walk: Reader, node: Node, place: Place) -> int:
    found = parts(node)
    if len(found) != 3:
        return walk.children(node, place)
    return calling.by_name(walk, walk.visit(found[0], place), found[1], [Given(found[2])], place)


def _binary(walk: Reader, node: Node, place: Place) -> int:
    at, first = node.child_by_field_name("operator"), node.child_by_field_name("left")
    sign, expected = walk.text(at) if at else "", expected_of(node, place)
    left = walk.visit(first, place)
    scope = (
        statements.assume(walk, first, sign == "&&", place.inner())
        if sign in ("&&", "||")
        else place
    )
    right = expecting(walk, node.child_by_field_name("right"), scope, expected)
    if sign == "?:":
        return reading.either(walk, [mark(walk, marks.PRESENT, "", left), right])
    if sign in _OPERATORS:
        overloaded = calling.implied(walk, left, _OPERATORS[sign], place, right, at=at)
        return reading.arithmetic(walk, left, right, overloaded)
    if sign in _COMPARED:
        calling.implied(walk, left, "compareTo", place, right, at=at)
    return known(walk, "boolean")


def _in(walk: Reader, node: Node, place: Place) -> int:
    item, holder = walk.field(node, "left", place), walk.field(node, "right", place)
    calling.implied(walk, holder, "contains", place, item, at=child(node, "in", "!in"))
    return known(walk, "boolean")


def _assignment(walk: Reader, node: Node, place: Place) -> int:
    left, at, right = map(node.child_by_field_name, ("left", "operator", "right"))
    if left is None or at is None:
        return walk.children(node, place)
    if operator := _OPERATORS.get(walk.text(at)[0]):
        target, value = walk.visit(left, place), walk.visit(right, place)
        for name in (f"{operator}Assign", operator):
            calling.implied(walk, target, name, place, value, at=at)
    elif left.type == "index_expression":
        _item(walk, left, place, walk.visit(right, place))
    elif left.type == "navigation_expression":
        expecting(walk, right, place, _navigation(walk, left, place, marks.ASSIGNED))
    else:
        expecting(walk, right, place, walk.visit(left, place))
    return known(walk, "void")


def _as(walk: Reader, node: Node, place: Place) -> int:
    value, stated = walk.field(node, "left", place), walk.field(node, "right", place)
    if child(node, "as"):
        statements.narrow(walk, node.child_by_field_name("left"), value, stated, place)
    return stated


def _unary(walk: Reader, node: Node, place: Place) -> int:
    value, sign = walk.field(node, "argument", place), walk.field_text(node, "operator")
    if sign == "!!":
        return mark(walk, marks.PRESENT, "", value)
    return known(walk, "boolean") if sign == "!" else value


def _range(walk: Reader, node: Node, place: Place) -> int:
    return known(walk, "Iterable", walk.last(node, place))


def _this(walk: Reader, node: Node, place: Place) -> int:
    label = child(node, "identifier")
    return mark(walk, marks.THIS, reading.word(walk, label) if label else "", place.context)


def _super(walk: Reader, node: Node, place: Place) -> int:
    return walk.visit(child(node, "user_type"), place) or reading.base(walk, node, place)


HANDLERS: dict[str, Handler] = {
    "identifier": _identifier,
    "number_literal": _number,
    "float_literal": _number,
    "character_literal": reading.literal("char"),
    "string_literal": _string,
    "multiline_string_literal": _string,
    "navigation_expression": _navigation,
    "callable_reference": _reference,
    "call_expression": _call,
    "index_expression": _item,
    "infix_expression": _infix,
    "binary_expression": _binary,
    "in_expression": _in,
    "assignment": _assignment,
    "as_expression": _as,
    "unary_expression": _unary,
    "range_expression": _range,
    "spread_expression": Walk.last,
    "this_expression": _this,
    "super_expression": _super,
    "parenthesized_expression": reading.wrapper,
    "labeled_expression": reading.wrapper,
    "annotated_expression": Walk.last,
}
