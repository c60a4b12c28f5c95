"""Java's types, statements and expressions."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.languages.nominal import calling, declaring, marks, reading
from firsthand_indexer.analysis.languages.nominal.calling import Given
from firsthand_indexer.analysis.languages.nominal.reading import (
    Handler,
    Place,
    Reader,
    bind,
    child,
    children,
    expected_of,
    expecting,
    known,
    mark,
)

_NAMED_TYPES = ("type_identifier", "scoped_type_identifier", "generic_type")
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_SUFFIXES = {"l": "long", "f": "float"}


def _path(node: Node) -> list[Node]:
    """The names of `a.b.C<D>`."""
    path: list[Node] = []
    while inner := children(node, *_NAMED_TYPES, "identifier", "scoped_identifier"):
        path += inner[1:]
        node = inner[0]
    return [node, *reversed(path)]


def read_type(walk: Reader, node: Node, place: Place, site: int | None = facts.TYPE_SITE) -> int:
    if node.type == "annotated_type":
        node = parts(node)[-1]
    if node.type not in _NAMED_TYPES:
        return walk.visit(node, place)
    stated = [walk.visit(each, place) for each in parts(child(node, "type_arguments"))]
    return reading.named_type(walk, _path(node), stated, place, site)


def with_dimensions(walk: Reader, stated: int, node: Node) -> int:
    for each in node.children_by_field_name("dimensions"):
        for _ in children(each, "["):
            stated = known(walk, "Array", stated)
    return stated


def _array(walk: Reader, node: Node, place: Place) -> int:
    values = [walk.visit(each, place) for each in parts(node)]
    return with_dimensions(walk, values[0], node)


def _wildcard(walk: Reader, node: Node, place: Place) -> int:
    bounds = [each for each in parts(node) if each.type != "super"]
    return walk.visit(bounds[-1], place) if bounds else facts.UNKNOWN


def _annotation(walk: Reader, node: Node, place: Place) -> int:
    name = node.child_by_field_name("name")
    stated = reading.named_type(walk, _path(name) if name else [], [], place)
    for each in parts(node.child_by_field_name("arguments")):
        if key := each.child_by_field_name("key"):
            calling.by_name(walk, stated, key, [], place)
        walk.visit(each.child_by_field_name("value") if key else each, place)
    return facts.UNKNOWN


def _number(walk: Reader, node: Node, place: Place) -> int:
    is_whole, suffix = "integer" in node.type, walk.text(node)[-1].lower()
    is_digit = is_whole and suffix == "f"
    return known(
        walk, "int" if is_digit else _SUFFIXES.get(suffix, "int" if is_whole else "double")
    )


def _stated(walk: Reader, node: Node, place: Place) -> int:
    """A variable's type, which is unknown for `var`."""
    written = node.child_by_field_name("type")
    return (
        facts.UNKNOWN
        if written is None or walk.text(written) == "var"
        else walk.visit(written, place)
    )


def _variables(walk: Reader, node: Node, place: Place) -> int:
    walk.visit(child(node, "modifiers"), place)
    stated = _stated(walk, node, place)
    for each in node.children_by_field_name("declarator") or [node]:
        own = with_dimensions(walk, stated, each)
        value = expecting(walk, each.child_by_field_name("value"), place, own)
        bind(walk, each.child_by_field_name("name"), own or value, place)
    return facts.UNKNOWN


def _resource(walk: Reader, node: Node, place: Place) -> int:
    return (_variables if node.child_by_field_name("name") else Walk.children)(walk, node, place)


def _for_each(walk: Reader, node: Node, place: Place) -> int:
    inner, iterable = place.inner(), walk.field(node, "value", place)
    value = _stated(walk, node, place) or calling.element(walk, iterable, place)
    bind(walk, node.child_by_field_name("name"), value, inner)
    return walk.field(node, "body", inner)


def _caught(walk: Reader, node: Node, place: Place) -> int:
    caught = [walk.visit(each, place) for each in parts(child(node, "catch_type"))]
    bind(walk, node.child_by_field_name("name"), reading.either(walk, caught), place)
    return facts.UNKNOWN


def _instance_of(walk: Reader, node: Node, place: Place) -> int:
    walk.field(node, "left", place)
    bind(walk, node.child_by_field_name("name"), walk.field(node, "right", place), place)
    walk.field(node, "pattern", place)
    return known(walk, "boolean")


