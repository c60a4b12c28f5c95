"""Statements, and the claims that are derived from them."""

from collections.abc import Collection

from firsthand_authority.model.records import Claim, Mention, Statement
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import words
from firsthand_authority.storage.transaction import Transaction


def add(tx: Transaction, statement: Statement) -> bool:
    if number := tx.insert(statement):
        words.add_statement(tx, number, statement)
    return bool(number)


def get(tx: Transaction, ids: Collection[str]) -> list[Statement]:
    return tx.select(Statement, "WHERE id IN $ids", ids=ids)


def from_episodes(tx: Transaction, episodes: Collection[str]) -> list[str]:
    return tx.column("SELECT id FROM statements WHERE episode IN $ids ORDER BY id", ids=episodes)


def with_relation(tx: Transaction, relation: str) -> list[str]:
    return tx.column("SELECT id FROM statements WHERE relation = :relation", relation=relation)


def about(tx: Transaction, entities: Collection[str]) -> list[str]:
    """The statements of every memory in which one of the entities appears."""
    return tx.column(
        """SELECT statement FROM claims
        WHERE memory IN (SELECT memory FROM appearances WHERE entity IN $entities)""",
        entities=entities,
    )


def mentions(tx: Transaction, ids: Collection[str]) -> list[Mention]:
    return tx.select(Mention, "WHERE statement IN $ids", ids=ids)


def claims(tx: Transaction, ids: Collection[str]) -> list[Claim]:
    return tx.select(Claim, "WHERE statement IN $ids", ids=ids)


def claims_in(tx: Transaction, memories: Collection[str]) -> list[Claim]:
    return tx.select(
        Claim, "WHERE memory IN $ids ORDER BY valid_from, recorded_at, statement", ids=memories
    )


def claims_worded(tx: Transaction, wording: str, start: Stamp) -> list[Claim]:
    """Those that begin at `start` or later, and all that are invalidated."""
    return [
        claim
        for condition in ("invalidated_by = '' AND valid_from >= :start", "invalidated_by > ''")
        for claim in tx.select(
            Claim, f"WHERE wording = :wording AND {condition}", wording=wording, start=start
        )
    ]


def superseded_since(tx: Transaction, wording: str, start: Stamp) -> list[str]:
    """A wording's statements that one superseded from `start` on, or one that is invalidated."""
    later = "SELECT supersedes FROM claims INDEXED BY claims_superseding WHERE supersedes != '' AND"
    return tx.column(
        f"""SELECT statement FROM claims WHERE +wording = :wording AND statement IN (
            {later} invalidated_by = '' AND valid_from >= :start UNION {later} invalidated_by > ''
        )""",
        wording=wording,
        start=start,
    )


def take_misfolded(tx: Transaction) -> list[str]:
    """Once after a migration: the statements of memories that may be two."""
    if not tx.execute("DELETE FROM meta WHERE key = 'underived'").rowcount:
        return []
    return tx.column(
        """SELECT statement FROM claims WHERE memory IN (
            SELECT memory FROM claims GROUP BY memory
            HAVING count(*) > 1 AND (count(DISTINCT wording) > 1 OR max(supersedes) != ''))"""
    )


def claims_superseding(tx: Transaction, ids: Collection[str]) -> list[Claim]:
    return tx.select(Claim, "WHERE supersedes IN $ids AND supersedes != ''", ids=ids)


def next_rival(tx: Transaction, claim: Claim) -> tuple[Stamp, str] | None:
    """The time and id of the first later statement that gives the line another object."""
    rival: tuple[Stamp, str] | None = tx.execute(
        """SELECT valid_from, statement FROM claims
        WHERE line = :line AND line != '' AND valid_from > :start AND object_key != :object
            AND invalidated_by = '' AND NOT tentative AND valid_to > valid_from
        ORDER BY valid_from, wording, recorded_at LIMIT 1""",
        line=claim.line,
        start=claim.valid_from,
        object=claim.object_key,
    ).fetchone()
    return rival


def was_invalidated(tx: Transaction, digest: str, audience: str) -> bool:
    return bool(
        tx.value(
            """SELECT 1 FROM claims
            WHERE digest = :digest AND invalidated_by != '' AND audience = :audience""",
            digest=digest,
            audience=audience,
        )
    )
