"""C#'s terms."""

from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import Assign, Block, Call, Class, Function, Import, Items, Name, Term, Text, name_of


def _heading(lowering: Lowering, node: Node) -> tuple[tuple[Term, ...], tuple[str, ...]]:
    """A declaration's attributes, and its modifiers."""
    listed = (
        part for each in of_type(node, "attribute_list") for part in of_type(each, "attribute")
    )
    return lowering.terms(listed), tuple(map(text, of_type(node, "modifier")))


def _attribute(lowering: Lowering, node: Node) -> Term:
    given = [
        part for each in of_type(node, "attribute_argument_list") for part in each.named_children
    ]
    return shared.called(lowering.field(node, "name"), lowering, node, given)


def _class(lowering: Lowering, node: Node) -> Term:
    named, (attributes, modifiers) = node.child_by_field_name("name"), _heading(lowering, node)
    bases = lowering.terms(b for each in of_type(node, "base_list") for b in each.named_children)
    # A primary constructor's parameters are seen by all members.
    given = [
        part for each in of_type(node, "parameter_list") for part in of_type(each, "parameter")
    ]
    fields = (_property(lowering, each) for each in given)
    return Class(
        text(named),
        tuple(base for base in bases if isinstance(base, Name)),
        (*fields, *lowering.statements(node.child_by_field_name("body"))),
        line_of(named or node),
        dict.fromkeys((*modifiers, node.type.removesuffix("_declaration"))),
        attributes,
    )


def _function(lowering: Lowering, node: Node) -> Term:
    named, (attributes, modifiers) = node.child_by_field_name("name"), _heading(lowering, node)
    parameters = children(node, "parameters") or of_type(node, "implicit_parameter")
    names = tuple(text(each.child_by_field_name("name") or each) for each in parameters)
    extends = parameters and "this" in map(text, of_type(parameters[0], "modifier"))
    return Function(
        text(named),
        names,
        lowering.body(node),
        line_of(named or node),
        attributes,
        tuple(text(each.child_by_field_name("type")) for each in parameters),
        names[0] if extends else "",
        (*modifiers, node.type.removesuffix("_declaration")),
    )


def _property(lowering: Lowering, node: Node) -> Term:
    """One that can be set has the modifier `set`."""
    attributes, modifiers = _heading(lowering, node)
    if any(word in text(node.child_by_field_name("accessors")) for word in ("set", "init")):
        modifiers += ("set",)
    named, kind = node.child_by_field_name("name"), text(node.child_by_field_name("type"))
    value = lowering.field(node, "value")
    return Assign(lowering.name(named or node), value, kind, attributes, modifiers)


def _variables(lowering: Lowering, node: Node) -> Term:
    kind, heading = text(node.child_by_field_name("type")), _heading(lowering, node.parent or node)
    found = []
    for declarator in of_type(node, "variable_declarator"):
        target, *rest = lowering.terms(declarator.named_children)
        value = rest[-1] if rest else None
        found.append(Assign(target, value, kind, *heading) if isinstance(target, Name) else value)
    return Block(shared.flattened(found))


def _invocation(lowering: Lowering, node: Node) -> Term:
    call = shared.called(lowering.field(node, "function"), lowering, node)
    return (
        Text(name_of(call.arguments[0])) if name_of(call) == "nameof" and call.arguments else call
    )


def _creation(lowering: Lowering, node: Node) -> Term:
    """`new T(a) { B = b }` reads as the call `T(a, B=b)`."""
    call = shared.called(lowering.field(node, "type"), lowering, node)
    given = lowering.terms(children(node, "initializer"))
    keywords = {each.target.name: each.value for each in given if isinstance(each, Assign)}
    return replace(call, keywords={**call.keywords, **keywords})


def _conditional_access(lowering: Lowering, node: Node) -> Term:
    """`a?.b()`."""
    owner, rest = shared.inner(lowering, node), shared.last(lowering, node)
    if isinstance(rest, Call) and isinstance(rest.callee, Name) and rest.callee.owner is None:
        return replace(rest, callee=replace(rest.callee, owner=owner))
    return replace(rest, owner=owner) if isinstance(rest, Name) else Items((owner, rest))


def _using(_lowering: Lowering, node: Node) -> Term:
    return Import(text(node.named_children[-1]), ())


RULES: dict[str, Rule] = {
    **rules_for("identifier this_expression this", shared.name),
    **rules_for("boolean_literal integer_literal", shared.literal),
    **rules_for("string_literal verbatim_string_literal raw_string_literal", shared.string),
    **rules_for(
        "parenthesized_expression await_expression postfix_unary_expression typeof_expression"
        " arrow_expression_clause collection_element expression_element member_binding_expression"
        " primary_constructor_base_type",
        shared.inner,
    ),
    **rules_for(
        "cast_expression implicit_array_creation_expression array_creation_expression", shared.last
    ),
    **rules_for(
        "initializer_expression collection_expression anonymous_object_creation_expression",
        shared.items,
    ),
    **rules_for(
        "class_declaration interface_declaration record_declaration struct_declaration", _class
    ),
    **rules_for(
        "method_declaration constructor_declaration local_function_statement lambda_expression",
        _function,
    ),
    **rules_for("object_creation_expression implicit_object_creation_expression", _creation),
    "interpolated_string_expression": shared.string,
    "interpolation": lambda lowering, node: lowering.term(node.named_children[1]),
    "generic_name": shared.generic,
    "qualified_name": shared.member("qualifier", "name"),
    "member_access_expression": shared.member("expression", "name"),
    "conditional_access_expression": _conditional_access,
    "invocation_expression": _invocation,
    "attribute": _attribute,
    "attribute_list": shared.nothing,
    "property_declaration": _property,
    "variable_declaration": _variables,
    "assignment_expression": shared.assignment,
    "binary_expression": shared.binary,
    "conditional_expression": shared.conditional,
    "return_statement": shared.returned,
    "using_directive": _using,
}
