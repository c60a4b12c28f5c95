"""Type annotations, as expressions for the values that have those types."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.syntax.trees import parse_inside

from .scope import PythonScope, PythonWalk, last_name, look_up, string_content

# Forms that mean their first argument.
_TRANSPARENT = frozenset({"Annotated", "ClassVar", "Final", "InitVar", "NotRequired", "Required"})
_NO_TYPE = frozenset({"Any", "object", "TypeAlias", "NoReturn", "Never", "Callable"}) | _TRANSPARENT
_PLAIN = frozenset({"str", "int", "bool", "float", "bytes"})
_UNIONS = frozenset({"Optional", "Union"})
_CLASSES = frozenset({"type", "Type"})
_TUPLES = frozenset({"tuple", "Tuple"})
# A subscript of one of these on the right of an assignment makes a type alias.
_ALIAS_HEADS = _UNIONS | _CLASSES | _TUPLES | {"Annotated", "Callable", "Literal", "dict", "list"}
_TYPING_PREFIX = re.compile(r"(t|typing|typing_extensions|abc|collections\.abc)\.")


def annotation(walk: PythonWalk, node: Node | None, scope: PythonScope) -> int:
    return walk.nested(_annotation, node, scope) if node else facts.UNKNOWN


def is_alias(walk: PythonWalk, value: Node) -> bool:
    """Whether the right side of an assignment can only be a type."""
    if value.type == "binary_operator":
        right = value.child_by_field_name("right")
        name = last_name(walk, right)
        is_type = right is not None and (
            right.type == "none"
            or (right.type != "call" and name[:1].isupper() and not name.isupper())
        )
        return is_type and walk.field_text(value, "operator") == "|"
    if value.type != "subscript":
        return False
    name = last_name(walk, value)
    is_class_name = name[:1].isupper() and not name.isupper()
    return name in _ALIAS_HEADS or is_class_name or bool(_TYPING_PREFIX.match(walk.text(value)))


def type_parameters(walk: PythonWalk, node: Node | None, scope: PythonScope) -> list[int]:
    """Bind the `[T, U: Bound]` of a definition in a scope of its own."""
    variables = []
    for each in parts(node):
        name, *bound = parts(each.named_child(0)) or [each]
        limit = annotation(walk, bound[0], scope) if bound else facts.UNKNOWN
        variables.append(walk.add(facts.TYPE_VARIABLE, walk.text(name), limit))
        scope.bind(walk.text(name), (variables[-1], False))
    return variables


def _annotation(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    kind = node.type
    if kind in ("type", "parenthesized_expression", "union_type", "binary_operator"):
        return walk.any_of([annotation(walk, each, scope) for each in parts(node)])
    if kind in ("subscript", "generic_type"):
        return _subscript(walk, node, scope)
    if kind == "string":
        return _quoted(walk, node, scope)
    if kind not in ("identifier", "attribute"):
        walk.visit(node, scope)
        return facts.UNKNOWN
    name = last_name(walk, node)
    if kind == "identifier" and name in _PLAIN and not scope.find(name):
        return facts.OUTSIDE
    if name == "Self" and scope.home:
        return walk.add(facts.SELF, scope.home.key)
    named = walk.visit(node, scope)
    return facts.UNKNOWN if name in _NO_TYPE else walk.derive(facts.INSTANCE, "", named)


def type_arguments(node: Node) -> list[Node]:
    """What is between the brackets, in either of the two ways that the grammar reads them."""
    inside = parts(node)[1:]
    if node.type == "generic_type":
        return [each.named_child(0) or each for each in parts(inside[0])]
    return inside


def _subscript(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    name = last_name(walk, node)
    generic = walk.visit(node.named_child(0), scope)
    nodes = type_arguments(node)
    if not nodes:
        return facts.UNKNOWN
    if name == "Literal" or name in _TRANSPARENT:
        first = facts.OUTSIDE if name == "Literal" else annotation(walk, nodes.pop(0), scope)
        for each in nodes:
            walk.visit(each, scope)
        return first
    if name == "Callable":
        return _callable(walk, nodes, scope)
    arguments = [annotation(walk, each, scope) for each in nodes]
    if name in _UNIONS:
        return walk.any_of(arguments)
    if name in _CLASSES:
        return walk.derive(facts.CLASS_OF, "", arguments[0])
    if name in _TUPLES and nodes[-1].type == "ellipsis":
        return walk.add(facts.BUILTIN, "Sequence", arguments[0])
    if name in _TUPLES:
        return walk.add(facts.TUPLE, "", *arguments)
    return walk.derive(facts.INSTANCE, "", generic, *arguments)


def _callable(walk: PythonWalk, nodes: list[Node], scope: PythonScope) -> int:
    taken = parts(nodes[0]) if nodes[0].type == "list" else []
    parameters = [walk.add(facts.LABELLED, "_", annotation(walk, each, scope)) for each in taken]
    return walk.add(facts.FUNCTION, "", annotation(walk, nodes[-1], scope), *parameters)


def _quoted(walk: PythonWalk, node: Node, scope: PythonScope) -> int:
    """A forward reference is parsed where it stands, so that its names keep their positions."""
    content = string_content(node)
    if content is None:
        return facts.UNKNOWN
    name = walk.text(content)
    if name.isidentifier() and name not in _NO_TYPE and name != "Self":
        named, is_symbol = look_up(walk, name, scope)
        if is_symbol:
            walk.site(facts.REFERENCE_SITE, named, scope.owner, content)
        return walk.derive(facts.INSTANCE, "", named)
    root = parse_inside("python", walk.builder.source, content)
    statement = None if root.has_error else root.named_child(0)
    if statement is None or statement.type != "expression_statement":
        return facts.UNKNOWN
    return annotation(walk, statement.named_child(0), scope)
