"""Cuts text into the terms that BM25 counts.

A configuration key, an exception type, a path or a version is kept whole and also split, so
that `max_body_size` is found both by its name and by "body size".
"""

import errno
import re
import sys
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

import regex
import Stemmer

# Scripts that put no space between words. They are indexed as overlapping pairs.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
LETTERS = rf"[\w--[{UNSPACED}]]+"
TOKEN = regex.compile(rf"[{UNSPACED}]+|{LETTERS}(?:(?:[./'-]|::){LETTERS})*(?:\+\+|#)?", regex.V1)
# The same for ASCII text, in a fifth of the time.
ASCII_TOKEN = re.compile(r"\w+(?:(?:[./'-]|::)\w+)*(?:\+\+|#)?")
UNSPACED_RUN = regex.compile(rf"[{UNSPACED}]")
PIECE = regex.compile(r"\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}|\d+(?:\.\d+)*")
SEGMENT_BREAK = re.compile(r"(?<!\d)\.|\.(?!\d)|/|::")
CLITIC = re.compile(r"'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)
ERRNO_NAMES = frozenset(errno.errorcode.values())
THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
CODE_SHAPE = re.compile(r"\w_|_\w|[a-z]{2}[A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]{2}(?:\.|::)[A-Za-z]{2}")
LETTERS_AND_DIGITS = re.compile(r"[A-Za-z]-?\d|\d[A-Z]+\d|\d\.\d+\.\d")
SUBJECT_WITHIN = 60

# English function words: they shape a sentence and say nothing of its subject.
FUNCTION_WORDS = """
    a about above after again against all also although am an and any anything are aren't as at
    be because been before being below between both but by can can't cannot could couldn't did
    didn't do does doesn't doing don't down during each either else even ever every few for from
    further get gets getting got had hadn't has hasn't have haven't having he her here hers him
    his how i if in instead into is isn't it its itself just may me might more most much must my
    myself neither no nor not now of off on once only onto or other our ours out over own per
    please same shall she should shouldn't since so some something still such than that the
    their theirs them then there these they this those though through to too under until up upon
    us very via was wasn't we were weren't what when whenever where whether which while who whom
    whose why will with without won't would wouldn't yet you your yours
"""
STOP_WORDS = frozenset(FUNCTION_WORDS.split())

_stemmer = Stemmer.Stemmer("english")
# A Stemmer keeps state between calls.
_stemmer_lock = threading.Lock()


def tokens(text: str) -> list[str]:
    """Words and identifiers, in order and as written."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).replace("’", "'")
    found = (ASCII_TOKEN if plain.isascii() else TOKEN).findall(THOUSANDS.sub("", plain))
    return [CLITIC.sub("", token) if "'" in token else token for token in found]


def terms(text: str) -> list[str]:
    return list(chain.from_iterable(map(_unspaced_terms, text.split())))


@lru_cache(maxsize=65_536)
def _unspaced_terms(run: str) -> tuple[str, ...]:
    """No token spans a space. A start reads every text, and this spares most of them a regex."""
    return tuple(term for token in tokens(run) for term in token_terms(token))


@lru_cache(maxsize=65_536)
def token_terms(token: str) -> tuple[str, ...]:
    """The token whole, then its segments, then its single words."""
    if UNSPACED_RUN.match(token):
        return (*(token[at : at + 2] for at in range(len(token) - 1)), *token)
    if token.casefold() in STOP_WORDS:
        return ()
    forms = [token, *SEGMENT_BREAK.split(token), *PIECE.findall(token)]
    found = (stem(form) for form in forms if form.casefold() not in STOP_WORDS)
    # Interned, because the catalog keeps every passage's terms.
    return tuple(dict.fromkeys(sys.intern(term) for term in found if term))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    folded = unicodedata.normalize("NFKD", word.casefold())
    # Only Latin accents are dropped; in other scripts a mark is part of the letter.
    folded = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", folded)
    if not folded.isalpha():
        return folded
    with _stemmer_lock:
        return str(_stemmer.stemWord(folded))


def stems(words: list[str]) -> list[str]:
    """For a long list of plain lower-case words, which would crowd out `stem`'s cache."""
    with _stemmer_lock:
        return list(_stemmer.stemWords(words))


def subject(text: str) -> str:
    """The first word that is no function word. In a statement it usually names the subject."""
    first = next(filter(_unspaced_terms, text[:SUBJECT_WITHIN].split()), "")
    return next(filter(token_terms, tokens(first)), "")


def is_identifier(token: str) -> bool:
    """Whether a token is spelt as code is: `snake_case`, `CamelCase`, `a.dotted.name`, `E4021`."""
    return token in ERRNO_NAMES or bool(
        CODE_SHAPE.search(token) or LETTERS_AND_DIGITS.search(token)
    )
