"""TypeScript's types, as expressions for the values that have them."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.facts import OUTSIDE, UNKNOWN

from . import unions
from .scope import (
    PROVEN,
    Handler,
    ScriptScope,
    ScriptWalk,
    define,
    definition_of,
    has_token,
    key_text,
    named,
)

_NO_TYPE = frozenset({"any", "unknown", "object", "never", "void", "null", "undefined"})
# Built-in generics whose members are those of their first argument.
_TRANSPARENT = frozenset(
    {"Exclude", "NoInfer", "NonNullable", "Omit", "Partial", "Pick", "Readonly", "Required"}
)
_OPERATORS = {"ReturnType": facts.CALL, "Awaited": facts.AWAIT, "InstanceType": facts.INSTANCE}
_COMBINATIONS = frozenset({"union_type", "intersection_type", "parenthesized_type"})
_HOLD_THEIR_OWN = facts.CLASS_KINDS | {"module", "namespace"}
_MAPPED_LENGTH = 500
_MAPPED = re.compile(
    r"[^[]*\[(?P<key>\w+) in "
    r"(?:[^]]*?keyof (?P<of>\w+)(?s:.*?)\b(?P=of)|[^:]*: (?P<picked>\w+))\[(?P=key)\]"
)
_NAMELESS_MEMBERS = {"call_signature": "()", "construct_signature": "()", "index_signature": "[]"}


def type_parameters(walk: ScriptWalk, node: Node, scope: ScriptScope) -> list[int]:
    """Bind a declaration's `<T extends Bound = Default>` in its own scope."""
    variables = []
    for each in parts(node.child_by_field_name("type_parameters")):
        name = walk.field_text(each, "name")
        scope.names[name] = (UNKNOWN, False)
        constraint, default = (
            walk.field(each, "constraint", scope),
            walk.field(each, "value", scope),
        )
        variables.append(walk.add(facts.TYPE_VARIABLE, name, constraint or default))
        scope.names[name] = (variables[-1], False)
    return variables


def type_arguments(walk: ScriptWalk, node: Node, scope: ScriptScope) -> list[int]:
    return [walk.visit(each, scope) for each in parts(node.child_by_field_name("type_arguments"))]


def reference(walk: ScriptWalk, node: Node, scope: ScriptScope, site: int = facts.TYPE_SITE) -> int:
    """A type by its name, perhaps with arguments."""
    if node.type != "generic_type":
        return walk.derive(facts.INSTANCE, "", named(walk, node, scope, site))
    at = node.child_by_field_name("name")
    name = walk.text(at) if at else ""
    arguments = type_arguments(walk, node, scope)
    if arguments and not scope.find(name):
        if name in _TRANSPARENT:
            return arguments[0]
        if name in _OPERATORS:
            return walk.derive(_OPERATORS[name], "", arguments[0])
        if name == "Extract":
            return walk.add(facts.FIRST, "", *arguments)
    return walk.derive(facts.INSTANCE, "", named(walk, at, scope, site), *arguments)


def parameter_label(walk: ScriptWalk, node: Node) -> tuple[str, Node]:
    """A parameter's label, as `calls.Signature` reads it, and the pattern that it binds."""
    pattern = node.child_by_field_name("pattern") or node.child_by_field_name("left") or node
    if pattern.type == "rest_pattern":
        return "*_", pattern
    is_optional = node.type in ("optional_parameter", "assignment_pattern")
    return "_?" if is_optional or node.child_by_field_name("value") else "_", pattern


def labelled(walk: ScriptWalk, label: str, stated: int) -> int:
    """A rest parameter is declared as the array, but each argument is one of its items."""
    taken = walk.derive(facts.ITEM, "", stated) if label.startswith("*") else stated
    return walk.add(facts.LABELLED, label, taken)


def function(walk: ScriptWalk, variables: list[int], result: int, labels: list[int]) -> int:
    own = " ".join(walk.builder.expressions[each][1] for each in variables)
    return walk.add(facts.FUNCTION, own, result, *labels)


