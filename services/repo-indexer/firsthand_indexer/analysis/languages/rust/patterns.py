"""Rust's patterns: each gives its variables the parts of a value."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from . import marks, types
from .scope import RustScope, RustWalk

_REST = "remaining_field_pattern"


def bind(walk: RustWalk, pattern: Node | None, subject: int, scope: RustScope) -> None:
    waiting = [(pattern, subject)] if pattern else []
    while waiting:
        node, value = waiting.pop()
        kind = node.type
        if kind in ("identifier", "self", "shorthand_field_identifier"):
            # By convention a name in upper case is a constant or a variant.
            if (name := walk.text(node))[:1].isupper():
                types.path(walk, node, marks.VALUE, facts.REFERENCE_SITE, scope)
            else:
                scope.names[name] = (value, False)
                walk.local(node)
        elif kind == "scoped_identifier":
            types.path(walk, node, marks.VALUE, facts.REFERENCE_SITE, scope)
        elif kind == "macro_invocation":
            walk.visit(node, scope)
        else:
            waiting += reversed(_parts(walk, node, value, scope))


def _parts(walk: RustWalk, node: Node, value: int, scope: RustScope) -> list[tuple[Node, int]]:
    """The patterns inside one, each with what it is matched against."""
    head = node.child_by_field_name("type")
    if node.type == "slice_pattern":
        item = walk.about(marks.ASSOCIATED, "Item", value)
        return [(each, value if each.type == "captured_pattern" else item) for each in parts(node)]
    if node.type not in ("tuple_pattern", "tuple_struct_pattern", "struct_pattern"):
        return [(each, value) for each in parts(node)]
    owner = types.path(walk, head, marks.TYPE, facts.REFERENCE_SITE, scope)
    inner = [each for each in node.children if each != head and (each.is_named or each.type == "_")]
    inner = [each for each in inner if not each.is_extra]
    found = []
    if node.type == "struct_pattern":
        for each in inner:
            if at := each.child_by_field_name("name"):
                field = walk.special(marks.PART, walk.text(at), owner, value)
                walk.site(facts.REFERENCE_SITE, field, scope.owner, at)
                found.append((each.child_by_field_name("pattern") or at, field))
        return found
    if head is None and len(inner) == 1 and node.children[-2].type != ",":
        return [(inner[0], value)]
    is_counted = True
    for position, each in enumerate(inner):
        is_counted = is_counted and each.type != _REST
        part = walk.special(marks.PART, str(position), owner, value)
        found.append((each, part if is_counted else facts.UNKNOWN))
    return found
