"""Lexical scopes, for a language's walk over its syntax tree."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from firsthand_indexer.analysis import facts

from .builder import Draft, FactsBuilder

# A name's expression, and whether a use of the name is a use of a symbol. It is for a definition
# or an import; it is not for a local variable, whatever that holds.
Binding = tuple[int, bool]

# Deeper syntax is walked later from a fresh stack, so that no nesting exhausts Python's.
MAX_NESTING = 60


class Scope:
    __slots__ = ("names", "owner", "parent")

    def __init__(self, parent: Scope | None, owner: Draft) -> None:
        self.parent = parent
        self.owner = owner  # The definition that the sites in this scope belong to.
        self.names: dict[str, Binding] = {}

    def find(self, name: str) -> Binding | None:
        scope: Scope | None = self
        while scope is not None:
            binding = scope.names.get(name)
            if binding is not None:
                return binding
            scope = scope.parent
        return None


class Agenda:
    """Work that waits until the scopes around it are complete, such as a function's body."""

    def __init__(self, builder: FactsBuilder) -> None:
        self._builder = builder
        self._tasks: deque[Callable[[], object]] = deque()
        self._forward: dict[tuple[Scope, str], int] = {}
        self.started = False

    def later(self, task: Callable[[], object]) -> None:
        self._tasks.append(task)

    def forward(self, scope: Scope, name: str) -> int:
        """An expression for a name that is not bound yet: what it will be, or else FREE."""
        if (scope, name) not in self._forward:
            self._forward[scope, name] = self._builder.reserve()
        return self._forward[scope, name]

    def run(self) -> None:
        self.started = True
        while self._tasks:
            self._tasks.popleft()()
        for (scope, name), index in self._forward.items():
            binding = scope.find(name)
            expression = (facts.UNION, "", binding[0]) if binding else (facts.FREE, name)
            self._builder.expressions[index] = expression
