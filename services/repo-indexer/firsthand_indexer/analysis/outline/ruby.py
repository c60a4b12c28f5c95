"""Ruby's terms. A symbol reads as a string, and a block as a call's last argument."""

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import Call, Class, Function, Items, Loop, Name, Record, Term, Text, text_of


def _symbol(_lowering: Lowering, node: Node) -> Term:
    return Text(text(node).strip(':"'))


def _call(lowering: Lowering, node: Node) -> Term:
    """A pair whose key is no symbol, as in `get "/a" => "b#c"`, is an argument of two items."""
    owner = lowering.field(node, "receiver")
    callee = lowering.name(node.child_by_field_name("method") or node, owner)
    arguments: list[Term] = []
    keywords = {}
    for given in children(node, "arguments"):
        key = given.child_by_field_name("key")
        if key is None:
            arguments.append(lowering.term(given))
        elif "symbol" in key.type:
            keywords[text_of(lowering.term(key))] = lowering.field(given, "value")
        else:
            arguments.append(Items((lowering.term(key), lowering.field(given, "value"))))
    if isinstance(block := lowering.field(node, "block"), Function):
        if callee.name == "each":
            return Loop(block.parameters, owner, block.body)
        arguments.append(block)
    return Call(callee, tuple(arguments), keywords, callee.line)


def _function(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    names = (
        text(each.child_by_field_name("name") or each) for each in children(node, "parameters")
    )
    return Function(text(named), tuple(names), lowering.body(node), line_of(named or node))


def _class(lowering: Lowering, node: Node) -> Term:
    """Of `class A::B`, the keyword `scope` is `A`."""
    named = node.child_by_field_name("name") or node
    scope, _, name = text(named).rpartition("::")
    bases = lowering.terms(children(node, "superclass"))
    body = lowering.statements(node.child_by_field_name("body"))
    return Class(name, bases, body, line_of(named), {node.type: None, "scope": Text(scope)})


def _assignment(lowering: Lowering, node: Node) -> Term:
    target, value = lowering.field(node, "left"), lowering.field(node, "right")
    target = target.callee if isinstance(target, Call) else target
    return shared.assigned(node, target, value) if isinstance(target, Name) else value


def _hash(lowering: Lowering, node: Node) -> Term:
    pairs = of_type(node, "pair")
    fields = {text_of(lowering.field(pair, "key")): lowering.field(pair, "value") for pair in pairs}
    return Record(fields, line=line_of(node))


RULES: dict[str, Rule] = {
    **rules_for("identifier constant self instance_variable", shared.name),
    **rules_for("string bare_string bare_symbol chained_string", shared.string),
    **rules_for("simple_symbol hash_key_symbol delimited_symbol", _symbol),
    **rules_for("integer float true false nil", shared.literal),
    **rules_for("array string_array symbol_array", shared.items),
    **rules_for("parenthesized_statements interpolation element_reference", shared.inner),
    **rules_for("method singleton_method do_block block", _function),
    **rules_for("assignment operator_assignment", _assignment),
    **rules_for("class module", _class),
    "scope_resolution": shared.member("scope", "name"),
    "call": _call,
    "hash": _hash,
    "binary": shared.binary,
    "conditional": shared.conditional,
    "return": shared.returned,
}
