"""The log of corrections, and the effects of those that are in force."""

from collections.abc import Collection

from firsthand_authority.model.records import CREATED, Change, Correction, Effect
from firsthand_authority.storage.transaction import Transaction


def in_force(correction: str) -> str:
    """An SQL condition: the column is empty, or names a correction that was not undone."""
    return f"""({correction} = ''
        OR NOT EXISTS (SELECT 1 FROM corrections undo WHERE undo.undoes = {correction}))"""


def get(tx: Transaction, correction: str) -> Correction | None:
    return next(iter(tx.select(Correction, "WHERE id = :id", id=correction)), None)


def undone(tx: Transaction, ids: Collection[str]) -> dict[str, str]:
    """For those of the corrections that were undone, the correction that did it."""
    if not any(ids):
        return {}
    return dict(
        tx.execute("SELECT undoes, id FROM corrections WHERE undoes IN $ids", ids=filter(None, ids))
    )


def logged(
    tx: Transaction, audiences: Collection[str], targets: Collection[str] | None = None
) -> list[Correction]:
    """Newest first: all of them, or those that bear on the targets."""
    narrowed = """id IN (
        SELECT id FROM corrections WHERE target IN $targets
        UNION SELECT correction FROM effects WHERE target IN $targets
        UNION SELECT correction FROM statements WHERE id IN $targets
    ) AND"""
    return tx.select(
        Correction,
        f"WHERE {'' if targets is None else narrowed} audience IN $audiences ORDER BY made_at DESC",
        audiences=audiences,
        targets=targets,
    )


def effects_of(tx: Transaction, correction: str) -> list[Effect]:
    return tx.select(Effect, "WHERE correction = :id", id=correction)


def statements_of(tx: Transaction, correction: str) -> list[str]:
    return tx.column(
        "SELECT id FROM statements WHERE correction = :id AND correction != ''", id=correction
    )


def effects_on(tx: Transaction, targets: Collection[str]) -> list[Effect]:
    """Those in force, oldest first."""
    return tx.select(
        Effect,
        f"""CROSS JOIN corrections c ON c.id = it.correction
        WHERE it.target IN $targets AND {in_force("it.correction")} ORDER BY c.made_at""",
        targets=targets,
    )


def merges(tx: Transaction, audiences: Collection[str]) -> list[tuple[str, str]]:
    """Each merged entity and the one that it is, oldest first. An undone split is a merge."""
    return tx.execute(
        f"""SELECT e.target, e.value FROM effects e CROSS JOIN corrections c ON c.id = e.correction
        WHERE e.change IN (:merge, :split) AND {in_force("c.id")} = (e.change = :merge)
            AND c.audience IN $audiences
        ORDER BY c.made_at""",
        merge=Change.MERGE,
        split=Change.SPLIT,
        audiences=audiences,
    ).fetchall()


def joins_and_splits(tx: Transaction) -> list[tuple[str, str, str]]:
    """Each change to repositories, oldest first. An undone split that made a new one is a join."""
    return tx.execute(
        f"""SELECT CASE WHEN {in_force("c.id")} THEN e.change ELSE :join END, e.target, e.value
        FROM effects e CROSS JOIN corrections c ON c.id = e.correction
        WHERE e.change IN (:join, :separate) AND ({in_force("c.id")} OR e.part = :created)
        ORDER BY c.made_at""",
        join=Change.JOIN,
        separate=Change.SEPARATE,
        created=CREATED,
    ).fetchall()


def last_relocation(tx: Transaction, episode: str) -> str:
    """Where a split last put an episode. Undoing the split joins the two again, and leaves it."""
    return str(
        tx.value(
            """SELECT e.value FROM effects e CROSS JOIN corrections c ON c.id = e.correction
            WHERE e.change = :change AND e.target = :id ORDER BY c.made_at DESC""",
            change=Change.RELOCATE,
            id=episode,
        )
    )


def kept_apart(tx: Transaction, audiences: Collection[str]) -> list[tuple[str, str]]:
    """Pairs that someone has said are two things."""
    return tx.execute(
        f"""SELECT e.target, e.value FROM effects e CROSS JOIN corrections c ON c.id = e.correction
        WHERE e.change IN $changes AND {in_force("c.id")} AND c.audience IN $audiences""",
        changes=(Change.KEEP_BOTH, Change.SPLIT, Change.SEPARATE),
        audiences=audiences,
    ).fetchall()


def audiences(tx: Transaction) -> list[str]:
    return tx.column("SELECT DISTINCT audience FROM corrections")


def ended_in_favour_of(tx: Transaction, statements: Collection[str]) -> list[str]:
    return tx.column(
        "SELECT DISTINCT target FROM effects WHERE change = :end AND part IN $ids",
        end=Change.END,
        ids=statements,
    )
