"""Kotlin's terms. Its grammar names few fields, so parts are found by their types."""

from dataclasses import replace

from tree_sitter import Node

from firsthand_indexer.syntax.kotlin import arguments_at
from firsthand_indexer.syntax.literals import text
from firsthand_indexer.syntax.trees import parse

from . import lowering as shared
from .lowering import Lowering, Rule, line_of, of_type, rules_for
from .terms import Assign, Call, Class, Function, Import, Term

_TYPES = ("user_type", "nullable_type")


def _inside(node: Node, *kinds: str) -> list[Node]:
    """The named children at the end of a path of types."""
    found = [node]
    for kind in kinds:
        found = [child for parent in found for child in of_type(parent, kind)]
    return [child for parent in found for child in parent.named_children if not child.is_extra]


def _heading(lowering: Lowering, node: Node) -> tuple[tuple[Term, ...], tuple[str, ...]]:
    parts = _inside(node, "modifiers")
    annotations = lowering.terms(each for each in parts if each.type == "annotation")
    return annotations, tuple(text(each) for each in parts if each.type != "annotation")


def _annotation(lowering: Lowering, node: Node) -> Term:
    named = shared.last(lowering, node)
    if not isinstance(named, Call) and (left_out := arguments_at(lowering.source, node.end_byte)):
        alone = b"\n" * node.start_point.row + b"f" + left_out + b"\n"
        call = shared.inner(Lowering(alone, RULES, None), parse("kotlin", alone))
        named = replace(call, callee=named) if isinstance(call, Call) else named
    return named if isinstance(named, Call) else Call(named, (), {}, line_of(node))


def _type(lowering: Lowering, node: Node) -> Term:
    named = lowering.name((of_type(node, "identifier") or [node])[-1])
    return shared.with_types(named, next(iter(of_type(node, "type_arguments")), None))


def _class(lowering: Lowering, node: Node) -> Term:
    named, (annotations, modifiers) = node.child_by_field_name("name"), _heading(lowering, node)
    bases = lowering.terms(_inside(node, "delegation_specifiers", "delegation_specifier"))
    members = _inside(node, "primary_constructor", "class_parameters")
    members += _inside(node, "class_body") + _inside(node, "enum_class_body")
    kinds = (each.type for each in node.children if each.type == "interface")
    return Class(
        text(named),
        tuple(base.callee if isinstance(base, Call) else base for base in bases),
        shared.flattened(lowering.terms(members)),
        line_of(named or node),
        dict.fromkeys((*modifiers, *kinds)),
        annotations,
    )


def _function(lowering: Lowering, node: Node) -> Term:
    named, (annotations, _) = node.child_by_field_name("name"), _heading(lowering, node)
    parameters = [p for p in _inside(node, "function_value_parameters") if p.type == "parameter"]
    return Function(
        lowering.written(named),
        tuple(lowering.written(each.children[0]) for each in parameters),
        lowering.body(node, next(iter(_inside(node, "function_body")), None)),
        line_of(named or node),
        annotations,
        tuple(text(each.children[-1]) for each in parameters),
    )


def _property(lowering: Lowering, node: Node) -> Term:
    declared = next(iter(of_type(node, "variable_declaration")), node)
    equals = next((each for each in node.children if each.type == "="), None)
    value = lowering.term(equals and equals.next_named_sibling)
    kind = "".join(map(text, of_type(declared, *_TYPES)))
    for named in of_type(declared, "identifier"):
        annotations, modifiers = _heading(lowering, node)
        # One that has only a getter stores nothing.
        is_computed = of_type(node, "getter") and not equals
        return Assign(
            lowering.name(named),
            value,
            kind,
            annotations,
            (*modifiers, *(["transient"] if is_computed else ())),
        )
    return value


def _call(lowering: Lowering, node: Node) -> Term:
    callee = shared.inner(lowering, node)
    given = [each.named_children for each in _inside(node, "value_arguments")]
    arguments = tuple(lowering.term(each[0]) for each in given if len(each) == 1)
    arguments += lowering.terms(_inside(node, "annotated_lambda"))
    keywords = {lowering.written(e[0]): lowering.term(e[-1]) for e in given if e[1:]}
    if isinstance(callee, Call) and not of_type(node, "value_arguments"):
        return replace(callee, arguments=(*callee.arguments, *arguments))
    return Call(callee, arguments, keywords, getattr(callee, "line", line_of(node)))


def _lambda(lowering: Lowering, node: Node) -> Term:
    return Function("", ("it",), lowering.statements(node), line_of(node))


def _member(lowering: Lowering, node: Node) -> Term:
    owner = shared.inner(lowering, node)
    return owner if text(node).endswith("::class") else lowering.name(node.children[-1], owner)


def _import(_lowering: Lowering, node: Node) -> Term:
    package, _, name = text(node).rstrip("; ").split()[1].rpartition(".")
    return Import(package, (name,))


RULES: dict[str, Rule] = {
    **rules_for("identifier this_expression", shared.name),
    **rules_for("parenthesized_expression interpolation", shared.inner),
    **rules_for("class_declaration object_declaration", _class),
    **rules_for("property_declaration class_parameter", _property),
    **rules_for("call_expression constructor_invocation", _call),
    "string_literal": shared.string,
    "collection_literal": shared.items,
    "user_type": _type,
    "annotation": _annotation,
    "function_declaration": _function,
    "lambda_literal": _lambda,
    "navigation_expression": _member,
    "binary_expression": shared.binary,
    "return_expression": shared.returned,
    "import": _import,
}
