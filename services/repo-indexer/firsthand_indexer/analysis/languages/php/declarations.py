"""The definitions of a PHP file: its namespaces, imports, classes and functions."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.doc_comments import comment_above, first_line
from firsthand_indexer.analysis.extract.walk import Walk, parts

from . import bodies, magic, names, types
from .names import ClassContext, Namespace, PhpScope, PhpWalk

_CLASS_KINDS = {
    "class_declaration": "class",
    "anonymous_class": "class",
    "interface_declaration": "interface",
    "trait_declaration": "trait",
    "enum_declaration": "enum",
}
_BASE_SITES = {"base_clause": facts.INHERIT_SITE, "class_interface_clause": facts.IMPLEMENT_SITE}
_TEST_MARK = re.compile(r"@test\b|[\[\\, ]Test[\],]")


def extract(builder: FactsBuilder) -> None:
    walk: PhpWalk = Walk(builder, _HANDLERS)
    walk.children(builder.parse("php"), PhpScope(builder.module, Namespace(), None))
    walk.agenda.run()


def _of_type(node: Node | None, *kinds: str) -> list[Node]:
    return [each for each in parts(node) if each.type in kinds]


def _docblock(walk: PhpWalk, node: Node) -> str:
    return comment_above(walk.builder.source, node.start_byte)


def _define(walk: PhpWalk, parent: Draft, name: Node, kind: str, span: Node) -> Draft:
    builder = walk.builder
    draft = builder.define(parent, walk.text(name), kind, name, span)
    attributes, body = span.child_by_field_name("attributes"), span.child_by_field_name("body")
    start = attributes.end_byte if attributes else span.start_byte
    draft.signature = builder.signature(start, body.start_byte if body else span.end_byte)
    draft.signature = draft.signature.rstrip(";")
    draft.doc = first_line(_docblock(walk, span))
    if _of_type(span, "static_modifier"):
        draft.flags |= facts.STATIC
    return draft


def _publish(walk: PhpWalk, table: str, draft: Draft, scope: PhpScope) -> None:
    tag = names.tag(table, scope.namespace.inside(draft.name))
    walk.builder.exports.setdefault(tag, walk.add(facts.DEFINITION, draft.key))
    walk.builder.provides.append(tag)


def _namespace(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    scope.namespace = Namespace(walk.field_text(node, "name"))
    if name := scope.namespace.name:
        walk.builder.exports.setdefault(names.NAMESPACE, walk.add(facts.OUTSIDE, name))
    return walk.field(node, "body", scope)


def _imports(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    prefix = [walk.text(each) for each in _of_type(node, "namespace_name")]
    table = walk.field_text(node, "type").lower() or names.CLASS
    for clause in _of_type(node.child_by_field_name("body") or node, "namespace_use_clause"):
        own_table = walk.field_text(clause, "type").lower() or table
        if not prefix:  # In `use function a, b;` the first one's word holds for the rest.
            table = own_table
        name = parts(clause)[0]
        full_name = "\\".join([*prefix, walk.text(name)]).lstrip("\\")
        alias = walk.field_text(clause, "alias") or full_name.rpartition("\\")[2]
        scope.namespace.aliases[names.tag(own_table, alias)] = full_name
        imported = walk.add(facts.FREE, names.tag(own_table, full_name))
        walk.site(facts.IMPORT_SITE, imported, scope.owner, names.last_part(name))
    return facts.UNKNOWN


def _class(walk: PhpWalk, node: Node, outer: PhpScope) -> int:
    kind, body = _CLASS_KINDS[node.type], node.child_by_field_name("body")
    if name := node.child_by_field_name("name"):
        draft = _define(walk, walk.builder.module, name, kind, node)
        _publish(walk, names.CLASS, draft, outer)
    else:
        keyword = next(each for each in node.children if each.type == "class")
        draft = _define(walk, outer.owner, keyword, kind, node)
        draft.flags |= facts.LOCAL
        for arguments in _of_type(node, "arguments"):
            walk.visit(arguments, outer)
    context = ClassContext(draft)
    scope = PhpScope(draft, outer.namespace, context)
    docblock = _docblock(walk, node)
    draft.type_parameters = types.bind_templates(walk, docblock, scope)
    walk.field(node, "attributes", scope)
    # A trait's method hides the parent's, so traits come first.
    for uses in _of_type(body, "use_declaration"):
        draft.bases += _traits(walk, uses, scope)
    parent = ""
    for clause in _of_type(node, *_BASE_SITES):
        bases = [_base(walk, each, _BASE_SITES[clause.type], scope) for each in parts(clause)]
        if clause.type == "base_clause" and kind == "class":
            bases = [types.documented(walk, docblock, "extends", "", scope) or bases[0]]
            parent = scope.namespace.full_names(names.CLASS, walk.text(parts(clause)[0]))[0]
            # SUPER looks in every base, and `parent` never means a trait.
            context.parent = bases[0] if draft.bases else walk.add(facts.SUPER, draft.key)
        draft.bases += bases
    # Properties come first, so that a constructor above them can give them their types.
    for member in sorted(parts(body), key=lambda each: each.type == "method_declaration"):
        if member.type != "use_declaration":
            walk.visit(member, scope)
    draft.bases += magic.members(walk, docblock, parent, scope)
    return walk.add(facts.DEFINITION, draft.key)


def _base(walk: PhpWalk, name: Node, site: int, scope: PhpScope) -> int:
    return walk.add(facts.INSTANCE, "", names.use(walk, names.CLASS, name, scope, site))


def _traits(walk: PhpWalk, node: Node, scope: PhpScope) -> list[int]:
    """The traits of one `use`, those that `insteadof` prefers first."""
    named = _of_type(node, *names.NAME_NODES)
    traits = {walk.text(each): _base(walk, each, facts.INHERIT_SITE, scope) for each in named}
    preferred = []
    for rule in (rule for rules in _of_type(node, "use_list") for rule in parts(rules)):
        trait, _, method = walk.text(parts(rule)[0]).rpartition("::")
        if rule.type == "use_instead_of_clause":
            preferred.append(trait)
        elif (alias := parts(rule)[-1]).type == "name":
            draft = _define(walk, scope.owner, alias, "attribute", rule)
            holder = traits.get(trait) or walk.any_of(list(traits.values()))
            draft.value = walk.member(holder, method)
    return [traits[each] for each in sorted(traits, key=lambda each: each not in preferred)]


def _constants(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    for element in _of_type(node, "const_element"):
        name, *_, value = parts(element)
        draft = _define(walk, scope.owner, name, "constant", node)
        draft.value = walk.visit(value, scope.inner(draft))
        if scope.context is None:
            _publish(walk, names.CONSTANT, draft, scope)
    return facts.UNKNOWN


def _enum_case(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    for name in node.children_by_field_name("name"):
        draft = _define(walk, scope.owner, name, "constant", node)
        draft.value = walk.add(facts.SELF, scope.owner.key)
    return walk.field(node, "value", scope)


def _properties(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    for element in _of_type(node, "property_element"):
        draft = _define(walk, scope.owner, parts(element)[0], "attribute", node)
        inner = scope.inner(draft)
        walk.field(node, "attributes", inner)
        stated = types.declared(walk, node.child_by_field_name("type"), inner)
        written = types.documented(walk, _docblock(walk, node), "var", draft.name, inner)
        _hold(draft, types.narrowed(walk, stated, written), scope)
        walk.field(element, "default_value", inner)
        for hook in (
            hook for hooks in _of_type(node, "property_hook_list") for hook in parts(hooks)
        ):
            walk.field(hook, "body", inner)
    return facts.UNKNOWN


def _hold(draft: Draft, value: int, scope: PhpScope) -> None:
    draft.value = value
    if value:
        draft.flags |= facts.DECLARED
    if scope.context:
        scope.context.properties[draft.name] = draft


def _function(walk: PhpWalk, node: Node, outer: PhpScope) -> int:
    name = node.child_by_field_name("name") or node.children[0]
    if node.type == "method_declaration":
        draft = _define(walk, outer.owner, name, "method", node)
        marks = _docblock(walk, node) + walk.field_text(node, "attributes")
        is_named_test = draft.name.startswith("test") and outer.owner.name.endswith(
            ("Test", "TestCase")
        )
        if is_named_test or _TEST_MARK.search(marks):
            draft.flags |= facts.TEST
            for each in ("setUp", "tearDown"):
                fixture = walk.add(facts.MEMBER, each, walk.add(facts.SELF, outer.owner.key))
                walk.site(facts.FIXTURE_SITE, fixture, draft, name.prev_sibling or node)
    else:  # Wherever a function is declared, its name is global.
        draft = _define(walk, walk.builder.module, name, "function", node)
        _publish(walk, names.FUNCTION, draft, outer)
    draft.value = _callable(walk, node, outer.inner(draft))
    return facts.UNKNOWN


def _closure(walk: PhpWalk, node: Node, outer: PhpScope) -> int:
    scope = outer.inner(outer.owner)
    clauses = _of_type(node, "anonymous_function_use_clause")
    captured = {walk.text(each).lstrip("&") for clause in clauses for each in parts(clause)}
    sees_all = node.type == "arrow_function"
    scope.names = {name: held for name, held in outer.names.items() if sees_all or name in captured}
    return _callable(walk, node, scope)


def _callable(walk: PhpWalk, node: Node, scope: PhpScope) -> int:
    docblock = _docblock(walk, node)
    own = [
        walk.builder.expressions[each][1] for each in types.bind_templates(walk, docblock, scope)
    ]
    walk.field(node, "attributes", scope)
    listed = parts(node.child_by_field_name("parameters"))
    parameters = [_parameter(walk, each, docblock, scope) for each in listed]
    stated = types.declared(walk, node.child_by_field_name("return_type"), scope)
    result = types.narrowed(walk, stated, types.documented(walk, docblock, "return", "", scope))
    scope.returns.append(walk.field(node, "body", scope))
    return walk.add(
        facts.FUNCTION, " ".join(own), result or walk.any_of(scope.returns), *parameters
    )


def _parameter(walk: PhpWalk, node: Node, docblock: str, scope: PhpScope) -> int:
    name = walk.field_text(node, "name").lstrip("&")
    stated = types.declared(walk, node.child_by_field_name("type"), scope)
    value = types.narrowed(walk, stated, types.documented(walk, docblock, "param", name, scope))
    walk.field(node, "attributes", scope)
    walk.field(node, "default_value", scope)
    if node.type == "property_promotion_parameter" and scope.context:
        for at in node.children_by_field_name("name"):
            at = parts(at)[0] if at.type == "by_ref" else at
            _hold(_define(walk, scope.context.draft, at, "attribute", node), value, scope)
    elif variable := node.child_by_field_name("name"):
        walk.local(variable)
    is_variadic = node.type == "variadic_parameter"
    scope.names[name] = (types.array_of(walk, value) if is_variadic else value, False)
    return walk.add(facts.LABELLED, ("*" if is_variadic else "") + name.lstrip("$"), value)


_HANDLERS: dict[str, Callable[[PhpWalk, Node, PhpScope], int]] = {
    **bodies.HANDLERS,
    **dict.fromkeys(_CLASS_KINDS, _class),
    "namespace_definition": _namespace,
    "namespace_use_declaration": _imports,
    "const_declaration": _constants,
    "enum_case": _enum_case,
    "property_declaration": _properties,
    "function_definition": _function,
    "method_declaration": _function,
    "anonymous_function": _closure,
    "arrow_function": _closure,
}
