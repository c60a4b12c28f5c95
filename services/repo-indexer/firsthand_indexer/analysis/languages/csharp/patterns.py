"""What binds a local variable in C#: declarations, loops, patterns and queries."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.nominal import marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import (
    Handler,
    Place,
    Reader,
    after,
    bind,
    child,
    children,
    expected_of,
    expecting,
    known,
    mark,
)

from .expressions import element
from .types import stated_type

_GROUPS = ("parenthesized_variable_designation", "tuple_expression", "tuple_pattern")


def _assign(walk: Reader, target: Node | None, value: int, place: Place) -> None:
    """Bind a name, or each name of `var (a, b)` or `(var a, B b)`."""
    if target is None:
        return
    if target.type == "identifier":
        bind(walk, target, value, place)
    elif target.type in _GROUPS:
        for n, each in enumerate(parts(target)):
            part = mark(walk, marks.PART, str(n), value)
            if each.type == "argument":
                expecting(walk, parts(each)[-1], place, part)
            else:
                _assign(walk, each, part, place)
    else:
        expecting(walk, target, place, value)


def _declared(walk: Reader, node: Node, place: Place) -> int:
    """`B b` or `var b`, as a pattern, an `out` argument or what is caught."""
    value = expected_of(node, place)
    stated = stated_type(walk, node, place)
    value = stated or value
    for each in parts(child(node, "property_pattern_clause")):
        name, *patterns = parts(each)
        is_named = name.type == "identifier"
        held = reading.member(walk, value, name, place) if is_named else facts.UNKNOWN
        for pattern in patterns:
            expecting(walk, pattern, place, held)
    walk.visit(child(node, "positional_pattern_clause"), place)
    _assign(walk, node.child_by_field_name("name") or child(node, *_GROUPS), value, place)
    return stated


def _variables(walk: Reader, node: Node, place: Place) -> int:
    stated = stated_type(walk, node, place)
    for each in children(node, "variable_declarator"):
        value = expecting(walk, after(each, "="), place, stated)
        _assign(
            walk, each.child_by_field_name("name") or child(each, *_GROUPS), stated or value, place
        )
    return facts.UNKNOWN


def _assignment(walk: Reader, node: Node, place: Place) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is not None and left.type in (*_GROUPS, "declaration_expression"):
        _assign(walk, left, walk.visit(right, place), place)
        return facts.UNKNOWN
    target = walk.visit(left, place)
    value = expecting(walk, right, place, target)
    return target or value


def _for_each(walk: Reader, node: Node, place: Place) -> int:
    inner, iterable = place.inner(), walk.field(node, "right", place)
    value = stated_type(walk, node, place) or element(walk, iterable, place)
    _assign(walk, node.child_by_field_name("left"), value, inner)
    return walk.field(node, "body", inner)


def _is(walk: Reader, node: Node, place: Place) -> int:
    subject = walk.field(node, "expression", place)
    expecting(walk, node.child_by_field_name("pattern"), place, subject)
    return known(walk, "Boolean")


def _switch(walk: Reader, node: Node, place: Place) -> int:
    expected, values = expected_of(node, place), []
    subject = walk.visit(reading.operands(node)[0], place)
    for arm in children(node, "switch_expression_arm"):
        inner, (*tests, result) = place.inner(), reading.operands(arm)
        for each in tests:
            expecting(walk, each, inner, subject)
        values.append(expecting(walk, result, inner, expected))
    return reading.either(walk, values)


def _query(walk: Reader, node: Node, place: Place) -> int:
    inner, selected = place.inner(), facts.UNKNOWN
    for clause in parts(node):
        name, source = child(clause, "identifier"), after(clause, "in") or after(clause, "=")
        name = clause.child_by_field_name("name") or name
        if clause.type == "identifier":  # What follows `into`.
            bind(walk, clause, selected, inner)
        elif source is not None:
            value = walk.visit(source, inner)
            value = value if clause.type == "let_clause" else element(walk, value, inner)
            bind(walk, name, stated_type(walk, clause, inner) or value, inner)
            for each in parts(clause):
                if each.start_byte > source.start_byte:
                    walk.visit(each, inner)
        else:
            values = [walk.visit(each, inner) for each in parts(clause)]
            is_group = clause.type == "group_clause"
            selected = known(walk, "IGrouping", *values[::-1]) if is_group else values[-1]
    return known(walk, "IEnumerable", selected)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(
        (
            "declaration_expression",
            "declaration_pattern",
            "recursive_pattern",
            "var_pattern",
            "type_pattern",
            "catch_declaration",
        ),
        _declared,
    ),
    **dict.fromkeys(
        ("for_statement", "using_statement", "catch_clause", "switch_body"), reading.block
    ),
    **dict.fromkeys(
        ("preproc_if", "preproc_pragma", "preproc_define", "preproc_undef", "goto_statement"),
        reading.ignore,
    ),
    "negated_pattern": reading.wrapper,
    "parenthesized_pattern": reading.wrapper,
    "variable_declaration": _variables,
    "assignment_expression": _assignment,
    "foreach_statement": _for_each,
    "is_pattern_expression": _is,
    "switch_expression": _switch,
    "query_expression": _query,
}
