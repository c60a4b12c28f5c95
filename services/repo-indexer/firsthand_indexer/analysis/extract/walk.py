"""A walk over a syntax tree that turns each node into an expression, by a table of handlers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Generic, Self, TypeVar

from tree_sitter import Node

from firsthand_indexer.analysis import facts

from .builder import FactsBuilder
from .scopes import MAX_NESTING, Agenda, Scope

S = TypeVar("S", bound=Scope)


class Walk(Generic[S]):
    """A node with no handler is searched for sites, and nothing is known of its value."""

    def __init__(
        self, builder: FactsBuilder, handlers: Mapping[str, Callable[[Walk[S], Node, S], int]]
    ) -> None:
        self.builder = builder
        self.agenda = Agenda(builder)
        self.add = builder.add
        self.site = builder.site
        self.local = builder.local
        self.text = builder.text
        self._handlers = handlers
        self._depth = 0

    def visit(self, node: Node | None, scope: S) -> int:
        if node is None:
            return facts.UNKNOWN
        # `nested`, spelled out: this runs for every node of every file.
        handler = self._handlers.get(node.type, Walk.children)
        if self._depth > MAX_NESTING:
            return self.postpone(lambda: handler(self, node, scope))
        self._depth += 1
        expression = handler(self, node, scope)
        self._depth -= 1
        return expression

    def nested(self, handler: Callable[[Self, Node, S], int], node: Node, scope: S) -> int:
        """Run a handler that may recurse without passing through `visit`."""
        if self._depth > MAX_NESTING:
            return self.postpone(lambda: handler(self, node, scope))
        self._depth += 1
        expression = handler(self, node, scope)
        self._depth -= 1
        return expression

    def postpone(self, task: Callable[[], int]) -> int:
        """An expression for what a task on the agenda will return."""
        index = self.builder.reserve()

        def settle() -> None:
            self.builder.expressions[index] = (facts.UNION, "", task())

        self.agenda.later(settle)
        return index

    def children(self, node: Node, scope: S) -> int:
        for child in node.named_children:
            self.visit(child, scope)
        return facts.UNKNOWN

    def last(self, node: Node, scope: S) -> int:
        """A handler for a node whose value is that of its last part."""
        value = facts.UNKNOWN
        for child in parts(node):
            value = self.visit(child, scope)
        return value

    def plain(self, node: Node, scope: S) -> int:
        """A handler for a node whose value is never the project's, such as a comparison."""
        self.children(node, scope)
        return facts.OUTSIDE

    def awaited(self, node: Node, scope: S) -> int:
        return self.derive(facts.AWAIT, "", self.last(node, scope))

    def field(self, node: Node, name: str, scope: S) -> int:
        return self.visit(node.child_by_field_name(name), scope)

    def field_text(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self.text(child) if child else ""

    def member(self, owner: int, name: str) -> int:
        return owner if owner == facts.OUTSIDE else self.add(facts.MEMBER, name, owner)

    def derive(self, operator: int, text: str, subject: int, *operands: int) -> int:
        """An operation on a subject. One on the unknown or the external stays just that."""
        return subject if subject <= facts.OUTSIDE else self.add(operator, text, subject, *operands)

    def call_method(self, owner: int, name: str) -> int:
        """The result of a call that the syntax implies, as `with` implies `__enter__`."""
        return self.derive(facts.CALL, "", self.derive(facts.MEMBER, name, owner))

    def type_arguments(self, stated: list[int]) -> list[int]:
        """The operand by which a call passes the types that it states, if it states any."""
        if not stated:
            return stated
        return [self.add(facts.LABELLED, facts.TYPE_ARGUMENTS, self.add(facts.TUPLE, "", *stated))]

    def any_of(self, alternatives: list[int]) -> int:
        return self.builder.union([each for each in alternatives if each != facts.UNKNOWN])


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without the comments that may lie between any two of them."""
    return [child for child in node.named_children if not child.is_extra] if node else []
