"""What binds a name in Python, but for `def`, `class` and `import`: assignments and parameters."""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.facts import UNKNOWN

from .scope import PythonScope, PythonWalk

_UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_STARS = {"list_splat_pattern": "*", "dictionary_splat_pattern": "**"}


class Parameter(NamedTuple):
    name: str
    label: str  # As `calls.Signature` reads it.
    at: Node
    annotation: Node | None


def parameters(walk: PythonWalk, node: Node | None, scope: PythonScope) -> list[Parameter]:
    """A function's parameters. Their defaults are visited, in the scope around the function."""
    found = []
    for each in node.named_children if node else ():
        kind = each.type
        if kind == "identifier":
            name = walk.text(each)
            found.append(Parameter(name, name, each, None))
            walk.local(each)
        elif kind == "keyword_separator":
            found.append(Parameter("*", "*", each, None))
        elif each.named_child_count:
            at = each if kind in _STARS else each.named_children[0]
            stars = _STARS.get(at.type, "")
            name = walk.text(at).lstrip("* ")
            walk.local(at)
            default = each.child_by_field_name("value")
            walk.visit(default, scope)
            label = stars + name + ("?" if default else "")
            found.append(Parameter(name, label, at, each.child_by_field_name("type")))
    return found


def element(walk: PythonWalk, iterable: int) -> int:
    iterator = walk.call_method(iterable, "__iter__")
    return walk.call_method(iterator, "__next__")


def assign(
    walk: PythonWalk, target: Node | None, value: int, scope: PythonScope, stated: int = UNKNOWN
) -> Draft | None:
    """Bind an assignment's target, and return the definition that this made, if any."""
    pending = [(target, value)] if target else []
    while pending:
        node, value = pending.pop()
        kind = node.type
        made = None
        if kind == "identifier":
            made = _assign_name(walk, node, value, scope, stated)
        elif kind == "attribute":
            made = _assign_attribute(walk, node, value, scope, stated)
        elif kind in _UNPACKING:
            items = [
                (each, walk.derive(facts.ITEM, str(n), value)) for n, each in enumerate(parts(node))
            ]
            starred = next(
                (n for n, (each, _) in enumerate(items) if "splat" in each.type), len(items)
            )
            pending += reversed(items[:starred] + [(each, UNKNOWN) for each, _ in items[starred:]])
        elif kind in ("as_pattern_target", "parenthesized_expression", "list_splat_pattern"):
            pending += [(each, value) for each in parts(node)]
        else:
            walk.visit(node, scope)
        if node is target and not pending:
            return made
    return None


def _assign_name(
    walk: PythonWalk, node: Node, value: int, scope: PythonScope, stated: int
) -> Draft | None:
    name = walk.text(node)
    if scope.is_local:
        walk.local(node)
        if stated:
            scope.declared[name] = stated
        declared = scope.declared.get(name)
        if declared is None:
            scope.bind(name, (value, False))
        elif declared:
            # What is assigned is more exact than what was declared, unless it is a bare container.
            is_literal = walk.builder.expressions[value][0] in (
                facts.BUILTIN,
                facts.TUPLE,
                facts.OUTSIDE,
            )
            order = (declared, value) if stated or is_literal else (value, declared)
            scope.bind(name, (walk.add(facts.FIRST, "", *order), False))
        elif (outer := scope.find(name)) and outer[1]:
            _assign_again(walk, node, outer[0], value, scope)
        return None
    binding = scope.names.get(name)
    if binding is not None and binding[1]:
        _assign_again(walk, node, binding[0], value, scope)
        return None
    in_class = scope.owner.kind != "module"
    kind = "attribute" if in_class else "constant" if name.isupper() else "variable"
    # One name is one variable, whichever branches assign to it.
    draft = walk.builder.drafts.get(f"{scope.owner.key}.{name}" if in_class else name)
    if draft is not None and draft.kind == kind:
        scope.bind(name, (walk.add(facts.DEFINITION, draft.key), True))
        _assign_again(walk, node, scope.names[name][0], value, scope)
        return None
    draft = _define(walk, scope.owner, node, kind, value, stated)
    if in_class:
        draft.flags |= facts.STATIC
    scope.bind(name, (walk.add(facts.DEFINITION, draft.key), True))
    return draft


def _assign_again(walk: PythonWalk, node: Node, named: int, value: int, scope: PythonScope) -> None:
    walk.site(facts.REFERENCE_SITE, named, scope.owner, node)
    operator, key, *_ = walk.builder.expressions[named]
    if operator == facts.DEFINITION:
        _widen(walk, walk.builder.drafts[key], value)


def _widen(walk: PythonWalk, draft: Draft, value: int) -> None:
    if draft.kind in ("attribute", "variable", "constant") and not draft.flags & facts.DECLARED:
        draft.value = walk.any_of([draft.value, value])


def _assign_attribute(
    walk: PythonWalk, node: Node, value: int, scope: PythonScope, stated: int
) -> Draft | None:
    owner, at = node.named_children[0], node.named_children[-1]
    binding = scope.find(walk.text(owner)) if owner.type == "identifier" else None
    receiver = walk.builder.expressions[binding[0] if binding else UNKNOWN]
    if receiver[0] == facts.CLASS_OF:
        receiver = walk.builder.expressions[receiver[2]]
    if receiver[0] != facts.SELF:
        walk.visit(node, scope)
        return None
    home, name = walk.builder.drafts[receiver[1]], walk.text(at)
    if known := walk.builder.drafts.get(f"{home.key}.{name}"):
        _widen(walk, known, stated or value)
        walk.visit(node, scope)
        return None
    if home.bases:
        inherited = walk.add(facts.MEMBER, name, walk.add(facts.SUPER, home.key))
        walk.site(facts.REFERENCE_SITE, walk.add(facts.FIRST, "", inherited), scope.owner, at)
    draft = _define(walk, home, at, "attribute", value, stated)
    draft.flags |= facts.ASSIGNED
    return draft


def _define(walk: PythonWalk, parent: Draft, at: Node, kind: str, value: int, stated: int) -> Draft:
    draft = walk.builder.define(parent, walk.text(at), kind, at, at)
    draft.signature = draft.name
    draft.value = stated or value
    if stated:
        draft.flags |= facts.DECLARED
    return draft
