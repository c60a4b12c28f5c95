"""PHP's name resolution: from a name as it is written to the full name that it stands for."""

from __future__ import annotations

from dataclasses import dataclass, field

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.scopes import Scope
from firsthand_indexer.analysis.extract.walk import Walk

# The three tables of names, spelt as `use` spells them.
CLASS, FUNCTION, CONSTANT = "class", "function", "const"
NAMESPACE = "namespace"  # The export whose text is the file's first namespace.
ALTERNATIVES = "|"  # Between the tags that a FREE name tries in turn.
NAME_NODES = frozenset({"name", "qualified_name", "relative_name"})


def tag(table: str, full_name: str) -> str:
    """The tag and export of a declaration. Only constants' names depend on letter case."""
    return f"php {table} {full_name if table == CONSTANT else full_name.lower()}"


@dataclass
class Namespace:
    name: str = ""
    aliases: dict[str, str] = field(default_factory=dict)  # An alias's tag, and the full name.

    def inside(self, name: str) -> str:
        return f"{self.name}\\{name}" if self.name else name

    def full_names(self, table: str, written: str) -> list[str]:
        first, separator, rest = written.partition("\\")
        if separator and first.lower() in ("", "namespace"):
            return [self.inside(rest) if first else rest]
        if imported := self.aliases.get(tag(CLASS if separator else table, first)):
            return [imported + separator + rest]
        # A bare function or constant that the namespace lacks is the global one.
        falls_back = table != CLASS and not separator
        return [self.inside(written), written] if falls_back else [self.inside(written)]


@dataclass
class ClassContext:
    draft: Draft
    parent: int = facts.UNKNOWN  # An instance of the class that it extends.
    properties: dict[str, Draft] = field(default_factory=dict)


class PhpScope(Scope):
    """A function's variables. Unlike other languages' scopes, it sees none of those around it."""

    __slots__ = ("context", "namespace", "returns", "templates")

    def __init__(self, owner: Draft, namespace: Namespace, context: ClassContext | None) -> None:
        super().__init__(None, owner)
        self.namespace = namespace
        self.context = context
        self.returns: list[int] = []
        self.templates: dict[str, int] = {}

    def inner(self, owner: Draft) -> PhpScope:
        scope = PhpScope(owner, self.namespace, self.context)
        scope.templates = dict(self.templates)
        return scope


PhpWalk = Walk[PhpScope]


def free(walk: PhpWalk, table: str, written: str, scope: PhpScope) -> int:
    tags = (tag(table, name) for name in scope.namespace.full_names(table, written))
    return walk.add(facts.FREE, ALTERNATIVES.join(tags))


def use(walk: PhpWalk, table: str, node: Node, scope: PhpScope, site: int) -> int:
    """Record a use of a name, at its last part."""
    expression = free(walk, table, walk.text(node), scope)
    walk.site(site, expression, scope.owner, last_part(node))
    return expression


def last_part(node: Node) -> Node:
    return node.children[-1] if node.child_count else node


def relative(walk: PhpWalk, written: str, scope: PhpScope) -> int | None:
    """An instance of what `self`, `static`, `$this` or `parent` means; None for other names."""
    word, context = written.lower(), scope.context
    if word not in ("self", "static", "$this", "parent"):
        return None
    if context is None:
        return facts.UNKNOWN
    return context.parent if word == "parent" else walk.add(facts.SELF, context.draft.key)
