"""An expression in the course of its evaluation."""

from __future__ import annotations

from dataclasses import dataclass

from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import Named, Values

from . import (
    callees,
)


@dataclass(frozen=True, slots=True)
class Step:
    """One expression that is being evaluated."""

    evaluator: Evaluator
    file: FileFacts
    expression: Expression
    text: str

    @property
    def operands(self) -> Expression:
        return self.expression[2:]

    def values(self, position: int) -> Values:
        return self.evaluator.values(self.file, self.expression[2 + position])

    def objects(self, start: int = 0) -> list[Values]:
        return [callees.value(self.evaluator, self.file, each) for each in self.operands[start:]]

    def named(self, position: int) -> Named | None:
        found = self.evaluator.meaning(self.file, self.expression[2 + position])
        return found[0] if found and type(found[0]) is Named else None
