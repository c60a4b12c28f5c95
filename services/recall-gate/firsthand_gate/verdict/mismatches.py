"""Finds where a query and a memory speak of different things, however alike they read.

Embeddings put "Java 17" beside "Java 21" and "staging" beside "production". Each rule here
compares one kind of detail, and reports only a clash: both texts give one, and they disagree.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from firsthand_gate.text import terms, versions
from firsthand_gate.text.wording import Wording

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
# The word before one of these says which one is meant: the billing service, the EU region.
NAMED_THING = re.compile(
    r"\bthe ([\w-]+) (service|environment|cluster|region|host|table|topic|queue|bucket)\b", re.I
)

HTTP_STATUS = re.compile(r"(?<![\w.,:-])(?:4[012]\d|431|451|50[0-8])(?=s?(?![\w-]|[.,]\d))")
OTHER_ENVIRONMENT = re.compile(r"\b(?:in|on|for) (?:the|our) ([\w-]+) environment\b(?! var)")
ROUTE = re.compile(
    r"\bfrom (?:the |an? |our )?(\S+)(?: \S+){0,2}? (?:in)?to (?:the |an? |our )?(\S+)"
)


@dataclass(frozen=True)
class Difference:
    what: str
    asked: str
    stored: str

    def __str__(self) -> str:
        return f"different {self.what}: the query has {self.asked}, the memory {self.stored}"


def between(query: Wording, memory: Wording) -> list[Difference]:
    found = [each for rule in RULES.values() for each in rule(query, memory)]
    # Several rules may notice one pair of words; the earlier rule names it better.
    first: dict[tuple[str, str], Difference] = {}
    for each in found:
        first.setdefault((each.asked, each.stored), each)
    return list(first.values())


def from_declared(query: Wording, applies_to: str) -> list[Difference]:
    """What a memory is declared to apply to counts, whatever else its text mentions."""
    clashes = versions.clashes(query.text, applies_to, is_declared=True)
    return [
        *in_setting(query, Wording(applies_to)),
        *(Difference("version", *clash) for clash in clashes),
    ]


def in_setting(query: Wording, memory: Wording) -> list[Difference]:
    """Another environment, platform or direction."""
    return [each for rule in SETTINGS.values() for each in rule(query, memory)]


def _listed(
    what: str, table: tuple[str, ...], query: Wording, memory: Wording
) -> Iterator[Difference]:
    asked = query.listed(table)
    if table is ENVIRONMENTS and not asked:
        others = OTHER_ENVIRONMENT.findall(query.text)
        asked = {name: name for name in others if not memory.has(name)}
    if asked and (stored := memory.listed(table)) and not asked.keys() & stored.keys():
        yield Difference(what, ", ".join(asked.values()), ", ".join(stored.values()))


def _routes(query: Wording, memory: Wording) -> Iterator[Difference]:
    def routes(text: str) -> list[tuple[str, str]]:
        return [(a.strip(".,;:?!`"), b.strip(".,;:?!`")) for a, b in ROUTE.findall(text.lower())]

    for start, end in routes(query.text):
        stored = routes(memory.text)
        if (start, end) not in stored and (end, start) in stored:
            yield Difference("direction", f"{start} to {end}", f"{end} to {start}")


def _versions(query: Wording, memory: Wording) -> Iterator[Difference]:
    return (Difference("version", *clash) for clash in versions.clashes(query.text, memory.text))


def _statuses(query: Wording, memory: Wording) -> Iterator[Difference]:
    def codes(text: str) -> list[str]:
        found = HTTP_STATUS.finditer(text)
        return sorted(
            {code[0] for code in found if not versions.UNIT.match(text[code.end() :].lstrip("s"))}
        )

    if (
        (asked := codes(query.text))
        and (stored := codes(memory.text))
        and not set(asked) & set(stored)
    ):
        yield Difference("status", ", ".join(asked), ", ".join(stored))


def _errors(query: Wording, memory: Wording) -> Iterator[Difference]:
    if (asked := query.errors) and (stored := memory.errors) and not set(asked) & set(stored):
        yield Difference("error", asked[-1], stored[0])


def _things(query: Wording, memory: Wording) -> Iterator[Difference]:
    def named(wording: Wording, other: Wording) -> dict[str, str]:
        return {
            sort.lower(): f"{name} {sort}"
            for name, sort in NAMED_THING.findall(wording.text)
            if terms.token_terms(name) and not other.has(name)
        }

    for sort, asked in named(query, memory).items():
        if sort in (stored := named(memory, query)):
            yield Difference(sort, asked, stored[sort])


Rule = Callable[[Wording, Wording], Iterable[Difference]]
SETTINGS: dict[str, Rule] = {
    "route": _routes,
    "environment": partial(_listed, "environment", ENVIRONMENTS),
    "platform": partial(_listed, "platform", SYSTEMS),
}
RULES: dict[str, Rule] = {
    **SETTINGS,
    "version": _versions,
    "status": _statuses,
    "error": _errors,
    "things": _things,
}
