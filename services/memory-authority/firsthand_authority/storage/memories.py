"""Memories, as derived from statements, and what was believed about them over time."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from firsthand_authority.model.records import ADOPTED, Belief, Memory
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage.episodes import IN_FILES
from firsthand_authority.storage.transaction import Transaction, columns
from firsthand_authority.storage.words import Query

HOLDS = "standing = 'live' AND valid_from <= :time AND valid_to > :time"
# Each memory that was known at a time, with the dates then believed. One that has since been
# folded into another borrows the rest from that one, which `now` names.
AS_KNOWN = """(
    SELECT b.memory AS id, m.id AS now, m.wording, m.line, m.audience, m.repository, b.standing,
        b.valid_from, b.valid_to, b.closed_by, m.kind, m.tentative, m.confidence, m.sources,
        m.usefulness, m.subject_entity, m.object_entity, m.entities
    FROM memories m CROSS JOIN claims c ON c.memory = m.id
    CROSS JOIN beliefs b ON b.memory = c.statement
    WHERE b.standing != 'folded' AND b.known_from = (
        SELECT max(known_from) FROM beliefs WHERE memory = b.memory AND known_from <= :known_at
    )
)"""
AS_NOW = "(SELECT id AS now, * FROM memories)"


@dataclass(frozen=True)
class Selection:
    """Which memories to list. What is empty does not narrow the list."""

    audiences: Collection[str]
    ids: Collection[str] = ()
    entities: Collection[str] = ()
    words: Query | None = None
    kind: str = ""
    anchored: bool = False
    holding_at: Stamp = ""
    known_at: Stamp = ""


def save(tx: Transaction, changed: Collection[Memory], gone: Collection[str]) -> None:
    tx.execute("DELETE FROM memories WHERE id IN $gone", gone=gone)
    tx.execute(
        "DELETE FROM appearances WHERE memory IN $ids", ids=[memory.id for memory in changed]
    )
    tx.put(changed)
    for memory in changed:
        if memory.entities:
            tx.execute(
                """INSERT INTO appearances
                SELECT entity.value, audience, standing, valid_to, valid_from, memories.id
                FROM memories, $entities entity WHERE memories.id = :id""",
                id=memory.id,
                entities=memory.entities.split(),
            )


def get(tx: Transaction, ids: Collection[str]) -> list[Memory]:
    """In the order of `ids`."""
    found = {memory.id: memory for memory in tx.select(Memory, "WHERE id IN $ids", ids=ids)}
    return [found[each] for each in dict.fromkeys(ids) if each in found]


def holding(tx: Transaction, statements: Collection[str]) -> dict[str, str]:
    """The memory that each statement is part of."""
    if not any(statements):
        return {}
    return dict(
        tx.execute("SELECT statement, memory FROM claims WHERE statement IN $ids", ids=statements)
    )


def closed_by(tx: Transaction, ids: Collection[str]) -> list[tuple[str, str, str]]:
    """Each of these memories, with the id and audience of each memory that it closed."""
    return tx.execute(
        """SELECT c.memory, m.id, m.audience FROM claims c
        CROSS JOIN memories m ON m.closed_by = c.statement AND m.closed_by != ''
        WHERE c.memory IN $ids ORDER BY m.valid_from, m.id""",
        ids=ids,
    ).fetchall()


def wordings_on_line(tx: Transaction, line: str, time: Stamp) -> list[str]:
    """The wordings of a line's memories whose ranges touch a time."""
    return tx.column(
        """SELECT wording FROM memories
        WHERE line = :line AND line != '' AND valid_to >= :time AND valid_from <= :time""",
        line=line,
        time=time,
    )


def first_unended(tx: Transaction, wording: str, time: Stamp) -> Stamp:
    """Where a wording's history can be cut, so that no memory before the cut reaches it."""
    while start := tx.value(
        """SELECT min(valid_from) FROM memories
        WHERE wording = :wording AND standing = 'live' AND valid_to >= :time AND valid_from < :time
        """,
        wording=wording,
        time=time,
    ):
        time = start
    return time


def last_ended(tx: Transaction, wording: str, time: Stamp) -> list[Memory]:
    """The memory of a wording that ended last, up to a time; or none."""
    return tx.select(
        Memory,
        """WHERE wording = :wording AND standing = 'live' AND valid_to <= :time
        ORDER BY valid_to DESC LIMIT 1""",
        wording=wording,
        time=time,
    )


def origins(tx: Transaction, ids: Collection[str]) -> dict[str, tuple[str, str, str]]:
    """The kind, the ref and the member of each statement's episode."""
    rows = tx.execute(
        """SELECT s.id, e.kind, e.ref, e.member
        FROM statements s CROSS JOIN episodes e ON e.id = s.episode WHERE s.id IN $ids""",
        ids=ids,
    )
    return {statement: (kind, ref, member) for statement, kind, ref, member in rows}


