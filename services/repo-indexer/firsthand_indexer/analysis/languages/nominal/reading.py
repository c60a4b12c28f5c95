"""Scopes, names and types, for each language's walk over its syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import Walk

from . import marks


class Place(Scope):
    """Only locals and type variables are bound here. Other names wait for the resolver."""

    __slots__ = (
        "context",
        "expected",
        "holder",
        "namespace",
        "prefix",
        "results",
        "returns",
        "tests",
    )

    def __init__(self, parent: Place | None, owner: Draft) -> None:
        super().__init__(parent, owner)
        self.context: int = parent.context if parent else facts.UNKNOWN
        self.namespace: str = parent.namespace if parent else ""
        self.holder: Draft = parent.holder if parent else owner  # The parent of a new definition.
        self.prefix: Draft = parent.prefix if parent else owner  # What its key begins with.
        self.returns: int = parent.returns if parent else facts.UNKNOWN  # What `return` expects.
        self.results: list[int] = parent.results if parent else []  # What it has been given.
        # For each of Kotlin's `is` tests, by its node's id: the value and the type.
        self.tests: dict[int, tuple[int, int]] = parent.tests if parent else {}
        self.expected = (0, facts.UNKNOWN)  # A node's id, and the type that is expected of it.

    def inner(self, owner: Draft | None = None) -> Place:
        return Place(self, owner or self.owner)


Reader = Walk[Place]
Handler = Callable[[Reader, Node, Place], int]


def mark(walk: Reader, operation: str, text: str = "", *operands: int) -> int:
    return walk.add(facts.SPECIAL, f"{operation} {text}", *operands)


def known(walk: Reader, name: str, *arguments: int) -> int:
    return mark(walk, marks.KNOWN, name, *arguments)


def constant(name: str) -> Handler:
    """A handler for a node whose value has a type of the prelude, such as a comparison."""

    def handle(walk: Reader, node: Node, place: Place) -> int:
        walk.children(node, place)
        return known(walk, name)

    return handle


def literal(name: str) -> Handler:
    return lambda walk, node, place: known(walk, name)


def ignore(walk: Reader, node: Node, place: Place) -> int:
    return facts.UNKNOWN


def block(walk: Reader, node: Node, place: Place) -> int:
    return walk.last(node, place.inner())


def child(node: Node | None, *kinds: str) -> Node | None:
    return next((each for each in node.children if each.type in kinds), None) if node else None


def children(node: Node | None, *kinds: str) -> list[Node]:
    return [each for each in node.children if each.type in kinds] if node else []


def operands(node: Node) -> list[Node]:
    """A node's `parts`, and C#'s `this`, which is not a named node."""
    return [e for e in node.children if (e.is_named and not e.is_extra) or e.type == "this"]


def after(node: Node, token: str) -> Node | None:
    """The first named child after a token, such as the value after `=`."""
    found = child(node, token)
    start = found.end_byte if found else node.end_byte
    return next((each for each in operands(node) if each.start_byte >= start), None)


def word(walk: Reader, node: Node) -> str:
    """A name without Kotlin's backticks or C#'s `@`."""
    return walk.text(node).strip("`@")


def dotted(walk: Reader, node: Node) -> str:
    return "".join(walk.text(node).replace("`", "").split())


def expecting(walk: Reader, node: Node | None, place: Place, expected: int) -> int:
    """Visit a node whose meaning may depend on the type that is expected of it."""
    if node is not None:
        place.expected = (node.id, expected)
    return walk.visit(node, place)


def expected_of(node: Node, place: Place) -> int:
    return place.expected[1] if place.expected[0] == node.id else facts.UNKNOWN


def wrapper(walk: Reader, node: Node, place: Place) -> int:
    """A handler for parentheses and the like."""
    inner = operands(node)
    return expecting(walk, inner[-1], place, expected_of(node, place)) if inner else facts.UNKNOWN


def either(walk: Reader, branches: Sequence[int]) -> int:
    found = list(dict.fromkeys(filter(None, branches)))
    return mark(walk, marks.EITHER, "", *found) if len(found) > 1 else next(iter(found), 0)


def conditional(walk: Reader, node: Node, place: Place) -> int:
    expected = expected_of(node, place)
    walk.field(node, "condition", place)
    branches = map(node.child_by_field_name, ("consequence", "alternative"))
    return either(walk, [expecting(walk, each, place, expected) for each in branches])


def returned(walk: Reader, node: Node, place: Place) -> int:
    for value in operands(node)[-1:]:
        place.results.append(expecting(walk, value, place, place.returns))
    return facts.UNKNOWN


def bind(walk: Reader, at: Node | None, value: int, place: Place) -> None:
    if at is not None:
        place.names[word(walk, at)] = (value, False)
        walk.local(at)


def name(walk: Reader, node: Node, place: Place, site: int = facts.REFERENCE_SITE) -> int:
    text = word(walk, node)
    if binding := place.find(text):
        if binding[1]:
            walk.site(facts.REFERENCE_SITE, binding[0], place.owner, node)
        else:
            walk.local(node)
        return binding[0]
    index = mark(walk, marks.NAME, text, place.context)
    walk.site(site, index, place.owner, node)
    return index


def member(
    walk: Reader,
    owner: int,
    at: Node,
    place: Place,
    site: int = facts.REFERENCE_SITE,
    operation: str = marks.MEMBER,
) -> int:
    index = mark(walk, operation, word(walk, at), place.context, owner)
    walk.site(site, index, place.owner, at)
    return index


def this(walk: Reader, node: Node, place: Place) -> int:
    return mark(walk, marks.THIS, "", place.context)


def base(walk: Reader, node: Node, place: Place) -> int:
    return mark(walk, marks.SUPER, "", place.context)


def type_variable(name: str) -> str:
    """Its name in a scope, apart from those of values."""
    return f"<{name}"


def named_type(
    walk: Reader,
    path: Sequence[Node],
    arguments: Sequence[int],
    place: Place,
    site: int | None = facts.TYPE_SITE,
    spellings: Sequence[str] = (),
) -> int:
    """A value of the type `a.b.C<arguments>`. With no `site`, the caller records the last name."""
    if not path:
        return facts.UNKNOWN
    if len(path) == 1 and (variable := place.find(type_variable(word(walk, path[0])))):
        walk.local(path[0])
        return variable[0]
    named: list[int] = []
    for at, text in zip(path, spellings or [word(walk, each) for each in path], strict=True):
        named = [mark(walk, marks.TYPE, text, place.context, *named)]
        if at is not path[-1]:
            walk.site(facts.TYPE_SITE, named[0], place.owner, at)
    if site == facts.INHERIT_SITE:
        inherit(walk, named[0], path[-1], place)
    elif site is not None:
        walk.site(site, named[0], place.owner, path[-1])
    return mark(walk, marks.OF, "", *named, *arguments)


def inherit(walk: Reader, named: int, at: Node, place: Place) -> None:
    """Syntax seldom tells a base class from an interface, so each has a site."""
    of_interface = facts.INHERIT_SITE if place.owner.kind == "interface" else facts.IMPLEMENT_SITE
    for site, only in ((facts.INHERIT_SITE, "class"), (of_interface, "interface")):
        walk.site(site, mark(walk, marks.ONLY, only, named), place.owner, at)


def arithmetic(walk: Reader, left: int, right: int, overloaded: int = facts.UNKNOWN) -> int:
    text = known(walk, "String")
    return text if left == text else mark(walk, marks.ARITHMETIC, "", left, right, overloaded)


def function_type(
    walk: Reader, taken: Sequence[int], result: int, receiver: int | None = None
) -> int:
    pairs = [] if receiver is None else [(marks.RECEIVER, receiver)]
    pairs += [*((str(n), each) for n, each in enumerate(taken)), (marks.RETURNED, result)]
    return structure(walk, marks.FUNCTION_TYPE, pairs)


def structure(walk: Reader, kind: str, pairs: Sequence[tuple[str, int]]) -> int:
    text = " ".join([kind, *(label for label, _ in pairs)])
    return mark(walk, marks.STRUCTURE, text, *(each for _, each in pairs))