def _type_pattern(walk: Reader, node: Node, place: Place) -> int:
    found = parts(node)
    if len(found) > 1:
        bind(walk, found[-1], walk.visit(found[-2], place), place)
    return facts.UNKNOWN


def _record_pattern(walk: Reader, node: Node, place: Place) -> int:
    record = reading.named_type(walk, _path(parts(node)[0]), [], place)
    for n, each in enumerate(parts(child(node, "record_pattern_body"))):
        if each.named_children and walk.text(each.named_children[0]) == "var":
            bind(walk, each.named_children[-1], mark(walk, marks.PART, str(n), record), place)
        else:
            walk.visit(each, place)
    return facts.UNKNOWN


def _switch(walk: Reader, node: Node, place: Place) -> int:
    """A bare name after `case` is a constant of the subject's enum."""
    subject, inner, values = walk.field(node, "condition", place), place.inner(), []
    for rule in parts(node.child_by_field_name("body")):
        for each in parts(rule):
            for label in parts(each) if each.type == "switch_label" else ():
                if label.type == "identifier" and not place.find(walk.text(label)):
                    constant = mark(walk, marks.MEMBER, walk.text(label), place.context, subject)
                    either = walk.add(
                        facts.FIRST,
                        "",
                        constant,
                        mark(walk, marks.NAME, walk.text(label), place.context),
                    )
                    walk.site(facts.REFERENCE_SITE, either, place.owner, label)
                else:
                    walk.visit(label, inner)
            if each.type != "switch_label":
                value = walk.visit(each, inner)
                values += [value] if rule.type == "switch_rule" else []
    return reading.either(walk, values)


def _jump(walk: Reader, node: Node, place: Place) -> int:
    """A statement with a label, which is no name of anything."""
    for each in parts(node):
        if each.type != "identifier":
            walk.visit(each, place)
    return facts.UNKNOWN


def arguments(listed: Node | None) -> list[Given]:
    return [Given(each) for each in parts(listed)]


def _invocation(walk: Reader, node: Node, place: Place) -> int:
    at, owner = node.child_by_field_name("name"), node.child_by_field_name("object")
    receiver = walk.visit(owner, place) if owner else None
    if at is None:
        return facts.UNKNOWN
    if owner and owner.type != "super" and child(node, "super"):  # `Interface.super.f()`
        receiver = mark(walk, marks.OF, "", receiver or facts.UNKNOWN)
    stated = [walk.visit(each, place) for each in parts(node.child_by_field_name("type_arguments"))]
    given = arguments(node.child_by_field_name("arguments"))
    return calling.by_name(walk, receiver, at, given, place, stated)


def _field(walk: Reader, node: Node, place: Place) -> int:
    owner, at = node.child_by_field_name("object"), node.child_by_field_name("field")
    value = walk.visit(owner, place)
    if owner and at and at.type == "this":
        return mark(walk, marks.THIS, walk.text(owner).rpartition(".")[2], place.context)
    return reading.member(walk, value, at, place) if at else facts.UNKNOWN


def _creation(walk: Reader, node: Node, place: Place) -> int:
    written, body = node.child_by_field_name("type"), child(node, "class_body")
    if written is None:
        return walk.children(node, place)
    at, built = _path(written)[-1], read_type(walk, written, place, None)
    if node.children[0].type != "new":  # `outer.new Inner()`
        outer = walk.visit(node.children[0], place)
        built = mark(
            walk, marks.OF, "", mark(walk, marks.MEMBER, walk.text(at), place.context, outer)
        )
    value = calling.construct(
        walk, built, at, arguments(node.child_by_field_name("arguments")), place
    )
    return anonymous_class(walk, at, body, built, walk.text(at), place) if body else value


def anonymous_class(walk: Reader, at: Node, body: Node, base: int, title: str, place: Place) -> int:
    draft, head = declaring.anonymous_class(walk, at, body.parent or body, title, place)
    draft.bases.append(base)
    if marks.read(expression := walk.builder.expressions[base])[0] == marks.OF:
        reading.inherit(walk, expression[2], at, head)
    walk.visit(body, declaring.members(walk, draft, head))
    return declaring.own(walk, draft)


