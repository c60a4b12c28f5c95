"""What a model's word list says about a word, which a small store's own statistics cannot."""

import math
from collections.abc import Mapping

from firsthand_gate.text import terms

# Word lists are in order of frequency. Up to the first rank a word is as common as words get,
# and from the second as rare.
COMMON_RANK = 20
RARE_RANK = 40_000
PREFIXES = ("re", "un", "de", "pre", "mis", "sub", "non")
# Everyday words of the trade, which a list drawn from books and encyclopaedias lacks.
JARGON = """
    admin api args async auth backend backoff boolean cache callback changelog checksum cli config
    cron dashboard dataset debug deadlock endpoint enum env failover fallback filename filesystem
    firewall firmware frontend hostname hotfix idempotent json latency linter localhost lockfile
    login logout lookup middleware mutex namespace param parse parser payload plugin refactor regex
    repo retry rollback rollout runbook runtime scheduler schema serialize snapshot stderr stdout
    symlink timeout timestamp timezone toolchain traceback upload upstream username validate webhook
    workaround workflow workload workspace yaml
"""
JARGON_STEMS = frozenset(map(terms.stem, JARGON.split()))
# English word lists have about 30,000 entries, and multilingual ones over 100,000.
MULTILINGUAL_SIZE = 100_000


class Vocabulary:
    def __init__(self, ids: Mapping[str, int]) -> None:
        self.is_multilingual = len(ids) >= MULTILINGUAL_SIZE
        words = (token.lstrip("▁Ġ") for token in sorted(ids, key=ids.__getitem__))
        self._ranks: dict[str, int] = {}
        for rank, word in enumerate(word for word in words if len(word) > 1 and word.isalpha()):
            self._ranks.setdefault(terms.stem(word), max(rank, COMMON_RANK))

    def rarity(self, term: str) -> float:
        """From 0, for the commonest words of the language, to 1."""
        rank = min(self._ranks.get(term, RARE_RANK), RARE_RANK)
        return math.log(rank / COMMON_RANK) / math.log(RARE_RANK / COMMON_RANK)

    def knows(self, word: str) -> bool:
        """Whether it is a word of the language. With no word list, all are."""
        forms = (word, *(word.removeprefix(prefix) for prefix in PREFIXES))
        stems = set(map(terms.stem, forms))
        return not self._ranks or bool(stems & JARGON_STEMS or stems & self._ranks.keys())
