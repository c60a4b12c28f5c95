"""The items of a Rust file: modules, imports, types, traits, `impl` blocks and functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.headings import describe
from firsthand_indexer.analysis.extract.walk import parts

from . import bodies, macros, marks, patterns, types
from .scope import RustScope, RustWalk

_TEST_MARK = re.compile(r"(^|::)(\w*test|test_case|bench|quickcheck)$")
_PATH = re.compile(r'(?:^|^cfg_attr\(.*, *)path *= *"([^"]+)"')
_WORDS = re.compile(r"[^\W\d]\w*")
_TYPE_KINDS = {"struct_item": "struct", "union_item": "struct", "enum_item": "enum"}


def extract(builder: FactsBuilder) -> None:
    walk = RustWalk(builder, _HANDLERS)
    walk.children(builder.parse("rust"), RustScope(builder.module, walk.add(facts.DEFINITION, "")))
    walk.agenda.run()
    walk.finish()


def _define(walk: RustWalk, node: Node, kind: str, scope: RustScope, *tables: str) -> RustScope:
    """Define an item and give its name a meaning. Returns the scope of what is inside it."""
    at = node.child_by_field_name("name") or node
    draft = walk.builder.define(scope.keyed, walk.text(at), kind, at, node)
    if scope.keyed.key not in walk.builder.drafts:
        draft.parent = scope.owner.key
    draft.flags |= facts.SECONDARY * scope.is_expanded
    describe(walk.builder, draft, node, at)
    reference = walk.add(facts.DEFINITION, draft.key)
    if scope.members is not None:
        scope.members.append(walk.add(facts.LABELLED, draft.name, reference))
    else:
        for table in tables:
            walk.declare(scope, table, draft.name, reference, node)
    inner = scope.inner(draft)
    inner.members = None
    if kind in facts.CLASS_KINDS | facts.CALLABLE_KINDS | {"namespace"}:
        inner.keyed, inner.parent = draft, None
    return inner


def _attributes(node: Node) -> Iterator[Node]:
    before = node.prev_named_sibling
    while before and (before.type == "attribute_item" or before.is_extra):
        yield from (each for each in before.named_children if each.type == "attribute")
        before = before.prev_named_sibling


def _module(walk: RustWalk, node: Node, scope: RustScope) -> int:
    at, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
    name = walk.text(at).removeprefix("r#")
    # `cfg_attr` may give it another file on each platform.
    locations = [path for each in _attributes(node) for path in _PATH.findall(walk.text(each))]
    if body:
        inner = _define(walk, node, "namespace", scope, marks.TYPE)
        inner.holders = ((inner.owner.key, walk.add(facts.DEFINITION, inner.owner.key)),)
        inner.inline, inner.generics = (*scope.inline, [*locations, name][0]), {}
        return walk.children(body, inner)
    files = []
    for location in locations or [""]:
        files.append(loaded := walk.special(marks.FILE, name, "/".join(scope.inline), location))
        stem = location.removesuffix("/mod.rs").removesuffix(".rs").rpartition("/")[2] or name
        walk.offer(marks.loads(stem), walk.add(facts.TUPLE, "", scope.holders[-1][1], loaded))
    walk.declare(scope, marks.TYPE, walk.text(at), walk.any_of(files), node)
    walk.site(facts.IMPORT_SITE, walk.any_of(files), scope.owner, at)
    return facts.UNKNOWN


def _use(walk: RustWalk, item: Node, scope: RustScope) -> int:
    waiting: list[tuple[Node | None, int | None]] = [(item.child_by_field_name("argument"), None)]
    while waiting:
        node, prefix = waiting.pop()
        if node is None:
            continue
        if node.type == "use_list":
            waiting += [(each, prefix) for each in reversed(parts(node))]
        elif node.type == "scoped_use_list":
            before = _imported(walk, node.child_by_field_name("path"), prefix, marks.TYPE, scope)
            waiting.append((node.child_by_field_name("list"), before))
        elif node.type == "use_wildcard":
            source = _imported(walk, next(iter(parts(node)), None), prefix, marks.TYPE, scope)
            walk.declare(scope, marks.IMPORT, "", source or facts.UNKNOWN, item)
        else:
            named = node.child_by_field_name("path") if node.type == "use_as_clause" else node
            meaning = _imported(walk, named, prefix, marks.ANY, scope)
            _import(walk, item, meaning or facts.UNKNOWN, walk.field_text(node, "alias"), scope)
    return facts.UNKNOWN


def _imported(
    walk: RustWalk, node: Node | None, prefix: int | None, table: str, scope: RustScope
) -> int | None:
    """A path that continues a prefix, as `c::d` does in `use a::b::{c::d}`."""
    names = []
    while node and node.type == "scoped_identifier":
        names.append(node.children[-1])
        node = node.child_by_field_name("path")
    names += [node] if node and (node.type != "self" or prefix is None) else []
    for at in reversed(names):
        own_table = table if at is names[0] else marks.TYPE
        prefix = types.segment(walk, prefix, at, own_table, facts.IMPORT_SITE, scope)
    return prefix


def _import(walk: RustWalk, item: Node, meaning: int, alias: str, scope: RustScope) -> None:
    name = walk.builder.expressions[meaning][1].rpartition("\t")[2]
    walk.export(marks.imported(name), facts.OUTSIDE)
    if alias or name:
        walk.declare(scope, marks.IMPORT, alias or name, meaning, item)
    if alias[:1].isupper():
        walk.offer(marks.aliases_of(name), walk.add(facts.OUTSIDE, alias))


def _extern_crate(walk: RustWalk, node: Node, scope: RustScope) -> int:
    at = node.child_by_field_name("name") or node
    name = "crate" if at.type == "self" or walk.text(at) == "self" else walk.text(at)
    meaning = walk.name(marks.TYPE, name, scope)
    walk.site(facts.IMPORT_SITE, meaning, scope.owner, at)
    _import(walk, node, meaning, walk.field_text(node, "alias"), scope)
    return facts.UNKNOWN


def _type(walk: RustWalk, node: Node, outer: RustScope) -> int:
    body = node.child_by_field_name("body")
    is_value = body is None or body.type == "ordered_field_declaration_list"
    scope = _define(
        walk, node, _TYPE_KINDS[node.type], outer, marks.TYPE, *[marks.VALUE] * is_value
    )
    draft = scope.owner
    draft.type_parameters = types.bind_parameters(walk, node, scope)
    own = walk.special(marks.APPLIED, walk.add(facts.DEFINITION, draft.key), *draft.type_parameters)
    scope.generics = scope.generics | {"Self": own}
    for attribute in _attributes(node):
        if walk.text(attribute.children[0]) == "derive":
            macros.derived(walk, attribute.children[-1], scope)
    if node.type != "enum_item":
        draft.value = _fields(walk, body, draft, own, scope)
        return facts.UNKNOWN
    for variant in parts(body):
        if variant.type == "enum_variant":
            inner = _define(walk, variant, "constant", scope)
            entry = walk.add(
                facts.LABELLED, marks.PUBLIC, walk.add(facts.DEFINITION, inner.owner.key)
            )
            for table in (marks.TYPE, marks.VALUE):
                walk.export(marks.entry(draft.key, table, inner.owner.name), entry)
            inner.owner.value = _fields(
                walk, variant.child_by_field_name("body"), inner.owner, own, inner
            )
            walk.field(variant, "value", inner)
    return facts.UNKNOWN


def _fields(walk: RustWalk, body: Node | None, owner: Draft, built: int, scope: RustScope) -> int:
    """Read the fields of a struct or a variant. Returns what its name is as a value."""
    if body is None or body.type != "ordered_field_declaration_list":
        for each in parts(body):
            if each.type == "field_declaration":
                field = _field(walk, each, scope)
                walk.export(marks.field(owner.key, walk.field_text(each, "name")), field)
            else:
                walk.visit(each, scope)
        return built
    fields = [types.instance(walk, each, scope) for each in body.children_by_field_name("type")]
    for position, stated in enumerate(fields):
        walk.export(marks.field(owner.key, str(position)), stated)
    return walk.add(facts.FUNCTION, "", built, *(walk.add(facts.LABELLED, "_", f) for f in fields))


def _field(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope = _define(walk, node, "attribute", outer)
    scope.owner.value = types.instance(walk, node.child_by_field_name("type"), scope)
    return walk.add(facts.DEFINITION, scope.owner.key)


def _alias(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope, aliased = (
        _define(walk, node, "type", outer, marks.TYPE),
        node.child_by_field_name("type"),
    )
    draft = scope.owner
    draft.type_parameters = types.bind_parameters(walk, node, scope)
    if node.type == "associated_type":
        draft.flags |= facts.SECONDARY
        bound = types.instance(walk, node.child_by_field_name("bounds"), scope)
        draft.value = walk.add(facts.TYPE_VARIABLE, draft.name, bound)
        outer.owner.type_parameters.append(draft.value)
    else:
        draft.value = types.instance(walk, aliased, scope)
    if outer.members is None:
        walk.offer(
            marks.aliases_of(types.head_name(walk, aliased)), walk.add(facts.OUTSIDE, draft.name)
        )
    else:
        outer.generics[f"Self::{draft.name}"] = walk.add(facts.DEFINITION, draft.key)
    return facts.UNKNOWN


def _constant(walk: RustWalk, node: Node, outer: RustScope) -> int:
    kind = "constant" if node.type == "const_item" else "variable"
    scope = _define(walk, node, kind, outer, marks.VALUE)
    scope.owner.flags |= facts.STATIC
    scope.owner.value = types.instance(walk, node.child_by_field_name("type"), scope)
    walk.field(node, "value", scope)
    return facts.UNKNOWN


def _trait(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope = _define(walk, node, "trait", outer, marks.TYPE)
    draft = scope.owner
    scope.generics = {"Self": walk.add(facts.SELF, draft.key)}
    draft.type_parameters = types.bind_parameters(walk, node, scope)
    for each in parts(node.child_by_field_name("bounds")):
        if base := types.instance(walk, each, scope, facts.INHERIT_SITE):
            draft.bases.append(base)
    _members(walk, node, scope)
    return facts.UNKNOWN


def _members(walk: RustWalk, node: Node, scope: RustScope) -> list[int]:
    """Associated types come first, since the methods above them name them."""
    members = scope.members = []
    for each in sorted(parts(node.child_by_field_name("body")), key=lambda n: "type" not in n.type):
        walk.visit(each, scope)
    return members


def _impl(walk: RustWalk, node: Node, outer: RustScope) -> int:
    """Read once the file's types are defined, so that each holds the methods above it too."""
    walk.agenda.later(lambda: _read_impl(walk, node, outer))
    return facts.UNKNOWN


