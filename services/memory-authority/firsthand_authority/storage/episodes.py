"""Episodes, and the queue of those that wait for extraction."""

from collections.abc import Collection

from firsthand_authority.model.records import FROM_FILES, MANUAL, Episode, Extraction
from firsthand_authority.storage import words
from firsthand_authority.storage.transaction import Transaction

QUEUED = "extraction != 'done' AND standing = 'live' AND extraction = :state"
FOUND = """(
    SELECT number, min(rank) AS rank FROM (
        SELECT rowid AS number, rank FROM episode_words(:words)
        UNION ALL
        SELECT e.number, w.rank FROM statement_words(:words) w
        CROSS JOIN statements s ON s.number = w.rowid
        CROSS JOIN episodes e ON e.id = s.episode
    ) hit GROUP BY number
) found CROSS JOIN episodes it ON it.number = found.number"""

# It spells the condition of the index episodes_from_files, and the limit keeps other indexes away.
IN_FILES = f"""(SELECT * FROM episodes WHERE kind IN {FROM_FILES} AND repository IN $repositories
    LIMIT {2**62}) e"""


def add(tx: Transaction, episode: Episode) -> bool:
    if number := tx.insert(episode):
        words.add_episode(tx, number, episode)
        if episode.kind != MANUAL:
            tx.touched.update([episode.id])
    return bool(number)


def update(tx: Transaction, old: Episode, new: Episode) -> None:
    if new == old:
        return
    if (new.summary, new.excerpt) != (old.summary, old.excerpt):
        number = tx.value("SELECT number FROM episodes WHERE id = :id", id=old.id)
        words.drop_episode(tx, number, old)
        words.add_episode(tx, number, new)
    tx.put([new])
    if new.kind != MANUAL:
        tx.touched.update([new.id])


def get(tx: Transaction, ids: Collection[str]) -> list[Episode]:
    """In the order of `ids`."""
    found = {each.id: each for each in tx.select(Episode, "WHERE id IN $ids", ids=ids)}
    return [found[each] for each in dict.fromkeys(ids) if each in found]


def with_key(tx: Transaction, key: str) -> list[Episode]:
    return tx.select(Episode, "WHERE key = :key AND key != '' ORDER BY number", key=key)


def from_files(
    tx: Transaction, audiences: Collection[str], repositories: Collection[str]
) -> list[tuple[str, str, str, str]]:
    """The key, conversation, audience and ref of each live one."""
    return tx.execute(
        f"""SELECT key, conversation, audience, ref
        FROM {IN_FILES} WHERE audience IN $audiences AND standing = 'live'""",
        audiences=audiences,
        repositories=repositories,
    ).fetchall()


def matching(
    tx: Transaction,
    audiences: Collection[str],
    expression: words.Query | None,
    occurred_by: str,
    recorded_by: str,
) -> list[str]:
    """The ids of live episodes: the best match first, or with no expression the latest.

    One that occurred after `occurred_by` counts if it tells of something true before then.
    """
    source, order = (FOUND, "found.rank,") if expression else ("episodes it", "")
    return tx.column(
        f"""SELECT it.id FROM {source}
        WHERE it.audience IN $audiences AND it.standing = 'live'
            AND it.recorded_at <= :recorded_by AND (it.occurred_at <= :occurred_by OR EXISTS (
                SELECT 1 FROM statements s CROSS JOIN claims c ON c.statement = s.id
                WHERE s.episode = it.id AND c.valid_from <= :occurred_by
            ))
        ORDER BY {order} it.occurred_at DESC, it.id""",
        audiences=audiences,
        words=expression,
        occurred_by=occurred_by,
        recorded_by=recorded_by,
    )


def oldest_pending(tx: Transaction, limit: int) -> list[str]:
    return tx.column(
        f"SELECT id FROM episodes WHERE {QUEUED} ORDER BY occurred_at LIMIT :limit",
        state=Extraction.PENDING,
        limit=limit,
    )


def queued(tx: Transaction, state: Extraction, audiences: Collection[str]) -> list[str]:
    """The ids of episodes in a state other than done, latest first."""
    return tx.column(
        f"""SELECT id FROM episodes INDEXED BY episodes_unextracted
        WHERE {QUEUED} AND audience IN $audiences ORDER BY occurred_at DESC""",
        state=state,
        audiences=audiences,
    )


def count_queued(tx: Transaction, state: Extraction, audiences: Collection[str]) -> int:
    return int(
        tx.value(
            f"""SELECT count(*) FROM episodes INDEXED BY episodes_unextracted
            WHERE {QUEUED} AND audience IN $audiences""",
            state=state,
            audiences=audiences,
        )
    )


def count(tx: Transaction, audiences: Collection[str]) -> int:
    return int(
        tx.value("SELECT count(*) FROM episodes WHERE audience IN $audiences", audiences=audiences)
    )
