"""C#'s expressions."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.route_titles import define_handler, route_title
from firsthand_indexer.analysis.languages.nominal import calling, marks, reading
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
    operands,
)

from .types import keyword, name_in, path_of, read_type, record, stated_type, type_arguments

_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "&&", "||"})
_WHOLE = {"": "Int32", "l": "Int64", "u": "UInt32", "ul": "UInt64", "lu": "UInt64"}
_REAL = {"f": "Single", "m": "Decimal"}
# What stands before the nearest `?.`, under a name that no variable can have.
_SUBJECT = "?."


def arguments(walk: Reader, listed: Node | None) -> list[Given]:
    found: list[Given] = []
    for each in children(listed, "argument"):
        name = each.child_by_field_name("name")
        found += (
            Given(value, reading.word(walk, name) if name else "", name)
            for value in operands(each)[-1:]
        )
    return found


def awaited(walk: Reader, task: int, place: Place) -> int:
    return mark(walk, marks.MEMBER, "Result", place.context, task) if task else facts.UNKNOWN


def element(walk: Reader, iterable: int, place: Place) -> int:
    enumerator = calling.implied(walk, iterable, "GetEnumerator", place)
    return mark(walk, marks.MEMBER, "Current", place.context, enumerator) if iterable else iterable


def _number(walk: Reader, node: Node, place: Place) -> int:
    text = walk.text(node).lower()
    if node.type == "real_literal":
        return known(walk, _REAL.get(text[-1], "Double"))
    return known(walk, _WHOLE.get(text[len(text.rstrip("ul")) :], "Int32"))


def _subject(place: Place) -> int:
    binding = place.find(_SUBJECT)
    return binding[0] if binding else facts.UNKNOWN


def _receiver(walk: Reader, access: Node, place: Place) -> int:
    is_bound = access.type == "member_binding_expression"
    return _subject(place) if is_bound else walk.field(access, "expression", place)


def _access(walk: Reader, node: Node, place: Place) -> int:
    name = node.child_by_field_name("name")
    if name is not None and name.type == "generic_name" and path_of(node)[0].type == "identifier":
        return read_type(walk, node, place)
    owner = _receiver(walk, node, place)
    return reading.member(walk, owner, name_in(name), place) if name else facts.UNKNOWN


def _conditional_access(walk: Reader, node: Node, place: Place) -> int:
    inner = place.inner()
    inner.names[_SUBJECT] = (walk.field(node, "condition", place), False)
    value = walk.visit(operands(node)[-1], inner)
    del inner.names[_SUBJECT]
    place.names.update(inner.names)  # An `out var` outlives the call.
    return mark(walk, marks.NULLABLE, "", value)


def _invocation(walk: Reader, node: Node, place: Place) -> int:
    callee = node.child_by_field_name("function")
    given = arguments(walk, node.child_by_field_name("arguments"))
    if callee is None:
        return facts.UNKNOWN
    receiver, name = None, callee
    if callee.type in ("member_access_expression", "member_binding_expression"):
        receiver, name = (
            _receiver(walk, callee, place),
            callee.child_by_field_name("name") or callee,
        )
    elif callee.type not in ("identifier", "generic_name"):
        return calling.implied_call(walk, walk.visit(callee, place), "Invoke", given, place)
    elif walk.text(callee) == "nameof":
        walk.field(node, "arguments", place)
        return known(walk, "String")
    return calling.by_name(
        walk, receiver, name_in(name), given, place, type_arguments(walk, name, place)
    )


def _item(walk: Reader, node: Node, place: Place) -> int:
    listed = node.child_by_field_name("subscript") or node
    owner = _subject(place) if listed is node else walk.field(node, "expression", place)
    given = arguments(walk, listed)
    values = [walk.visit(each.node, place) for each in given]
    if given and given[0].node.type == "range_expression":
        return owner
    return calling.implied(walk, owner, marks.INDEXER, place, *values, at=listed)


def _creation(walk: Reader, node: Node, place: Place) -> int:
    built, written = expected_of(node, place), node.child_by_field_name("type")
    at = next(map(name_in, path_of(written)[-1:]), node)
    if written:
        built = read_type(walk, written, place, None)
    value = calling.construct(walk, built, at, arguments(walk, child(node, "argument_list")), place)
    expecting(walk, child(node, "initializer_expression"), place, value)
    return value


def _initializer(walk: Reader, node: Node, place: Place) -> int:
    """The braces after `new`: properties to set, or items."""
    built, items = expected_of(node, place), []
    for each in operands(node):
        left = each.child_by_field_name("left") if each.type == "assignment_expression" else None
        if left is None and node.parent and "array" not in node.parent.type:
            # Each item is passed to `Add`, and one in braces is several arguments.
            listed = operands(each) if each.type == node.type else [each]
            calling.implied_call(walk, built, "Add", list(map(Given, listed)), place, node)
            continue
        if left is None:
            items.append(expecting(walk, each, place, element(walk, built, place)))
            continue
        is_named = left.type == "identifier"
        target = (
            reading.member(walk, built, left, place) if is_named else walk.children(left, place)
        )
        expecting(walk, each.child_by_field_name("right"), place, target)
    return reading.either(walk, items)


def _with(walk: Reader, node: Node, place: Place) -> int:
    value = walk.visit(operands(node)[0], place)
    for each in children(node, "with_initializer"):
        target = reading.member(walk, value, each.children[0], place)
        expecting(walk, operands(each)[-1], place, target)
    return value


def _array(walk: Reader, node: Node, place: Place) -> int:
    stated = stated_type(walk, node, place)
    items = expecting(walk, child(node, "initializer_expression"), place, stated)
    return stated or known(walk, "Array", items)


def _collection(walk: Reader, node: Node, place: Place) -> int:
    expected = expected_of(node, place)
    items = [
        expecting(walk, each, place, element(walk, expected, place)) for each in operands(node)
    ]
    return expected or known(walk, "CollectionExpression", reading.either(walk, items))


def _anonymous_object(walk: Reader, node: Node, place: Place) -> int:
    items, name = [], ""
    for each in operands(node):
        if each.next_sibling and each.next_sibling.type == "=":
            name = walk.text(each)
        else:
            items.append((name or _last_name(walk, each), walk.visit(each, place)))
            name = ""
    return record(walk, items)


def _last_name(walk: Reader, node: Node) -> str:
    last = node.child_by_field_name("name") or node
    return walk.text(last) if last.type == "identifier" else ""


def _tuple(walk: Reader, node: Node, place: Place) -> int:
    given = arguments(walk, node)
    return record(
        walk,
        [
            (each.label or _last_name(walk, each.node), walk.visit(each.node, place))
            for each in given
        ],
    )


def _lambda(walk: Reader, node: Node, place: Place) -> int:
    expected, listed = expected_of(node, place), node.child_by_field_name("parameters")
    inner, stated = calling.literal_scope(walk, expected, place), []
    inner.owner = _handler(walk, node, place) or inner.owner
    is_bare = listed and listed.type == "implicit_parameter"
    for n, each in enumerate([listed] if listed and is_bare else children(listed, "parameter")):
        stated.append(stated_type(walk, each, place))
        at = each if is_bare else each.child_by_field_name("name")
        bind(walk, at, stated[-1] or calling.taken(walk, expected, n), inner)
    count = str(len(stated)) if listed else marks.ANY_COUNT
    is_async = any(walk.text(each) == "async" for each in children(node, "modifier"))
    body = node.child_by_field_name("body") or child(node, "block")
    return calling.literal(walk, count, stated, body, inner, is_async=is_async)


def _handler(walk: Reader, literal: Node, place: Place) -> Draft | None:
    """The lambda of `app.MapGet("/orders", ...)` is a definition of its own."""
    given = literal.parent and literal.parent.parent
    callee = given and given.parent and given.parent.child_by_field_name("function")
    method = callee.child_by_field_name("name") if callee else None
    if method is None or not walk.text(method).startswith("Map"):
        return None
    title = route_title(walk.builder, method, children(given, "argument"))
    return define_handler(walk.builder, title, literal, place.owner) if title else None


def _cast(walk: Reader, node: Node, place: Place) -> int:
    stated = stated_type(walk, node, place)
    expecting(walk, node.child_by_field_name("value"), place, stated)
    return stated


def _as(walk: Reader, node: Node, place: Place) -> int:
    walk.field(node, "left", place)
    stated = read_type(walk, node.child_by_field_name("right"), place)
    return stated if node.type == "as_expression" else known(walk, "Boolean")


def _binary(walk: Reader, node: Node, place: Place) -> int:
    at, left = node.child_by_field_name("operator"), walk.field(node, "left", place)
    sign, operand = walk.text(at) if at else "", node.child_by_field_name("right")
    right = expecting(walk, operand, place, left if sign == "??" else facts.UNKNOWN)
    if sign == "??":
        return reading.either(walk, [mark(walk, marks.PRESENT, "", left), right])
    if sign in ("&&", "||"):
        return known(walk, "Boolean")
    overloaded = calling.implied(walk, left, marks.operator(sign), place, left, right, at=at)
    return (
        known(walk, "Boolean")
        if sign in _COMPARISONS
        else reading.arithmetic(walk, left, right, overloaded)
    )


def _prefix(walk: Reader, node: Node, place: Place) -> int:
    value = walk.last(node, place)
    return known(walk, "Boolean") if node.children[0].type == "!" else value


def _type_of(walk: Reader, node: Node, place: Place) -> int:
    stated_type(walk, node, place)
    return known(walk, "Type" if node.type == "typeof_expression" else "Int32")


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(
        ("string_literal", "verbatim_string_literal", "raw_string_literal"),
        reading.literal("String"),
    ),
    **dict.fromkeys(("generic_name", "qualified_name", "alias_qualified_name"), read_type),
    **dict.fromkeys(
        (
            "parenthesized_expression",
            "arrow_expression_clause",
            "checked_expression",
            "collection_element",
            "expression_element",
        ),
        reading.wrapper,
    ),
    **dict.fromkeys(
        (
            "array_creation_expression",
            "implicit_array_creation_expression",
            "stackalloc_expression",
        ),
        _array,
    ),
    "interpolated_string_expression": reading.constant("String"),
    "character_literal": reading.literal("Char"),
    "boolean_literal": reading.literal("Boolean"),
    "null_literal": reading.literal(marks.NULL_TYPE),
    "integer_literal": _number,
    "real_literal": _number,
    "predefined_type": keyword,
    "identifier": reading.name,
    "this": reading.this,
    "base": reading.base,
    "member_access_expression": _access,
    "member_binding_expression": _access,
    "conditional_access_expression": _conditional_access,
    "invocation_expression": _invocation,
    "element_access_expression": _item,
    "element_binding_expression": _item,
    "object_creation_expression": _creation,
    "implicit_object_creation_expression": _creation,
    "initializer_expression": _initializer,
    "with_expression": _with,
    "collection_expression": _collection,
    "anonymous_object_creation_expression": _anonymous_object,
    "tuple_expression": _tuple,
    "lambda_expression": _lambda,
    "anonymous_method_expression": _lambda,
    "await_expression": lambda walk, node, place: awaited(walk, walk.last(node, place), place),
    "conditional_expression": reading.conditional,
    "cast_expression": _cast,
    "as_expression": _as,
    "is_expression": _as,
    "binary_expression": _binary,
    "prefix_unary_expression": _prefix,
    "postfix_unary_expression": reading.wrapper,
    "ref_expression": reading.wrapper,
    "default_expression": stated_type,
    "typeof_expression": _type_of,
    "sizeof_expression": _type_of,
    "return_statement": reading.returned,
}
