"""Cuts text into terms, which are the hashes of stemmed words.

A name counts whole and in pieces, so `maxBodySize` is found by `max_body_size` and by "body size".
"""

import re
import threading
import zlib
from array import array
from functools import lru_cache
from typing import NamedTuple

import regex
import Stemmer

from firsthand_indexer.navigation.roles import is_signed
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES, decode

# It stands between the terms of one line and those of the next.
LINE_END = 0
# Longer words are hashes and encoded data.
LONGEST_WORD = 80

WORD = re.compile(r"\w+")
_WORD_OR_LINE_END = re.compile(r"\w+|\n")
# Scripts that put no space between words are indexed as overlapping pairs of characters.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}")
_PIECE = regex.compile(r"\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lu}|\p{Lo}+|\d+")
_COMMENT = re.compile(r"\s*(//|/\*|\*|#)")

_stemmer = Stemmer.Stemmer("english", 0)
# A stemmer keeps state between calls.
_stemmer_lock = threading.Lock()


class Scan(NamedTuple):
    """The words of one file."""

    terms: bytes
    """32 bits for each, in order, with `LINE_END` between lines."""
    comments: bytes
    """For each line, whether it starts as a comment does."""
    signed: bool


def scan(_path: str, content: bytes) -> Scan:
    text = (decode(content) or "") if len(content) <= MAX_SOURCE_BYTES else ""
    terms = b"".join(map(_packed, _WORD_OR_LINE_END.findall(text)))
    comments = bytes(map(bool, map(_COMMENT.match, text.split("\n"))))
    return Scan(terms, comments, is_signed(content))


def terms_of(text: str) -> list[int]:
    return array("I", b"".join(map(_packed, WORD.findall(text)))).tolist()


@lru_cache(maxsize=50_000)
def _packed(word: str) -> bytes:
    """The terms of a word's pieces, then that of the whole."""
    if word == "\n":
        return array("I", [LINE_END]).tobytes()
    pieces = [] if word.isascii() else _UNSPACED.findall(word, overlapped=True)
    if len(word) <= LONGEST_WORD:
        whole = word.replace("_", "")
        pieces += [each for each in _PIECE.findall(word) if each != whole and len(each) > 1]
        pieces += [whole] if len(whole) > 1 else []
    with _stemmer_lock:
        stems = _stemmer.stemWords([piece.casefold() for piece in pieces])
    return array("I", [zlib.crc32(stem.encode()) or 1 for stem in stems]).tobytes()
