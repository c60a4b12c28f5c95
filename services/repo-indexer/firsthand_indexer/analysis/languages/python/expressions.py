"""Python's expressions."""

from __future__ import annotations

import re
from collections.abc import Callable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.injection import INJECTORS, is_class_name
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.facts import OUTSIDE, UNKNOWN

from .annotations import annotation, is_alias, type_arguments
from .bindings import assign, element, parameters
from .scope import Branch, PythonScope, PythonWalk, last_name, look_up, string_content

Handler = Callable[[PythonWalk, Node, PythonScope], int]

# A literal's type is taken from its first items; a longer tuple counts as a sequence.
MAX_ITEMS = 6

_OPERATORS = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "|": "__or__",
    "&": "__and__",
}
_DATA = re.compile(rb"""(?:[\s\d,:.()\[\]{}-]++|"[^"\\\n]*+"|'[^'\\\n]*+'|True\b|False\b)*+""")
_DOTTED_NAME = re.compile(r"\w+(\.\w+)+")
# Calls whose first argument is the dotted name of what a test replaces.
_PATCHERS = frozenset({"patch", "setattr"})


def _identifier(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    expression, is_symbol = look_up(walk, walk.text(node), scope)
    if is_symbol:
        walk.site(facts.REFERENCE_SITE, expression, scope.owner, node)
    else:
        walk.local(node)
    return expression


def _attribute(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    children = node.named_children
    owner, at = walk.visit(children[0], scope), children[-1]
    if owner == OUTSIDE:
        return OUTSIDE
    expression = walk.add(facts.MEMBER, walk.text(at), owner)
    walk.site(facts.REFERENCE_SITE, expression, scope.owner, at)
    return expression


def named(walk: PythonWalk, node: Node, scope: PythonScope, site: int) -> tuple[int, str]:
    """Visit an expression, record its last name as a site of the given kind, and return both."""
    kind = node.type
    if kind == "identifier":
        name = walk.text(node)
        expression, at = look_up(walk, name, scope)[0], node
    elif kind in ("attribute", "member_type"):
        children = node.named_children
        at = children[-1]
        name = walk.text(at)
        expression = walk.member(walk.visit(children[0], scope), name)
    else:
        return walk.visit(node, scope), ""
    if expression > OUTSIDE:
        walk.site(site, expression, scope.owner, at)
    elif kind == "identifier" or children[0].type == "string":
        walk.local(at)
    return expression, name


def _call(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    children = node.named_children
    function, listed = children[0], children[-1]
    if function.type == "list_splat":  # The grammar reads `[*f()]` as a call of `*f`.
        function = function.named_children[-1]
    stated = []
    if function.type == "subscript" and is_alias(walk, function):  # As in `Box[int]()`.
        stated = [annotation(walk, each, scope) for each in type_arguments(function)]
        function = function.named_children[0]
    callee, name = named(walk, function, scope, facts.CALL_SITE)
    nodes = listed.named_children if listed.type == "argument_list" else [listed]
    if name in _SPECIAL_CALLS:
        special = _SPECIAL_CALLS[name](walk, [each for each in nodes if not each.is_extra], scope)
        if special is not None:
            return special
    elif name in _PATCHERS and nodes:
        _patch_target(walk, nodes[0], scope)
    arguments: list[int] = []
    for each in nodes:
        kind = each.type
        if kind in _LEAVES:
            arguments.append(_LEAVES[kind](walk, each, scope))
        elif kind == "keyword_argument":
            arguments.append(_keyword(walk, each, scope, callee, name, arguments))
        elif kind == "lambda":
            slot = f"{len(arguments)}/{len(nodes)}"
            arguments.append(
                _lambda(walk, each, scope, walk.derive(facts.EXPECTED, slot, callee, *arguments))
            )
        elif kind in ("list_splat", "dictionary_splat", "comment"):
            walk.visit(each, scope)
        else:
            arguments.append(walk.visit(each, scope))
    result = walk.derive(facts.CALL, "", callee, *arguments, *walk.type_arguments(stated))
    if name in INJECTORS and nodes and is_class_name(walk.text(nodes[0])):
        return walk.add(facts.FIRST, "", result, instance_of(walk, nodes[0], scope))
    return result


def _keyword(
    walk: PythonWalk, node: Node, scope: PythonScope, callee: int, name: str, earlier: list[int]
) -> int:
    children = node.named_children
    label, value = walk.text(children[0]), children[-1]
    if name[:1].isupper() and callee > OUTSIDE:
        # A constructor's keyword names the field that it sets. FIRST keeps it from being guessed.
        field = walk.add(facts.FIRST, "", walk.add(facts.MEMBER, label, callee))
        walk.site(facts.REFERENCE_SITE, field, scope.owner, children[0])
    if value.type == "lambda":
        expected = walk.derive(facts.EXPECTED, f"{label}/{len(earlier)}", callee, *earlier)
        return walk.add(facts.LABELLED, label, _lambda(walk, value, scope, expected))
    return walk.add(facts.LABELLED, label, walk.visit(value, scope))


def _patch_target(walk: PythonWalk, node: Node, scope: PythonScope) -> None:
    content = string_content(node)
    if content is not None and _DOTTED_NAME.fullmatch(walk.text(content)):
        top, *rest = walk.text(content).split(".")
        target = walk.add(facts.MODULE, top)
        for name in rest:
            target = walk.add(facts.MEMBER, name, target)
        walk.site(facts.REFERENCE_SITE, walk.add(facts.FIRST, "", target), scope.owner, content)


def _super(walk: PythonWalk, nodes: list[Node], scope: PythonScope) -> int | None:
    for each in nodes:
        walk.visit(each, scope)
    return walk.add(facts.SUPER, scope.home.key) if scope.home else UNKNOWN


def _cast(walk: PythonWalk, nodes: list[Node], scope: PythonScope) -> int | None:
    if len(nodes) != 2 or "keyword_argument" in (nodes[0].type, nodes[1].type):
        return None
    walk.visit(nodes[1], scope)
    return annotation(walk, nodes[0], scope)


def _type(walk: PythonWalk, nodes: list[Node], scope: PythonScope) -> int | None:
    return walk.derive(facts.CLASS_OF, "", walk.visit(nodes[0], scope)) if len(nodes) == 1 else None


def _type_variable(walk: PythonWalk, nodes: list[Node], scope: PythonScope) -> int | None:
    name = string_content(nodes[0]) if nodes else None
    if name is None:
        return None
    bounds = []
    for each in nodes[1:]:
        if each.type != "keyword_argument":
            bounds.append(annotation(walk, each, scope))
        elif walk.field_text(each, "name") in ("bound", "default"):
            bounds.append(annotation(walk, each.child_by_field_name("value"), scope))
    return walk.add(facts.TYPE_VARIABLE, walk.text(name), walk.any_of(bounds))


_SPECIAL_CALLS = {"super": _super, "cast": _cast, "type": _type, "TypeVar": _type_variable}


def _lambda(walk: PythonWalk, node: Node, scope: PythonScope, expected: int = UNKNOWN) -> int:
    inner = PythonScope(scope.outer, scope.owner)
    labels = []
    for position, each in enumerate(
        parameters(walk, node.child_by_field_name("parameters"), scope)
    ):
        inner.bind(each.name, (walk.derive(facts.PARAMETER, str(position), expected), False))
        labels.append(walk.add(facts.LABELLED, each.label, UNKNOWN))
    return walk.add(facts.FUNCTION, "", walk.field(node, "body", inner), *labels)


def _comprehension(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    inner = PythonScope(scope, scope.owner)
    body, *clauses = parts(node)
    for clause in clauses:
        if clause.type == "for_in_clause":
            items = element(walk, walk.field(clause, "right", inner))
            assign(walk, clause.child_by_field_name("left"), items, inner)
        else:
            walk.visit(clause, inner)
            for name, narrowed in narrowing(walk, clause.named_child(0), inner).items():
                inner.bind(name, (narrowed, False))
    if body.type == "pair":
        key, value = walk.field(body, "key", inner), walk.field(body, "value", inner)
        return walk.add(facts.BUILTIN, "Mapping", key, value)
    container = "Iterator" if node.type == "generator_expression" else "Sequence"
    return walk.add(facts.BUILTIN, container, walk.visit(body, inner))


def _is_data(walk: PythonWalk, node: Node) -> bool:
    """Whether a literal holds only strings and numbers. Its text tells faster than its tree."""
    start, end = node.start_byte, node.end_byte
    return end - start > len("[]") and _DATA.fullmatch(walk.builder.source, start, end) is not None


def _sequence(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    if _is_data(walk, node):
        return OUTSIDE
    items = []
    is_tuple = node.type in ("tuple", "expression_list")
    for each in node.named_children:
        kind = each.type
        if kind in _LEAVES:
            items.append(_LEAVES[kind](walk, each, scope))
        elif kind == "list_splat":
            is_tuple = False
            items.append(element(walk, walk.visit(each, scope)))
        elif kind != "comment":
            items.append(walk.visit(each, scope))
    if is_tuple and len(items) <= MAX_ITEMS:
        return walk.add(facts.TUPLE, "", *items)
    return walk.add(facts.BUILTIN, "Sequence", walk.any_of(items[:MAX_ITEMS]))


def _dictionary(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    if _is_data(walk, node):
        return OUTSIDE
    values = [walk.visit(each, scope) for each in node.named_children]
    return walk.add(facts.BUILTIN, "Mapping", UNKNOWN, walk.any_of(values[:MAX_ITEMS]))


def _subscript(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    owner, *indexes = node.named_children
    value = walk.visit(owner, scope)
    for each in indexes:
        walk.visit(each, scope)
    kind = indexes[0].type if indexes else ""
    if kind == "slice":
        return value
    position = walk.text(indexes[0]) if kind == "integer" else ""
    return walk.derive(facts.ITEM, position if len(position) == 1 else "", value)


def _string(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    if walk.builder.source[node.start_byte] not in b"\"'":  # Only a prefixed string holds code.
        for each in node.named_children:
            if each.type == "interpolation":
                walk.children(each, scope)
    return OUTSIDE


def _binary(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    left = walk.field(node, "left", scope)
    walk.field(node, "right", scope)
    method = _OPERATORS.get(walk.field_text(node, "operator"))
    return walk.call_method(left, method) if method else min(left, OUTSIDE)


def _boolean(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    test = node.child_by_field_name("left")
    left = walk.visit(test, scope)
    holds = walk.field_text(node, "operator") == "and"
    right = _given(
        walk, narrowing(walk, test, scope, holds), node.child_by_field_name("right"), scope
    )
    return right if holds else walk.any_of([left, right])


def _conditional(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    children = parts(node)
    if len(children) != 3:
        return walk.children(node, scope)
    chosen, test, otherwise = children
    walk.visit(test, scope)
    first = _given(walk, narrowing(walk, test, scope), chosen, scope)
    return walk.any_of([first, _given(walk, narrowing(walk, test, scope, False), otherwise, scope)])


def _given(
    walk: PythonWalk, narrowed: dict[str, int], node: Node | None, scope: PythonScope
) -> int:
    if not narrowed:
        return walk.visit(node, scope)
    branch = Branch(scope, narrowed)
    value = walk.visit(node, scope)
    branch.leave(exits=True)
    return value


def narrowing(
    walk: PythonWalk, test: Node | None, scope: PythonScope, holds: bool = True
) -> dict[str, int]:
    """The types that `isinstance` gives to names when a test holds, or when it does not."""
    narrowed: dict[str, int] = {}
    if test is None or walk.builder.source.find(b"isinstance", test.start_byte, test.end_byte) < 0:
        return narrowed
    pending = [(test, holds)]
    while pending:
        node, is_true = pending.pop()
        joins = "and" if is_true else "or"
        if node.type == "parenthesized_expression" or walk.field_text(node, "operator") == joins:
            pending += [(each, is_true) for each in parts(node)]
        elif node.type == "not_operator":
            pending += [(each, not is_true) for each in parts(node)]
        elif is_true and node.type == "call" and last_name(walk, node) == "isinstance":
            arguments = parts(node.child_by_field_name("arguments"))
            if len(arguments) == 2 and arguments[0].type == "identifier":
                narrowed[walk.text(arguments[0])] = instance_of(walk, arguments[1], scope)
    return narrowed


def instance_of(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    """An instance of the class, or of any in the tuple, that `isinstance` or `except` names."""
    options = parts(node) if node.type in ("tuple", "binary_operator") else [node]
    instances = []
    for option in options:
        first, *rest = "".join(walk.text(option).split()).split(".")
        if all(name.isidentifier() for name in (first, *rest)):
            expression = look_up(walk, first, scope)[0]
            for name in rest:
                expression = walk.member(expression, name)
            instances.append(walk.derive(facts.INSTANCE, "", expression))
    return walk.any_of(instances)


def _walrus(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    value = walk.field(node, "value", scope)
    assign(walk, node.child_by_field_name("name"), value, scope)
    return value


def _yield(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    value = walk.last(node, scope)
    delegates = any(child.type == "from" for child in node.children)
    scope.yields.append(element(walk, value) if delegates else value)
    return UNKNOWN


def _keyword_value(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    return walk.field(node, "value", scope)


# The commonest arguments and items. Their handlers are called directly, which saves a step.
_LEAVES: dict[str, Handler] = {
    "identifier": _identifier,
    "string": _string,
    **dict.fromkeys(("integer", "float", "true", "false"), lambda walk, node, scope: OUTSIDE),
}

EXPRESSIONS: dict[str, Handler] = {
    **_LEAVES,
    "attribute": _attribute,
    "member_type": _attribute,
    "call": _call,
    "lambda": _lambda,
    "subscript": _subscript,
    "dictionary": _dictionary,
    "binary_operator": _binary,
    "boolean_operator": _boolean,
    "conditional_expression": _conditional,
    "named_expression": _walrus,
    "keyword_argument": _keyword_value,
    "yield": _yield,
    "await": Walk.awaited,
    **dict.fromkeys(("list", "set", "tuple", "expression_list"), _sequence),
    **dict.fromkeys(("parenthesized_expression", "list_splat", "pair", "type"), Walk.last),
    **dict.fromkeys(("comparison_operator", "not_operator", "concatenated_string"), Walk.plain),
    **dict.fromkeys(("none", "comment", "ellipsis"), lambda walk, node, scope: UNKNOWN),
    **dict.fromkeys(
        (
            "list_comprehension",
            "set_comprehension",
            "dictionary_comprehension",
            "generator_expression",
        ),
        _comprehension,
    ),
}
