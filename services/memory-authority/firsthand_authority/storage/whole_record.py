"""The record as a whole, for an export or an import."""

from collections.abc import Iterator

from firsthand_authority.model.export_format import STORED
from firsthand_authority.storage import repositories
from firsthand_authority.storage.transaction import TABLES, Transaction

ORDERS = {
    "episodes": "number",
    "statements": "number",
    "mentions": "statement, role, key",
    "names": "key, entity, audience, repository, type, correction",
    "anchors": "statement, repository, target, derivation, digest, path, correction",
    "corrections": "id",
    "effects": "correction, change, target, part, value",
    "reports": "first, second",
    "beliefs": "memory, known_from",
    "tombstones": "digest",
}


def records(tx: Transaction) -> Iterator[object]:
    """Every record, in an order that an import keeps: as recorded, or else by primary key."""
    yield from repositories.get(tx, tx.column("SELECT DISTINCT repository FROM repository_aliases"))
    for kind in STORED.values():
        yield from tx.scan(kind, f"ORDER BY {ORDERS[TABLES[kind]]}")


def oldest_format(tx: Transaction) -> int:
    """The oldest format of export that can hold the record, so that older releases can read it."""
    needs_second = tx.value(
        """SELECT 1 FROM repository_aliases GROUP BY alias HAVING count(*) > 1
        UNION ALL SELECT 1 FROM episodes WHERE member != ''
        UNION ALL SELECT 1 FROM effects WHERE change IN ('join', 'separate') LIMIT 1"""
    )
    return 2 if needs_second else 1


def holds(tx: Transaction, kind: type, record_id: str) -> bool:
    return bool(tx.value(f"SELECT 1 FROM {TABLES[kind]} WHERE id = :id", id=record_id))


def contents(tx: Transaction) -> set[tuple[str, int]]:
    """The id of each episode, statement and correction, with the length of an episode's excerpt."""
    return set(
        tx.execute(
            """SELECT id, length(excerpt) FROM episodes UNION ALL SELECT id, 0 FROM statements
            UNION ALL SELECT id, 0 FROM corrections"""
        )
    )
