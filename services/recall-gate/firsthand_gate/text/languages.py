"""Tells English from other languages, well enough to warn that a model cannot read a text."""

import re
from functools import cache

import regex
import wordfreq

from firsthand_gate.text import terms

LATIN = regex.compile(r"\p{Latin}")
OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
# Words of prose: code is in no language.
PLAIN_WORD = re.compile(r"(?<![^\s¿¡(])[^\W\d_]+(?=[,.?!:;)]?(?:\s|$))")
MOST_OTHER_LETTERS = 0.2
NAMES = {
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "sv": "Swedish",
    "tr": "Turkish",
    "vi": "Vietnamese",
}
# A language's marks are its words that are commoner than one in 10,000 (in wordfreq's bands),
# and this many times rarer in English.
MARK_BANDS = 400
RARER_IN_ENGLISH = 20
LEAST_MARKS = 2
LEAST_MARKED_SHARE = 0.25


def is_latin(text: str) -> bool:
    """An English model reads other scripts as unknown signs, so all such texts look alike to it."""
    if text.isascii():
        return True
    other, latin = len(OTHER_LETTER.findall(text)), len(LATIN.findall(text))
    return other <= MOST_OTHER_LETTERS * (other + latin)


def other_than_english(text: str) -> str:
    """The language that the text seems to be in, or nothing if that is English."""
    if not is_latin(text):
        return "a script other than Latin"
    words = {word.casefold() for word in PLAIN_WORD.findall(text)}
    counts = {name: len(words & marks) for name, marks in _marks().items()}
    name = max(counts, key=counts.__getitem__)
    least = max(LEAST_MARKS, LEAST_MARKED_SHARE * len(words), len(words & terms.STOP_WORDS) + 1)
    return name if counts[name] >= least else ""


@cache
def _marks() -> dict[str, frozenset[str]]:
    english, files = (
        wordfreq.get_frequency_dict("en", "small"),
        wordfreq.available_languages("small"),
    )
    return {
        name: frozenset(
            word
            for band, words in enumerate(wordfreq.read_cBpack(files[code])[:MARK_BANDS])
            for word in words
            if wordfreq.cB_to_freq(-band) > RARER_IN_ENGLISH * english.get(word, 0)
        )
        for code, name in NAMES.items()
    }
