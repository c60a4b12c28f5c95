"""Java's terms."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import Assign, Block, Class, Function, Import, Name, Term

_ANNOTATIONS = ("annotation", "marker_annotation")


def _heading(lowering: Lowering, node: Node) -> tuple[tuple[Term, ...], tuple[str, ...]]:
    """A declaration's annotations, and its modifiers."""
    parts = [part for each in of_type(node, "modifiers") for part in each.children]
    annotations = lowering.terms(each for each in parts if each.type in _ANNOTATIONS)
    return annotations, tuple(each.type for each in parts if not each.is_named)


def _class(lowering: Lowering, node: Node) -> Term:
    named, (annotations, modifiers) = node.child_by_field_name("name"), _heading(lowering, node)
    clauses = of_type(node, "superclass", "super_interfaces", "extends_interfaces")
    listed = (part for each in clauses for part in (of_type(each, "type_list") or [each]))
    bases = lowering.terms(base for each in listed for base in each.named_children)
    body = lowering.statements(node.child_by_field_name("body"))
    keywords = dict.fromkeys((*modifiers, node.type.removesuffix("_declaration")))
    return Class(text(named), bases, body, line_of(named or node), keywords, annotations)


def _function(lowering: Lowering, node: Node) -> Term:
    named, (annotations, modifiers) = node.child_by_field_name("name"), _heading(lowering, node)
    parameters = children(node, "parameters") or of_type(node, "identifier")[: named is None]
    return Function(
        text(named),
        tuple(text(each.child_by_field_name("name") or each) for each in parameters),
        lowering.body(node),
        line_of(named or node),
        annotations,
        tuple(text(each.child_by_field_name("type")) for each in parameters),
        modifiers=modifiers,
    )


def _variables(lowering: Lowering, node: Node) -> Term:
    kind, heading = text(node.child_by_field_name("type")), _heading(lowering, node)
    found = (
        Assign(lowering.name(named), lowering.field(each, "value"), kind, *heading)
        for each in node.children_by_field_name("declarator") or [node]
        if (named := each.child_by_field_name("name"))
    )
    return Block(tuple(found))


def _invocation(lowering: Lowering, node: Node) -> Term:
    named, has_owner = node.child_by_field_name("name"), node.child_by_field_name("object")
    owner = has_owner and (lowering.term(has_owner) or Name("", 0, 0))
    return shared.called(lowering.name(named or node, owner), lowering, node)


def _qualified(lowering: Lowering, node: Node) -> Term:
    return lowering.name(node.children[-1], shared.inner(lowering, node))


def _import(_lowering: Lowering, node: Node) -> Term:
    package, _, name = text(node).rstrip("; ").split()[-1].rpartition(".")
    return Import(package, (name,))


RULES: dict[str, Rule] = {
    **rules_for("identifier type_identifier this", shared.name),
    **rules_for("true false decimal_integer_literal", shared.literal),
    **rules_for("parenthesized_expression class_literal", shared.inner),
    **rules_for("element_value_array_initializer array_initializer", shared.items),
    **rules_for("scoped_identifier scoped_type_identifier method_reference", _qualified),
    **rules_for(
        "class_declaration interface_declaration record_declaration enum_declaration", _class
    ),
    **rules_for("method_declaration constructor_declaration lambda_expression", _function),
    **rules_for(
        "field_declaration constant_declaration local_variable_declaration resource", _variables
    ),
    **rules_for("annotation marker_annotation", shared.call("name")),
    "string_literal": shared.string,
    "generic_type": shared.generic,
    "cast_expression": shared.last,
    "field_access": shared.member("object", "field"),
    "method_invocation": _invocation,
    "object_creation_expression": shared.call("type"),
    "assignment_expression": shared.assignment,
    "binary_expression": shared.binary,
    "ternary_expression": shared.conditional,
    "return_statement": shared.returned,
    "import_declaration": _import,
}
