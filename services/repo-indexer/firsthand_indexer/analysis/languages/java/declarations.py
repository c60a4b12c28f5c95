"""Java's packages, imports, classes and members."""

from __future__ import annotations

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
    known,
)

from . import expressions
from .expressions import arguments, read_type, with_dimensions

_KINDS = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_MODIFIERS = {"private": marks.PRIVATE, "static": facts.STATIC}
# Lombok writes accessors for the fields that these annotate, or whose class they do.
_LOMBOK = frozenset({"Data", "Value", "Getter", "Setter", "Builder", "SuperBuilder"})


def extract(builder: FactsBuilder) -> None:
    declaring.read_file(builder, "java", _HANDLERS)


def _package(walk: Reader, node: Node, place: Place) -> int:
    if name := child(node, "identifier", "scoped_identifier"):
        declaring.enter_namespace(walk, reading.dotted(walk, name), place)
    return facts.UNKNOWN


def _import(walk: Reader, node: Node, place: Place) -> int:
    if name := child(node, "identifier", "scoped_identifier"):
        last = name.child_by_field_name("name") or name
        alias = None if child(node, "asterisk") else walk.text(last)
        declaring.import_name(walk, reading.dotted(walk, name), last, place, alias)
    return facts.UNKNOWN


def _annotations(walk: Reader, node: Node | None) -> list[str]:
    found = children(child(node, "modifiers"), "annotation", "marker_annotation")
    return [walk.field_text(each, "name").rpartition(".")[2] for each in found]


def _define(walk: Reader, node: Node, at: Node, kind: str, place: Place) -> tuple[Draft, Place]:
    modifiers = child(node, "modifiers")
    flags = sum({_MODIFIERS.get(each.type, 0) for each in modifiers.children}) if modifiers else 0
    draft = declaring.define(walk, at, kind, node, place, flags)
    head = declaring.inside(walk, draft, place)
    walk.visit(modifiers, head)
    declared = {
        walk.text(name): (name, child(each, "type_bound"))
        for each in parts(node.child_by_field_name("type_parameters"))
        if (name := child(each, "type_identifier"))
    }
    declaring.type_parameters(
        walk,
        draft,
        [name for name, _ in declared.values()],
        lambda name: [walk.visit(each, head) for each in parts(declared[name][1])],
        head,
    )
    return draft, head


def _class(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return walk.children(node, place)
    draft, head = _define(walk, node, at, _KINDS[node.type], place)
    for each in children(node, "superclass", "super_interfaces", "extends_interfaces"):
        for base in parts(child(each, "type_list") or each):
            draft.bases.append(read_type(walk, base, head, facts.INHERIT_SITE))
    if draft.kind == "enum":
        draft.bases.append(known(walk, "Enum", declaring.own(walk, draft)))
    if _LOMBOK.intersection(_annotations(walk, node)):
        draft.flags |= marks.ACCESSORS
    walk.visit(child(node, "permits"), head)
    body = declaring.members(walk, draft, head)
    if components := node.child_by_field_name("parameters"):
        _components(walk, draft, components, body)
    walk.field(node, "body", body)
    return facts.UNKNOWN


def _components(walk: Reader, record: Draft, listed: Node, place: Place) -> None:
    scope = place.inner()
    record.value = declaring.signature(walk, facts.UNKNOWN, _parameters(walk, listed, scope))
    for each in parts(listed):
        at = (child(each, "variable_declarator") or each).child_by_field_name("name")
        if at and (binding := scope.names.get(walk.text(at))):
            flags = marks.ACCESSORS | facts.SECONDARY
            declaring.define(walk, at, "property", each, place, flags).value = binding[0]


def _parameters(walk: Reader, listed: Node | None, place: Place) -> list[int]:
    found = []
    for each in children(listed, "formal_parameter", "spread_parameter"):
        walk.visit(child(each, "modifiers"), place)
        declarator = child(each, "variable_declarator")
        written = next(one for one in parts(each) if one.type != "modifiers")
        stated = with_dimensions(walk, walk.visit(written, place), each)
        if at := (declarator or each).child_by_field_name("name"):
            stated = known(walk, "Array", stated) if declarator else stated
            found.append(declaring.parameter(walk, at, stated, place, is_rest=bool(declarator)))
    return found


def _method(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return walk.children(node, place)
    draft, inner = _define(walk, node, at, "method", place)
    body = node.child_by_field_name("body")
    draft.flags |= declaring.test_flags(_annotations(walk, node)) | _junit_3(walk, draft, place)
    draft.flags |= marks.CONSTRUCTOR if node.type == "constructor_declaration" else marks.OVERRIDE
    draft.flags |= 0 if body else marks.ABSTRACT
    inner.returns = with_dimensions(walk, walk.field(node, "type", inner), node)
    taken = _parameters(walk, node.child_by_field_name("parameters"), inner)
    draft.value = declaring.signature(walk, inner.returns, taken)
    walk.visit(child(node, "throws"), inner)
    walk.visit(body or node.child_by_field_name("value"), inner)
    return facts.UNKNOWN


def _junit_3(walk: Reader, method: Draft, place: Place) -> int:
    """A `TestCase` has no annotations: its tests are told by their names."""
    is_hidden = method.flags & (marks.PRIVATE | facts.STATIC) or "()" not in method.signature
    if is_hidden or not place.holder.bases or not facts.is_test_path(walk.builder.path):
        return 0
    return (
        facts.TEST if method.name.startswith("test") else facts.FIXTURE * (method.name == "setUp")
    )


def _fields(walk: Reader, node: Node, place: Place) -> int:
    kind = "constant" if node.type == "constant_declaration" else "attribute"
    has_accessors = place.holder.flags & marks.ACCESSORS or _LOMBOK & set(_annotations(walk, node))
    for declarator in node.children_by_field_name("declarator"):
        if at := declarator.child_by_field_name("name"):
            draft, inner = _define(walk, node, at, kind, place)
            draft.flags |= marks.ACCESSORS if has_accessors else 0
            draft.value = with_dimensions(walk, walk.field(node, "type", inner), declarator)
            reading.expecting(walk, declarator.child_by_field_name("value"), inner, draft.value)
    return facts.UNKNOWN


def _enum_constant(walk: Reader, node: Node, place: Place) -> int:
    if (at := node.child_by_field_name("name")) is None:
        return facts.UNKNOWN
    draft, inner = _define(walk, node, at, "constant", place)
    draft.flags |= facts.STATIC
    draft.value = declaring.own(walk, place.holder)
    listed = node.child_by_field_name("arguments")
    calling.construct(walk, draft.value, listed, arguments(listed), inner, marks.CHAINED)
    if body := node.child_by_field_name("body"):
        expressions.anonymous_class(walk, body, body, draft.value, place.holder.name, inner)
    return facts.UNKNOWN


_HANDLERS = {
    **expressions.HANDLERS,
    **dict.fromkeys(_KINDS, _class),
    "package_declaration": _package,
    "import_declaration": _import,
    "module_declaration": reading.ignore,
    "method_declaration": _method,
    "constructor_declaration": _method,
    "annotation_type_element_declaration": _method,
    "compact_constructor_declaration": lambda walk, node, place: walk.field(node, "body", place),
    "field_declaration": _fields,
    "constant_declaration": _fields,
    "enum_constant": _enum_constant,
}
