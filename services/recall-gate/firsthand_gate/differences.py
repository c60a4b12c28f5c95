"""Finds where a query and a memory speak of different things, however alike they read.

Embeddings put "Java 17" beside "Java 21" and "staging" beside "production". Each rule here
compares one kind of detail, and reports only a clash: both texts give one, and they disagree.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import pairwise

from firsthand_gate import terms, versions

# Spellings of one thing share a line.
ENVIRONMENTS = (
    "production prod prd",
    "staging stg preprod pre-prod pre-production",
    "development dev",
    "sandbox",
    "qa",
    "uat",
)
SYSTEMS = (
    "Windows win32",
    "linux ubuntu debian fedora centos rhel",
    "macos osx mac macbook",
    "android",
    "ios iphone iphones ipad ipados",
)
BROWSERS = ("chrome chromium", "firefox", "safari webkit")
OPPOSITES = (
    ("inbound incoming", "outbound outgoing"),
    ("upload", "download"),
    ("import", "export"),
    ("upgrade", "downgrade"),
    ("encode", "decode"),
    ("encrypt", "decrypt"),
    ("serialize serialise", "deserialize deserialise"),
)
LISTS = (
    ("environment", ENVIRONMENTS),
    ("platform", SYSTEMS),
    ("browser", BROWSERS),
    *(("direction", pair) for pair in OPPOSITES),
)
# The word before one of these says which one is meant: the billing service, the EU region.
ARTICLES = ("the", "a", "an", "our", "my")
SORTS = "service environment cluster region host table topic queue bucket"
NAMED_THINGS = frozenset(map(terms.stem, SORTS.split()))

HTTP_STATUS = re.compile(r"(?<![\w.,:-])(?:4[012]\d|431|451|50[0-8])(?=s?(?![\w-]|[.,]\d))")
OTHER_ENVIRONMENT = re.compile(r"\b(?:in|on|for) (?:the|our) ([\w-]+) environment\b(?! var)")
ERROR_NAME = re.compile(r"[A-Z]\w+(?:Error|Exception|Warning)$")
ROUTE = re.compile(
    r"\bfrom (?:the |an? |our )?(\S+)(?: \S+){0,2}? (?:in)?to (?:the |an? |our )?(\S+)"
)
# Two identifiers at least this alike, and not the same, are siblings: E4021 and E4201.
SIBLING_LIKENESS = 0.6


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
        """Of a dotted name or a path, each segment that is an identifier by itself."""
        segments = (part for token in self.tokens for part in terms.SEGMENT_BREAK.split(token))
        return list(dict.fromkeys(filter(terms.is_identifier, segments)))

    @cached_property
    def _stems(self) -> str:
        return f" {' '.join(map(terms.stem, self.tokens))} "

    def says(self, phrase: str) -> bool:
        return Wording(phrase)._stems in self._stems

    def has(self, word: str) -> bool:
        return terms.stem(word) in self.terms


@dataclass(frozen=True)
class Difference:
    what: str
    asked: str
    stored: str

    def __str__(self) -> str:
        return f"different {self.what}: the query has {self.asked}, the memory {self.stored}"


def between(
    query: Wording,
    memory: Wording,
    is_name: Callable[[str], bool],
    is_word: Callable[[str], bool] = lambda _: True,
) -> list[Difference]:
    """`is_name` says whether a word names a service, a machine or a project."""
    found = [
        *(each for what, table in LISTS for each in _listed(what, table, query, memory)),
        *(Difference("version", *clash) for clash in versions.clashes(query.text, memory.text)),
        *_statuses(query, memory),
        *_errors(query, memory),
        *_siblings(query, memory),
        *_names(query, memory, is_name),
        *_compounds(query, memory),
        *_substitutes(query, memory, is_word),
        *_things(query, memory),
        *_directions(query, memory),
    ]
    by_words = {(each.asked, each.stored): each for each in reversed(found)}
    return list(reversed(by_words.values()))


def from_declared(query: Wording, applies_to: str) -> list[Difference]:
    """What a memory is declared to apply to counts, whatever else its text mentions."""
    declared = Wording(applies_to)
    clashes = versions.clashes(query.text, applies_to, is_declared=True)
    return [
        *(each for what, table in LISTS for each in _listed(what, table, query, declared)),
        *(Difference("version", *clash) for clash in clashes),
    ]


def _listed(
    what: str, table: tuple[str, ...], query: Wording, memory: Wording
) -> Iterator[Difference]:
    def named(wording: Wording) -> Mapping[str, str]:
        return {
            line: token
            for token in wording.tokens
            for line in table
            # A name that is listed with its capital, like Windows, is another word without it.
            if token in line.split() or terms.stem(token) in _stems(line)
        }

    asked, stored = named(query), named(memory)
    if what == "environment" and not asked:
        asked = {
            name: name for name in OTHER_ENVIRONMENT.findall(query.text) if not memory.has(name)
        }
    if asked and stored and not asked.keys() & stored.keys():
        yield Difference(what, ", ".join(asked.values()), ", ".join(stored.values()))


@cache
def _stems(line: str) -> frozenset[str]:
    return frozenset(terms.stem(word) for word in line.split() if word.islower())


def _statuses(query: Wording, memory: Wording) -> Iterator[Difference]:
    def codes(text: str) -> list[str]:
        found = HTTP_STATUS.finditer(text)
        return sorted(
            {code[0] for code in found if not versions.UNIT.match(text[code.end() :].lstrip("s"))}
        )

    asked, stored = codes(query.text), codes(memory.text)
    if asked and stored and not set(asked) & set(stored):
        yield Difference("status", ", ".join(asked), ", ".join(stored))


def _errors(query: Wording, memory: Wording) -> Iterator[Difference]:
    asked, stored = (list(filter(ERROR_NAME.match, each.identifiers)) for each in (query, memory))
    if asked and stored and not set(asked) & set(stored):
        yield Difference("error", asked[-1], stored[0])


def _siblings(query: Wording, memory: Wording) -> Iterator[Difference]:
    stored = [name for name in memory.identifiers if not query.has(name)]
    for asked in (name for name in query.identifiers if not memory.has(name)):
        for name in stored:
            one, other = (re.sub(r"[\W_]", "", each).lower() for each in (asked, name))
            if one in other or other in one:
                continue
            if SequenceMatcher(None, one, other).ratio() >= SIBLING_LIKENESS:
                yield Difference("identifier", asked, name)


def _compounds(query: Wording, memory: Wording) -> Iterator[Difference]:
    """Hyphenated names that differ in one part: `orders-api` and `billing-api`."""
    stored = [word for word in memory.tokens if "-" in word and not query.has(word)]
    for asked in (word for word in query.tokens if "-" in word and not memory.has(word)):
        for name in (word for word in stored if word.count("-") == asked.count("-")):
            parts = zip(asked.lower().split("-"), name.lower().split("-"), strict=True)
            if sum(terms.stem(one) != terms.stem(other) for one, other in parts) == 1:
                yield Difference("name", asked, name)


def _names(query: Wording, memory: Wording, is_name: Callable[[str], bool]) -> Iterator[Difference]:
    asked = [word for word in query.tokens if not memory.has(word) and is_name(word)]
    stored = [word for word in memory.tokens if is_name(word)]
    if asked and stored and not any(map(query.has, stored)):
        yield Difference("name", asked[0], stored[0])


def _things(query: Wording, memory: Wording) -> Iterator[Difference]:
    def named(wording: Wording, other: Wording) -> dict[str, str]:
        """What the wording names and the other one nowhere mentions, by its sort."""
        return {
            terms.stem(sort): f"{name} {sort}"
            for name, sort in pairwise(wording.tokens)
            if terms.stem(sort) in NAMED_THINGS
            and f"the {name} {sort}".lower() in wording.text.lower()
            and terms.token_terms(name)
            and not other.has(name)
        }

    asked, stored = named(query, memory), named(memory, query)
    for sort in asked.keys() & stored.keys():
        yield Difference(asked[sort].split()[-1].lower(), asked[sort], stored[sort])


def _substitutes(
    query: Wording, memory: Wording, is_word: Callable[[str], bool]
) -> Iterator[Difference]:
    """Two proper names with the same neighbour: "the Lisbon office", "the Frankfurt office"."""

    def slots(wording: Wording, other: Wording) -> dict[tuple[str, str], str]:
        found = {}
        tokens = ["", *wording.tokens, ""]
        for before, word, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_proper = word.istitle() and f"{before} {word}" in wording.text and before.islower()
            if word.isalpha() and terms.token_terms(word) and not other.has(word):
                if is_proper or (word.islower() and not is_word(word)):
                    if before.lower() not in ARTICLES:
                        found[terms.stem(before), ""] = word
                    if terms.token_terms(after):
                        found["", terms.stem(after)] = word
        found.pop(("", ""), None)
        return found

    stored = slots(memory, query)
    for slot, word in slots(query, memory).items():
        if slot in stored:
            yield Difference("name", word, stored[slot])


def _directions(query: Wording, memory: Wording) -> Iterator[Difference]:
    def routes(text: str) -> list[tuple[str, str]]:
        return [(a.strip(".,;:?!`"), b.strip(".,;:?!`")) for a, b in ROUTE.findall(text.lower())]

    stored = routes(memory.text)
    for start, end in routes(query.text):
        if (start, end) not in stored and (end, start) in stored:
            yield Difference("direction", f"{start} to {end}", f"{end} to {start}")
