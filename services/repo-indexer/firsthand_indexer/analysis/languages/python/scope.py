"""Python's scopes, where a name means what was last assigned to it on the way to its use."""

from __future__ import annotations

from collections.abc import Iterable

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.scopes import Binding, Scope
from firsthand_indexer.analysis.extract.walk import Walk

# What a branch bound; None if control never leaves it at its end.
Outcome = dict[str, Binding] | None


class PythonScope(Scope):
    __slots__ = ("declared", "home", "is_local", "journal", "returns", "skipped_for", "yields")

    def __init__(self, parent: PythonScope | None, owner: Draft, *, is_local: bool = True) -> None:
        super().__init__(parent, owner)
        self.is_local = is_local  # If not, it is a module or a class, whose names are definitions.
        self.home: Draft | None = parent.home if parent else None  # The class around it.
        # Functions inside a class do not see its names, but those of this scope.
        self.skipped_for: PythonScope | None = None if is_local or not parent else parent.outer
        self.declared: dict[str, int] = {}  # The stated types of locals; UNKNOWN for a `global`.
        self.journal: dict[str, Binding | None] | None = None  # What this branch has overwritten.
        self.returns: list[int] = []
        self.yields: list[int] = []

    @property
    def outer(self) -> PythonScope:
        """What a function that is defined here sees."""
        return self.skipped_for or self

    def bind(self, name: str, binding: Binding) -> None:
        if self.journal is not None and name not in self.journal:
            self.journal[name] = self.names.get(name)
        self.names[name] = binding


PythonWalk = Walk[PythonScope]


class Branch:
    """Code that may not run. Leaving it undoes its bindings, and keeps them as its outcome."""

    def __init__(self, scope: PythonScope, narrowed: dict[str, int] | None = None) -> None:
        self._scope = scope
        self._around = scope.journal
        self._narrowed = narrowed or {}
        scope.journal = {}
        narrow(scope, self._narrowed)

    def leave(self, *, exits: bool = False) -> Outcome:
        scope = self._scope
        journal, scope.journal = scope.journal or {}, self._around
        outcome = {}
        for name, before in journal.items():
            after = scope.names[name]
            is_narrowing = self._narrowed.get(name) == after[0]
            if not is_narrowing:
                outcome[name] = after
            if before is not None:
                scope.names[name] = before
            elif is_narrowing or not exits:
                del scope.names[name]
            # Otherwise it stays, for a closure made in a branch that returns.
        return None if exits else outcome


def narrow(scope: PythonScope, types: dict[str, int]) -> None:
    """Give local names the types that a test has shown them to have."""
    for name, expression in types.items():
        binding = scope.find(name)
        if scope.is_local and binding and not binding[1]:
            scope.bind(name, (expression, False))


def join(walk: PythonWalk, scope: PythonScope, outcomes: Iterable[Outcome]) -> None:
    """After branches meet, a name is any of what they left in it."""
    reached = [outcome for outcome in outcomes if outcome is not None]
    for name in dict.fromkeys(name for outcome in reached for name in outcome):
        before = scope.names.get(name)
        bindings = [each for outcome in reached if (each := outcome.get(name, before))]
        expression = walk.any_of([expression for expression, _ in bindings])
        scope.bind(name, (expression, all(is_symbol for _, is_symbol in bindings)))


def look_up(walk: PythonWalk, name: str, scope: PythonScope) -> Binding:
    binding = scope.find(name)
    if binding is not None:
        return binding
    if walk.agenda.started:
        return walk.add(facts.FREE, name), True
    return walk.agenda.forward(scope.outer, name), True


def last_name(walk: PythonWalk, node: Node | None) -> str:
    """The `c` of `a.b.c`, `a.b.c(...)` or `a.b.c[...]`."""
    while node is not None and node.type in ("call", "subscript", "generic_type", "type"):
        node = node.named_child(0)
    if node is not None and node.type == "attribute":
        node = node.child_by_field_name("attribute")
    return walk.text(node) if node is not None and node.type == "identifier" else ""


def string_content(node: Node | None) -> Node | None:
    """The text inside a plain string literal."""
    if node is None or node.type != "string" or node.named_child_count != 3:
        return None
    content = node.named_child(1)
    return content if content and content.type == "string_content" else None
