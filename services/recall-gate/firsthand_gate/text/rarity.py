"""How rare a word is in English, which a small store's own statistics cannot say."""

from functools import cache

import wordfreq

from firsthand_gate.text import terms

# wordfreq lists words in bands, each a hundredth of a power of ten rarer than the one before.
# Up to the first band a word is as common as words get (one in 1,000), and from the second as
# rare (one in a million), which is where the small list ends.
COMMON_BAND = 300
RARE_BAND = 600


def of(term: str) -> float:
    """From 0, for the commonest words, to 1. `term` is a stem."""
    return max(_bands().get(term, RARE_BAND) - COMMON_BAND, 0) / (RARE_BAND - COMMON_BAND)


def is_word(word: str) -> bool:
    return terms.stem(word) in _bands()


@cache
def _bands() -> dict[str, int]:
    found: dict[str, int] = {}
    for band, words in enumerate(wordfreq.get_frequency_list("en", "small")):
        for stem in terms.stems(words):
            found.setdefault(stem, band)
    return found
