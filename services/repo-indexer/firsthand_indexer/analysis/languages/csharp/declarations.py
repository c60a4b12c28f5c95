"""C#'s namespaces, usings, types and members."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.nominal import calling, declaring, marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import (
    Place,
    Reader,
    child,
    children,
    expecting,
    known,
    mark,
)

from . import expressions, patterns
from .expressions import arguments
from .types import NAMES, name_in, path_of, read_type, stated_type

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_MODIFIERS = {
    "static": facts.STATIC,
    "const": facts.STATIC,
    "override": marks.OVERRIDE,
    "partial": marks.PARTIAL,
}
_ACCESS = frozenset({"public", "protected", "internal"})
_REPEAT_MARK = re.compile(r"#\d+")
# The receiver of an `extension` block, under a name that no variable can have.
_EXTENDED = "extension receiver"


def extract(builder: FactsBuilder) -> None:
    declaring.read_file(builder, "c_sharp", _HANDLERS)


def _namespace(walk: Reader, node: Node, place: Place) -> int:
    name = node.child_by_field_name("name")
    inner = place.inner() if node.type == "namespace_declaration" else place
    if name:
        declaring.enter_namespace(walk, reading.dotted(walk, name), inner)
    for each in parts(node):
        if each != name:
            walk.visit(each, inner)
    return facts.UNKNOWN


def _using(walk: Reader, node: Node, place: Place) -> int:
    """A file's usings are pooled. One inside a namespace may be relative to it."""
    alias, path = (
        walk.field_text(node, "name"),
        [name_in(each) for each in path_of(parts(node)[-1])],
    )
    dotted = ".".join(reading.word(walk, each) for each in path)
    if not path:
        return facts.UNKNOWN
    if child(node, "global"):
        declaring.export(walk, marks.GLOBAL_USINGS, f"{alias}={dotted}")
        walk.builder.provides.append(marks.GLOBAL_USINGS)
    declaring.import_name(walk, dotted, path[-1], place, alias or None)
    around = place.namespace
    while around:
        declaring.export(
            walk, marks.imported(alias) if alias else marks.WILDCARDS, f"{around}.{dotted}"
        )
        around = around.rpartition(".")[0]
    return facts.UNKNOWN


def _attribute(walk: Reader, node: Node, place: Place) -> int:
    """`[Retry]` is the class `RetryAttribute` if there is one."""
    path = path_of(node.child_by_field_name("name"))
    stated = facts.UNKNOWN
    if path:
        at, count = name_in(path[-1]), len(parts(child(path[-1], "type_argument_list")))
        dotted = ".".join(reading.word(walk, name_in(each)) for each in path)
        spellings = (f"{dotted}Attribute/{count}", f"{dotted}/{count}")
        named = [mark(walk, marks.TYPE, each, place.context) for each in spellings]
        stated = mark(walk, marks.DECLARED, "", *named)
        walk.site(facts.TYPE_SITE, stated, place.owner, at)
    for each in parts(child(node, "attribute_argument_list")):
        if (name := each.child_by_field_name("name")) and child(each, "="):
            reading.member(walk, stated, name, place)
        walk.visit(parts(each)[-1], place)
    return facts.UNKNOWN


def _define(
    walk: Reader, node: Node, at: Node, kind: str, place: Place, name: str = ""
) -> tuple[Draft, Place]:
    modifiers = {walk.text(each) for each in children(node, "modifier")}
    flags = sum({_MODIFIERS.get(each, 0) for each in modifiers})
    if kind not in facts.CLASS_KINDS:
        flags &= ~marks.PARTIAL
    if place.holder.kind in ("class", "struct") and not modifiers & _ACCESS:
        flags |= marks.PRIVATE
    draft = declaring.define(walk, at, kind, node, place, flags, name)
    return draft, _head(walk, node, draft, place)


def _head(walk: Reader, node: Node, draft: Draft, place: Place) -> Place:
    head = declaring.inside(walk, draft, place)
    _type_parameters(walk, node, draft, head)
    for listed in children(node, "attribute_list"):
        walk.visit(listed, head)
        names = (walk.field_text(each, "name") for each in children(listed, "attribute"))
        if draft.kind == "method":
            draft.flags |= declaring.test_flags(each.removesuffix("Attribute") for each in names)
    if interface := child(node, "explicit_interface_specifier"):
        draft.flags |= marks.EXPLICIT
        read_type(walk, parts(interface)[0], head)
    return head


def _type_parameters(walk: Reader, node: Node, draft: Draft, head: Place) -> None:
    def bounds(name: str) -> list[int]:
        return [
            known(walk, "ValueType")
            if child(each, "struct", "unmanaged")
            else stated_type(walk, each, head)
            for clause in children(node, "type_parameter_constraints_clause")
            if walk.text(parts(clause)[0]) == name
            for each in children(clause, "type_parameter_constraint")
        ]

    listed = parts(child(node, "type_parameter_list"))
    if names := [at for each in listed if (at := each.child_by_field_name("name"))]:
        declaring.type_parameters(walk, draft, names, bounds, head)