def listed(
    tx: Transaction, selection: Selection, offset: int, limit: int
) -> tuple[list[Memory], int]:
    """A page, the latest start first, and the size of the whole list."""
    conditions = {
        "+audience IN $audiences": True,
        "now IN $ids": selection.ids,
        "now IN (SELECT memory FROM appearances WHERE entity IN $entities)": selection.entities,
        """now IN (SELECT c.memory FROM statement_words(:words) w
            CROSS JOIN statements s ON s.number = w.rowid CROSS JOIN claims c ON c.statement = s.id
        )""": selection.words,
        "kind = :kind": selection.kind,
        """now IN (SELECT c.memory FROM anchors a
            CROSS JOIN claims c ON c.statement = a.statement)""": selection.anchored,
        HOLDS: selection.holding_at,
    }
    source = AS_KNOWN if selection.known_at else AS_NOW
    where = " AND ".join(condition for condition, wanted in conditions.items() if wanted)
    values = {**vars(selection), "time": selection.holding_at, "offset": offset, "limit": limit}
    rows = tx.execute(
        f"""SELECT {columns(Memory)} FROM {source} it WHERE {where}
        ORDER BY valid_from DESC, valid_to DESC, id LIMIT :limit OFFSET :offset""",
        **values,
    )
    page = [Memory(*row) for row in rows]
    return page, tx.value(f"SELECT count(*) FROM {source} WHERE {where}", **values)


def about(
    tx: Transaction, entities: Iterable[str], audiences: Collection[str], time: Stamp, limit: int
) -> list[Memory]:
    """The newest memories of some entities that hold at a time. It reads no more than those."""
    found = [
        row
        for entity in entities
        for audience in audiences
        for row in tx.execute(
            f"""SELECT valid_to, valid_from, memory FROM appearances
            WHERE entity = :entity AND audience = :audience AND {HOLDS}
            ORDER BY valid_to DESC, valid_from DESC, memory DESC LIMIT :limit""",
            entity=entity,
            audience=audience,
            time=time,
            limit=limit,
        )
    ]
    return get(tx, [memory for *_, memory in sorted(set(found), reverse=True)[:limit]])


def most_useful(tx: Transaction, audience: str, repository: str | None, limit: int) -> list[str]:
    """A repository's most useful current memories; for None, those that would apply in any.

    Adopted texts are left out.
    """
    where = "kind NOT IN ('decision', 'constraint')" if repository is None else "repository = :id"
    return tx.column(
        f"""SELECT id FROM memories
        WHERE audience = :audience AND {where} AND usefulness > 0 AND valid_from <= :now
            AND (SELECT e.kind FROM statements s CROSS JOIN episodes e ON e.id = s.episode
                WHERE s.id = memories.id) NOT IN {ADOPTED}
        ORDER BY usefulness DESC, valid_from DESC, id DESC LIMIT :limit""",
        audience=audience,
        id=repository,
        now=tx.now,
        limit=limit,
    )


def adopted_in(
    tx: Transaction, audiences: Collection[str], joined: Sequence[str]
) -> list[tuple[str, str, str]]:
    """The episode's kind, the audience and the id of each current memory, the most useful first."""
    return tx.execute(
        f"""SELECT e.kind, m.audience, m.id FROM {IN_FILES}
        CROSS JOIN statements s ON s.episode = e.id CROSS JOIN memories m ON m.id = s.id
        WHERE e.kind IN {ADOPTED} AND +m.audience IN $audiences AND +m.repository = :root
            AND m.usefulness > 0 AND m.valid_from <= :now
        ORDER BY m.usefulness DESC, m.valid_from DESC, m.id DESC""",
        repositories=joined,
        audiences=audiences,
        root=joined[0],
        now=tx.now,
    ).fetchall()


def best_matches(
    tx: Transaction, expression: Query, audiences: Collection[str], limit: int
) -> list[Memory]:
    """Current memories, by how well their words match."""
    ids = tx.column(
        """SELECT m.id FROM statement_words(:words) w
        CROSS JOIN statements s ON s.number = w.rowid CROSS JOIN memories m ON m.id = s.id
        WHERE m.audience IN $audiences AND m.standing = 'live' AND m.valid_to > :now
        ORDER BY w.rank LIMIT :limit""",
        words=expression,
        audiences=audiences,
        now=tx.now,
        limit=limit,
    )
    return get(tx, ids)


def count(tx: Transaction, audiences: Collection[str]) -> int:
    return int(
        tx.value("SELECT count(*) FROM memories WHERE audience IN $audiences", audiences=audiences)
    )


def beliefs(tx: Transaction, ids: Collection[str]) -> list[Belief]:
    """Oldest first."""
    return tx.select(Belief, "WHERE memory IN $ids ORDER BY memory, known_from", ids=ids)


def believe(tx: Transaction, belief: Belief) -> None:
    """Within one transaction, only the last belief counts."""
    tx.execute(
        "DELETE FROM beliefs WHERE memory = :id AND known_from = :time",
        id=belief.memory,
        time=belief.known_from,
    )
    tx.insert(belief)


def count_between(
    tx: Transaction, audiences: Collection[str], start: Stamp, end: Stamp, as_stored: bool
) -> tuple[int, int]:
    """The memories and the ingested episodes that began, or were stored, between two times."""
    stated, happened = (
        ("c.recorded_at", "recorded_at") if as_stored else ("m.valid_from", "occurred_at")
    )
    counts: tuple[int, int] = tx.execute(
        f"""SELECT (
            SELECT count(*) FROM memories m CROSS JOIN claims c ON c.statement = m.id
            WHERE m.audience IN $audiences AND m.standing = 'live'
                AND {stated} > :start AND {stated} < :end
        ), (
            SELECT count(*) FROM episodes WHERE audience IN $audiences AND standing = 'live'
                AND kind != 'manual' AND {happened} > :start AND {happened} < :end
        )""",
        audiences=audiences,
        start=start,
        end=end,
    ).fetchone()
    return counts
