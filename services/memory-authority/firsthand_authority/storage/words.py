"""The full-text index of episodes and statements. `recall` uses the gate's own instead."""

import re
from collections.abc import Iterable

from firsthand_authority.model.names import UNSPACED
from firsthand_authority.model.records import MANUAL, Episode, Statement
from firsthand_authority.storage.transaction import Transaction

TERM = re.compile(rf"[{UNSPACED}]+|[^\s{UNSPACED}]+")
CHARACTER = re.compile(f"[{UNSPACED}]")
MOST_TERMS = 64
INDEXES = ("episode_words", "statement_words")


def expression(query: str, *, every: bool) -> str:
    """The query for FTS5. Each term is quoted, so nothing that people type is syntax."""
    terms = [term for term in TERM.findall(query) if any(map(str.isalnum, term))]
    if not every:
        terms = [pair for term in terms for pair in _pairs(term)]
    phrases = (_spaced(term).replace('"', " ") for term in list(dict.fromkeys(terms))[:MOST_TERMS])
    return (" AND " if every else " OR ").join(f'"{phrase}"' for phrase in phrases) or '""'


def add_episode(tx: Transaction, number: int, episode: Episode) -> None:
    # A manual episode is found through its statement.
    if episode.kind != MANUAL:
        _add(tx, "episode_words", number, (episode.summary, episode.excerpt))


def drop_episode(tx: Transaction, number: int, episode: Episode) -> None:
    """The index keeps no text, so it must be told exactly what it was given."""
    if episode.kind != MANUAL:
        tx.execute(
            "INSERT INTO episode_words (episode_words, rowid, words) VALUES ('delete', :n, :words)",
            n=number,
            words=_spaced(f"{episode.summary}\n{episode.excerpt}"),
        )


def add_statement(tx: Transaction, number: int, it: Statement) -> None:
    _add(tx, "statement_words", number, (it.text, it.symptom, it.applies_to, it.subject, it.object))


def rebuild(tx: Transaction) -> None:
    """A deleted word lingers in the index's pages, so a purge starts it afresh."""
    for index in INDEXES:
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('delete-all')")
    numbers = tx.column("SELECT number FROM episodes ORDER BY number")
    for number, episode in zip(numbers, tx.scan(Episode, "ORDER BY number"), strict=True):
        add_episode(tx, number, episode)
    numbers = tx.column("SELECT number FROM statements ORDER BY number")
    for number, statement in zip(numbers, tx.scan(Statement, "ORDER BY number"), strict=True):
        add_statement(tx, number, statement)


def verify(tx: Transaction) -> None:
    """SQLite's own check does not look inside these."""
    for index in INDEXES:
        tx.execute(f"INSERT INTO {index} ({index}) VALUES ('integrity-check')")


def _add(tx: Transaction, index: str, number: int, texts: Iterable[str]) -> None:
    tx.execute(
        f"INSERT INTO {index} (rowid, words) VALUES (:n, :words)",
        n=number,
        words=_spaced("\n".join(texts)),
    )


def _spaced(text: str) -> str:
    """In scripts without spaces each character is a word, and a word is a phrase."""
    return text if text.isascii() else CHARACTER.sub(r" \g<0> ", text)


def _pairs(term: str) -> list[str]:
    if len(term) > 2 and CHARACTER.match(term):
        return [term[start : start + 2] for start in range(len(term) - 1)]
    return [term]
