"""Rust's statements and expressions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from . import marks, patterns, types
from .scope import RustScope, RustWalk

_SCALARS = ("integer_literal", "float_literal", "char_literal", "boolean_literal")
_SKIPPED = (
    "attribute_item",
    "inner_attribute_item",
    "label",
    "lifetime",
    "line_comment",
    "block_comment",
)
_TRANSPARENT = (
    "parenthesized_expression",
    "reference_expression",
    "unary_expression",
    "unsafe_block",
    "else_clause",
    "const_block",
)
_TYPES = ("type_identifier", "scoped_type_identifier", "generic_type")
# Items that give a block names of its own.
_ITEMS = frozenset(
    {"use_declaration", "function_item", "struct_item", "enum_item", "trait_item", "type_item"}
    | {"const_item", "static_item", "mod_item", "macro_definition", "union_item"}
    | {"foreign_mod_item", "extern_crate_declaration"}
)
_ARITHMETIC = frozenset({"+", "-", "*", "/", "%", "&", "|", "^"})
_FILLERS = frozenset({"push", "push_back", "push_front", "insert"})


def _block(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope, statements = outer.inner(), parts(node)
    key = scope.owner.key
    if scope.holders[0][0] != key and any(each.type in _ITEMS for each in statements):
        scope.holders = ((key, walk.add(facts.DEFINITION, key)), *scope.holders)
    value = facts.UNKNOWN
    for each in statements:
        value = walk.visit(each, scope)
    return value


def _statement(walk: RustWalk, node: Node, scope: RustScope) -> int:
    value = walk.last(node, scope)
    return facts.UNKNOWN if node.children[-1].type == ";" else value


def use(walk: RustWalk, node: Node, scope: RustScope, site: int = facts.REFERENCE_SITE) -> int:
    if node.type in ("identifier", "self") and (local := scope.find(walk.text(node))):
        walk.local(node)
        return local[0]
    return types.path(walk, node, marks.VALUE, site, scope)


def field_of(walk: RustWalk, owner: int, at: Node, scope: RustScope) -> int:
    """A field and a method may share a name, so a field's MEMBER has a second operand."""
    member = walk.add(facts.MEMBER, walk.text(at), owner, facts.OUTSIDE)
    if at.type != "integer_literal":
        walk.site(facts.REFERENCE_SITE, member, scope.owner, at)
    return member


def method_of(walk: RustWalk, owner: int, at: Node, scope: RustScope) -> int:
    member = walk.add(facts.MEMBER, walk.text(at), owner)
    walk.site(facts.CALL_SITE, member, scope.owner, at)
    return member


def _field(walk: RustWalk, node: Node, scope: RustScope) -> int:
    return field_of(walk, walk.field(node, "value", scope), node.children[-1], scope)


def _call(walk: RustWalk, node: Node, scope: RustScope) -> int:
    function, stated = node.children[0], []
    if function.type == "generic_function":
        stated = types.arguments(walk, function.child_by_field_name("type_arguments"), scope)
        function = function.children[0]
    listed, at = node.child_by_field_name("arguments"), (function.children or [function])[-1]
    if function.type == "field_expression" and at.type == "field_identifier":
        callee = method_of(walk, walk.field(function, "value", scope), at, scope)
        arguments = _arguments(walk, listed, callee, scope)
        if arguments and walk.text(at) in _FILLERS:
            _rebind(walk, function.children[0], scope, marks.FILLED, arguments[-1])
    elif function.type == "scoped_identifier" and (before := function.child_by_field_name("path")):
        prefix = types.path(walk, before, marks.TYPE, facts.TYPE_SITE, scope)
        callee = walk.special(marks.PATH, marks.VALUE, walk.text(at), prefix)
        arguments = _arguments(walk, listed, callee, scope)
        if arguments and arguments[0]:
            callee = walk.special(marks.CHOSEN, callee, arguments[0])
        walk.site(facts.CALL_SITE, callee, scope.owner, at)
    else:
        is_name = function.type in ("identifier", "scoped_identifier")
        callee = (
            use(walk, function, scope, facts.CALL_SITE) if is_name else walk.visit(function, scope)
        )
        arguments = _arguments(walk, listed, callee, scope)
    result = walk.special(marks.CALL, callee, *arguments, *walk.type_arguments(stated))
    return walk.merged([*stated[:1], result]) if stated and walk.text(at) == "collect" else result


