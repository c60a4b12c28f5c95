"""The fitted weights that turn signals into decisions.

Each file in calibrations/ names the models that it was fitted with. `python -m bench.gate_fit`
writes them.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

Signals = Mapping[str, float]

FOLDER = Path(__file__).with_name("calibrations")
DEFAULT = "english"


@dataclass(frozen=True)
class Rule:
    """A logistic rule. The weight `task:share` is added to `share` when the query is a task."""

    weights: Mapping[str, float]

    def odds(self, signals: Signals, shape: str = "") -> float:
        weights = self.weights
        return sum(
            (weights.get(name, 0) + weights.get(f"{shape}:{name}", 0)) * value
            for name, value in (("bias", 1.0), *signals.items())
        )

    def __call__(self, signals: Signals, shape: str = "") -> float:
        return probability(self.odds(signals, shape))


@dataclass(frozen=True)
class Calibration:
    models: tuple[str, ...]
    """The embedder, the reranker, the verifier and the reader, each with its revision."""
    rules: Mapping[str, Rule]


def probability(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def nearest(models: tuple[str, ...]) -> Calibration:
    """The calibration that was fitted with this embedder, or else the default."""
    return next(
        (each for each in shipped().values() if each.models[0] == models[0]), shipped()[DEFAULT]
    )


@cache
def shipped() -> dict[str, Calibration]:
    documents = {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))}
    return {
        name: Calibration(
            tuple(document["models"]),
            {rule: Rule(weights) for rule, weights in document["rules"].items()},
        )
        for name, document in documents.items()
    }