def _read_impl(walk: RustWalk, node: Node, outer: RustScope) -> None:
    subject, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
    # Members are named after the last word before the type's arguments, as stored anchors are.
    head = re.split(r"[<(\[]", walk.text(subject) if subject else "", maxsplit=1)[0]
    word = ["", *_WORDS.findall(head)][-1]
    key = f"{outer.keyed.key}.{word}" if outer.keyed.key else word
    own = walk.builder.drafts.get(key)
    scope = outer.inner(own or (trait and _define_impl(walk, node, trait, outer)) or None)
    scope.keyed, scope.generics = own or replace(outer.keyed, key=key, kind="class"), {}
    types.bind_parameters(walk, node, scope)
    name = types.head_name(walk, subject)
    name = marks.BLANKET if name in scope.generics else name
    implementer = types.instance(walk, subject, scope)
    scope.generics["Self"] = walk.add(facts.SELF, key, implementer)
    implemented = types.instance(walk, trait, scope, facts.IMPLEMENT_SITE)
    members = _members(walk, node, scope)
    block = walk.add(facts.TUPLE, "", implementer, implemented, *members)
    walk.offer(marks.impls_for(name), block)
    if trait:
        walk.offer(marks.impls_of(types.head_name(walk, trait)), block)
        walk.export(marks.imported(types.head_name(walk, trait)), facts.OUTSIDE)
        for _, member, reference in map(walk.builder.expressions.__getitem__, members):
            draft = walk.builder.drafts[walk.builder.expressions[reference][1]]
            table = marks.TYPE if draft.kind == "type" else marks.VALUE
            at = node.descendant_for_byte_range(draft.at, draft.at + 1) or node
            walk.site(
                facts.OVERRIDE_SITE, walk.special(marks.PATH, table, member, implemented), draft, at
            )


