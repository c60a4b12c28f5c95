"""Lists memories and episodes together, for a person who looks through them."""

from collections.abc import Collection
from dataclasses import dataclass

from firsthand_authority.storage.corrections import in_force
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.storage.words import Query

# `remember` writes `USER@MACHINE` as its episode's ref, and a file's ref starts with `MACHINE:`.
AUTHOR = """CASE WHEN e.member != '' THEN e.member WHEN e.kind = 'manual' THEN e.ref
    WHEN e.kind = 'commit' OR instr(e.ref, ':') = 0 THEN ''
    ELSE substr(e.ref, 1, instr(e.ref, ':') - 1) END"""
ENTRIES = f"""(
    SELECT m.id, m.kind, e.kind AS source, m.audience, m.repository, m.standing, m.tentative,
        s.recorded_at, m.valid_from, m.valid_to, {AUTHOR} AS author
    FROM memories m CROSS JOIN statements s ON s.id = m.id CROSS JOIN episodes e ON e.id = s.episode
    UNION ALL
    SELECT e.id, 'episode', e.kind, e.audience, e.repository, e.standing, FALSE,
        e.recorded_at, e.occurred_at, '~', {AUTHOR}
    FROM episodes e WHERE e.standing != 'purged'
) it"""
CURRENT = "standing = 'live' AND valid_from <= :now AND valid_to > :now"
STATES = {
    "current": CURRENT,
    "replaced": "(standing = 'outdated' OR standing = 'live' AND valid_to <= :now)",
    "invalidated": "standing = 'invalidated'",
    "tentative": f"{CURRENT} AND tentative",
    "proposed": f"""{CURRENT} AND kind != 'episode' AND (tentative OR source IN ('rule', 'adr')
        AND NOT EXISTS (SELECT 1 FROM effects x
            WHERE x.change = 'confirm' AND x.target = it.id AND {in_force("x.correction")}))""",
}
WITH_WORDS = """SELECT c.memory FROM statement_words(:words) w
    CROSS JOIN statements s ON s.number = w.rowid CROSS JOIN claims c ON c.statement = s.id
    UNION SELECT e.id FROM episode_words(:words) w CROSS JOIN episodes e ON e.number = w.rowid"""


@dataclass(frozen=True)
class Filter:
    """What is empty does not narrow the list, except for `audiences`."""

    audiences: Collection[str]
    ids: Collection[str]
    repositories: Collection[str]
    words: Query | None
    kind: str
    author: str
    state: str


def listed(
    tx: Transaction, wanted: Filter, *, by_valid_time: bool, oldest_first: bool
) -> list[tuple[str, str]]:
    """Each entry's id and author."""
    # As a subquery, it would be tested only after every entry had been put together.
    worded = tx.column(WITH_WORDS, words=wanted.words) if wanted.words else []
    conditions = {
        "audience IN $audiences": True,
        "id IN $ids": wanted.ids,
        "repository IN $repositories": wanted.repositories,
        "id IN $worded": wanted.words,
        "kind = :kind": wanted.kind,
        # Such an episode only repeats its memory.
        "NOT (kind = 'episode' AND source = 'manual')": not wanted.kind,
        "author = :author": wanted.author,
        STATES.get(wanted.state, ""): wanted.state,
    }
    where = " AND ".join(condition for condition, applies in conditions.items() if applies)
    order = f"{'valid_from' if by_valid_time else 'recorded_at'} {'' if oldest_first else 'DESC'}"
    query = f"SELECT id, author FROM {ENTRIES} WHERE {where} ORDER BY {order}, id DESC"
    return tx.execute(query, now=tx.now, worded=worded, **vars(wanted)).fetchall()


def origins(tx: Transaction, audiences: Collection[str]) -> list[tuple[str, str]]:
    """Each pair of a repository and an author that these audiences can see."""
    return tx.execute(
        f"""SELECT DISTINCT e.repository, {AUTHOR} FROM episodes e
        WHERE e.audience IN $audiences AND e.standing != 'purged'""",
        audiences=audiences,
    ).fetchall()
