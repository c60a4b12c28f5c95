"""What a query says: its words, the names in it, and the places that it points to."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from firsthand.errors import BadInput
from firsthand_indexer.domains.search.words import WORD, terms_of

LONGEST_QUERY = 20_000
LONGEST_FRAME = 300
# A word that is said again counts for more, but never for more than this many.
MOST_REPEATS = 4.0

# Prose is full of these and code is not, so they would pass for rare and telling words.
_FUNCTION_WORDS = """
    a about also am an and are as at be because been being but by can could did do does doesn don
    for from had has have how i if in into is isn it its just like may me might my no not of on or
    our should so some such than that the their them then there these they this those to us very
    was we were what when where whether which while who why will with would you your
"""
_IGNORED = frozenset(terms_of(_FUNCTION_WORDS))

_NAME = re.compile(r"(?<![\w$])[^\W\d][\w$]*(?:(?:\.|::|->|#|\\)[^\W\d][\w$]*)*")
_CODE_SHAPE = re.compile(r"[_.:>#\\]|[a-z\d][A-Z]|[A-Z]{2}[a-z]")
_PATH = r"(?<![\w./\\@-])(?P<path>[\w./\\@-]+\.[A-Za-z]\w{0,9})\b"
# `File "a.py", line 3`, `a.go:3`, `a.php(3)`, `a.cs:line 3` and a link's `a.py#L3`.
_PLACE = re.compile(rf'{_PATH}(?:(?:", line |:line |#L|[:(])(?P<line>\d{{1,7}}))?')
# Python, pytest and Ruby name the function after the place; the others do so before it.
_NAME_AFTER = re.compile(r"[,:] ?in [`']?(?:[\w:]+[#.])?(?P<name>\w+)")
_NAME_BEFORE = re.compile(r"\bat (?:async |new )?[\w.$<>/]*?(?P<name>\w+) ?\(")


class Place(NamedTuple):
    """A file as the query spells it. A stack frame also has a line, and often a function."""

    path: str
    line: int
    function: str


@dataclass(frozen=True)
class Query:
    text: str
    terms: Sequence[int]
    """In order, with function words."""
    weights: Mapping[int, float]
    title: Mapping[int, float]
    """The weights of the first line."""
    names: Mapping[str, bool]
    """Whatever could be a name, and whether it is written as code."""
    places: Sequence[Place]
    """Of a stack trace, the innermost frame first."""

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


def read(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        step = f"Give up to {LONGEST_QUERY:,}: the title, the description and the stack trace."
        raise BadInput(f"`query` has {len(text):,} characters.", step)
    text = text.strip()
    terms = terms_of(text)
    if not terms:
        step = "Give some words or a name. `refs` with text=true finds exact text."
        raise BadInput("`query` has no word to search for.", step)
    names: dict[str, bool] = {}
    for found in _NAME.finditer(text):
        marked = text[found.start() - 1 : found.start()] == "`" or text.startswith("(", found.end())
        as_code = marked or found[0] == text or bool(_CODE_SHAPE.search(found[0]))
        if as_code or _IGNORED.isdisjoint(terms_of(found[0])):
            names[found[0]] = as_code or names.get(found[0], False)
    places = list(_places(text))
    if "most recent call last" in text or '", line ' in text:
        places.reverse()
    title = _weights(terms_of(text.partition("\n")[0]))
    return Query(text, terms, _weights(terms), title, names, list(dict.fromkeys(places)))


def spellings(query: Query) -> dict[int, str]:
    """For each term that counts, the shortest word of the query that has it."""
    words = sorted(dict.fromkeys(WORD.findall(query.text)), key=len, reverse=True)
    return {term: word for word in words for term in terms_of(word) if term in query.weights}


def _weights(terms: Sequence[int]) -> dict[int, float]:
    counts = Counter(term for term in terms if term not in _IGNORED) or Counter(terms)
    return {term: MOST_REPEATS * n / (n + MOST_REPEATS - 1) for term, n in counts.items()}


def _places(text: str) -> Iterator[Place]:
    for line in text.splitlines():
        for found in _PLACE.finditer(line):
            before = line[max(found.start() - LONGEST_FRAME, 0) : found.start()]
            named = found["line"] and (
                _NAME_AFTER.match(line, found.end()) or _NAME_BEFORE.search(before)
            )
            path = found["path"].replace("\\", "/")
            yield Place(path, int(found["line"] or 0), named["name"] if named else "")
