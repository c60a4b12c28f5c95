"""Pairs of memories whose statements contradict each other."""

from collections.abc import Collection
from dataclasses import dataclass

from firsthand_authority.storage.corrections import in_force
from firsthand_authority.storage.transaction import Transaction

# Each joins a claim `a` to a claim `b`, and gives the reason.
GROUNDS = (
    (
        """CROSS JOIN claims b ON b.line = a.line AND b.line != '' AND a.line != ''
            AND b.valid_from = a.valid_from AND b.object_key != a.object_key""",
        "'They give one subject two objects for an exclusive relation, from the same date.'",
    ),
    (
        """CROSS JOIN claims b ON b.supersedes = a.supersedes AND b.supersedes != ''
            AND a.supersedes != '' AND b.recorded_at != a.recorded_at""",
        "'Each was stored as the replacement of the same memory.'",
    ),
    (
        """CROSS JOIN reports r ON r.first = a.statement
        CROSS JOIN claims b ON b.statement = r.second""",
        "r.reason",
    ),
    (
        """CROSS JOIN reports r ON r.second = a.statement
        CROSS JOIN claims b ON b.statement = r.first""",
        "r.reason",
    ),
)


@dataclass(frozen=True)
class Pair:
    memory: str
    other: str
    reason: str


def linked(tx: Transaction, memories: Collection[str] | None) -> list[Pair]:
    """Every pair ever linked, settled or not: those of some memories, or with None all."""
    narrowed = "" if memories is None else "AND a.memory IN $ids"
    selects = (
        f"SELECT a.memory, b.memory, {reason} FROM claims a {join} "
        f"WHERE a.memory != b.memory {narrowed}"
        for join, reason in GROUNDS
    )
    rows = sorted(tx.execute(" UNION ".join(selects), ids=memories))
    return list({(memory, other): Pair(memory, other, why) for memory, other, why in rows}.values())


def both_kept(tx: Transaction, memories: Collection[str]) -> set[tuple[str, str]]:
    """Pairs that someone has said do not contradict, in both orders."""
    rows = tx.execute(
        f"""SELECT a.memory, b.memory FROM claims a
        CROSS JOIN effects e ON e.change = 'keep_both' AND e.target = a.statement
        CROSS JOIN claims b ON b.statement = e.value
        WHERE a.memory IN $ids AND {in_force("e.correction")}""",
        ids=memories,
    ).fetchall()
    return {*rows, *((second, first) for first, second in rows)}
