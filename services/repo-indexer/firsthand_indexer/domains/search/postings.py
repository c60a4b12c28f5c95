"""An inverted index in two sorted arrays, and BM25 over it.

The ranking needs a score for every passage and every file at once, from an index that never
changes under a reader. Search engines give the best few documents of one kind instead.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Scores = NDArray[np.float64]

# BM25's usual constants.
SATURATION = 1.2
LENGTH_PENALTY = 0.75
# A key is a term, then a document's number in these bits.
_BITS = 31
_DOCUMENT = (1 << _BITS) - 1


class Postings(NamedTuple):
    keys: Numbers
    counts: NDArray[np.uint16]

    @classmethod
    def of(cls, terms: NDArray[np.uint32], documents: Numbers) -> Self:
        """From each occurrence of a term and the document that holds it."""
        keys, counts = np.unique(terms.astype(np.int64) << _BITS | documents, return_counts=True)
        return cls(keys, counts.clip(max=np.iinfo(np.uint16).max).astype(np.uint16))

    @classmethod
    def of_texts(cls, texts: Sequence[Sequence[int]], first: int = 0) -> Self:
        terms = np.array([term for text in texts for term in text], np.uint32)
        numbers = np.arange(first, first + len(texts))
        return cls.of(terms, np.repeat(numbers, [len(text) for text in texts]))

    def updated(self, renumbered: Numbers, added: Sequence["Postings"]) -> "Postings":
        """`renumbered` has each document's new number, in the same order, or -1 to drop it."""
        documents = renumbered[self.keys & _DOCUMENT]
        kept = documents >= 0
        keys = np.concatenate(
            [(self.keys & ~_DOCUMENT | documents)[kept], *(p.keys for p in added)]
        )
        counts = np.concatenate([self.counts[kept], *(each.counts for each in added)])
        # This sort merges runs, so it takes linear time after a save.
        order = keys.argsort(kind="stable")
        return Postings(keys[order], counts[order])

    def holding(self, term: int) -> tuple[Numbers, Scores]:
        """The documents that hold a term, in order, and how often each does."""
        start, end = self.keys.searchsorted([term << _BITS, term << _BITS | _DOCUMENT])
        return self.keys[start:end] & _DOCUMENT, self.counts[start:end].astype(np.float64)

    def lengths(self, size: int) -> Scores:
        return np.bincount(self.keys & _DOCUMENT, self.counts, size).astype(np.float64)

    def matches(
        self, weights: Mapping[int, float], groups: Numbers | None = None
    ) -> Iterator[tuple[float, Numbers, Scores]]:
        """Each term's weight, documents and counts. With `groups`, each group is one document."""
        for term, weight in weights.items():
            documents, counts = self.holding(term)
            if len(documents) and groups is not None:
                documents, starts = np.unique(groups[documents], return_index=True)
                counts = np.add.reduceat(counts, starts)
            yield weight, documents, counts


def rarity(holders: int, total: int) -> float:
    return float(np.log1p((total - holders + 0.5) / (holders + 0.5)))


def bm25(matches: Iterator[tuple[float, Numbers, Scores]], lengths: Scores) -> Scores:
    scores = np.zeros(len(lengths))
    relative = lengths * (len(lengths) / max(lengths.sum(), 1))
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relative)
    for weight, documents, counts in matches:
        worth = weight * rarity(len(documents), len(lengths))
        scores[documents] += worth * counts / (counts + damping[documents])
    return scores


def best(scores: Scores, most: int) -> Numbers:
    """The places of the highest scores above zero, in order."""
    found = np.flatnonzero(scores > 0)
    if len(found) > most:
        found = found[scores[found] >= np.partition(scores[found], -most)[-most]]
    return found[np.argsort(-scores[found], kind="stable")][:most]
