"""An inverted index that grows a passage at a time. It gives BM25 its pool and its statistics."""

import math
import sys
from array import array
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Plus

from firsthand_gate.replica.vectors import Mask, best

# A store of two passages says little about rarity, and BM25's usual IDF is zero or less there.
# So count as if this many other passages were stored too.
UNSEEN_PASSAGES = 30


class Lexicon:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = {}
        self._terms: list[tuple[str, ...]] = []

    def append(self, terms: Sequence[str]) -> None:
        row = len(self._terms)
        self._terms.append(tuple(map(sys.intern, terms)))
        for term in set(self._terms[row]):
            self._rows.setdefault(term, array("i")).append(row)

    def terms(self, row: int) -> tuple[str, ...]:
        return self._terms[row]

    def rows(self, term: str, readable: Mask) -> NDArray[np.intc]:
        rows = np.array(self._rows.get(term, ()), np.intc)
        rows = rows[rows < len(readable)]
        return rows[readable[rows]]

    def specificity(self, term: str, readable: Mask) -> float:
        """IDF among what the reader may see, scaled so that a term found nowhere has 1."""
        size = int(np.count_nonzero(readable)) + UNSEEN_PASSAGES
        return math.log(size / (len(self.rows(term, readable)) + 0.5)) / math.log(size / 0.5)

    def search(self, weights: Mapping[str, float], readable: Mask, count: int) -> list[int]:
        """The rows that match most weight, in BM25's order."""
        matched = np.zeros(len(readable), np.float32)
        for term, weight in weights.items():
            matched[self.rows(term, readable)] += weight
        pool = best(matched, matched > 0, count)
        if not pool:
            return []
        ranker = BM25Plus([self._terms[row] for row in pool], delta=0)
        # Left alone, it would take the pool's statistics for the store's.
        ranker.idf = weights
        scores = ranker.get_scores(list(weights))
        return [pool[at] for at in np.argsort(-scores, kind="stable")]
