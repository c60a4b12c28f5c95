"""Python's terms."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, rules_for
from .terms import (
    Assign,
    Block,
    Call,
    Class,
    Function,
    Import,
    Items,
    Joined,
    Loop,
    Name,
    Record,
    Term,
    Text,
    text_of,
)


def _assignment(lowering: Lowering, node: Node) -> Term:
    target, value = lowering.field(node, "left"), lowering.field(node, "right")
    if not isinstance(target, Name):
        return value
    return shared.assigned(node, target, value, text(node.child_by_field_name("type")))


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name") or node
    parameters = {
        text((each.named_children or [each])[0]): text(each.child_by_field_name("type"))
        for each in children(node, "parameters")
    }
    if (first := next(iter(parameters), "")) in ("self", "cls"):
        del parameters[first]
    name, types = text(named) if named != node else "", tuple(parameters.values())
    return Function(name, tuple(parameters), lowering.body(node), line_of(named), types=types)


def _import(_lowering: Lowering, node: Node) -> Term:
    source = text(node.child_by_field_name("module_name"))
    found = []
    for each in node.children_by_field_name("name"):
        spelt = text(each.child_by_field_name("name") or each)
        bound = text(each.child_by_field_name("alias")) or spelt.partition(".")[0]
        found.append(Import(source or spelt, (bound,)))
    return Block(tuple(found))


def _bound(lowering: Lowering, node: Node) -> Term:
    """`with a as b`."""
    value, target = shared.inner(lowering, node), lowering.field(node, "alias")
    return Assign(target, value) if isinstance(target, Name) else value


def _binary(lowering: Lowering, node: Node) -> Term:
    """`"/a/%s" % b` reads as a call of `format`."""
    if text(node.child_by_field_name("operator")) != "%":
        return shared.binary(lowering, node)
    given = lowering.field(node, "right")
    callee = Name("format", line_of(node), 0, lowering.field(node, "left") or Text(""))
    return Call(callee, given.items if isinstance(given, Items) else (given,), {}, line_of(node))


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
    return shared.decorated(definition, lowering.terms(shared.of_type(node, "decorator")))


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
    pairs = shared.of_type(node, "pair")
    fields = {text_of(lowering.field(pair, "key")): lowering.field(pair, "value") for pair in pairs}
    return Record(fields, line=line_of(node))


def _loop(lowering: Lowering, node: Node) -> Term:
    names = tuple(map(text, children(node, "left"))) or (text(node.child_by_field_name("left")),)
    body = lowering.statements(node.child_by_field_name("body"))
    return Loop(names, lowering.field(node, "right"), body)


RULES: dict[str, Rule] = {
    **rules_for("import_statement import_from_statement", _import),
    **rules_for(
        "parenthesized_expression await decorator interpolation subscript as_pattern_target",
        shared.inner,
    ),
    **rules_for("string concatenated_string", shared.string),
    **rules_for("integer float true false none", shared.literal),
    **rules_for("binary_operator boolean_operator", _binary),
    **rules_for("assignment augmented_assignment", _assignment),
    **rules_for("function_definition lambda", _function),
    **rules_for("list tuple set expression_list", _list),
    "identifier": shared.name,
    "attribute": shared.member("object", "attribute"),
    "call": shared.call("function"),
    "return_statement": shared.returned,
    "class_definition": _class,
    "decorated_definition": _decorated,
    "as_pattern": _bound,
    "dictionary": _dictionary,
    "for_statement": _loop,
}
