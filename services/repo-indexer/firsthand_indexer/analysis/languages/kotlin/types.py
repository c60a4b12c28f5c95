"""Kotlin's types."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import Walk, parts
from firsthand_indexer.analysis.languages.nominal import marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import (
    Handler,
    Place,
    Reader,
    child,
    children,
    known,
    mark,
)

# Java's names for them. In the prelude `Long` is Java's class, as it is to Java.
_PRIMITIVES = {
    name: name.lower()
    for name in ("Boolean", "Byte", "Short", "Int", "Long", "Float", "Double", "Char")
}


def named(
    walk: Reader,
    path: list[Node],
    stated: list[int],
    place: Place,
    site: int | None = facts.TYPE_SITE,
) -> int:
    primitive = _PRIMITIVES.get(walk.text(path[0])) if len(path) == 1 else None
    if primitive and not walk.builder.path.startswith("/"):
        return known(walk, primitive)
    return reading.named_type(walk, path, stated, place, site)


def user_type(walk: Reader, node: Node, place: Place, site: int | None = facts.TYPE_SITE) -> int:
    if node.type != "user_type":
        return walk.visit(node, place)
    listed = children(node, "type_arguments")
    stated = [walk.visit(each, place) for each in parts(listed[-1])] if listed else []
    return named(walk, children(node, "identifier"), stated, place, site)


def respelled(walk: Reader, node: Node, place: Place) -> int:
    """A call's type argument, which the repair of `f<A<B>>(x)` has turned into `f[A[B]](x)`."""
    stated, path = [], []
    if node.type == "index_expression":
        node, *listed = parts(node)
        stated = [walk.nested(respelled, each, place) for each in listed]
    while node.type == "navigation_expression":
        node, last = parts(node)[0], parts(node)[-1]
        path.append(last)
    is_star = walk.text(node) == "*"
    return facts.UNKNOWN if is_star else named(walk, [node, *reversed(path)], stated, place)


def _function_type(walk: Reader, node: Node, place: Place) -> int:
    listed = child(node, "function_type_parameters")
    taken = [
        walk.visit(parts(each)[-1] if each.type == "parameter" else each, place)
        for each in parts(listed)
    ]
    dot = child(node, ".")
    receiver = walk.visit(dot.prev_named_sibling, place) if dot else None
    return reading.function_type(
        walk, taken, walk.visit(reading.after(node, "->"), place), receiver
    )


HANDLERS: dict[str, Handler] = {
    "user_type": user_type,
    "function_type": _function_type,
    "nullable_type": lambda walk, node, place: mark(
        walk, marks.NULLABLE, "", walk.last(node, place)
    ),
    "non_nullable_type": lambda walk, node, place: walk.visit(parts(node)[0], place),
    "parenthesized_type": Walk.last,
    "type_projection": Walk.last,
}
