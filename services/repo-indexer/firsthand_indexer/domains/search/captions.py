"""An index of what other domains say about files, such as the subjects of their commits."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from firsthand_indexer.domains.search.postings import Postings, best, bm25
from firsthand_indexer.domains.search.words import terms_of
from firsthand_indexer.snapshot.contribution import Caption


class Captions:
    def __init__(self, captions: Sequence[Caption]) -> None:
        self._captions = captions
        self._postings = Postings.of_texts([terms_of(each.text) for each in captions])
        self._lengths = self._postings.lengths(len(captions))
        self.counts = Counter(path for each in captions for path in each.paths)

    def best(self, weights: Mapping[int, float], most: int) -> Iterator[tuple[float, Caption]]:
        scores = bm25(self._postings.matches(weights), self._lengths)
        return ((scores[at], self._captions[at]) for at in best(scores, most).tolist())
