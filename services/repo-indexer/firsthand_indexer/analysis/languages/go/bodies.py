"""Go's statements and expressions. A local keeps the type that it was declared with."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.route_titles import define_handler, route_title
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import parts

from . import marks, types
from .types import GoWalk

_LITERALS = (
    "int_literal",
    "float_literal",
    "rune_literal",
    "interpreted_string_literal",
    "raw_string_literal",
    "true",
    "false",
    "nil",
    "iota",
)
# Functions whose result has the type of their first argument.
_GIVE_THEIR_FIRST = frozenset({"new", "make", "append", "sync.OnceValue", "sync.OnceValues"})
_BLOCKS = (
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "expression_case",
    "default_case",
    "communication_case",
)
_TYPES = (
    "type_identifier",
    "qualified_type",
    "generic_type",
    "pointer_type",
    "slice_type",
    "array_type",
    "map_type",
    "channel_type",
    "function_type",
    "struct_type",
    "interface_type",
)


def assigned(walk: GoWalk, count: int, values: Node | None, scope: Scope) -> list[int]:
    """The expression of each of `count` names on the left of an expression list."""
    nodes = parts(values) if values and values.type == "expression_list" else [values]
    found = [walk.visit(node, scope) for node in nodes]
    if len(found) == 1 < count and nodes[0] and nodes[0].type == "call_expression":
        return [walk.add(facts.ITEM, str(place), found[0]) for place in range(count)]
    # What is left over is the `ok` of a look-up, an assertion or a receive.
    return (found + [facts.OUTSIDE] * count)[:count]


def _block(walk: GoWalk, node: Node, scope: Scope) -> int:
    return walk.children(node, Scope(scope, scope.owner))


def _first_part(walk: GoWalk, node: Node, scope: Scope) -> int:
    return next(iter([walk.visit(each, scope) for each in parts(node)]), facts.UNKNOWN)


def _use(walk: GoWalk, node: Node, scope: Scope, site: int = facts.REFERENCE_SITE) -> int:
    field = node.child_by_field_name
    if node.type == "identifier":
        return types.identifier(walk, node, scope, site)
    if node.type == "selector_expression" and (name := field("field")):
        owner = walk.visit(field("operand"), scope)
        member = walk.add(facts.MEMBER, walk.text(name), owner)
        walk.site(site, member, scope.owner, name)
        return member
    if node.type == "index_expression" and (operand := field("operand")):
        walk.visit(field("index"), scope)
        indexed = _use(walk, operand, scope, site)
        element = walk.add(facts.MEMBER, marks.ELEMENT, indexed)
        return walk.add(facts.SPECIAL, marks.INDEX, indexed, element)
    return walk.visit(node, scope)


def _call(walk: GoWalk, node: Node, scope: Scope) -> int:
    function = node.child_by_field_name("function") or node.children[0]
    given = parts(node.child_by_field_name("arguments"))
    title = route_title(walk.builder, function.child_by_field_name("field"), given)
    arguments = []
    for each in given:
        handler = title and define_handler(walk.builder, title, each, scope.owner)
        arguments.append(walk.visit(each, Scope(scope, handler) if handler else scope))
    if arguments and walk.text(function) in _GIVE_THEIR_FIRST:
        return arguments[0]
    if stated := node.child_by_field_name("type_arguments"):
        arguments.append(_stated(walk, stated, scope))
    callee = _use(walk, function, scope, facts.CALL_SITE)
    return walk.add(facts.SPECIAL, marks.CALL, callee, *arguments)


def _stated(walk: GoWalk, node: Node | None, scope: Scope) -> int:
    stated = walk.add(facts.TUPLE, "", *(types.instance(walk, t, scope) for t in parts(node)))
    return walk.add(facts.LABELLED, facts.TYPE_ARGUMENTS, stated)


def _conversion(walk: GoWalk, node: Node, scope: Scope) -> int:
    """The grammar cannot tell `F[T](x)`, a call, from a conversion to a generic type."""
    target = node.child_by_field_name("type")
    operand = walk.field(node, "operand", scope)
    generic = target and target.type == "generic_type" and target.child_by_field_name("type")
    if not target or not generic:
        return types.instance(walk, target, scope)
    stated = _stated(walk, target.child_by_field_name("type_arguments"), scope)
    callee = types.named(walk, generic, scope, facts.CALL_SITE)
    return walk.add(facts.SPECIAL, marks.CALL, callee, operand, stated)


def _assertion(walk: GoWalk, node: Node, scope: Scope) -> int:
    walk.field(node, "operand", scope)
    return types.instance(walk, node.child_by_field_name("type"), scope)


def _unary(walk: GoWalk, node: Node, scope: Scope) -> int:
    operand = walk.field(node, "operand", scope)
    is_receive = node.children[0].type == "<-"
    return walk.add(facts.MEMBER, marks.ELEMENT, operand) if is_receive else operand


def _closure(walk: GoWalk, node: Node, scope: Scope) -> int:
    inner = Scope(scope, scope.owner)
    signature = types.function(walk, node, inner)
    walk.field(node, "body", inner)
    return signature


def _composite(walk: GoWalk, node: Node, scope: Scope) -> int:
    instance = types.instance(walk, node.child_by_field_name("type"), scope)
    _elements(walk, node.child_by_field_name("body"), instance, scope)
    return instance


def _elements(walk: GoWalk, body: Node | None, instance: int, scope: Scope) -> None:
    for element in parts(body):
        holders = parts(element) if element.type == "keyed_element" else [element]
        for place, node in enumerate(inner for holder in holders for inner in parts(holder)):
            is_key = place < len(holders) - 1
            if node.type == "literal_value":
                member = marks.KEY if is_key else marks.ELEMENT
                _elements(walk, node, walk.add(facts.MEMBER, member, instance), scope)
            elif is_key and node.type == "identifier":
                _key(walk, node, instance, scope)
            else:
                walk.visit(node, scope)


def _key(walk: GoWalk, node: Node, instance: int, scope: Scope) -> None:
    name = walk.text(node)
    key = walk.add(facts.MEMBER, name, instance)
    if scope.find(name) is None:
        key = walk.add(facts.SPECIAL, marks.LITERAL_KEY, key, walk.add(facts.FREE, name))
    walk.site(facts.REFERENCE_SITE, key, scope.owner, node)


def _short_declaration(walk: GoWalk, node: Node, scope: Scope) -> int:
    if not any(child.type == ":=" for child in node.children):
        return walk.children(node, scope)
    names, right = parts(node.child_by_field_name("left")), node.child_by_field_name("right")
    if node.type == "range_clause":
        ranged = walk.visit(right, scope)
        values = [walk.add(facts.MEMBER, each, ranged) for each in (marks.KEY, marks.ELEMENT)]
    else:
        values = assigned(walk, len(names), right, scope)
    for name, value in zip(names, values, strict=False):
        scope.names.setdefault(walk.text(name), (value, False))
        walk.local(name)
    return facts.UNKNOWN


def _local(walk: GoWalk, node: Node, scope: Scope) -> int:
    names = [each for each in node.children_by_field_name("name") if each.is_named]
    stated = types.instance(walk, node.child_by_field_name("type"), scope)
    values = assigned(walk, len(names), node.child_by_field_name("value"), scope)
    for name, value in zip(names, values, strict=True):
        scope.names[walk.text(name)] = (stated or value, False)
        walk.local(name)
    return facts.UNKNOWN


def _type_switch(walk: GoWalk, node: Node, scope: Scope) -> int:
    scope = Scope(scope, scope.owner)
    walk.field(node, "initializer", scope)
    subject = walk.field(node, "value", scope)
    for case in parts(node):
        if case.type not in ("type_case", "default_case"):
            continue
        listed = [each for each in case.children_by_field_name("type") if each.is_named]
        options = [types.instance(walk, each, scope) for each in listed]
        inner = Scope(scope, scope.owner)
        for alias in parts(node.child_by_field_name("alias")):
            narrowed = options[0] if len(options) == 1 else subject
            inner.names[walk.text(alias)] = (narrowed, False)
        for statement in parts(case)[len(listed) :]:
            walk.visit(statement, inner)
    return facts.UNKNOWN


HANDLERS: dict[str, Callable[[GoWalk, Node, Scope], int]] = {
    **dict.fromkeys(_LITERALS, lambda walk, node, scope: facts.OUTSIDE),
    **dict.fromkeys(_BLOCKS, _block),
    **dict.fromkeys(_TYPES, types.instance),
    "identifier": _use,
    "selector_expression": _use,
    "index_expression": _use,
    "call_expression": _call,
    "type_conversion_expression": _conversion,
    "type_assertion_expression": _assertion,
    "composite_literal": _composite,
    "func_literal": _closure,
    "parenthesized_expression": _first_part,
    "slice_expression": _first_part,
    "unary_expression": _unary,
    "short_var_declaration": _short_declaration,
    "receive_statement": _short_declaration,
    "range_clause": _short_declaration,
    "var_spec": _local,
    "const_spec": _local,
    "type_switch_statement": _type_switch,
}
