"""The words, identifiers and error names of one text."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from firsthand_gate.text import terms

DOTTED_KEY = re.compile(r"[a-z]{2,}(?:\.[a-z]{2,}){2,}")
ERROR_NAME = re.compile(r"[A-Z]\w+(?:Error|Exception|Warning)$|(?:[A-Z]+_)*ERR(?:OR)?_[A-Z_]+$")
LONG_MESSAGE_WORDS = 5


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def tokens(self) -> list[str]:
        return terms.tokens(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms.terms(self.text))

    @cached_property
    def identifiers(self) -> list[str]:
        """Of a qualified name or a path, each segment that is one; and keys like `log.max.age`."""
        segments = (part for token in self.tokens for part in terms.SEGMENT_BREAK.split(token))
        keys = filter(DOTTED_KEY.fullmatch, self.tokens)
        return list(dict.fromkeys((*filter(terms.is_identifier, segments), *keys)))

    @cached_property
    def errors(self) -> list[str]:
        return [n for n in self.identifiers if n in terms.ERRNO_NAMES or ERROR_NAME.match(n)]

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {terms.stem(token): token for token in self.tokens}

    @cached_property
    def _written(self) -> frozenset[str]:
        return frozenset(self.tokens)

    @cached_property
    def _phrase(self) -> str:
        return f" {' '.join(map(terms.stem, self.tokens))} "

    def says(self, phrase: str) -> bool:
        return Wording(phrase)._phrase in self._phrase

    def quotes(self, message: str) -> bool:
        """Whether it has the message, but for a word at either end of a long one."""
        words = terms.tokens(message)
        parts = (words[1:], words[:-1]) if len(words) > LONG_MESSAGE_WORDS else ()
        return any(self.says(" ".join(part)) for part in (words, *parts))

    def listed(self, table: tuple[str, ...]) -> dict[str, str]:
        """The lines of the table that it mentions, and in which word."""
        found = {}
        for line in table:
            stems, names = _spellings(line)
            for spelling in sorted((stems & self._by_stem.keys()) | (names & self._written)):
                found[line] = self._by_stem.get(spelling, spelling)
        return found

    def has(self, word: str) -> bool:
        return terms.stem(word) in self.terms


@cache
def _spellings(line: str) -> tuple[set[str], set[str]]:
    """Stems, and names that must keep their capitals: "Windows" is another word without."""
    words = line.split()
    return {terms.stem(w) for w in words if w.islower()}, {w for w in words if not w.islower()}
