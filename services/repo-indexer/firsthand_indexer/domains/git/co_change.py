"""Which files change together."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from firsthand.messages.history import CoChange
from firsthand_indexer.domains.git.ledger import Ledger

DOMAIN = "git"
DERIVATION = "co_change"
# These are choices, not fitted values. One shared commit is chance.
FEWEST_SHARED = 2
# Changing together never proves a dependency, so the edge is always a guess.
CEILING = 0.75
# A pair becomes an edge when it is this strong, and among the strongest of one of its files.
WEAKEST_EDGE = 0.1
EDGES_PER_FILE = 10


class Couplings:
    """Counts within some commits, leaving out the bulk ones."""

    def __init__(self, ledger: Ledger, hashes: Iterable[str]) -> None:
        self._ledger = ledger
        self._files = {
            sha: ledger.files_by_commit.get(sha, ()) for sha in hashes if sha not in ledger.bulk
        }
        self.commits = Counter(path for paths in self._files.values() for path in paths)

    def of(self, name: str, path: str, hashes: Iterable[str]) -> list[CoChange]:
        """The partners of the code in `path` that these commits changed, strongest first."""
        own = [self._files[sha] for sha in hashes if sha in self._files]
        shared = Counter(other for paths in own for other in paths if other != path)
        return strongest_first(
            CoChange(
                path=other,
                changed_with=name,
                commits=count,
                domain=DOMAIN,
                derivation=DERIVATION,
                confidence=_confidence(count, len(own), self.commits[other]),
            )
            for other, count in shared.items()
            if count >= FEWEST_SHARED
        )

    def of_file(self, path: str) -> list[CoChange]:
        return self.of(path, path, (touch.sha for touch in self._ledger.touches.get(path, ())))

    def pairs(self, paths: Collection[str]) -> list[CoChange]:
        """The strong pairs that hold one of the files, each once."""
        return strongest_first(self._strong(paths))

    def _strong(self, paths: Collection[str]) -> Iterator[CoChange]:
        seen = set()
        for path in sorted(paths):
            for pair in self.of_file(path)[:EDGES_PER_FILE]:
                if pair.confidence >= WEAKEST_EDGE and (pair.path, path) not in seen:
                    seen.add((path, pair.path))
                    yield pair


def strongest_first(pairs: Iterable[CoChange]) -> list[CoChange]:
    return sorted(pairs, key=lambda pair: (-pair.confidence, -pair.commits, pair.path))


def _confidence(shared: int, first: int, second: int) -> float:
    """The cosine of the two sets of commits, so that a changelog is nobody's close partner.
    The added commit holds down a pair that has been seen only a few times."""
    return round(CEILING * shared / (math.sqrt(first * second) + 1), 2)