def _chained(walk: Reader, node: Node, place: Place) -> int:
    at = node.child_by_field_name("constructor")
    walk.field(node, "object", place)
    given = arguments(node.child_by_field_name("arguments"))
    return calling.construct(walk, walk.visit(at, place), at, given, place, marks.CHAINED)


def _reference(walk: Reader, node: Node, place: Place) -> int:
    expected, first, last = expected_of(node, place), node.children[0], node.children[-1]
    return calling.reference(walk, walk.visit(first, place), last, expected, place)


def _lambda(walk: Reader, node: Node, place: Place) -> int:
    expected, listed = expected_of(node, place), node.child_by_field_name("parameters")
    inner, stated = calling.literal_scope(walk, expected, place), []
    for n, each in enumerate([listed] if listed and listed.type == "identifier" else parts(listed)):
        stated.append(_stated(walk, each, place))
        at = each if each.type == "identifier" else each.child_by_field_name("name")
        bind(walk, at, stated[-1] or calling.taken(walk, expected, n), inner)
    return calling.literal(walk, str(len(stated)), stated, node.child_by_field_name("body"), inner)


def _cast(walk: Reader, node: Node, place: Place) -> int:
    stated = [walk.visit(each, place) for each in node.children_by_field_name("type")]
    expecting(walk, node.child_by_field_name("value"), place, stated[0] if stated else 0)
    return walk.any_of(stated)


def _assignment(walk: Reader, node: Node, place: Place) -> int:
    target = walk.field(node, "left", place)
    expecting(walk, node.child_by_field_name("right"), place, target)
    return target


def _binary(walk: Reader, node: Node, place: Place) -> int:
    left, right = walk.field(node, "left", place), walk.field(node, "right", place)
    if walk.field_text(node, "operator") in _COMPARISONS:
        return known(walk, "boolean")
    return reading.arithmetic(walk, left, right)


def _item(walk: Reader, node: Node, place: Place) -> int:
    array = walk.field(node, "array", place)
    walk.field(node, "index", place)
    return mark(walk, marks.PART, "0", array)


def _unary(walk: Reader, node: Node, place: Place) -> int:
    value = walk.last(node, place)
    return known(walk, "boolean") if node.children[0].type == "!" else value


def _primitive(walk: Reader, node: Node, place: Place) -> int:
    return known(walk, walk.text(node))


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys((*_NAMED_TYPES, "annotated_type"), read_type),
    **dict.fromkeys(
        ("integral_type", "floating_point_type", "boolean_type", "void_type"), _primitive
    ),
    **dict.fromkeys(
        (f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")), _number
    ),
    **dict.fromkeys(
        (
            "block",
            "constructor_body",
            "for_statement",
            "catch_clause",
            "try_with_resources_statement",
        ),
        reading.block,
    ),
    **dict.fromkeys(("labeled_statement", "break_statement", "continue_statement"), _jump),
    **dict.fromkeys(("expression_statement", "yield_statement", "update_expression"), Walk.last),
    "decimal_floating_point_literal": _number,
    "hex_floating_point_literal": _number,
    "string_literal": reading.literal("String"),
    "character_literal": reading.literal("char"),
    "true": reading.literal("boolean"),
    "false": reading.literal("boolean"),
    "null_literal": reading.literal(marks.NULL_TYPE),
    "class_literal": lambda walk, node, place: known(walk, "Class", walk.last(node, place)),
    "array_type": _array,
    "array_creation_expression": _array,
    "wildcard": _wildcard,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "local_variable_declaration": _variables,
    "resource": _resource,
    "enhanced_for_statement": _for_each,
    "catch_formal_parameter": _caught,
    "instanceof_expression": _instance_of,
    "type_pattern": _type_pattern,
    "record_pattern_component": _type_pattern,
    "record_pattern": _record_pattern,
    "switch_expression": _switch,
    "return_statement": reading.returned,
    "identifier": reading.name,
    "this": reading.this,
    "super": reading.base,
    "field_access": _field,
    "method_invocation": _invocation,
    "object_creation_expression": _creation,
    "explicit_constructor_invocation": _chained,
    "method_reference": _reference,
    "lambda_expression": _lambda,
    "parenthesized_expression": reading.wrapper,
    "ternary_expression": reading.conditional,
    "cast_expression": _cast,
    "assignment_expression": _assignment,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "array_access": _item,
}