def _arguments(walk: RustWalk, listed: Node | None, callee: int, scope: RustScope) -> list[int]:
    given = [each for each in parts(listed) if each.type != "attribute_item"]
    values: list[int] = []
    for position, each in enumerate(given):
        inner = each.children[-1] if each.type == "reference_expression" else each
        if inner.type == "closure_expression":
            slot = f"{position}/{len(given)}"
            expected = walk.add(facts.EXPECTED, slot, callee, *values[: facts.MAX_ARGUMENTS])
            values.append(_closure(walk, inner, scope, expected))
        else:
            values.append(walk.visit(each, scope))
    return values


def _closure(walk: RustWalk, node: Node, outer: RustScope, expected: int = facts.UNKNOWN) -> int:
    scope = outer.inner()
    listed = node.child_by_field_name("parameters")
    given = [each for each in (listed.children if listed else ()) if each.type not in ("|", ",")]
    for position, each in enumerate(given):
        value = walk.derive(facts.PARAMETER, str(position), expected)
        if each.type == "parameter":
            value = walk.merged(
                [types.instance(walk, each.child_by_field_name("type"), scope), value]
            )
        patterns.bind(
            walk,
            each.child_by_field_name("pattern") if each.type == "parameter" else each,
            value,
            scope,
        )
    stated = types.instance(walk, node.child_by_field_name("return_type"), scope)
    return walk.add(facts.FUNCTION, "", walk.merged([stated, walk.field(node, "body", scope)]))


def _rebind(walk: RustWalk, variable: Node, scope: RustScope, kind: str, value: int) -> None:
    """Note what a later statement shows of a local's type, as `push` does of a new Vec's."""
    if variable.type != "identifier" or value <= facts.OUTSIDE:
        return
    name, holder = walk.text(variable), scope
    while name not in holder.names and isinstance(holder.parent, RustScope):
        holder = holder.parent
    earlier = holder.names.get(name)
    if earlier and walk.builder.expressions[earlier[0]][1] != kind:
        holder.names[name] = (walk.special(kind, earlier[0], value), False)


def _assignment(walk: RustWalk, node: Node, scope: RustScope) -> int:
    walk.field(node, "left", scope)
    _rebind(walk, node.children[0], scope, marks.MERGED, walk.field(node, "right", scope))
    return facts.OUTSIDE


def _let(walk: RustWalk, node: Node, scope: RustScope) -> int:
    stated = types.instance(walk, node.child_by_field_name("type"), scope)
    value = walk.field(node, "value", scope)
    walk.field(node, "alternative", scope)
    is_whole = stated and "_" not in walk.field_text(node, "type")
    value = stated if is_whole else walk.merged([stated, value])
    patterns.bind(walk, node.child_by_field_name("pattern"), value, scope)
    return facts.UNKNOWN


