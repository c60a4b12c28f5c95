"""PHP's terms."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, rules_for
from .terms import Assign, Call, Class, Function, Items, Name, Record, Term, text_of


def _qualified(lowering: Lowering, node: Node) -> Term:
    return lowering.name(node.named_children[-1])


def _method_call(owner_field: str) -> Rule:
    callee = shared.member(owner_field, "name")
    return lambda lowering, node: shared.called(callee(lowering, node), lowering, node)


def _constant(lowering: Lowering, node: Node) -> Term:
    """`Name::class` reads as the class itself."""
    owner, constant = lowering.term(node.named_children[0]), node.named_children[-1]
    return owner if text(constant) == "class" else lowering.name(constant, owner)


def _array(lowering: Lowering, node: Node) -> Term:
    elements = [lowering.terms(element.named_children) for element in node.named_children]
    if any(len(element) == 2 for element in elements):
        return Record({text_of(element[0]): element[-1] for element in elements if element})
    return Items(tuple(element[0] for element in elements if element))


def _assignment(lowering: Lowering, node: Node) -> Term:
    target, *rest = lowering.terms(node.named_children) or (None,)
    return Assign(target, rest[-1]) if isinstance(target, Name) and rest else None


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    parameters = (text(each.child_by_field_name("name")) for each in children(node, "parameters"))
    return Function(text(named), tuple(parameters), lowering.body(node), line_of(named or node))


def _class(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    clauses = [child for child in node.named_children if child.type == "base_clause"]
    bases = lowering.terms(clauses[0].named_children) if clauses else ()
    modifiers = {text(child) for child in node.named_children if "modifier" in child.type}
    body = lowering.statements(node.child_by_field_name("body"))
    return Class(text(named), bases, body, line_of(named or node), dict.fromkeys(modifiers))


def _creation(lowering: Lowering, node: Node) -> Term:
    created = shared.inner(lowering, node)
    return created if isinstance(created, Class) else Call(created, (), {}, line_of(node))


def _include(lowering: Lowering, node: Node) -> Term:
    line = line_of(node)
    return Call(Name("require", line, 0), lowering.terms(node.named_children), {}, line)


RULES: dict[str, Rule] = {
    **rules_for("namespace_use_declaration attribute_list", shared.nothing),
    **rules_for("name variable_name relative_scope", shared.name),
    **rules_for("string encapsed_string", shared.string),
    **rules_for("integer boolean", shared.literal),
    **rules_for("assignment_expression property_element const_element", _assignment),
    **rules_for(
        "function_definition method_declaration anonymous_function arrow_function", _function
    ),
    **rules_for("class_declaration anonymous_class", _class),
    **rules_for("require_expression require_once_expression include_expression", _include),
    "parenthesized_expression": shared.inner,
    "qualified_name": _qualified,
    "member_access_expression": shared.member("object", "name"),
    "member_call_expression": _method_call("object"),
    "scoped_call_expression": _method_call("scope"),
    "function_call_expression": shared.call("function"),
    "object_creation_expression": _creation,
    "class_constant_access_expression": _constant,
    "array_creation_expression": _array,
    "binary_expression": shared.binary,
    "return_statement": shared.returned,
}
