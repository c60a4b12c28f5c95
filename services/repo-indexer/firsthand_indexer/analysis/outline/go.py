"""Go's terms."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, each, line_of
from .terms import Assign, Block, Call, Function, Name, Term


def _assignment(lowering: Lowering, node: Node) -> Term:
    targets = children(node, "left") or node.children_by_field_name("name")
    values = children(node, "right") or children(node, "value")
    pairs = zip(lowering.terms(targets), lowering.terms(values), strict=False)
    return Block(tuple(Assign(name, value) for name, value in pairs if isinstance(name, Name)))


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    parameters = [
        text(name)
        for declaration in children(node, "parameters")
        for name in declaration.children_by_field_name("name")
    ]
    return Function(text(named), tuple(parameters), lowering.body(node), line_of(named or node))


def _composite(lowering: Lowering, node: Node) -> Term:
    """`T{Key: value}` reads as the call `T(Key=value)`."""
    keywords = {
        text(element.named_children[0]): lowering.term(element.named_children[-1])
        for element in children(node, "body")
        if element.type == "keyed_element"
    }
    return Call(lowering.field(node, "type"), (), keywords, line_of(node))


RULES: dict[str, Rule] = {
    **each(
        "source_file block statement_list expression_statement if_statement for_statement"
        " go_statement var_declaration var_spec_list const_declaration ERROR",
        shared.block,
    ),
    **each(
        "parenthesized_expression unary_expression expression_list literal_element", shared.inner
    ),
    **each("identifier type_identifier package_identifier", shared.name),
    **each("interpreted_string_literal raw_string_literal", shared.string),
    **each("short_var_declaration assignment_statement var_spec const_spec", _assignment),
    **each("function_declaration method_declaration func_literal", _function),
    "selector_expression": shared.member("operand", "field"),
    "qualified_type": shared.member("package", "name"),
    "call_expression": shared.call("function"),
    "binary_expression": shared.binary,
    "return_statement": shared.returned,
    "composite_literal": _composite,
}
