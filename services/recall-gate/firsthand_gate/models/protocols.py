"""What the gate needs of a model. Each protocol has one method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from firsthand_gate.models.calibration import Calibration
from firsthand_gate.text import languages

Vector = NDArray[np.float32]
Pair = tuple[str, str]


class Embedder(Protocol):
    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> list[Vector]:
        """A unit vector for each text."""


class Reranker(Protocol):
    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """For each query and passage, the log-odds that the passage answers the query."""


@dataclass(frozen=True)
class Inference:
    """Log-odds against the two texts being merely compatible."""

    entailment: float
    contradiction: float


class Verifier(Protocol):
    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """For each premise and hypothesis, whether the first implies or denies the second."""


@dataclass(frozen=True)
class Ruling:
    text: int
    """The position of the text that answers."""
    quote: str
    """Its words that do."""


class Judge(Protocol):
    def rule(self, query: str, texts: Sequence[str]) -> Ruling | None:
        """None if no text answers the query. It raises `ModelError` if it cannot say."""


@dataclass(frozen=True)
class Models:
    embedder: Embedder
    reranker: Reranker | None
    verifier: Verifier | None
    reader: Reranker | None
    """Scores a question and a passage by whether some words of the passage are the answer."""
    space: str
    """Names the embedder's vectors. Those of two spaces do not compare."""
    chance: float
    """The cosine that the embedder gives to unrelated texts."""
    is_multilingual: bool
    calibration: Calibration
    is_calibrated: bool
    """False if the calibration was fitted with other models."""

    def similarity(self, one: Vector, other: Vector) -> float:
        """About 0 for unrelated texts and 1 for equal ones, whichever the embedder."""
        return (float(one @ other) - self.chance) / (1 - self.chance)

    def reads_script(self, text: str) -> bool:
        return self.is_multilingual or languages.is_latin(text)
