"""Memories to fill a store with. Embedding them would take hours, so their vectors are made.

Each is a blend of three of some 400 real memories. Its text is 27 of their words and three names
out of 50,000, the common ones far more often than the rare. Its vector is the same blend of their
real vectors, with some noise, at a real vector's distance from their mean. So the vectors cluster
and share a direction as real ones do, which random ones would not.
"""

import random
from dataclasses import dataclass

import numpy as np

from bench import gate_sets

SOURCES = ("devices", "data", "notes", "systems", "product", "commits", "changes")
WORDS, NAMES = 27, 3
# Against the length of the blend.
NOISE = 0.4


@dataclass(frozen=True)
class Made:
    text: str
    vector: np.ndarray


class Filler:
    def __init__(self, models):
        texts = [each.text for name in SOURCES for each in gate_sets.load(name).memories]
        vectors = np.array(models.embedder.embed(texts))
        self._words = [text.split() for text in texts]
        self._mean = vectors.mean(axis=0)
        self._spread = vectors - self._mean
        self._distance = np.linalg.norm(self._spread, axis=1).mean()

    def make(self, numbers: range) -> list[Made]:
        """The same numbers always give the same memories."""
        chance, drawn = random.Random(numbers.start), np.random.default_rng(numbers.start)
        sources = drawn.integers(len(self._words), size=(len(numbers), 3))
        shares = drawn.dirichlet((2, 2, 2), len(numbers))
        blends = _unit(np.einsum("ns,nsd->nd", shares, self._spread[sources]))
        blends = _unit(blends + NOISE * _unit(drawn.normal(size=blends.shape)))
        vectors = _unit(self._mean + self._distance * blends).astype(np.float16).astype(np.float32)
        made = []
        for chosen, parts, vector in zip(sources, shares, vectors, strict=True):
            words = [f"name{int(50_000 ** chance.random())}" for _ in range(NAMES)]
            for source, share in zip(chosen, parts, strict=True):
                words += chance.choices(self._words[source], k=round(WORDS * share))
            chance.shuffle(words)
            made.append(Made(" ".join(words), vector))
        return made


def _unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)
