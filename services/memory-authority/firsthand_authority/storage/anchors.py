"""Memories' anchors to code."""

from collections.abc import Collection

from firsthand_authority.model.records import Anchor, Memory
from firsthand_authority.storage.corrections import in_force
from firsthand_authority.storage.transaction import Transaction, columns


def of(tx: Transaction, memories: Collection[str]) -> list[tuple[str, Anchor]]:
    """Each memory's anchors, oldest first."""
    rows = tx.execute(
        f"""SELECT c.memory, {columns(Anchor)} FROM claims c
        CROSS JOIN anchors it ON it.statement = c.statement
        WHERE c.memory IN $ids AND {in_force("it.correction")}
        ORDER BY it.recorded_at, it.derivation, it.target, it.digest""",
        ids=memories,
    )
    return [(memory, Anchor(*anchor)) for memory, *anchor in rows]


def anchored_in(
    tx: Transaction, joined: Collection[str], audiences: Collection[str], *, or_made_in: bool
) -> list[Memory]:
    """Memories of any date."""
    made_in = "UNION SELECT id FROM memories WHERE audience IN $audiences AND repository IN $ids"
    return tx.select(
        Memory,
        f"""WHERE id IN (
            SELECT c.memory FROM anchors a CROSS JOIN claims c ON c.statement = a.statement
            WHERE a.repository IN $ids AND {in_force("a.correction")}
            {made_in if or_made_in else ""}
        ) AND +audience IN $audiences ORDER BY valid_from DESC, id""",
        ids=joined,
        audiences=audiences,
    )
