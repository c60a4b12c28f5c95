"""Assignments, by which JavaScript also defines: exports, prototypes and fields of `this`."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.facts import UNKNOWN

from . import jsdoc
from .classes import initialise
from .functions import FUNCTIONS, expecting
from .modules import exported_value, is_require
from .scope import WHOLE_MODULE, Frame, ScriptScope, ScriptWalk, define, definition_of, is_typed

_EXPORTS = ("exports", "module.exports")


def assignment(walk: ScriptWalk, node: Node, scope: ScriptScope) -> int:
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if left is None or right is None:
        return walk.children(node, scope)
    if left.type == "member_expression" and node.type == "assignment_expression":
        defined = _define_member(walk, node, left, right, scope)
        if defined is not None:
            return defined
    target = walk.visit(left, scope)
    is_open = target in scope.open
    value = expecting(walk, right, scope, UNKNOWN if is_open else target)
    draft = definition_of(walk, target)
    _widen(walk, draft.value if draft else target, value, scope)
    return value


def open_value(walk: ScriptWalk, scope: ScriptScope, *first: int) -> int:
    """The value of a name with no stated type, which later assignments add to."""
    index = walk.builder.reserve()
    walk.builder.expressions[index] = (facts.UNION, "", *first)
    scope.open.add(index)
    return index


def _widen(walk: ScriptWalk, index: int, value: int, scope: ScriptScope) -> None:
    if index in scope.open and value and value not in walk.builder.expressions[index][2:]:
        walk.builder.expressions[index] += (value,)


def _define_member(
    walk: ScriptWalk, node: Node, left: Node, right: Node, scope: ScriptScope
) -> int | None:
    owner, at = walk.field_text(left, "object"), left.named_children[-1]
    if walk.text(left) == "module.exports":
        is_chained = right.type == "assignment_expression"
        value = walk.visit(right, scope) if is_chained else exported_value(walk, node, right, scope)
        walk.builder.exports[WHOLE_MODULE] = value
        return value
    if owner in _EXPORTS and not scope.find(owner):
        if right.type in ("identifier", "member_expression", "assignment_expression") or is_require(
            walk, right
        ):
            value = walk.visit(right, scope)
        else:
            value = _attach(walk, walk.builder.module, "variable", node, scope, UNKNOWN)
        walk.builder.exports[walk.text(at)] = value
        return value
    if owner == "this":
        return _define_field(walk, node, at, scope)
    binding = scope.find(owner.removesuffix(".prototype"))
    parent = definition_of(walk, binding[0]) if binding else None
    if (
        parent is None
        or binding is None
        or right.type not in FUNCTIONS
        or parent.parent != scope.owner.key
    ):
        return None
    walk.field(left, "object", scope)
    if owner.endswith(".prototype") and parent.kind in ("function", "class"):
        parent.kind = "class"
        return _attach(walk, parent, "attribute", node, scope, walk.add(facts.SELF, parent.key))
    method = _attach(walk, parent, "attribute", node, scope, binding[0])
    if parent.kind in ("variable", "constant"):
        parent.value = _extended(
            walk, parent.value, walk.add(facts.LABELLED, walk.text(at), method)
        )
    return method


def _extended(walk: ScriptWalk, value: int, label: int) -> int:
    """A variable's value with one more property."""
    operator, _, *operands = walk.builder.expressions[value]
    return walk.add(facts.RECORD, "", *(operands if operator == facts.RECORD else [value]), label)


def _attach(
    walk: ScriptWalk, parent: Draft, kind: str, node: Node, scope: ScriptScope, this: int
) -> int:
    draft = define(walk, parent, kind, node.named_children[0].named_children[-1], node)
    draft.flags = parent.flags & facts.LOCAL
    home = parent if parent.kind == "class" else None
    inner = ScriptScope(scope, scope.owner, Frame(this, home))
    initialise(walk, draft, node, node.child_by_field_name("right"), inner)
    return walk.add(facts.DEFINITION, draft.key)


def _define_field(walk: ScriptWalk, node: Node, at: Node, scope: ScriptScope) -> int | None:
    """JavaScript need not declare a field. TypeScript must, so there it is an inherited one."""
    operator, key, *_ = walk.builder.expressions[scope.frame.this]
    if operator != facts.SELF:
        return None
    known = walk.builder.drafts.get(f"{key}.{walk.text(at)}")
    if known is None and not is_typed(walk):
        known = define(walk, walk.builder.drafts[key], "attribute", at, node)
        known.signature = walk.builder.statement(node.start_byte, node.end_byte)
        known.flags |= facts.ASSIGNED
        known.value = jsdoc.stated(walk, node.start_byte, scope).get(jsdoc.VALUE, UNKNOWN)
    elif known is None or known.kind != "attribute" or known.flags & facts.DECLARED:
        return None
    else:
        walk.field(node, "left", scope)
    value = walk.field(node, "right", scope)
    known.value = walk.any_of([known.value, value])
    return value