def _class(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return walk.children(node, place)
    kind = "struct" if child(node, "struct") else _KINDS[node.type]
    draft, head = _define(walk, node, at, kind, place)
    body = declaring.members(walk, draft, head)
    if listed := child(node, "parameter_list"):
        draft.value = declaring.signature(walk, facts.UNKNOWN, _parameters(walk, listed, body))
        if node.type == "record_declaration":
            _positional_properties(walk, listed, node.child_by_field_name("body"), body)
    _bases(walk, child(node, "base_list"), draft, head, body)
    if kind == "enum":
        draft.bases = [known(walk, "Enum")]
    if draft.flags & marks.PARTIAL:
        whole = f"partial {_REPEAT_MARK.sub('', draft.key)}/{len(draft.type_parameters)}"
        declaring.offer(walk, place.namespace, whole, draft.key)
        declaring.export(walk, marks.partial(draft.key), f"{place.namespace}.{whole}".lstrip("."))
        draft.bases.append(mark(walk, marks.OTHER_PARTS, "", walk.add(facts.DEFINITION, draft.key)))
    walk.field(node, "body", body)
    return facts.UNKNOWN


def _bases(walk: Reader, listed: Node | None, draft: Draft, head: Place, body: Place) -> None:
    at = None
    for each in parts(listed):
        if written := each if each.type in NAMES else each.child_by_field_name("type"):
            draft.bases.append(read_type(walk, written, head, facts.INHERIT_SITE))
            at = next(map(name_in, path_of(written)[-1:]), None)
        if at and (given := each if each.type == "argument_list" else child(each, "argument_list")):
            calling.construct(walk, draft.bases[-1], at, arguments(walk, given), body)


def _positional_properties(walk: Reader, listed: Node, body: Node | None, place: Place) -> None:
    """A record's parameter is a property, unless one is written out and so has its key."""
    written = {walk.field_text(each, "name") for each in parts(body)}
    for each in children(listed, "parameter"):
        at = each.child_by_field_name("name")
        if (
            at
            and (binding := place.names.pop(reading.word(walk, at), None))
            and walk.text(at) not in written
        ):
            declaring.define(walk, at, "property", each, place).value = binding[0]


def _parameters(walk: Reader, listed: Node | None, place: Place) -> list[int]:
    """The grammar gives `params T[] name` no node of its own."""
    found = []
    for each in [*children(listed, "parameter"), *([listed] if listed else [])]:
        if at := each.child_by_field_name("name"):
            for attributes in children(each, "attribute_list"):
                walk.visit(attributes, place)
            stated, default = stated_type(walk, each, place), reading.after(each, "=")
            expecting(walk, default, place, stated)
            found.append(
                declaring.parameter(
                    walk, at, stated, place, is_optional=bool(default), is_rest=each is listed
                )
            )
    return found


def _function(walk: Reader, node: Node, draft: Draft, inner: Place) -> None:
    listed = node.child_by_field_name("parameters")
    inner.returns = read_type(walk, node.child_by_field_name("returns"), inner) or stated_type(
        walk, node, inner
    )
    taken = _parameters(walk, listed, inner)
    first = children(child(listed, "parameter"), "modifier")
    is_extension = any(walk.text(each) == "this" for each in first)
    if draft.kind != "function" and (receiver := inner.find(_EXTENDED)):
        taken, is_extension = [receiver[0], *taken], True
    if is_extension:
        draft.flags |= marks.EXTENSION
        declaring.offer(walk, inner.namespace, marks.extension(draft.name), draft.key)
    draft.value = declaring.signature(walk, inner.returns, taken)
    if any(walk.text(each) == "async" for each in children(node, "modifier")):
        inner.returns = expressions.awaited(walk, inner.returns, inner)
    _bodies(walk, node, inner)


def _bodies(walk: Reader, node: Node, inner: Place) -> None:
    walk.visit(child(node, "constructor_initializer"), inner)
    for each in parts(node.child_by_field_name("accessors")):
        scope = inner.inner()
        scope.names["value"] = scope.names["field"] = (inner.returns, False)
        expecting(walk, each.child_by_field_name("body"), scope, inner.returns)
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    expecting(walk, body, inner, inner.returns)


def _method(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return walk.children(node, place)
    draft, inner = _define(walk, node, at, "method", place)
    if node.type == "constructor_declaration":
        draft.flags |= marks.EXPLICIT if draft.flags & facts.STATIC else marks.CONSTRUCTOR
    _function(walk, node, draft, inner)
    return facts.UNKNOWN


def _unnamed(walk: Reader, node: Node, place: Place) -> int:
    """An indexer, an operator or a finalizer. Its local functions' keys leave it out."""
    at = child(node, "this", "operator", "~") or node
    if node.type == "indexer_declaration":
        name = marks.INDEXER
    elif node.type == "operator_declaration":
        name = marks.operator(walk.field_text(node, "operator"))
    elif node.type == "destructor_declaration":
        name = f"~{place.holder.name}"
    else:
        name = marks.IMPLICIT_OPERATOR if child(node, "implicit") else "explicit operator"
    draft, inner = _define(
        walk, node, at, "property" if at.type == "this" else "method", place, name
    )
    inner.prefix = place.prefix
    _function(walk, node, draft, inner)
    return facts.UNKNOWN


def _statements(walk: Reader, node: Node, place: Place) -> int:
    """A local function may be called before it is written."""
    inner, statements = place.inner() if node.type == "block" else place, parts(node)
    statements = [
        parts(each)[0] if each.type == "global_statement" else each for each in statements
    ]
    drafts = {
        each.id: declaring.define(walk, at, "function", each, inner, facts.LOCAL)
        for each in statements
        if each.type == "local_function_statement" and (at := each.child_by_field_name("name"))
    }
    for each in statements:
        if draft := drafts.get(each.id):
            _function(walk, each, draft, _head(walk, each, draft, inner))
        else:
            walk.visit(each, inner)
    return facts.UNKNOWN


def _local_function(walk: Reader, node: Node, place: Place) -> int:
    if at := node.child_by_field_name("name"):
        draft = declaring.define(walk, at, "function", node, place, facts.LOCAL)
        _function(walk, node, draft, _head(walk, node, draft, place))
    return facts.UNKNOWN


def _property(walk: Reader, node: Node, place: Place) -> int:
    if at := node.child_by_field_name("name"):
        draft, inner = _define(walk, node, at, "property", place)
        if inner.find(_EXTENDED):
            _function(walk, node, draft, inner)
        else:
            draft.value = inner.returns = stated_type(walk, node, inner)
            _bodies(walk, node, inner)
    return facts.UNKNOWN


def _fields(walk: Reader, node: Node, place: Place) -> int:
    declaration = child(node, "variable_declaration")
    for each in children(declaration, "variable_declarator"):
        if declaration and (at := each.child_by_field_name("name")):
            draft, inner = _define(walk, node, at, "attribute", place)
            draft.value = stated_type(walk, declaration, inner)
            expecting(walk, reading.after(each, "="), inner, draft.value)
    return facts.UNKNOWN


def _enum_member(walk: Reader, node: Node, place: Place) -> int:
    if at := node.child_by_field_name("name"):
        draft, inner = _define(walk, node, at, "constant", place)
        draft.flags |= facts.STATIC
        draft.value = declaring.own(walk, place.holder)
        walk.field(node, "value", inner)
    return facts.UNKNOWN


def _delegate(walk: Reader, node: Node, place: Place) -> int:
    if at := node.child_by_field_name("name"):
        draft, inner = _define(walk, node, at, "type", place)
        labelled = _parameters(walk, node.child_by_field_name("parameters"), inner)
        taken = [walk.builder.expressions[each][2] for each in labelled]
        draft.value = reading.function_type(walk, taken, stated_type(walk, node, inner))
    return facts.UNKNOWN


def _extension_block(walk: Reader, node: Node, place: Place) -> int:
    inner, receiver = place.inner(), child(node, "receiver_parameter")
    variables = Draft(0, f"{place.holder.key} extension", "", "", "", 0, 0, 0)
    _type_parameters(walk, node, variables, inner)
    if receiver:
        stated = stated_type(walk, receiver, inner)
        reading.bind(walk, receiver.child_by_field_name("name"), stated, inner)
        inner.names[_EXTENDED] = (walk.add(facts.LABELLED, marks.RECEIVER, stated), False)
    known_before = len(walk.builder.drafts)
    walk.visit(child(node, "extension_body"), inner)
    for draft in list(walk.builder.drafts.values())[known_before:]:
        if draft.flags & marks.EXTENSION:
            draft.type_parameters[:0] = variables.type_parameters
    return facts.UNKNOWN


def _chained(walk: Reader, node: Node, place: Place) -> int:
    at, given = child(node, "this", "base"), arguments(walk, child(node, "argument_list"))
    return calling.construct(walk, walk.visit(at, place), at, given, place, marks.CHAINED)


_HANDLERS = {
    **expressions.HANDLERS,
    **patterns.HANDLERS,
    **dict.fromkeys(_KINDS, _class),
    **dict.fromkeys(
        (
            "indexer_declaration",
            "operator_declaration",
            "conversion_operator_declaration",
            "destructor_declaration",
        ),
        _unnamed,
    ),
    "compilation_unit": _statements,
    "block": _statements,
    "namespace_declaration": _namespace,
    "file_scoped_namespace_declaration": _namespace,
    "using_directive": _using,
    "attribute": _attribute,
    "method_declaration": _method,
    "constructor_declaration": _method,
    "constructor_initializer": _chained,
    "local_function_statement": _local_function,
    "property_declaration": _property,
    "event_declaration": _property,
    "field_declaration": _fields,
    "event_field_declaration": _fields,
    "enum_member_declaration": _enum_member,
    "delegate_declaration": _delegate,
    "extension_declaration": _extension_block,
}
