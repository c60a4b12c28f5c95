"""Cuts text into terms with SQLite's own tokeniser, so that both back ends find the same things.

PostgreSQL's would differ with its locale, and its `tsvector` loses the places of late words. Here
each term stands between two spaces of its own, so a phrase is found as a substring.
"""

import json
import sqlite3
import threading
from collections.abc import Sequence
from functools import cache

from firsthand_authority.storage.words import Query

# In characters. An entry of a GIN index holds about 2,700 bytes.
LONGEST_TERM = 500

_turn = threading.Lock()


def spelt(texts: Sequence[str]) -> list[str]:
    found: list[list[str]] = [[] for _ in texts]
    with _turn:
        scratch = _scratch()
        scratch.execute("BEGIN")
        try:
            scratch.executemany("INSERT INTO texts (rowid, words) VALUES (?, ?)", enumerate(texts))
            for number, term in scratch.execute(
                "SELECT doc, CAST(term AS BLOB) FROM terms ORDER BY doc, offset"
            ):
                # SQLite cuts a term of 32 kB, and may do so within a character.
                found[number].append(f" {term.decode(errors='ignore')[:LONGEST_TERM]} ")
        finally:
            scratch.rollback()
    return ["".join(each) for each in found]


def size(words: str) -> int:
    return words.count(" ") // 2


def argument(query: Query) -> str:
    """What the functions `episode_words` and `statement_words` take."""
    phrases = list(dict.fromkeys(filter(None, spelt(query.phrases))))
    required, needed = ("".join(phrases), len(phrases)) if query.every else ("", 1)
    return json.dumps({"phrases": phrases, "required": required, "needed": needed})


@cache
def _scratch() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    connection.executescript(
        """PRAGMA temp_store = MEMORY;
        CREATE VIRTUAL TABLE texts USING fts5 (
            words, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
        );
        CREATE VIRTUAL TABLE terms USING fts5vocab (texts, instance)"""
    )
    return connection