def _define_impl(walk: RustWalk, node: Node, trait: Node, scope: RustScope) -> Draft:
    """Where the type is not this file's, the block itself is what implements the trait."""
    names = f"impl {types.head_name(walk, trait)} for {walk.field_text(node, 'type')}"
    draft = walk.builder.define(scope.keyed, " ".join(names.split()), "impl", trait, node)
    draft.flags |= facts.SECONDARY | facts.LOCAL
    describe(walk.builder, draft, node, trait)
    return draft


def _function(walk: RustWalk, node: Node, outer: RustScope) -> int:
    kind = "function" if outer.members is None else "method"
    scope = _define(walk, node, kind, outer, marks.VALUE)
    draft = scope.owner
    if outer.members is None:
        scope.generics = {}
    if any(_TEST_MARK.search(walk.text(each.children[0])) for each in _attributes(node)):
        draft.flags |= facts.TEST
    variables = [
        walk.builder.expressions[each] for each in types.bind_parameters(walk, node, scope)
    ]
    own = [each[1] if each[0] == facts.TYPE_VARIABLE else "_" for each in variables]
    parameters = []
    for each in parts(node.child_by_field_name("parameters")):
        pattern = each.child_by_field_name("pattern")
        if each.type == "self_parameter":
            scope.names["self"] = (scope.generics.get("Self", facts.UNKNOWN), False)
        elif each.type != "attribute_item":
            stated = types.instance(
                walk, each.child_by_field_name("type") if pattern else each, scope
            )
            patterns.bind(walk, pattern, stated, scope)
            if pattern is None or pattern.type != "self":
                parameters.append(walk.add(facts.LABELLED, "_", stated))
    draft.flags |= facts.STATIC * ("self" not in scope.names)
    result = types.instance(walk, node.child_by_field_name("return_type"), scope)
    draft.value = walk.add(facts.FUNCTION, " ".join(own), result, *parameters)
    walk.field(node, "body", scope)
    return facts.UNKNOWN


def _macro_rules(walk: RustWalk, node: Node, outer: RustScope) -> int:
    scope = _define(walk, node, "function", outer, marks.MACRO)
    is_exported = any(walk.text(each).startswith("macro_export") for each in _attributes(node))
    reference = walk.add(facts.DEFINITION, scope.owner.key)
    walk.offer(
        marks.macro(scope.owner.name),
        walk.add(facts.LABELLED, marks.PUBLIC * is_exported, reference),
    )
    for rule in parts(node):
        for template in rule.children_by_field_name("right"):
            macros.read_tokens(walk, template, scope, is_template=True)
    return facts.UNKNOWN


_HANDLERS = {
    **bodies.HANDLERS,
    **dict.fromkeys(_TYPE_KINDS, _type),
    "macro_invocation": macros.invocation,
    "mod_item": _module,
    "use_declaration": _use,
    "extern_crate_declaration": _extern_crate,
    "field_declaration": _field,
    "type_item": _alias,
    "associated_type": _alias,
    "const_item": _constant,
    "static_item": _constant,
    "trait_item": _trait,
    "impl_item": _impl,
    "function_item": _function,
    "function_signature_item": _function,
    "macro_definition": _macro_rules,
}
