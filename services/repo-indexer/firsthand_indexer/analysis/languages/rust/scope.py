"""Where a Rust walk is: its locals, its type parameters, and what `Self` means."""

from __future__ import annotations

from copy import copy
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.offers import OfferingWalk
from firsthand_indexer.analysis.extract.scopes import Scope

from . import marks


class RustScope(Scope):
    __slots__ = ("generics", "holders", "inline", "is_expanded", "keyed", "members", "misparsed")

    def __init__(self, module: Draft, reference: int) -> None:
        super().__init__(None, module)
        self.keyed = module  # The definition whose key the next one's extends.
        # The scopes that names are looked up in, innermost first. The last is a module.
        self.holders: tuple[tuple[str, int], ...] = (("", reference),)
        self.inline: tuple[str, ...] = ()  # The inline modules around it.
        self.generics: dict[str, int] = {}  # With `Self`, and an impl's own `Self::Item`.
        self.members: list[int] | None = None  # Directly inside an impl or a trait, its own.
        self.is_expanded = False  # Inside a macro's arguments.
        self.misparsed = 0  # How many of the brackets around it there did not parse as code.

    def inner(self, owner: Draft | None = None) -> RustScope:
        scope = copy(self)
        scope.parent, scope.names, scope.owner = self, {}, owner or self.owner
        return scope


class RustWalk(OfferingWalk[RustScope]):
    def name(self, table: str, text: str, scope: RustScope) -> int:
        holders = (reference for _, reference in scope.holders)
        return self.special(marks.NAME, table, text, *holders)

    def built_in(self, name: str, *arguments: int) -> int:
        return self.add(facts.BUILTIN, marks.entry("", marks.TYPE, name), *arguments)

    def about(self, kind: str, *parts: Any) -> int:
        """A SPECIAL expression that says nothing when its last operand says nothing."""
        return self.special(kind, *parts) if parts[-1] > facts.OUTSIDE else int(parts[-1])

    def merged(self, values: list[int]) -> int:
        known = list(dict.fromkeys(filter(None, values)))[: facts.MAX_ARGUMENTS]
        return self.special(marks.MERGED, *known) if len(known) > 1 else next(iter(known), 0)

    def declare(self, scope: RustScope, table: str, name: str, meaning: int, item: Node) -> None:
        """Give a name a meaning in the innermost scope."""
        first = item.children[0]
        is_public = first.type == "visibility_modifier" and self.text(first) != "pub(self)"
        entry = self.add(facts.LABELLED, marks.PUBLIC * is_public, meaning)
        key = scope.holders[0][0]
        self.export(marks.entry(key, table, name) if name else marks.globs(key), entry)
