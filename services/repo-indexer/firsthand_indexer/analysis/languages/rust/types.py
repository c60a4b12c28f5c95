"""Rust's paths, types and type parameters, as expressions."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from . import marks
from .scope import RustScope, RustWalk

SCOPED = ("scoped_identifier", "scoped_type_identifier")
GENERIC = ("generic_type", "generic_type_with_turbofish")
_NAMES = ("identifier", "type_identifier", "self", "super", "crate", "metavariable")
# Types that have the methods of the one inside them, and the field that holds it.
_TRANSPARENT = {
    "reference_type": "type",
    "pointer_type": "type",
    "dynamic_type": "trait",
    "abstract_type": "trait",
    "higher_ranked_trait_bound": "type",
}
_KEYWORDS = frozenset({"self", "super", "crate", "$crate"})


def path(walk: RustWalk, node: Node | None, table: str, site: int, scope: RustScope) -> int:
    """What a path names. Its last name is a site of the given kind, and the others references."""
    if node is None:
        return facts.UNKNOWN
    if node.type in SCOPED:
        before, at = node.child_by_field_name("path"), node.children[-1]
        if before is None:  # `::a` is a crate, or in the 2015 edition an item of this one's root.
            return segment(walk, None, at, table, site, scope)
        prefix = walk.nested(_prefix, before, scope)
        if own := scope.generics.get(walk.text(node)) if table == marks.TYPE else None:
            walk.site(site, own, scope.owner, at)
            return own
        return segment(walk, prefix, at, table, site, scope)
    if node.type in _NAMES:
        return segment(walk, None, node, table, site, scope)
    return instance(walk, node, scope, site)


def _prefix(walk: RustWalk, node: Node, scope: RustScope) -> int:
    return path(walk, node, marks.TYPE, facts.TYPE_SITE, scope)


def segment(
    walk: RustWalk, prefix: int | None, at: Node, table: str, site: int, scope: RustScope
) -> int:
    text = walk.text(at)
    if prefix is not None:
        found = walk.special(marks.PATH, table, text, prefix)
    elif (generic := scope.generics.get(text)) is not None and table != marks.MACRO:
        if site == facts.CALL_SITE:  # `Self(..)` and `Self { .. }` build the type.
            generic = walk.add(facts.CLASS_OF, "", generic)
            walk.site(site, generic, scope.owner, at)
        else:
            walk.local(at)
        return generic
    else:
        found = walk.name(table, text.replace("$crate", "crate"), scope)
    if text not in _KEYWORDS:
        walk.site(site, found, scope.owner, at)
    return found


def instance(
    walk: RustWalk, node: Node | None, scope: RustScope, site: int = facts.TYPE_SITE
) -> int:
    """A value of a type. A reference to a value is the value."""
    while node and node.type in _TRANSPARENT:
        node = node.child_by_field_name(_TRANSPARENT[node.type])
    if node is None:
        return facts.UNKNOWN
    return walk.nested(lambda *_: _instance(walk, node, scope, site), node, scope)


def _instance(walk: RustWalk, node: Node, scope: RustScope, site: int) -> int:
    field = node.child_by_field_name
    match node.type:
        case "primitive_type":
            return walk.built_in("Str") if walk.text(node) == "str" else facts.OUTSIDE
        case "type_identifier" | "identifier" | "scoped_type_identifier" | "scoped_identifier":
            if (text := walk.text(node)) == "_":
                return facts.UNKNOWN
            named = path(walk, node, marks.TYPE, site, scope)
            return (
                named
                if text in scope.generics and ":" not in text
                else walk.special(marks.APPLIED, named)
            )
        case "generic_type" | "generic_type_with_turbofish":
            named = path(walk, field("type"), marks.TYPE, site, scope)
            return walk.special(
                marks.APPLIED, named, *arguments(walk, field("type_arguments"), scope)
            )
        case "array_type":
            walk.field(node, "length", scope)
            return walk.built_in("Slice", instance(walk, field("element"), scope))
        case "tuple_type":
            items = [instance(walk, each, scope) for each in parts(node)]
            return walk.add(facts.TUPLE, "", *items) if len(items) > 1 else walk.any_of(items)
        case "function_type":
            given = (
                each.child_by_field_name("type") if each.type == "parameter" else each
                for each in parts(field("parameters"))
            )
            parameters = [
                walk.add(facts.LABELLED, "_", instance(walk, each, scope)) for each in given
            ]
            return walk.add(
                facts.FUNCTION, "", instance(walk, field("return_type"), scope), *parameters
            )
        case "bounded_type" | "trait_bounds":
            bounds = [instance(walk, each, scope, site) for each in parts(node)]
            functions = [
                each for each in bounds if walk.builder.expressions[each][0] == facts.FUNCTION
            ]
            return walk.any_of(functions or bounds)
        case "bracketed_type" | "qualified_type":
            # In `<A as B>::c`, the trait is what `c` is looked up in when nothing is known of `A`.
            return walk.merged([instance(walk, each, scope) for each in parts(node)])
        case "unit_type":
            return facts.OUTSIDE
        case "lifetime" | "removed_trait_bound" | "never_type":
            return facts.UNKNOWN
    return walk.children(node, scope)


def arguments(walk: RustWalk, listed: Node | None, scope: RustScope) -> list[int]:
    found = []
    for each in parts(listed):
        if each.type == "type_binding":
            bound = instance(walk, each.child_by_field_name("type"), scope)
            found.append(walk.add(facts.LABELLED, walk.field_text(each, "name"), bound))
        elif each.type != "lifetime":
            found.append(instance(walk, each, scope))
    return found


def bind_parameters(walk: RustWalk, item: Node, scope: RustScope) -> list[int]:
    """Bring an item's type parameters into scope, with the bounds of its `where` clause too."""
    listed = parts(item.child_by_field_name("type_parameters"))
    clauses = [each for each in item.named_children if each.type == "where_clause"]
    if not listed and not clauses:
        return []
    declared = [each for each in listed if each.type in ("type_parameter", "const_parameter")]
    names = [walk.field_text(each, "name") for each in declared]
    generics = scope.generics = dict(scope.generics)
    generics.update({name: walk.add(facts.TYPE_VARIABLE, name, facts.UNKNOWN) for name in names})
    for each in (*declared, *(predicate for clause in clauses for predicate in parts(clause))):
        name = walk.field_text(each, "name") or walk.field_text(each, "left")
        bound = instance(walk, each.child_by_field_name("bounds"), scope)
        instance(walk, each.child_by_field_name("default_type"), scope)
        operator, _, *earlier = walk.builder.expressions[generics.get(name, facts.UNKNOWN)]
        if operator != facts.TYPE_VARIABLE:
            instance(walk, each.child_by_field_name("left"), scope)
        elif walk.builder.expressions[bound][0] == facts.FUNCTION and "function" in item.type:
            generics[name] = bound  # So that a closure's result settles the variables in it.
        else:
            generics[name] = walk.add(operator, name, walk.any_of([*earlier, bound]))
    return [generics[name] for name in names]


def head_name(walk: RustWalk, node: Node | None) -> str:
    """The name under which the impls of a type are found: the `C` of `&mut a::b::C<D>`."""
    while node:
        if node.type in _TRANSPARENT:
            node = node.child_by_field_name(_TRANSPARENT[node.type])
        elif node.type in (*GENERIC, "bounded_type"):
            node = node.children[0]
        elif node.type in SCOPED:
            node = node.children[-1]
        else:
            text = walk.text(node)
            return "Slice" if node.type == "array_type" else "Str" if text == "str" else text
    return ""
