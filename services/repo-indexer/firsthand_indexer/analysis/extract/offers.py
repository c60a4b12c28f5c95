"""A walk for languages whose files add to shared tables, such as a class's methods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from tree_sitter import Node

from firsthand_indexer.analysis import facts

from .builder import FactsBuilder
from .scopes import Scope
from .walk import Walk

S = TypeVar("S", bound=Scope)


class OfferingWalk(Walk[S]):
    """Each export is a UNION of all that was added under its name. `resolver.offers` reads them."""

    def __init__(
        self, builder: FactsBuilder, handlers: Mapping[str, Callable[[Any, Node, S], int]]
    ) -> None:
        super().__init__(builder, handlers)
        self._exported: dict[str, list[int]] = defaultdict(list)

    def special(self, kind: str, *parts: Any) -> int:
        """A SPECIAL expression from its words, which tabs join, and then its operands."""
        words = [each for each in parts if type(each) is str]
        return self.add(facts.SPECIAL, "\t".join([kind, *words]), *parts[len(words) :])

    def export(self, name: str, expression: int) -> None:
        self._exported[name].append(expression)

    def offer(self, tag: str, expression: int) -> None:
        """An export that other files find by its tag, without knowing of this file."""
        self._exported[tag].append(expression)
        self.builder.provides.append(tag)

    def finish(self) -> None:
        for name, expressions in self._exported.items():
            self.builder.exports[name] = self.add(facts.UNION, "", *dict.fromkeys(expressions))