def _signature(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    """A function type, or a member's signature that has no body."""
    scope = scope.block()
    variables = type_parameters(walk, node, scope)
    labels = []
    for each in parts(node.child_by_field_name("parameters")):
        label, pattern = parameter_label(walk, each)
        stated = walk.field(each, "type", scope)
        if pattern.type != "this":
            labels.append(labelled(walk, label, stated))
    result = node.child_by_field_name("return_type") or node.child_by_field_name("type")
    return function(walk, variables, walk.visit(result, scope), labels)


def members(
    walk: ScriptWalk, body: Node | None, scope: ScriptScope, owner: Draft | None
) -> dict[str, int]:
    """The members of an object type by name. With an owner, the named ones are definitions."""
    found: dict[str, int] = {}
    drafts: dict[str, Draft] = {}
    for each in parts(body):
        at = None if each.type == "index_signature" else each.child_by_field_name("name")
        name = key_text(walk, at) if at else _NAMELESS_MEMBERS.get(each.type, "")
        tokens = (
            {child.type for child in each.children} if each.type == "method_signature" else set()
        )
        is_method = bool(tokens) and tokens.isdisjoint(("get", "set"))
        if at and owner and name not in drafts:
            drafts[name] = define(walk, owner, "method" if is_method else "attribute", at, each)
            drafts[name].signature = walk.builder.signature(each.start_byte, each.end_byte)
            drafts[name].flags |= facts.DECLARED
        inner = ScriptScope(scope, drafts[name]) if name in drafts else scope
        value = member_type(walk, each, inner)
        if tokens and not is_method:
            value = walk.builder.expressions[value][2]
        if name in drafts:
            drafts[name].value = walk.any_of([drafts[name].value, value])
            drafts[name].end = each.end_byte
            found[name] = walk.add(facts.DEFINITION, drafts[name].key)
        elif name:
            found[name] = walk.any_of([found.get(name, UNKNOWN), value])
    return found


def member_type(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    if node.type == "property_signature":
        return unions.tagged(
            walk, node.child_by_field_name("type"), walk.field(node, "type", scope)
        )
    if node.type != "index_signature":
        return _signature(walk, node, scope)
    scope = scope.block()
    for clause in parts(node):
        if clause.type == "mapped_type_clause":
            scope.names[walk.field_text(clause, "name")] = (OUTSIDE, False)
            walk.field(clause, "type", scope)
    return walk.add(facts.FUNCTION, "", walk.field(node, "type", scope))


def record(walk: ScriptWalk, properties: dict[str, int]) -> int:
    labels = [walk.add(facts.LABELLED, name, value) for name, value in properties.items()]
    return walk.add(facts.RECORD, "", *labels)


def combination(
    walk: ScriptWalk, node: Node, scope: ScriptScope, owner: Draft | None = None
) -> int:
    """A union or an intersection: either way, a member of any part may be used."""
    found, pending = [], [(node, False)]
    while pending:
        each, is_a_choice = pending.pop()
        if each.type in _COMBINATIONS:
            is_a_choice |= each.type == "union_type"
            pending += [(part, is_a_choice) for part in reversed(parts(each))]
        elif each.type == "object_type":
            found.append(_object(walk, each, scope, owner, is_a_choice=is_a_choice))
        else:
            found.append(walk.visit(each, scope))
    return walk.any_of(found)


def _object(
    walk: ScriptWalk,
    node: Node,
    scope: ScriptScope,
    owner: Draft | None = None,
    *,
    is_a_choice: bool = False,
) -> int:
    """An object type. One inside a definition, as a property's or a parameter's, has its members
    there; but in a class or a module they would be taken for its own."""
    is_nested = owner is None and scope.holder.kind not in _HOLD_THEIR_OWN
    properties = members(walk, node, scope, scope.holder if is_nested else owner)
    for value in properties.values() if is_nested else ():
        if draft := definition_of(walk, value):
            draft.flags |= facts.SECONDARY
    # `{ [K in keyof T]: T[K] }` has the members of T, and so mostly has one that changes `T[K]`.
    mapped = _MAPPED.match(walk.text(node)[:_MAPPED_LENGTH]) if list(properties) == ["[]"] else None
    if mapped and (binding := scope.find(mapped["of"] or mapped["picked"])):
        return walk.derive(facts.INSTANCE, "", binding[0])
    signatures = () if is_a_choice else (e for e in parts(node) if e.type == "property_signature")
    if keys := [walk.field_text(each, "name") for each in signatures if not has_token(each, "?")]:
        listed = walk.add(facts.LABELLED, " ".join(filter(str.isidentifier, keys)), UNKNOWN)
        properties = {unions.REQUIRED: listed, **properties}
    return record(walk, properties)


def _plain(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return UNKNOWN if walk.text(node) in _NO_TYPE else OUTSIDE


def _array(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return walk.add(facts.BUILTIN, "Array", walk.last(node, scope))


def _tuple(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    items = [each.child_by_field_name("type") or each for each in parts(node)]
    return walk.add(facts.TUPLE, "", *(walk.visit(each, scope) for each in items))


def _lookup(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    owner, index = parts(node)[0], parts(node)[-1]
    value = walk.visit(owner, scope)
    literal = index.named_child(0) if index.type == "literal_type" else None
    if literal is not None and literal.type == "string":
        member = walk.add(facts.FIRST, "", walk.member(value, key_text(walk, literal)))
        walk.site(facts.REFERENCE_SITE, member, scope.owner, literal)
        return member
    walk.visit(index, scope)
    item = walk.derive(facts.ITEM, "", value)
    if index.type != "index_type_query":
        return item
    return walk.add(facts.FIRST, "", item, walk.derive(facts.SPECIAL, unions.ANY_PROPERTY, value))


def _conditional(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    """Which branch holds is not worked out, so it is either."""
    scope = scope.block()
    walk.field(node, "left", scope)
    walk.field(node, "right", scope)
    return walk.any_of([walk.field(node, each, scope) for each in ("consequence", "alternative")])


def _infer(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    name, *constraint = parts(node)
    scope.names[walk.text(name)] = (walk.visit(next(iter(constraint), None), scope), False)
    return UNKNOWN


def _predicate(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    return record(walk, {PROVEN: walk.field(node, "type", scope)})


def _this(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    home = scope.frame.home
    return walk.add(facts.SELF, home.key) if home else UNKNOWN


TYPES: dict[str, Handler] = {
    "object_type": _object,
    "array_type": _array,
    "tuple_type": _tuple,
    "lookup_type": _lookup,
    "conditional_type": _conditional,
    "infer_type": _infer,
    "type_predicate": _predicate,
    "this_type": _this,
    **dict.fromkeys(_COMBINATIONS, combination),
    **dict.fromkeys(("type_identifier", "nested_type_identifier", "generic_type"), reference),
    **dict.fromkeys(("function_type", "constructor_type"), _signature),
    **dict.fromkeys(("predefined_type", "literal_type"), _plain),
    **dict.fromkeys(
        (
            *("type_annotation", "opting_type_annotation", "omitting_type_annotation"),
            *("type_predicate_annotation", "asserts_annotation", "asserts", "constraint"),
            *("default_type", "readonly_type", "optional_type", "type_query"),
        ),
        Walk.last,
    ),
}
