"""Deletes rows for `purge`, and keeps the tombstones that stop them from coming back."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from firsthand.text.purging import GONE
from firsthand_authority.model import ids, names
from firsthand_authority.model.aliases import identifying
from firsthand_authority.model.records import Episode, Tombstone
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import meta, words
from firsthand_authority.storage.transaction import Transaction

# The columns that a purge by text looks in.
TEXTS = {
    "statements": "text, symptom, applies_to, subject, relation, object, quote",
    "episodes": "summary, excerpt, cause",
    "corrections": "reason, summary",
    "anchors": "target, path",
    "reports": "reason",
    "names": "name, key",
}


def digest(what: str, value: str) -> str:
    """What a tombstone holds in place of the thing itself."""
    return ids.digest("purged", what, value)


def within(audience: str, digests: Collection[str]) -> list[str]:
    """The tombstones of a member's own purge, which bar nothing from others."""
    return [digest(audience, each) for each in digests]


def purged_until(tx: Transaction, digests: Collection[str]) -> Stamp:
    """When the last of these was purged; empty if none was."""
    latest = tx.value("SELECT max(made_at) FROM tombstones WHERE digest IN $ids", ids=digests)
    return str(latest or "")


def any_purged(tx: Transaction) -> bool:
    return bool(tx.value("SELECT 1 FROM tombstones LIMIT 1"))


def marks(episode: Episode) -> list[str]:
    """An episode is known again by its id, by its key, and by its words under any key."""
    known_by = {
        "episode": episode.id,
        "key": episode.key,
        "excerpt": episode.key and episode.excerpt,
    }
    return [digest(what, value) for what, value in known_by.items() if value]


def forbids(tx: Transaction, episode: Episode, aliases: Iterable[str]) -> bool:
    """Whether the episode was purged, or predates a purge of its conversation or repository."""
    if not any_purged(tx):
        return False
    containers = [digest("conversation", episode.conversation)]
    containers += [digest("repository", alias) for alias in identifying(aliases)]
    own = marks(episode)
    return bool(purged_until(tx, [*own, *within(episode.audience, own)])) or (
        episode.occurred_at
        <= purged_until(tx, [*containers, *within(episode.audience, containers)])
    )


def bury(tx: Transaction, digests: Iterable[str]) -> None:
    tx.put(Tombstone(each, tx.now) for each in digests)


def same_text(tx: Transaction, memory: str) -> list[str]:
    """The statements of any date with a memory's text, spelling and audience."""
    texts = dict(
        tx.execute(
            """SELECT s.id, s.text FROM claims c CROSS JOIN statements s ON s.id = c.statement
            WHERE digest = (SELECT digest FROM claims WHERE statement = :id)
                AND c.audience = (SELECT audience FROM claims WHERE statement = :id)""",
            id=memory,
        )
    )
    return [it for it in texts if names.spelling(texts[it]) == names.spelling(texts[memory])]


def episodes_where(
    tx: Transaction, column: Literal["conversation", "repository"], value: str
) -> list[str]:
    return tx.column(
        f"SELECT id FROM episodes WHERE {column} = :value AND :value != ''", value=value
    )


@dataclass(frozen=True)
class Holders:
    """The ids of what holds a text."""

    statements: list[str]
    episodes: list[str]
    # Corrections, and the memories and entities whose anchors, conflicts or names hold it.
    others: list[str]


def containing(tx: Transaction, holds: Callable[[str], bool]) -> Holders:
    tx.define_holds(holds, TEXTS)
    return Holders(
        tx.column(
            """SELECT id FROM statements WHERE holds(text) OR holds(symptom) OR holds(applies_to)
                OR holds(subject) OR holds(relation) OR holds(object)
            UNION SELECT statement FROM mentions WHERE role = 'other'
                AND (key, entity) IN (SELECT key, entity FROM names WHERE holds(name))"""
        ),
        tx.column(
            """SELECT id FROM episodes WHERE holds(summary) OR holds(excerpt) OR holds(cause)
            UNION SELECT episode FROM statements WHERE holds(quote)"""
        ),
        tx.column(
            """SELECT id FROM corrections WHERE holds(reason) OR holds(summary)
            UNION SELECT statement FROM anchors WHERE holds(target) OR holds(path)
            UNION SELECT first FROM reports WHERE holds(reason)
            UNION SELECT entity FROM names WHERE is_alias AND holds(name)"""
        ),
    )


def keep_closed(tx: Transaction, statements: Collection[str]) -> list[str]:
    """Writes down the ends that some statements gave to others, and returns those others."""
    return tx.column(
        """UPDATE statements SET valid_to = m.valid_to
        FROM claims c JOIN memories m ON m.id = c.memory
        WHERE c.statement = statements.id AND m.closed_by IN $ids RETURNING statements.id""",
        ids=statements,
    )


