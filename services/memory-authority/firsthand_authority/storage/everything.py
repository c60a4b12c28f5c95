"""The record as a whole, for an export or an import."""

from collections.abc import Iterator
from typing import TypeVar

from firsthand_authority.model.records import Span, Statement
from firsthand_authority.storage.transaction import TABLES, Transaction

Record = TypeVar("Record")


def repository_ids(tx: Transaction) -> list[str]:
    return tx.column("SELECT DISTINCT repository FROM repository_aliases ORDER BY repository")


def records(tx: Transaction, kind: type[Record]) -> Iterator[Record]:
    """In an order that an import keeps: as recorded, or else by primary key."""
    order = "number" if kind in (Span, Statement) else ", ".join(_primary_key(tx, kind))
    return tx.scan(kind, f"ORDER BY {order}")


def holds(tx: Transaction, kind: type, record_id: str) -> bool:
    return bool(tx.value(f"SELECT 1 FROM {TABLES[kind]} WHERE id = :id", id=record_id))


def _primary_key(tx: Transaction, kind: type) -> list[str]:
    return tx.column(
        "SELECT name FROM pragma_table_info(:table) WHERE pk ORDER BY pk", table=TABLES[kind]
    )
