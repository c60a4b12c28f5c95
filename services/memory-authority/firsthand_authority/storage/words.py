"""The full-text index of episodes and statements. `recall` uses the gate's own instead."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from firsthand_authority.model.names import UNSPACED
from firsthand_authority.model.records import MANUAL, Episode, Statement
from firsthand_authority.storage.transaction import Transaction

TERM = re.compile(rf"[{UNSPACED}]+|[^\s{UNSPACED}]+")
CHARACTER = re.compile(f"[{UNSPACED}]")
MOST_TERMS = 64
INDEXES = {
    "episode_words": f"summary, excerpt FROM episodes WHERE kind != '{MANUAL}'",
    "statement_words": "text, symptom, applies_to, subject, object FROM statements",
}


@dataclass(frozen=True)
class Query:
    """What `episode_words(:words)` and `statement_words(:words)` take."""

    phrases: tuple[str, ...]
    # Whether a match needs all of them, or any.
    every: bool


def expression(query: str, *, every: bool) -> Query:
    """Nothing that people type is syntax."""
    terms = [term for term in TERM.findall(query) if any(map(str.isalnum, term))]
    if not every:
        terms = [pair for term in terms for pair in _pairs(term)]
    return Query(tuple(map(_spaced, list(dict.fromkeys(terms))[:MOST_TERMS])), every)


def add_episode(tx: Transaction, number: int, episode: Episode) -> None:
    # A manual episode is found through its statement.
    if episode.kind != MANUAL:
        tx.add_words("episode_words", number, _joined(episode.summary, episode.excerpt))


def drop_episode(tx: Transaction, number: int, episode: Episode) -> None:
    """SQLite's index keeps no text, so it must be told exactly what it was given."""
    if episode.kind != MANUAL:
        tx.drop_words("episode_words", number, _joined(episode.summary, episode.excerpt))


def add_statement(tx: Transaction, number: int, it: Statement) -> None:
    text = _joined(it.text, it.symptom, it.applies_to, it.subject, it.object)
    tx.add_words("statement_words", number, text)


def texts(tx: Transaction, index: str) -> Iterator[tuple[int, str]]:
    """All that an index should hold, by row."""
    for number, *parts in tx.stream(f"SELECT number, {INDEXES[index]} ORDER BY number"):
        yield number, _joined(*parts)


def rebuild(tx: Transaction) -> None:
    """For SQLite."""
    for index in INDEXES:
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('delete-all')")
        for number, text in texts(tx, index):
            tx.add_words(index, number, text)


def verify(tx: Transaction) -> None:
    """SQLite's own check does not look inside these."""
    for index in INDEXES:
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")


def _joined(*parts: str) -> str:
    return _spaced("\n".join(parts))


def _spaced(text: str) -> str:
    """In scripts without spaces each character is a word, and a word is a phrase."""
    return text if text.isascii() else CHARACTER.sub(r" \g<0> ", text)


def _pairs(term: str) -> list[str]:
    if len(term) > 2 and CHARACTER.match(term):
        return [term[start : start + 2] for start in range(len(term) - 1)]
    return [term]
