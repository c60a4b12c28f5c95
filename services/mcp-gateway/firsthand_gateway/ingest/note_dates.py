"""Finds the date that a note states: after a label such as `Date:`, or in a heading or name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from firsthand.errors import BadInput
from firsthand.text import dates

# In order of preference: when it happened, when it was written, when it was last touched.
LABELS = (
    r"date|dated|decided|(?:decision|meeting)[ _-]?date|datum|fecha|日付|日期",
    r"(?:date[ _-]?)?(?:created|written|published|posted)|(?:creation|pub|publish)[ _-]?date",
    r"(?:date[ _-]?|last[ _-]?)?(?:updated?|modified|edited|revised)|lastmod",
)
# As a line, a list item, a table's row, or an entry of front matter, with any emphasis.
LABELLED = [
    re.compile(
        rf"^[-+*_>| \t]*(?:{label})(?:[ _-]?(?:at|on))?(?:[*_ \t]*[:：=|]|(?<= on) )"
        r"[*_ \t\"'\[`]*([^\n\"'*|\]`]+)",
        re.IGNORECASE | re.MULTILINE,
    )
    for label in LABELS
]
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
SPELT = re.compile(
    rf"(?<![\d.])(?:\d{{4}}([-/._])\d\d?\1\d\d?|(?:19|20)\d\d[01]\d[0-3]\d"
    rf"|\d\d?[-/.]\d\d?[-/.]\d{{4}}|{DAY}(?: of)?[ -]{MONTH},?[ -]\d{{4}}"
    rf"|{MONTH}[ -]{DAY},?[ -]\d{{4}})(?!\d)",
    re.IGNORECASE,
)


def stated(text: str, latest: datetime) -> datetime | None:
    for pattern in LABELLED:
        spelt = found[1].strip(" _.") if (found := pattern.search(text)) else ""
        if spelt and (date := _parsed(spelt, latest) or in_name(spelt, latest)):
            return date
    return None


def in_name(name: str, latest: datetime) -> datetime | None:
    found = SPELT.search(name)
    return _parsed(found[0].replace("_", "-"), latest) if found else None


def ambiguous(document: str, latest: datetime) -> Iterator[tuple[int, str]]:
    """The line and the problem of each date such as 03/04/2026, which is not used."""
    for found in (each for pattern in LABELLED for each in pattern.finditer(document)):
        try:
            dates.parse(found[1].strip(), latest)
        except BadInput as error:
            if error.reason == "AMBIGUOUS_DATE":
                line = document.count("\n", 0, found.start()) + 1
                yield line, f"was not taken as a date: {error}".rstrip(".")


def _parsed(text: str, latest: datetime) -> datetime | None:
    with suppress(BadInput):
        # A year or a number alone is more often a count or a version.
        if not text.isdigit() or len(text) == len("20240203"):
            found = dates.parse(text, latest)
            return found if found <= latest else None
    return None
