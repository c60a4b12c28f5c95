"""Normalises names, and tells names from values such as numbers and hashes."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

from firsthand.text.redaction import MARK
from firsthand_authority.model import ids

# Scripts that are written without spaces: Thai, kana and Han, and Hangul, whose particles attach.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"

ARTICLE = re.compile(r"(?:the|our|my|this|that) (?=.)")
SEPARATORS = re.compile(r"[\s_-]+")
WRAPPING = " \t\n\"'`“”‘’"
NOT_A_NAME = re.compile(
    r"[\W\d_]*|v\d[\d.]*|\d[\d.,]* ?(?:%|[kmgt]i?b|ms|s|min|h)"
    r"|[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?=.*\d)[0-9a-f]{7,}"
    r"|(?:/private)?(?:/tmp|/var/tmp|/var/folders)(?:/.*)?|.*[\\/]te?mp[\\/].*",
    re.IGNORECASE,
)
ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?")
# Every project has these, so alone they name something only within one repository.
GENERIC = frozenset(
    """admin api app application backend bot build cache ci cli client cluster code codebase config
    container cron daemon dashboard data database db deploy deployment dev development docs end
    environment front frontend gateway host job library local localhost machine main master
    monorepo package pipeline prod production project proxy queue repo repository scheduler script
    server service site staging suite system test tests tool ui user vm web website worker
    """.split()  # noqa: SIM905
)
# How alike two stems must be, by difflib's ratio, to be worth a person's look.
ALIKE = 0.85
WORD = re.compile(rf"[{UNSPACED}]|[^\s\0{UNSPACED}]+")
EDGES = "\"'`“”‘’()[]{}<>,;:!?，。？！"
LONGEST_NAME_IN_WORDS = 6
PROSE_WORD = re.compile(r"""["'(“‘]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?"')”’。]*""")
# Dots at the end that are no full stop, as in `docker build .` and `cd ..`.
TRAILING_DOTS = re.compile(r"(?:(?<=[\s/])\.+|(?<!\.)\.{2,})\Z")
INDENT = re.compile(r"\n([ \t]+)(?=\S)")


def key(name: str) -> str:
    """Letter case, articles and the choice of separator do not make a different name."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip(WRAPPING)
    spaced = SEPARATORS.sub(" ", folded).strip()
    return spaced[article.end() :] if (article := ARTICLE.match(spaced)) else spaced


def is_nameable(name: str) -> bool:
    """Numbers, versions, hashes, UUIDs and temporary folders are values, not entities."""
    bare = name.strip(WRAPPING)
    return bool(ADDRESS.fullmatch(bare)) or not (NOT_A_NAME.fullmatch(bare) or MARK in bare)


def is_generic(name_key: str) -> bool:
    return GENERIC.issuperset(name_key.split())


def numbers(name_key: str) -> tuple[str, ...]:
    return tuple(digits.lstrip("0") for digits in re.findall(r"\d+", name_key))


def phrases(text: str) -> dict[str, range]:
    """The key of each short run of words in a text, with the words that it covers."""
    words = [
        word.strip(EDGES).rstrip(".").removesuffix("'s").removesuffix("’s")
        for word in WORD.findall(unicodedata.normalize("NFKC", text))
    ]
    found: dict[str, range] = {}
    for start in range(len(words)):
        for end in range(start + 1, min(start + LONGEST_NAME_IN_WORDS, len(words)) + 1):
            spaced = " ".join(words[start:end])
            for phrase in (spaced, re.sub(rf" (?=[{UNSPACED}])|(?<=[{UNSPACED}]) ", "", spaced)):
                found.setdefault(key(phrase), range(start, end))
    return found


def alike(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of keys that may name one thing. Keys whose numbers differ never do."""
    by_stem = defaultdict(list)
    for each in sorted(set(keys)):
        stem = re.sub(r"[\d./:]", "", "".join(w for w in each.split() if w not in GENERIC))
        if stem:
            by_stem[numbers(each), stem].append(each)
    for spellings in by_stem.values():
        yield from combinations(spellings, 2)
    for first, second in pairwise(sorted(by_stem)):
        matcher = difflib.SequenceMatcher(None, first[1], second[1])
        if first[0] == second[0] and matcher.ratio() >= ALIKE:
            yield by_stem[first][0], by_stem[second][0]


def relation(text: str) -> str:
    """`Deployed on`, `deployed-on` and `DEPLOYED_ON` are one relation."""
    return SEPARATORS.sub("_", text.strip(WRAPPING).casefold())


def plain(text: str) -> str:
    """A text without letter case, spacing and a final stop. Stored hashes depend on it."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(".!。")


def spelling(text: str) -> list[str]:
    """What `plain` drops though it can change a meaning: `-D`, `$HOME`, `cd ..`, indentation."""
    cased = [
        f"{position} {word.rstrip('.!。')}"
        for position, word in enumerate(unicodedata.normalize("NFC", text).split())
        if word != word.lower() and not _is_prose(word)
    ]
    return [*cased, *TRAILING_DOTS.findall(text), *INDENT.findall(text)]


def _is_prose(word: str) -> bool:
    """A word in capitals or with a capital first, and not one like `userID` or `Cargo.toml`."""
    return bool(PROSE_WORD.fullmatch(word)) and not any(
        first.islower() and second.isupper() for first, second in pairwise(word)
    )


def with_spelling(wording: str, text: str) -> str:
    """Adds a text's spelling to the hash of its plain form."""
    marks = spelling(text)
    return ids.digest(wording, *marks) if marks else wording