def _if(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope = outer.inner()
    walk.field(node, "condition", scope)
    body = walk.field(node, "consequence" if node.type == "if_expression" else "body", scope)
    return walk.merged([body, walk.field(node, "alternative", outer)])


def _match(walk: RustWalk, node: Node, outer: RustScope) -> int:
    subject, values = walk.field(node, "value", outer), []
    for arm in parts(node.child_by_field_name("body")):
        scope, pattern = outer.inner(), arm.child_by_field_name("pattern")
        if pattern is None:
            walk.visit(arm, outer)
            continue
        patterns.bind(walk, pattern.children[0], subject, scope)
        walk.field(pattern, "condition", scope)
        values.append(walk.field(arm, "value", scope))
    return walk.merged(values)


def _for(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope, item = (
        outer.inner(),
        walk.about(marks.ASSOCIATED, "Item", walk.field(node, "value", outer)),
    )
    patterns.bind(walk, node.child_by_field_name("pattern"), item, scope)
    walk.field(node, "body", scope)
    return facts.OUTSIDE


def _struct(walk: RustWalk, node: Node, scope: RustScope) -> int:
    built = types.path(walk, node.child_by_field_name("name"), marks.TYPE, facts.CALL_SITE, scope)
    for each in parts(node.child_by_field_name("body")):
        is_short = each.type == "shorthand_field_initializer"
        at = each.children[-1] if is_short else each.child_by_field_name("field")
        if at and at.type != "integer_literal":
            field = walk.special(marks.PART, walk.text(at), built, facts.UNKNOWN)
            walk.site(facts.REFERENCE_SITE, field, scope.owner, at)
        if not is_short:
            walk.last(each, scope)
    return walk.special(marks.APPLIED, built)


def _index(walk: RustWalk, node: Node, scope: RustScope) -> int:
    owner, *_ = (walk.visit(each, scope) for each in parts(node))
    is_range = parts(node)[-1].type == "range_expression"
    return owner if is_range else walk.about(marks.ASSOCIATED, "Output", owner)


def _binary(walk: RustWalk, node: Node, scope: RustScope) -> int:
    left = walk.field(node, "left", scope)
    walk.field(node, "right", scope)
    return left if walk.field_text(node, "operator") in _ARITHMETIC else facts.OUTSIDE


def _cast(walk: RustWalk, node: Node, scope: RustScope) -> int:
    value = walk.field(node, "value", scope)
    return types.instance(walk, node.child_by_field_name("type"), scope) or value


def _tuple(walk: RustWalk, node: Node, scope: RustScope) -> int:
    return walk.add(facts.TUPLE, "", *(walk.visit(each, scope) for each in parts(node)))


def _array(walk: RustWalk, node: Node, scope: RustScope) -> int:
    length, items = node.child_by_field_name("length"), [walk.visit(n, scope) for n in parts(node)]
    return walk.built_in("Slice", walk.merged(items[: 1 if length else 2]))


def _range(walk: RustWalk, node: Node, scope: RustScope) -> int:
    walk.children(node, scope)
    return walk.built_in("Iter", facts.OUTSIDE)


HANDLERS: dict[str, Callable[[Any, Node, RustScope], int]] = {
    **dict.fromkeys(_SCALARS, lambda walk, node, scope: facts.OUTSIDE),
    **dict.fromkeys(_SKIPPED, lambda walk, node, scope: facts.UNKNOWN),
    **dict.fromkeys(
        ("string_literal", "raw_string_literal"), lambda walk, *_: walk.built_in("Str")
    ),
    **dict.fromkeys(_TRANSPARENT, RustWalk.last),
    **dict.fromkeys(_TYPES, types.instance),
    **dict.fromkeys(("identifier", "self", "scoped_identifier"), use),
    "block": _block,
    "expression_statement": _statement,
    "field_expression": _field,
    "call_expression": _call,
    "closure_expression": _closure,
    "assignment_expression": _assignment,
    "let_declaration": _let,
    "let_condition": _let,
    "if_expression": _if,
    "while_expression": _if,
    "match_expression": _match,
    "for_expression": _for,
    "struct_expression": _struct,
    "index_expression": _index,
    "binary_expression": _binary,
    "type_cast_expression": _cast,
    "tuple_expression": _tuple,
    "array_expression": _array,
    "range_expression": _range,
    "async_block": RustWalk.last,
    "try_expression": lambda walk, node, scope: walk.about(marks.TRIED, walk.last(node, scope)),
    "await_expression": lambda walk, node, scope: walk.about(marks.AWAITED, walk.last(node, scope)),
}
