"""Where a Ruby walk is: its variables, its `self`, and the class that `def` adds to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.extract.headings import describe
from firsthand_indexer.analysis.extract.offers import OfferingWalk
from firsthand_indexer.analysis.extract.scopes import Scope

from . import marks


@dataclass
class Group:
    """The tests of one class or `describe`, and what runs before each."""

    outer: Group | None = None
    described: int = facts.UNKNOWN
    fixtures: list[Draft] = field(default_factory=list)
    has_subject: bool = False

    def implied_subject(self) -> int:
        """The class of which RSpec makes an instance, where no `subject` is defined."""
        group: Group | None = self
        while group and not group.has_subject:
            group = group.outer
        return facts.UNKNOWN if group else self.described


@dataclass(frozen=True)
class Place:
    opening: Draft  # This file's definition of the class.
    name: str  # Its full name.
    keyed: Draft  # The definition whose key the next one's extends: the nearest class, def or test.
    nesting: tuple[str, ...] = ()  # The classes that constants are looked up in, innermost first.
    side: str = marks.INSTANCE  # Whether `self` is an instance, or the class.
    defines: str = marks.INSTANCE  # The side that `def` adds to.
    group: Group = field(default_factory=Group)
    superclass: str = ""  # As it is written.
    evaluator: int = facts.UNKNOWN  # In a block, the object that may be its `self` instead.
    is_lent: bool = False  # In a concern's `class_methods`, whose methods' `self` is a class.


@dataclass
class Method:
    draft: Draft
    returns: list[int] = field(default_factory=list)
    first_parameter: str = ""
    block_parameter: str = ""
    arguments: list[int] = field(default_factory=list)  # What a bare `super` passes on.


class RubyScope(Scope):
    """Variables are flat: a block starts from a copy of those around it."""

    __slots__ = ("is_module_function", "method", "place")

    def __init__(self, owner: Draft, place: Place, method: Method | None = None) -> None:
        super().__init__(None, owner)
        self.place = place
        self.method = method
        self.is_module_function = False

    def block(self, owner: Draft | None = None, **changes: Any) -> RubyScope:
        """A block's scope. With changes to its place, it runs with another `self`."""
        inner = RubyScope(owner or self.owner, self.place, self.method)
        inner.names = dict(self.names)
        if changes:
            inner.place, inner.method = (
                replace(self.place, evaluator=facts.UNKNOWN, **changes),
                None,
            )
            inner.names = {name: held for name, held in self.names.items() if name[0] != "@"}
        return inner


class RubyWalk(OfferingWalk[RubyScope]):
    def __init__(
        self,
        builder: FactsBuilder,
        handlers: Mapping[str, Callable[[Any, Node, RubyScope], int]],
    ) -> None:
        super().__init__(builder, handlers)
        self._bases: dict[str, list[int]] = defaultdict(list)

    def own(self, place: Place, operator: int = facts.SELF) -> int:
        """`self`, or with SUPER, `self` seen past its class."""
        instance = self.add(operator, place.opening.key)
        own = instance if place.side == marks.INSTANCE else self.add(facts.CLASS_OF, "", instance)
        if place.evaluator and operator == facts.SELF:
            either = self.add(facts.FIRST, "", place.evaluator, own)
            return self.add(facts.SELF, place.opening.key, either)
        return own

    def constant(self, written: str, scope: RubyScope) -> int:
        """A constant from its text, as a string or a comment spells it."""
        first, *rest = written.removeprefix("::").split("::")
        nesting = () if written.startswith("::") else scope.place.nesting
        found = self.special(marks.CONSTANT, first, *nesting)
        for name in rest:
            found = self.special(marks.NESTED, name, found)
        return found

    def array_of(self, item: int) -> int:
        return self.special(marks.CONTAINER, "Array", item)

    def define(
        self, scope: RubyScope, name: str, kind: str, at: Node, span: Node, flags: int = 0
    ) -> Draft:
        draft = self.builder.define(scope.place.keyed, name, kind, at, span)
        draft.flags |= flags
        if scope.owner.kind != "constant":
            draft.parent = scope.owner.key
        describe(self.builder, draft, span, at)
        return draft

    def anonymous(self, draft: Draft, scope: RubyScope, group: Group) -> RubyScope:
        """The scope of the block that is the body of a class without a name."""
        name = f"{self.builder.path}{marks.ANONYMOUS}{draft.key}"
        return self.class_block(draft, name, scope, group)

    def class_block(self, draft: Draft, name: str, scope: RubyScope, group: Group) -> RubyScope:
        draft.value = self.add(facts.OUTSIDE, name)
        self.offer(marks.constant(name), self.add(facts.DEFINITION, draft.key))
        sides = {"side": marks.SINGLETON, "defines": marks.INSTANCE}
        return scope.block(draft, opening=draft, name=name, group=group, **sides)

    def offer(self, tag: str, expression: int) -> None:
        """A class without a name is known only through its own file."""
        (self.export if marks.ANONYMOUS in tag else super().offer)(tag, expression)

    def passes(self, name: str, member: int, arguments: list[int]) -> None:
        if marks.ANONYMOUS not in name and any(arguments):
            self.offer(marks.passes(name), self.add(facts.TUPLE, "", member, *arguments))

    def offer_method(self, holder: str, name: str, draft: Draft) -> None:
        self.offer(marks.member(holder, name), self.add(facts.DEFINITION, draft.key))
        note = self.export if marks.ANONYMOUS in holder else self.offer
        note(marks.method_named(name), facts.OUTSIDE)

    def inherit(self, name: str, how: str, base: int) -> None:
        self._bases[name].append(self.add(facts.LABELLED, how, base))
        operator, text, *_ = self.builder.expressions[base]
        if operator == facts.SPECIAL and text.startswith((marks.CONSTANT, marks.NESTED)):
            self.offer(marks.heirs(text.split("\t")[1]), self.add(facts.OUTSIDE, name))

    def finish(self) -> None:
        for name, bases in self._bases.items():
            self.offer(marks.bases(name), self.add(facts.TUPLE, "", *bases))
        super().finish()
