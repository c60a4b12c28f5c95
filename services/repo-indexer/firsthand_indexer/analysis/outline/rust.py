"""Rust's terms. A macro or an attribute reads as a call of the names and strings that it holds."""

import re

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import Assign, Block, Call, Class, Function, Import, Name, Return, Term


def _items(lowering: Lowering, node: Node) -> Term:
    return Block(lowering.members(node, "attribute_item"))


def _block(lowering: Lowering, node: Node) -> Term:
    """A function's last expression is its result."""
    parts = [each for each in node.named_children if not each.is_extra]
    is_body = node.parent and node.parent.type in ("function_item", "closure_expression")
    if is_body and parts and parts[-1].type.endswith(("_expression", "identifier", "_invocation")):
        before = shared.flattened(lowering.terms(parts[:-1]))
        return Block((*before, Return(lowering.term(parts[-1]))))
    return _items(lowering, node)


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    parameters = [each for each in children(node, "parameters") if each.type != "self_parameter"]
    return Function(
        text(named),
        tuple(text(each.child_by_field_name("pattern") or each) for each in parameters),
        lowering.body(node),
        line_of(named or node),
        types=tuple(text(each.child_by_field_name("type")) for each in parameters),
    )


def _implementation(lowering: Lowering, node: Node) -> Term:
    trait = lowering.field(node, "trait")
    body = lowering.members(node.child_by_field_name("body"), "attribute_item")
    name = text(node.child_by_field_name("type")).partition("<")[0]
    return Class(name, (trait,) if trait else (), body, line_of(node), {"impl": None})


def _variable(lowering: Lowering, node: Node) -> Term:
    target = lowering.field(node, "pattern") or lowering.field(node, "name")
    value, kind = lowering.field(node, "value"), text(node.child_by_field_name("type"))
    return Assign(target, value, kind) if isinstance(target, Name) else value


def _tokens(lowering: Lowering, node: Node) -> Term:
    """Of each argument only the last token is kept: `a::b` is `b`."""
    parts: list[list[Node]] = [[]]
    for token in (each for tree in of_type(node, "token_tree") for each in tree.children[1:-1]):
        if token.type == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    named = [each for each in parts if each[2:] and each[1].type == "="]
    arguments = tuple(lowering.term(each[-1]) for each in parts if each and each not in named)
    keywords = {text(each[0]): lowering.term(each[-1]) for each in named}
    callee = shared.inner(lowering, node)
    if isinstance(callee, Name) and callee.name == "format" and parts[0]:
        # `format!("/{NAME}")` takes the name from the scope around it.
        captured = re.findall(r"\{([A-Za-z_]\w*)[:}]", text(parts[0][0]))
        keywords = {name: Name(name, line_of(node), 0) for name in captured} | keywords
    return Call(callee, arguments, keywords, line_of(node))


def _generic(lowering: Lowering, node: Node) -> Term:
    callee = lowering.field(node, "function")
    return shared.with_types(callee, node.child_by_field_name("type_arguments"))


def _use(_lowering: Lowering, node: Node) -> Term:
    package, *names = re.findall(r"\w+", text(node.child_by_field_name("argument"))) or [""]
    return Import(package, tuple(names))


RULES: dict[str, Rule] = {
    **rules_for("source_file declaration_list", _items),
    **rules_for("identifier type_identifier self crate super", shared.name),
    **rules_for("string_literal raw_string_literal", shared.string),
    **rules_for(
        "parenthesized_expression await_expression try_expression attribute_item generic_type",
        shared.inner,
    ),
    **rules_for("array_expression tuple_expression", shared.items),
    **rules_for("scoped_identifier scoped_type_identifier", shared.member("path", "name")),
    **rules_for("function_item closure_expression", _function),
    **rules_for("let_declaration const_item static_item", _variable),
    **rules_for("macro_invocation attribute", _tokens),
    "block": _block,
    "reference_expression": shared.last,
    "field_expression": shared.member("value", "field"),
    "generic_function": _generic,
    "call_expression": shared.call("function"),
    "impl_item": _implementation,
    "assignment_expression": shared.assignment,
    "binary_expression": shared.binary,
    "return_expression": shared.returned,
    "use_declaration": _use,
}
