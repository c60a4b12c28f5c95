"""JavaScript's and TypeScript's terms."""

from collections.abc import Iterator

from tree_sitter import Node

from firsthand_indexer.syntax.literals import text

from . import lowering as shared
from .lowering import Lowering, Rule, children, line_of, of_type, rules_for
from .terms import (
    Assign,
    Block,
    Class,
    Either,
    Function,
    Import,
    Loop,
    Name,
    Record,
    Required,
    Term,
    Text,
    name_of,
    text_of,
)


def _declarator(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name") or node.child_by_field_name("property")
    value, target = lowering.field(node, "value"), lowering.term(named)
    if named and named.type == "object_pattern":
        whole = Name(f"{{{line_of(node)}}}", line_of(node), 0)
        return Block((Assign(whole, value), *_unpacked(lowering, named, whole)))
    if not isinstance(target, Name):
        return value
    decorators = lowering.terms(of_type(node, "decorator"))
    return Assign(target, value, _type(node), decorators, _modifiers(node))


def _type(node: Node) -> str:
    return text(node.child_by_field_name("type")).lstrip(": ")


def _modifiers(node: Node) -> tuple[str, ...]:
    return tuple(each.type for each in node.children if each.type in ("static", "?"))


def _unpacked(lowering: Lowering, pattern: Node, whole: Name) -> Iterator[Term]:
    """`{a, b: c, d = 1, ...e}`. The rest stands for the whole."""
    for part in pattern.named_children:
        key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
        value: Term = lowering.name(key, whole)
        if default := part.child_by_field_name("right"):
            value = Either(value, lowering.term(default))
        if part.type == "rest_pattern":
            yield Assign(lowering.name(part.named_children[0]), whole)
        else:
            yield Assign(lowering.name(part.child_by_field_name("value") or key), value)


def _call(lowering: Lowering, node: Node) -> Term:
    callee = lowering.field(node, "function")
    callee = shared.with_types(callee, node.child_by_field_name("type_arguments"))
    call = shared.called(callee, lowering, node)
    match call.callee, call.arguments:
        case Name("require", owner=None), (Text(specifier),):
            return Required(specifier, call.line)
        case Name("import", owner=None), (Text(specifier),):
            return Required(specifier, call.line, default=True)
        case Name("forEach", owner=over), (Function(parameters=names, body=body),):
            return Loop(names[:1], over, body)
    return call


def _function(lowering: Lowering, node: Node) -> Term:
    """Defaults and unpacked parameters become its first statements."""
    named, body = node.child_by_field_name("name"), lowering.body(node)
    parameters = children(node, "parameters") or node.children_by_field_name("parameter")
    names: list[str] = []
    opening: list[Term] = []
    for each in parameters:
        pattern = each.child_by_field_name("pattern") or each.child_by_field_name("left") or each
        name = lowering.name(pattern)
        names.append(name.name)
        if default := each.child_by_field_name("value") or each.child_by_field_name("right"):
            opening.append(Assign(name, Either(name, lowering.term(default))))
        if pattern.type == "object_pattern":
            opening += _unpacked(lowering, pattern, name)
    return Function(
        text(named),
        tuple(names),
        body and (*opening, *body),
        line_of(named or node),
        lowering.terms(of_type(node, "decorator")),
        tuple(map(_type, parameters)),
    )


def _injected(lowering: Lowering, body: Node | None) -> Iterator[Term]:
    """`constructor(@Inject(a) private b)` gives the member `b` the value `Inject(a)`."""
    for method in of_type(body, "method_definition"):
        if text(method.child_by_field_name("name")) == "constructor":
            for each in children(method, "parameters"):
                target = lowering.field(each, "pattern")
                for mark in of_type(each, "decorator")[:1] if isinstance(target, Name) else ():
                    yield Assign(
                        lowering.name(each.child_by_field_name("pattern") or each),
                        lowering.term(mark),
                        _type(each),
                    )


def _class(lowering: Lowering, node: Node) -> Term:
    named = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    heritage = [each for part in of_type(node, "class_heritage") for each in part.named_children]
    bases = (each.child_by_field_name("value") or each for each in heritage[:1])
    return Class(
        text(named),
        lowering.terms(bases),
        (*_injected(lowering, body), *lowering.members(body, "decorator")),
        line_of(named or node),
        {"abstract": None} if "abstract" in node.type else {},
        lowering.terms(of_type(node, "decorator")),
    )


def _object(lowering: Lowering, node: Node) -> Term:
    fields = {}
    for child in node.named_children:
        if child.type == "pair":
            key = lowering.field(child, "key")
            fields[name_of(key) or text_of(key)] = lowering.field(child, "value")
        elif isinstance(term := lowering.term(child), Name | Function):
            fields[term.name] = term
    return Record(fields, lowering.terms(of_type(node, "spread_element")), line_of(node))


def _import(lowering: Lowering, node: Node) -> Term:
    """Only default imports are bound here. The code graph resolves those that have names."""
    specifier = text_of(lowering.field(node, "source"))
    parts = [part for clause in of_type(node, "import_clause") for part in clause.named_children]
    names = tuple(text(each).split()[-1] for part in parts for each in part.named_children)
    default = Required(specifier, line_of(node), default=True)
    bound = (Assign(lowering.name(each), default) for each in parts if each.type == "identifier")
    return Block((Import(specifier, names), *bound))


def _export(lowering: Lowering, node: Node) -> Term:
    exported = lowering.field(node, "declaration") or lowering.field(node, "value")
    exported = shared.decorated(exported, lowering.terms(of_type(node, "decorator")))
    if any(child.type == "default" for child in node.children):
        return Assign(Name("default", line_of(node), 0), exported)
    found = [exported]
    for clause in of_type(node, "export_clause"):
        for specifier in of_type(clause, "export_specifier"):
            named = specifier.named_children
            found.append(Assign(lowering.name(named[-1]), lowering.name(named[0])))
    return Block(shared.flattened(found))


def _loop(lowering: Lowering, node: Node) -> Term:
    body = lowering.field(node, "body")
    names = (text(node.child_by_field_name("left")),)
    statements = body.body if isinstance(body, Block) else (body,)
    return Loop(names, lowering.field(node, "right"), statements)


RULES: dict[str, Rule] = {
    **rules_for(
        "parenthesized_expression await_expression as_expression satisfies_expression"
        " non_null_expression template_substitution spread_element decorator",
        shared.inner,
    ),
    **rules_for("interface_declaration type_alias_declaration ambient_declaration", shared.nothing),
    **rules_for(
        "identifier this import property_identifier shorthand_property_identifier", shared.name
    ),
    **rules_for("string template_string", shared.string),
    **rules_for("true false number", shared.literal),
    **rules_for(
        "function_declaration function_expression arrow_function method_definition", _function
    ),
    **rules_for("class class_declaration abstract_class_declaration enum_declaration", _class),
    **rules_for(
        "variable_declarator field_definition public_field_definition enum_assignment", _declarator
    ),
    **rules_for("assignment_expression augmented_assignment_expression", shared.assignment),
    "ternary_expression": shared.conditional,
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
