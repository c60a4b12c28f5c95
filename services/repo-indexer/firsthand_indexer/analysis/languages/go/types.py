"""Go's type syntax, as expressions for values of those types."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import Walk, parts

GoWalk = Walk[Scope]

_WRAPPERS = frozenset(
    {"pointer_type", "parenthesized_type", "negated_type", "type_elem", "type_constraint"}
)
_SEQUENCES = frozenset({"slice_type", "array_type", "implicit_length_array_type"})
_ITERATORS = frozenset({"iter.Seq", "iter.Seq2"})


def bare(node: Node) -> Node:
    """A type without its pointer or parentheses."""
    while node.type in _WRAPPERS and (inner := parts(node)):
        node = inner[0]
    return node


def name_node(node: Node) -> Node:
    """The `T` of `*p.T[A]`."""
    node = bare(node)
    node = (node.child_by_field_name("type") if node.type == "generic_type" else None) or node
    return node.child_by_field_name("name") or node


def identifier(walk: GoWalk, node: Node, scope: Scope, site: int | None) -> int:
    """What an identifier stands for. Package-level names are left to the rules."""
    text = walk.text(node)
    expression, is_symbol = scope.find(text) or (walk.add(facts.FREE, text), True)
    if is_symbol and site is not None:
        walk.site(site, expression, scope.owner, node)
    elif not is_symbol:
        walk.local(node)
    return expression


def container(walk: GoWalk, key: int, element: int) -> int:
    return walk.add(facts.BUILTIN, "container", key, element)


def instance(walk: GoWalk, node: Node | None, scope: Scope, site: int = facts.TYPE_SITE) -> int:
    if node is None:
        return facts.UNKNOWN
    node = bare(node)
    kind, field = node.type, node.child_by_field_name
    if kind in ("type_identifier", "qualified_type"):
        return walk.add(facts.INSTANCE, "", named(walk, node, scope, site))
    if kind == "generic_type" and (generic := field("type")):
        arguments = [instance(walk, each, scope) for each in parts(field("type_arguments"))]
        if arguments and walk.text(generic) in _ITERATORS:
            return container(walk, arguments[0], arguments[-1])
        return walk.add(facts.INSTANCE, "", named(walk, generic, scope, site), *arguments)
    if kind in _SEQUENCES:
        if (length := field("length")) and length.type == "identifier":
            identifier(walk, length, scope, facts.REFERENCE_SITE)
        return container(walk, facts.OUTSIDE, instance(walk, field("element"), scope))
    if kind == "map_type":
        key = instance(walk, field("key"), scope)
        return container(walk, key, instance(walk, field("value"), scope))
    if kind == "channel_type":
        element = instance(walk, field("value"), scope)
        return container(walk, element, element)
    if kind in ("function_type", "method_elem"):
        return function(walk, node, Scope(scope, scope.owner))
    if kind in ("struct_type", "interface_type"):
        return _record(walk, node, scope)
    return facts.UNKNOWN


def named(walk: GoWalk, node: Node, scope: Scope, site: int) -> int:
    """The type itself, from `T` or `p.T`."""
    package, name = node.child_by_field_name("package"), node.child_by_field_name("name")
    if package is None or name is None:
        return identifier(walk, node, scope, site)
    owner = identifier(walk, package, scope, None)
    expression = walk.add(facts.MEMBER, walk.text(name), owner)
    walk.site(site, expression, scope.owner, name)
    return expression


def type_parameters(walk: GoWalk, node: Node, scope: Scope) -> list[int]:
    """Bind a declaration's type parameters, and return them."""
    declared = [
        (walk.text(name), each.child_by_field_name("type"))
        for each in parts(node.child_by_field_name("type_parameters"))
        for name in each.children_by_field_name("name")
    ]
    # One's constraint may name another, so all are bound before any constraint is read.
    for name, _ in declared:
        bind_variable(walk, name, facts.UNKNOWN, scope)
    bounds = {node: instance(walk, node, scope) for node in dict(declared).values()}
    return [bind_variable(walk, name, bounds[node], scope) for name, node in declared]


def bind_variable(walk: GoWalk, name: str, bound: int, scope: Scope) -> int:
    variable = walk.add(facts.TYPE_VARIABLE, name, bound)
    scope.names[name] = (variable, False)
    return variable


def function(walk: GoWalk, node: Node, scope: Scope) -> int:
    """A signature. Its parameters and named results are bound in `scope`."""
    variables = [walk.builder.expressions[each][1] for each in type_parameters(walk, node, scope)]
    parameters = list(_parameters(walk, node.child_by_field_name("parameters"), scope))
    result = node.child_by_field_name("result")
    if result and result.type == "parameter_list":
        results = list(_parameters(walk, result, scope))
    else:
        results = [("", instance(walk, result, scope), False)]
    # Only now: in `func(url string) *url.URL`, the result still means the package.
    for name, value, is_variadic in parameters + results:
        scope.names[name] = (container(walk, facts.OUTSIDE, value) if is_variadic else value, False)
    values = [value for _, value, _ in results]
    return walk.add(
        facts.FUNCTION,
        " ".join(variables),
        values[0] if len(values) == 1 else walk.add(facts.TUPLE, "", *values),
        *(
            walk.add(facts.LABELLED, "*rest" if is_variadic else "each", value)
            for _, value, is_variadic in parameters
        ),
    )


def spelling(walk: GoWalk, method: Node) -> str:
    """A method's parameter and result types, alike wherever Go takes them for the same."""
    fields = map(method.child_by_field_name, ("parameters", "result"))
    lists = (",".join(_spelt_types(walk, each)) for each in fields)
    return "".join(f"({each})" for each in lists).replace("interface{}", "any")


def _spelt_types(walk: GoWalk, node: Node | None) -> Iterator[str]:
    if node and node.type != "parameter_list":
        yield "".join(_tokens(walk, node))
        return
    for each in parts(node):
        count = len(each.children_by_field_name("name")) or 1
        yield from ["".join(_tokens(walk, each))] * count


def _tokens(walk: GoWalk, node: Node) -> Iterator[str]:
    if node.child_count:
        for child in node.children:
            yield from _tokens(walk, child)
    elif node.type not in ("identifier", "package_identifier", ".", ",", "comment"):
        yield walk.text(node)


def _parameters(walk: GoWalk, node: Node | None, scope: Scope) -> Iterator[tuple[str, int, bool]]:
    for each in parts(node):
        value = instance(walk, each.child_by_field_name("type"), scope)
        names = each.children_by_field_name("name")
        for at in names:
            walk.local(at)
        for name in list(map(walk.text, names)) or [""]:
            yield name, value, each.type == "variadic_parameter_declaration"


def _record(walk: GoWalk, node: Node, scope: Scope) -> int:
    """A struct or an interface that has no name."""
    properties: list[int] = []
    for member in members(node):
        names = member.children_by_field_name("name")
        value = instance(walk, member.child_by_field_name("type") or member, scope)
        labelled = (walk.add(facts.LABELLED, walk.text(n), value) for n in names)
        properties += labelled if names else [value]
    return walk.add(facts.RECORD, "", *properties)


def members(node: Node) -> list[Node]:
    """The fields of a struct type, or the elements of an interface type."""
    inner = parts(node)
    return parts(inner[0]) if inner and node.type == "struct_type" else inner
