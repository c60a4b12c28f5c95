"""Reads dates as people type them. What could mean two dates is refused, never guessed."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from firsthand.errors import BadInput, quoted

LONGEST = 100
YEARS = range(1900, 3000)
EXAMPLES = "Write it like 2026-03-01, 2026-03-01T14:30+01:00, 1 March 2026 or 3 weeks ago."

UNITS = {
    name: step
    for names, step in (
        ("second sec s", relativedelta(seconds=1)),
        ("minute min", relativedelta(minutes=1)),
        ("hour hr h", relativedelta(hours=1)),
        ("day d", relativedelta(days=1)),
        ("week wk w", relativedelta(weeks=1)),
        ("fortnight", relativedelta(weeks=2)),
        ("month mo", relativedelta(months=1)),
        ("quarter", relativedelta(months=3)),
        ("year yr y", relativedelta(years=1)),
    )
    for name in names.split()
}
NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {"a": 1, "an": 1} | {word: n for n, word in enumerate(NUMBER_WORDS.split(), 1)}
DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Hours from UTC. Names that several zones share (CST, IST, BST) are left out, and so refused.
ZONES = {
    **dict.fromkeys(("UTC", "GMT", "Z", "WET"), 0),
    "WEST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "JST": 9,
    "KST": 9,
    "EST": -5,
    "EDT": -4,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}

SPAN = rf"(?:(?P<digits>\d+) ?|(?P<word>{'|'.join(COUNTS)}) )(?P<unit>{'|'.join(UNITS)})s?"
SPANS = ((re.compile(f"{SPAN} ago"), -1), (re.compile(f"in {SPAN}"), 1))
NEIGHBOUR = re.compile(rf"(last|next) ({'|'.join(UNITS)})")
NAMED_DAY = re.compile(rf"(?:last )?({'|'.join([*DAYS, *WEEKDAYS])})(?:,? (?:at )?(.+))?")
CLOCK = re.compile(r"\d\d?(:\d\d|\s?[ap]m)")
YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?(?:[-/.月월] ?(?:(\d\d?)[日일.]?)?)?(?!\d)")
YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])")
FULL_YEAR = re.compile(r"(?<![\d:+])(?:19|2\d)\d\d")
# dateutil reads "UTC+2" as POSIX does, with the sign reversed; people do not.
NAMED_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[-+]\d)", re.IGNORECASE)
DASHES = re.compile("[\u2010-\u2015\u2212]")


def parse(text: str, now: datetime) -> datetime:
    """The moment in UTC. A bare date is midnight, and a time without an offset is UTC.

    "Today" is `now`, so that a question as of today sees what was learned this morning.
    """
    if len(text) > LONGEST:
        raise _unreadable(text)
    cleaned = " ".join(DASHES.sub("-", unicodedata.normalize("NFKC", text)).split())
    try:
        moment = _relative(cleaned.lower(), now.astimezone(UTC)) or _absolute(cleaned)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError) as error:
        raise _unreadable(text) from error
    if moment.year not in YEARS:
        raise _unreadable(text)
    return moment


def _relative(text: str, now: datetime) -> datetime | None:
    if text in ("now", "today"):
        return now
    for pattern, sign in SPANS:
        if span := pattern.fullmatch(text):
            count = int(span["digits"] or COUNTS[span["word"]])
            return now + UNITS[span["unit"]] * (sign * count)
    if neighbour := NEIGHBOUR.fullmatch(text):
        return now + UNITS[neighbour[2]] * (-1 if neighbour[1] == "last" else 1)
    named = NAMED_DAY.fullmatch(text)
    if not named or FULL_YEAR.search(text):
        return None
    name, clock = named.groups()
    days = DAYS[name] if name in DAYS else -((now.weekday() - WEEKDAYS.index(name)) % 7 or 7)
    if clock and not CLOCK.match(clock):
        raise ValueError(clock)
    return _absolute(f"{(now + timedelta(days=days)).date()} {(clock or '').upper()}")


def _absolute(text: str) -> datetime:
    if year_first := YEAR_FIRST.match(text):
        year, month, day = (int(part or 1) for part in year_first.groups())
        spelt = _with_date(text, year_first, year, month, day)
    elif year_last := YEAR_LAST.search(text):
        spelt = _with_date(text, year_last, *_only_reading(text, year_last))
    elif FULL_YEAR.search(text):
        spelt = text
    else:
        raise ValueError("no year")
    spelt = NAMED_OFFSET.sub("", spelt)
    try:
        return datetime.fromisoformat(spelt)
    except ValueError:
        return parser.parse(spelt, default=datetime(1, 1, 1, tzinfo=UTC), tzinfos=_zone)


def _with_date(text: str, found: re.Match[str], year: int, month: int, day: int) -> str:
    """Puts an ISO date in place of digits, whose order dateutil would otherwise guess."""
    date = datetime(year, month, day, tzinfo=UTC).date()
    return f"{text[: found.start()]}{date}{text[found.end() :]}"


def _only_reading(text: str, found: re.Match[str]) -> tuple[int, int, int]:
    first, second, year = map(int, found.groups())
    if year < 100 or (first != second and max(first, second) <= 12):
        raise BadInput(
            f"The date {quoted(text)} is ambiguous: its day and month could be read in more than "
            "one order.",
            "Write it as YYYY-MM-DD, or name the month, as in 1 March 2026.",
            reason="AMBIGUOUS_DATE",
        )
    return year, min(first, second), max(first, second)


def _zone(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in ZONES:
        raise BadInput(
            f"The time zone {quoted(name)} is unknown or ambiguous.",
            "Give an offset, such as +01:00.",
            reason="AMBIGUOUS_DATE",
        )
    return ZONES[name] * 3600


def _unreadable(text: str) -> BadInput:
    return BadInput(f"Cannot read the date {quoted(text)}.", EXAMPLES, reason="BAD_DATE")
