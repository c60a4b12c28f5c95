"""C#'s types. A name is a type only by its place, so these are not read through the handlers."""

from __future__ import annotations

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts
from firsthand_indexer.analysis.languages.nominal import marks, reading
from firsthand_indexer.analysis.languages.nominal.reading import Place, Reader, child, known, mark

_KEYWORDS = {
    **{name: name.title() for name in ("object", "string", "char", "byte", "double", "decimal")},
    "short": "Int16",
    "int": "Int32",
    "long": "Int64",
    "nint": "IntPtr",
    "sbyte": "SByte",
    "ushort": "UInt16",
    "uint": "UInt32",
    "ulong": "UInt64",
    "nuint": "UIntPtr",
    "bool": "Boolean",
    "float": "Single",
}
_DOTTED = {"qualified_name": "qualifier", "member_access_expression": "expression"}
NAMES = ("identifier", "generic_name", "alias_qualified_name", *_DOTTED)


def keyword(walk: Reader, node: Node, place: Place) -> int:
    text = walk.text(node)
    return known(walk, _KEYWORDS.get(text, text))


def path_of(node: Node | None) -> list[Node]:
    """The simple or generic names of `global::a.B<C>.D`."""
    path = []
    while node is not None and node.type in NAMES:
        path.append(node.child_by_field_name("name") or node)
        node = node.child_by_field_name(_DOTTED[node.type]) if node.type in _DOTTED else None
    return path[::-1]


def name_in(node: Node) -> Node:
    return node.children[0] if node.type == "generic_name" else node


def type_arguments(walk: Reader, name: Node, place: Place) -> list[int]:
    listed = child(name, "type_argument_list")
    if listed is None:
        return []
    stated = [read_type(walk, each, place) for each in parts(listed)]
    return stated or [facts.UNKNOWN] * (listed.child_count - 1)  # `typeof(Map<,>)`


def read_type(
    walk: Reader, node: Node | None, place: Place, site: int | None = facts.TYPE_SITE
) -> int:
    if node is None:
        return facts.UNKNOWN
    if node.type == "predefined_type":
        return keyword(walk, node, place)
    return walk.nested(lambda walk, node, place: _read(walk, node, place, site), node, place)


def stated_type(walk: Reader, node: Node, place: Place) -> int:
    return read_type(walk, node.child_by_field_name("type"), place)


def _read(walk: Reader, node: Node, place: Place, site: int | None) -> int:
    if path := path_of(node):
        stated = [type_arguments(walk, each, place) for each in path]
        names = [name_in(each) for each in path]
        spelt = [f"{reading.word(walk, a)}/{len(b)}" for a, b in zip(names, stated, strict=True)]
        return reading.named_type(walk, names, stated[-1], place, site, spelt)
    if node.type == "tuple_type":
        items = [
            (walk.field_text(each, "name"), stated_type(walk, each, place)) for each in parts(node)
        ]
        return record(walk, items)
    inner = stated_type(walk, node, place)
    if node.type == "array_type":
        walk.field(node, "rank", place)
        return known(walk, "Array", inner)
    return mark(walk, marks.NULLABLE, "", inner) if node.type == "nullable_type" else inner


def record(walk: Reader, items: list[tuple[str, int]]) -> int:
    """A tuple, or an anonymous object."""
    named = [(name or f"Item{n}", each) for n, (name, each) in enumerate(items, 1)]
    return reading.structure(walk, marks.TUPLE_TYPE, named)
