"""Go's terms."""

import re

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import Assign, Block, Call, Class, Function, Import, Items, Loop, Name, Term, text_of


def _assignment(lowering: Lowering, node: Node) -> Term:
    targets = children(node, "left") or node.children_by_field_name("name")
    values = children(node, "right") or children(node, "value")
    pairs = zip(lowering.terms(targets), lowering.terms(values), strict=False)
    named = ((name, value) for name, value in pairs if isinstance(name, Name))
    return Block(tuple(shared.assigned(node, name, value) for name, value in named))


def _declaration(lowering: Lowering, node: Node) -> Term:
    """`var client pb.Client` has a type and no value."""
    if node.child_by_field_name("value"):
        return _assignment(lowering, node)
    kind, tag = text(node.child_by_field_name("type")), lowering.field(node, "tag")
    names = node.children_by_field_name("name")
    return Block(
        tuple(Assign(lowering.name(each), None, kind, (tag,) if tag else ()) for each in names)
    )


def _parameters(node: Node, field: str) -> dict[str, str]:
    return {
        text(name): text(declaration.child_by_field_name("type"))
        for declaration in children(node, field)
        for name in declaration.children_by_field_name("name") or [declaration]
    }


def _function(lowering: Lowering, node: Node) -> Term:
    named, parameters = node.child_by_field_name("name"), _parameters(node, "parameters")
    return Function(
        text(named),
        tuple(parameters),
        lowering.body(node),
        line_of(named or node),
        types=tuple(parameters.values()),
        receiver=next(iter(_parameters(node, "receiver")), ""),
    )


def _struct(lowering: Lowering, node: Node) -> Term:
    """A class whose bases are what it embeds. A field's tag is its decorator."""
    named, kind = node.child_by_field_name("name"), node.child_by_field_name("type")
    if named is None or kind is None or kind.type != "struct_type":
        return None
    fields = of_type(kind.named_children[0], "field_declaration")
    embedded = [each for each in fields if not each.child_by_field_name("name")]
    bases = tuple(lowering.field(each, "type") for each in embedded)
    body = shared.flattened(_declaration(lowering, each) for each in fields)
    return Class(text(named), bases, body, line_of(named), {})


def _composite(lowering: Lowering, node: Node) -> Term:
    """`T{Key: value}` reads as the call `T(Key=value)`, and `[]T{...}` as a list."""
    kind = node.child_by_field_name("type")
    elements = (node.child_by_field_name("body") or node).named_children
    if kind and kind.type in ("slice_type", "array_type"):
        return Items(lowering.terms(elements))
    keywords = {
        text(element.named_children[0]).strip('"'): lowering.term(element.named_children[-1])
        for element in elements
        if element.type == "keyed_element"
    }
    return Call(lowering.term(kind), (), keywords, line_of(node))


def _import(lowering: Lowering, node: Node) -> Term:
    package = text_of(lowering.field(node, "path"))
    implied = re.sub(r"[/.]v\d+$", "", package).rpartition("/")[2]
    return Import(package, (text(node.child_by_field_name("name")) or implied,))


def _loop(lowering: Lowering, node: Node) -> Term:
    for clause in of_type(node, "range_clause"):
        names = tuple(map(text, children(clause, "left")))[1:]
        body = lowering.statements(node.child_by_field_name("body"))
        return Loop(names, lowering.field(clause, "right"), body)
    return shared.block(lowering, node)


RULES: dict[str, Rule] = {
    **rules_for(
        "parenthesized_expression unary_expression expression_list literal_element", shared.inner
    ),
    **rules_for("identifier type_identifier package_identifier", shared.name),
    **rules_for("interpreted_string_literal raw_string_literal", shared.string),
    **rules_for("short_var_declaration assignment_statement const_spec", _assignment),
    **rules_for("function_declaration method_declaration func_literal", _function),
    "selector_expression": shared.member("operand", "field"),
    "qualified_type": shared.member("package", "name"),
    "call_expression": shared.call("function"),
    "binary_expression": shared.binary,
    "return_statement": shared.returned,
    **rules_for("composite_literal literal_value", _composite),
    "var_spec": _declaration,
    "type_spec": _struct,
    "import_spec": _import,
    "for_statement": _loop,
}
