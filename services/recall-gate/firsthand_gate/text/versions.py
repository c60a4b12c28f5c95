"""Reads versions and numbered codes out of prose: `Java 17`, `numpy>=1.26`, `Postgres 14 to 16`."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from firsthand_gate.text import terms

Number = tuple[float, ...]

NUMBER = r"\d{1,9}(?:\.\d{1,9})*"
MENTION = re.compile(
    rf"""(?<![\w.])(?P<name>[A-Za-z][\w.+#-]{{0,40}}?)
    (?:\ (?:version\ |v)?|[@:]|-v?|\ ?(?P<operator>[<>=~^]=?|≥|≤)\ ?v?)
    (?P<first>{NUMBER})(?:\.[x*])?
    (?:(?P<upward>\+|\ (?:or|and)\ (?:later|newer|above|up))
      |(?P<downward>\ (?:or|and)\ (?:earlier|older|below))
      |(?:\ to\ |\ ?[-–]\ ?|,\ ?<(?P<inclusive>=)?\ ?)(?P<last>{NUMBER}))?
    (?!\w|[.,:]\d)""",
    re.VERBOSE,
)
BARE = re.compile(rf"(?<![\w.])({NUMBER})\.x|(?<= )(\d{{1,9}}\.{NUMBER})")
# A number before one of these is an amount.
UNIT = re.compile(
    r"\s*(?:%|[kmgt]i?[bh]\w*|m?s\b|sec|min|hour|day|week|month|year|byte|row|time|per\b)", re.I
)
NUMBERED_WORDS = ("version", "release", "code", "error", "errno", "status", "signal")
SHORTEST_ABBREVIATION = 4
# A pasted log has hundreds of numbers, and comparing is quadratic.
MOST_MENTIONS = 50


@dataclass(frozen=True)
class Mention:
    written: str
    name: str
    low: Number
    high: Number
    """Not included."""
    is_marked: bool
    """Spelt as only a version is; "size 5" and "line 41" are not."""

    def overlaps(self, other: "Mention") -> bool:
        return self.low < other.high and other.low < self.high

    def is_about(self, other: "Mention") -> bool:
        short, long = sorted((self.name, other.name), key=len)
        return short == long or (len(short) >= SHORTEST_ABBREVIATION and long.startswith(short))


def clashes(query: str, memory: str, *, is_declared: bool = False) -> Iterator[tuple[str, str]]:
    """`is_declared` says that `memory` is an `applies_to`, where every number is a version."""
    asked, stored = (list(islice(_mentions(text), MOST_MENTIONS)) for text in (query, memory))
    # Prose also mentions a version without its name: "stays on 1.26, because 2.x breaks".
    bare = () if is_declared else BARE.findall(memory)
    loose = [
        Mention("", "", *_series("".join(found)), is_marked=True) for found in bare[:MOST_MENTIONS]
    ]
    for one in asked:
        ours = [each for each in asked if each.is_about(one)]
        theirs = [each for each in stored if each.is_about(one)]
        is_version = is_declared or any(each.is_marked for each in (one, *theirs))
        if theirs and is_version and not any(a.overlaps(b) for a in ours for b in theirs + loose):
            yield one.written, theirs[0].written


def _mentions(text: str) -> Iterator[Mention]:
    for found in MENTION.finditer(text):
        name, first = found["name"], found["first"]
        if name.lower() in terms.STOP_WORDS or UNIT.match(text, found.end()):
            continue
        operator = found["operator"] or ""
        low, high = _series(first)
        if found["last"]:
            is_open = "<" in found[0].partition(first)[2] and not found["inclusive"]
            high = _series(found["last"])[0 if is_open else 1]
        elif found["upward"] or operator in (">=", "≥", ">"):
            low, high = high if operator == ">" else low, (math.inf,)
        elif found["downward"] or operator in ("<=", "≤", "<"):
            low, high = (), low if operator == "<" else high
        elif operator in ("^", "~="):
            high = (low[0], math.inf)
        is_marked = "." in first or not name.islower() or name in NUMBERED_WORDS
        yield Mention(found[0], name.lower(), min(low, high), max(low, high), is_marked)


def _series(number: str) -> tuple[Number, Number]:
    """3.12 stands for everything from 3.12 to the last 3.12.x."""
    parts = tuple(map(float, number.split(".")))
    return parts, (*parts, math.inf)
