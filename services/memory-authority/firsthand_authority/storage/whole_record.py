"""The record as a whole, for an export or an import."""

from collections.abc import Iterator

from firsthand_authority.model.export_format import STORED, KnownRepository
from firsthand_authority.model.records import Episode, Statement
from firsthand_authority.storage import repositories
from firsthand_authority.storage.transaction import TABLES, Transaction


def records(tx: Transaction) -> Iterator[object]:
    """Every record, in an order that an import keeps: as recorded, or else by primary key."""
    known = tx.column("SELECT DISTINCT repository FROM repository_aliases")
    for repository, described in sorted(repositories.described(tx, known).items()):
        yield KnownRepository(repository, described.name, list(described.aliases))
    for kind in STORED.values():
        order = "number" if kind in (Episode, Statement) else ", ".join(_primary_key(tx, kind))
        yield from tx.scan(kind, f"ORDER BY {order}")


def holds(tx: Transaction, kind: type, record_id: str) -> bool:
    return bool(tx.value(f"SELECT 1 FROM {TABLES[kind]} WHERE id = :id", id=record_id))


def _primary_key(tx: Transaction, kind: type) -> list[str]:
    return tx.column(
        "SELECT name FROM pragma_table_info(:table) WHERE pk ORDER BY pk", table=TABLES[kind]
    )
