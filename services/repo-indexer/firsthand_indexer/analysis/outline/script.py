"""JavaScript's and TypeScript's terms."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, each, line_of
from .terms import (
    Assign,
    Block,
    Class,
    Function,
    Loop,
    Name,
    Record,
    Required,
    Term,
    Text,
    name_of,
    text_of,
)


def _assigning(target_fields: tuple[str, ...], value_field: str) -> Rule:
    def rule(lowering: Lowering, node: Node) -> Term:
        target = next(filter(None, (lowering.field(node, name) for name in target_fields)), None)
        value = lowering.field(node, value_field)
        return Assign(target, value) if isinstance(target, Name) else value

    return rule


def _call(lowering: Lowering, node: Node) -> Term:
    call = shared.called(lowering.field(node, "function"), lowering, node)
    match call.callee, call.arguments:
        case Name("require", owner=None), (Text(specifier),):
            return Required(specifier, call.line)
        case Name("forEach", owner=over), (Function(parameters=names, body=body),):
            return Loop(names[:1], over, body)
    return call


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    parameters = children(node, "parameters") or node.children_by_field_name("parameter")
    names = (text(each.child_by_field_name("pattern") or each) for each in parameters)
    return Function(text(named), tuple(names), lowering.body(node), line_of(named or node))


def _class(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    body = lowering.statements(node.child_by_field_name("body"))
    return Class(text(named), (), body, line_of(named or node), {})


def _object(lowering: Lowering, node: Node) -> Term:
    fields = {}
    for child in node.named_children:
        if child.type == "pair":
            key = lowering.field(child, "key")
            fields[name_of(key) or text_of(key)] = lowering.field(child, "value")
        elif isinstance(term := lowering.term(child), Name | Function):
            fields[term.name] = term
    return Record(fields)


def _import(lowering: Lowering, node: Node) -> Term:
    """Only default imports are bound here. The code graph resolves those that have names."""
    clause = next((each for each in node.named_children if each.type == "import_clause"), node)
    first = clause.named_children[0]
    if first.type != "identifier":
        return None
    specifier = text_of(lowering.field(node, "source"))
    return Assign(lowering.name(first), Required(specifier, line_of(node), default=True))


def _export(lowering: Lowering, node: Node) -> Term:
    exported = lowering.field(node, "declaration") or lowering.field(node, "value")
    if any(child.type == "default" for child in node.children):
        return Assign(Name("default", line_of(node), 0), exported)
    for clause in node.named_children:
        for specifier in clause.named_children if clause.type == "export_clause" else ():
            if text(specifier.child_by_field_name("alias")) == "default":
                return Assign(Name("default", line_of(node), 0), lowering.field(specifier, "name"))
    return exported


def _loop(lowering: Lowering, node: Node) -> Term:
    body = lowering.field(node, "body")
    names = (text(node.child_by_field_name("left")),)
    statements = body.body if isinstance(body, Block) else (body,)
    return Loop(names, lowering.field(node, "right"), statements)


RULES: dict[str, Rule] = {
    **each(
        "program statement_block expression_statement lexical_declaration variable_declaration"
        " if_statement else_clause try_statement catch_clause finally_clause ERROR",
        shared.block,
    ),
    **each(
        "parenthesized_expression await_expression as_expression satisfies_expression"
        " non_null_expression template_substitution spread_element",
        shared.inner,
    ),
    **each("identifier this property_identifier shorthand_property_identifier", shared.name),
    **each("string template_string", shared.string),
    **each("function_declaration function_expression arrow_function method_definition", _function),
    **each("class class_declaration abstract_class_declaration", _class),
    **each(
        "variable_declarator field_definition public_field_definition",
        _assigning(("name", "property"), "value"),
    ),
    "assignment_expression": _assigning(("left",), "right"),
    "member_expression": shared.member("object", "property"),
    "call_expression": _call,
    "new_expression": shared.call("constructor"),
    "binary_expression": shared.binary,
    "return_statement": shared.returned,
    "array": shared.items,
    "object": _object,
    "import_statement": _import,
    "export_statement": _export,
    "for_in_statement": _loop,
}
