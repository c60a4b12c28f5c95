"""An inverted index that grows a passage at a time. It finds the best passages by BM25."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rank_bm25 import BM25Plus

from firsthand_gate.replica.vectors import Mask

K1, B = 1.2, 0.75
SCORED_TOGETHER = 128


def saturation(repeats: ArrayLike, lengths: ArrayLike, average: float) -> NDArray[np.float64]:
    """What BM25 multiplies a term's weight by, for each passage."""
    damping = K1 * (1 - B + B * np.divide(lengths, average))
    shares: NDArray[np.float64] = np.divide(repeats, np.add(repeats, damping))
    return (K1 + 1) * shares


class Lexicon:
    def __init__(self) -> None:
        self._rows: dict[str, array[int]] = defaultdict(partial(array, "i"))
        self._terms: list[tuple[str, ...]] = []
        self._lengths = array("i")
        self._most_repeats = array("i")

    def __copy__(self) -> "Lexicon":
        made = Lexicon()
        vars(made).update({name: copy(part) for name, part in vars(self).items()})
        made._rows.update({term: rows[:] for term, rows in self._rows.items()})
        return made

    def append(self, terms: Sequence[str]) -> None:
        row = len(self._terms)
        self._terms.append(tuple(terms))
        distinct, rows = set(terms), self._rows
        self._lengths.append(len(terms))
        # With one term repeated once, or none, there is nothing to count.
        extra = len(terms) - len(distinct)
        self._most_repeats.append(extra + 1 if extra <= 1 else max(Counter(terms).values()))
        for term in distinct:
            rows[term].append(row)

    def terms(self, row: int) -> tuple[str, ...]:
        return self._terms[row]

    def rows(self, term: str, readable: Mask) -> NDArray[np.intc]:
        rows = np.array(self._rows.get(term, ()), np.intc)
        rows = rows[rows < len(readable)]
        return rows[readable[rows]]

    def search(
        self, weights: Mapping[str, float], readable: Mask, count: int
    ) -> list[tuple[int, float]]:
        """The rows that BM25 scores highest, with their scores.

        Scoring every match would be slow in a large store. So rows are scored in order of the
        most that they could score, until none that is left could be among the best.
        """
        matched = np.zeros(len(readable), np.float32)
        for term, weight in weights.items():
            matched[self.rows(term, readable)] += weight
        if not (rows := np.flatnonzero(matched)).size:
            return []
        lengths = np.array(self._lengths)[: len(readable)]
        average = float(lengths[readable].mean())
        repeats = np.array(self._most_repeats)[rows]
        ceilings = matched[rows] * saturation(repeats, lengths[rows], average)
        order = np.argsort(-ceilings, kind="stable")
        scored: list[tuple[int, float]] = []
        for start in range(0, len(order), SCORED_TOGETHER):
            if len(scored) == count and scored[-1][1] >= ceilings[order[start]]:
                break
            part = rows[order[start : start + SCORED_TOGETHER]].tolist()
            asked = [[term for term in self._terms[row] if term in weights] for row in part]
            ranker = BM25Plus(asked, k1=K1, b=B, delta=0)
            # Left alone, it would take the statistics of these few for the store's.
            ranker.idf, ranker.avgdl, ranker.doc_len = weights, average, lengths[part]
            scored += zip(part, ranker.get_scores(list(weights)).tolist(), strict=True)
            scored = sorted(scored, key=lambda each: (-each[1], each[0]))[:count]
        return scored
