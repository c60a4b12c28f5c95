"""Which files change together."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain

from firsthand.messages.history import CoChange
from firsthand_indexer.domains.git.ledger import Ledger
from firsthand_indexer.model.nodes import FILE, GIT, Link

CHANGED_WITH = "changed_with"
DERIVATION = "co_change"
# These are choices, not fitted values. One shared commit is chance.
FEWEST_SHARED = 2
# Changing together never proves a dependency, so the edge is always a guess.
CEILING = 0.75
# A pair becomes an edge when it is this strong, and among the strongest of one of its files.
WEAKEST_EDGE = 0.1
EDGES_PER_FILE = 10

# Another file: the confidence, the commits that are shared with it, and its path.
Partner = tuple[float, int, str]


class Couplings:
    """Counts within some commits, leaving out the bulk ones."""

    def __init__(self, ledger: Ledger, hashes: Iterable[str]) -> None:
        self._ledger = ledger
        self._files = {
            sha: ledger.files_by_commit.get(sha, ()) for sha in hashes if sha not in ledger.bulk
        }
        self.commits = Counter(chain.from_iterable(self._files.values()))

    def partners(self, path: str, hashes: Iterable[str]) -> list[Partner]:
        """Of the code in `path` that these commits changed, strongest first."""
        own = [self._files[sha] for sha in hashes if sha in self._files]
        found = [
            (_confidence(count, len(own), self.commits[other]), count, other)
            for other, count in Counter(chain.from_iterable(own)).items()
            if count >= FEWEST_SHARED and other != path
        ]
        return sorted(found, reverse=True)

    def pairs(self, paths: Collection[str]) -> list[tuple[Partner, str]]:
        """The strong pairs that hold one of the files, each once, strongest first."""
        strong: dict[tuple[str, str], tuple[Partner, str]] = {}
        for path in sorted(paths):
            for partner in self.partners(path, self._ledger.touches[path])[:EDGES_PER_FILE]:
                confidence, _, other = partner
                if confidence >= WEAKEST_EDGE and (other, path) not in strong:
                    strong[path, other] = (partner, path)
        return sorted(strong.values(), reverse=True)


def shown(partner: Partner, changed_with: str) -> CoChange:
    confidence, commits, path = partner
    return CoChange(
        path=path,
        changed_with=changed_with,
        commits=commits,
        domain=GIT,
        derivation=DERIVATION,
        confidence=confidence,
    )


def link(partner: Partner, changed_with: str) -> Link:
    confidence, commits, path = partner
    ends, detail = (FILE + changed_with, FILE + path), f"changed together in {commits} commits"
    return Link(*ends, CHANGED_WITH, GIT, DERIVATION, confidence, detail=detail)


def _confidence(shared: int, first: int, second: int) -> float:
    """The cosine of the two sets of commits, so that a changelog is nobody's close partner.
    The added commit holds down a pair that has been seen only a few times."""
    return round(CEILING * shared / (math.sqrt(first * second) + 1), 2)
