"""Python's terms."""

from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, each, line_of
from .terms import Assign, Class, Function, Items, Joined, Loop, Name, Record, Term, text_of


def _assignment(lowering: Lowering, node: Node) -> Term:
    target, value = lowering.field(node, "left"), lowering.field(node, "right")
    if not isinstance(target, Name):
        return value
    if node.type == "augmented_assignment":
        value = Joined((target, value))
    return Assign(target, value, text(node.child_by_field_name("type")))


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name") or node
    parameters = [
        text(parameter.named_children[0] if parameter.named_children else parameter)
        for parameter in children(node, "parameters")
    ]
    if parameters[:1] in (["self"], ["cls"]):
        del parameters[0]
    name = text(named) if named != node else ""
    return Function(name, tuple(parameters), lowering.body(node), line_of(named))


def _class(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name") or node
    heading = children(node, "superclasses")
    keywords = {
        text(part.child_by_field_name("name")): lowering.field(part, "value")
        for part in heading
        if part.type == "keyword_argument"
    }
    bases = lowering.terms(part for part in heading if part.type != "keyword_argument")
    body = lowering.statements(node.child_by_field_name("body"))
    return Class(text(named), bases, body, line_of(named), keywords)


def _decorated(lowering: Lowering, node: Node) -> Term:
    definition = lowering.field(node, "definition")
    if not isinstance(definition, Function | Class):
        return definition
    decorators = lowering.terms(part for part in node.children if part.type == "decorator")
    return replace(definition, decorators=decorators)


def _list(lowering: Lowering, node: Node) -> Term:
    if all(child.type != "list_splat" for child in node.named_children):
        return shared.items(lowering, node)
    parts = [
        shared.inner(lowering, child)
        if child.type == "list_splat"
        else Items(lowering.terms([child]))
        for child in node.named_children
    ]
    return Joined(tuple(parts))


def _dictionary(lowering: Lowering, node: Node) -> Term:
    pairs = (pair for pair in node.named_children if pair.type == "pair")
    return Record(
        {text_of(lowering.field(pair, "key")): lowering.field(pair, "value") for pair in pairs}
    )


def _loop(lowering: Lowering, node: Node) -> Term:
    names = tuple(map(text, children(node, "left"))) or (text(node.child_by_field_name("left")),)
    body = lowering.statements(node.child_by_field_name("body"))
    return Loop(names, lowering.field(node, "right"), body)


RULES: dict[str, Rule] = {
    **each(
        "module block expression_statement if_statement elif_clause else_clause try_statement"
        " except_clause finally_clause with_statement ERROR",
        shared.block,
    ),
    **each("parenthesized_expression await decorator interpolation subscript", shared.inner),
    **each("string concatenated_string", shared.string),
    **each("integer float true false none", shared.literal),
    **each("binary_operator boolean_operator", shared.binary),
    **each("assignment augmented_assignment", _assignment),
    **each("function_definition lambda", _function),
    **each("list tuple set expression_list", _list),
    "identifier": shared.name,
    "attribute": shared.member("object", "attribute"),
    "call": shared.call("function"),
    "return_statement": shared.returned,
    "class_definition": _class,
    "decorated_definition": _decorated,
    "dictionary": _dictionary,
    "for_statement": _loop,
}
