"""Classes, interfaces, enums and type aliases."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import UNKNOWN

from . import jsdoc, types, unions
from .functions import FUNCTIONS, describe, expecting, function
from .scope import Frame, ScriptScope, ScriptWalk, declare, define, has_token, key_text, named

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition"})


def _declared(
    walk: ScriptWalk, node: Node, scope: ScriptScope, kind: str
) -> tuple[Draft, ScriptScope]:
    """A named declaration, and the scope of its type parameters."""
    draft = define(walk, scope.owner, kind, node.child_by_field_name("name") or node, node)
    declare(walk, draft, scope)
    describe(walk, draft, node, node)
    inner = ScriptScope(scope, draft, Frame(home=draft))
    draft.type_parameters = types.type_parameters(walk, node, inner)
    return draft, inner


def class_declaration(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    draft, inner = _declared(walk, node, scope, "class")
    return _class(walk, node, draft, inner)


def class_expression(
    walk: ScriptWalk, node: Node, scope: ScriptScope, draft: Draft | None = None
) -> int:
    """A class as a value. `draft` is the variable that it is assigned to."""
    name = node.child_by_field_name("name")
    if draft is None:
        draft = define(walk, scope.holder, "class", name or node, node, "" if name else "(class)")
        describe(walk, draft, node, node)
    inner = ScriptScope(scope, draft, Frame(home=draft))
    if name:
        inner.names[walk.text(name)] = (walk.add(facts.DEFINITION, draft.key), True)
    draft.type_parameters = types.type_parameters(walk, node, inner)
    return _class(walk, node, draft, inner)


def _class(walk: ScriptWalk, node: Node, draft: Draft, inner: ScriptScope) -> int:
    for each in parts(node):
        if each.type == "decorator":
            walk.visit(each, inner)
        elif each.type == "class_heritage":
            for clause in parts(each):
                draft.bases += _bases(walk, clause, inner)
    own = walk.add(facts.SELF, draft.key)
    known: dict[tuple[str, bool], Draft] = {}
    decorators: list[Node] = []
    for each in parts(node.child_by_field_name("body")):
        if each.type == "decorator":
            decorators.append(each)
            continue
        tokens = {child.type for child in each.children}
        is_static = "static" in tokens or "static get" in tokens
        this = walk.add(facts.CLASS_OF, "", own) if is_static else own
        scope = ScriptScope(inner, draft, Frame(this, draft))
        at = each.child_by_field_name("name") or each.child_by_field_name("property")
        if at is None or each.type not in _METHODS | _FIELDS:
            _nameless(walk, each, draft, scope)
            continue
        slot = (key_text(walk, at), is_static)
        if slot not in known:
            known[slot] = define(walk, draft, "attribute", at, each)
            known[slot].flags |= facts.STATIC if is_static else 0
        member = scope.owner = scope.holder = known[slot]
        for decorator in [*decorators, *each.children_by_field_name("decorator")]:
            walk.visit(decorator, scope)
            member.start = min(member.start, decorator.start_byte)
        decorators = []
        if at.type == "computed_property_name":
            walk.children(at, scope)
        if each.type in _FIELDS:
            initialise(walk, member, each, each.child_by_field_name("value"), scope)
        elif tokens & {"get", "set", "static get"}:
            _accessor(walk, each, member, scope)
        else:
            member.kind = "method"
            overload(walk, each, member, scope)
    return walk.add(facts.DEFINITION, draft.key)


def _bases(walk: ScriptWalk, clause: Node, scope: ScriptScope) -> list[int]:
    if clause.type == "implements_clause":
        return [types.reference(walk, each, scope, facts.IMPLEMENT_SITE) for each in parts(clause)]
    base = named(walk, clause.child_by_field_name("value") or clause, scope, facts.INHERIT_SITE)
    return [walk.derive(facts.INSTANCE, "", base, *types.type_arguments(walk, clause, scope))]


def _nameless(walk: ScriptWalk, node: Node, draft: Draft, scope: ScriptScope) -> None:
    if node.type == "index_signature":
        draft.bases.append(types.record(walk, {"[]": types.member_type(walk, node, scope)}))
    else:
        walk.visit(node, scope)


def _accessor(walk: ScriptWalk, node: Node, member: Draft, scope: ScriptScope) -> None:
    signature = function(walk, node, scope, member, this=scope.frame.this)
    is_getter = not parts(node.child_by_field_name("parameters"))
    if is_getter:
        member.value = walk.builder.expressions[signature][2]
    if is_getter or not member.signature:
        describe(walk, member, node, node)
    member.kind, member.end = "property", node.end_byte


def overload(walk: ScriptWalk, node: Node, draft: Draft, scope: ScriptScope) -> None:
    """Add a signature or the implementation. Callers see the signatures, if there are any."""
    this = scope.frame.this if draft.kind == "method" else UNKNOWN
    if draft.kind == "function" and draft.name[:1].isupper():  # A constructor of the older kind.
        this = walk.add(facts.SELF, draft.key)
    signature = function(walk, node, scope, draft, this=this)
    has_body = node.child_by_field_name("body") is not None
    if has_body or not draft.signature:
        describe(walk, draft, node, node)
        draft.at = (node.child_by_field_name("name") or node).start_byte
    if not has_body or not draft.value:
        draft.value = walk.any_of([draft.value, signature])
    draft.end = node.end_byte
    draft.flags = draft.flags & ~facts.OVERLOADED if has_body else draft.flags | facts.OVERLOADED


def initialise(
    walk: ScriptWalk, draft: Draft, node: Node, value: Node | None, scope: ScriptScope
) -> None:
    """Give a variable or a field its value. One that holds a function or a class is that thing."""
    around, scope = scope, scope.block()
    scope.holder = draft
    stated = walk.field(node, "type", ScriptScope(around, draft))
    stated = stated or jsdoc.stated(walk, node.start_byte, around).get(jsdoc.VALUE, UNKNOWN)
    if value is not None and value.type in FUNCTIONS:
        draft.kind = "method" if draft.kind == "attribute" else "function"
        own = function(walk, value, scope, draft, stated, around.frame.this)
        draft.value = walk.add(facts.FIRST, "", stated, own) if stated else own
        describe(walk, draft, node, value)
    elif value is not None and value.type == "class":
        draft.kind = "class"
        class_expression(walk, value, scope, draft)
        describe(walk, draft, node, value)
    else:
        held = expecting(walk, value, scope, stated, draft)
        draft.value = stated if stated or node.child_by_field_name("type") else held
        draft.flags |= facts.DECLARED if stated else 0
        if draft.kind == "attribute" and (stated or has_token(node, "readonly")):
            draft.value = unions.tagged(
                walk, node.child_by_field_name("type") or value, draft.value
            )
        draft.signature = walk.builder.statement(node.start_byte, node.end_byte)


def interface(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    draft, inner = _declared(walk, node, scope, "interface")
    members = types.members(walk, node.child_by_field_name("body"), inner, draft)
    # Call and index signatures have no names to be defined under, so they form a first base.
    if nameless := {name: members[name] for name in members if name in ("()", "[]")}:
        draft.bases.append(types.record(walk, nameless))
    for clause in parts(node):
        if clause.type == "extends_type_clause":
            draft.bases += [
                types.reference(walk, each, inner, facts.INHERIT_SITE) for each in parts(clause)
            ]
    return UNKNOWN


def alias(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    draft, inner = _declared(walk, node, scope, "type")
    inner.frame.home = None
    draft.signature = walk.builder.statement(node.start_byte, node.end_byte)
    if value := node.child_by_field_name("value"):
        draft.value = types.combination(walk, value, inner, draft)
    return UNKNOWN


def enum(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    draft, inner = _declared(walk, node, scope, "enum")
    for each in parts(node.child_by_field_name("body")):
        member = define(walk, draft, "attribute", each.child_by_field_name("name") or each, each)
        member.signature = walk.builder.statement(each.start_byte, each.end_byte)
        member.value = facts.OUTSIDE
        declare(walk, member, inner)
        walk.field(each, "value", inner)
    return UNKNOWN