ERASURES = (
    # A correction stays in the log, without any words that might repeat what is going.
    """UPDATE corrections SET reason = :gone WHERE reason != '' AND (target IN $everything
        OR id IN (SELECT correction FROM effects WHERE target IN $everything)
        OR id IN (SELECT correction FROM statements WHERE id IN $statements))""",
    "DELETE FROM effects WHERE target IN $statements",
    "UPDATE effects SET part = '' WHERE part IN $statements",
    "DELETE FROM statements WHERE id IN $statements",
    """DELETE FROM episodes WHERE id IN $episodes
        AND NOT EXISTS (SELECT 1 FROM statements s WHERE s.episode = episodes.id)""",
    """UPDATE episodes SET standing = 'purged', extraction = 'done', cause = '', summary = '',
        excerpt = '', content_hash = '' WHERE id IN $episodes""",
    "UPDATE statements SET quote = '' WHERE episode IN $episodes",
    "DELETE FROM changes WHERE id IN $everything",
    # A name passes to a surviving statement that uses it, or goes.
    """UPDATE names SET statement = heir.id FROM (
        SELECT min(s.id) AS id, m.key, m.entity, s.audience, s.repository
        FROM mentions m JOIN statements s ON s.id = m.statement
        GROUP BY m.key, m.entity, s.audience, s.repository
    ) heir WHERE names.statement IN $statements
        AND (names.key, names.entity, names.audience, names.repository)
            = (heir.key, heir.entity, heir.audience, heir.repository)""",
    """UPDATE corrections SET summary = :gone, reason = '' WHERE id IN (
        SELECT correction FROM effects
        WHERE target IN (SELECT entity FROM names WHERE statement IN $statements)
    ) OR target IN (SELECT entity FROM names WHERE statement IN $statements)""",
    "UPDATE corrections SET summary = :gone, reason = '' WHERE undoes IN"
    " (SELECT id FROM corrections WHERE summary = :gone)",
    "DELETE FROM names WHERE statement IN $statements",
    """DELETE FROM names WHERE entity IN (SELECT entity FROM names
        EXCEPT SELECT entity FROM mentions EXCEPT SELECT value FROM effects EXCEPT
        SELECT target FROM effects WHERE change IN ('merge', 'split'))""",
    """DELETE FROM effects WHERE change = 'unname'
        AND NOT EXISTS (SELECT 1 FROM names WHERE entity = target AND key = part)""",
)
TEXT_ERASURES = (
    "UPDATE corrections SET reason = :gone WHERE holds(reason)",
    "UPDATE corrections SET summary = :gone WHERE holds(summary)",
    "UPDATE reports SET reason = :gone WHERE holds(reason)",
    # A statement that spells the name in another letter case stays, and needs a name.
    """UPDATE names SET name = key WHERE holds(name) AND NOT holds(key) AND (key, entity) IN (
        SELECT key, entity FROM mentions WHERE statement NOT IN $statements)""",
    "DELETE FROM names WHERE holds(name)",
    "DELETE FROM anchors WHERE holds(target) OR holds(path)",
)


def erase(
    tx: Transaction,
    statements: Collection[str],
    episodes: Collection[str],
    holds: Callable[[str], bool] | None,
) -> None:
    """An episode that other statements cite is emptied, and keeps only its pointer."""
    if holds:
        tx.define_holds(holds, TEXTS)
    values = {"statements": statements, "episodes": episodes, "gone": GONE}
    for sql in (*(TEXT_ERASURES if holds else ()), *ERASURES):
        tx.execute(sql, everything=[*statements, *episodes], **values)
    meta.put(tx, "unscrubbed", "")
    if not tx.drop_purged_words():
        words.rebuild(tx)


def erase_repository(tx: Transaction, repository: str) -> None:
    for table in ("anchors", "names", "repository_aliases"):
        tx.execute(f"DELETE FROM {table} WHERE repository = :id", id=repository)


def is_unscrubbed(tx: Transaction) -> bool:
    """Whether deleted text may still lie in the file's free space or its log."""
    return meta.get(tx, "unscrubbed") is not None


def holds_any(tx: Transaction, statements: Collection[str], episodes: Collection[str]) -> bool:
    return bool(
        tx.value(
            """SELECT 1 FROM statements WHERE id IN $statements
            UNION ALL SELECT 1 FROM episodes WHERE id IN $episodes AND excerpt != '' LIMIT 1""",
            statements=statements,
            episodes=episodes,
        )
    )
