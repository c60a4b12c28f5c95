"""The order in which memories and episodes last changed."""

import uuid

from firsthand_authority.model import ids
from firsthand_authority.storage.transaction import Transaction


def record(tx: Transaction) -> None:
    """Moves what a transaction touched to the end of the feed."""
    if tx.touched:
        tx.execute("REPLACE INTO changes (id) SELECT value FROM $ids", ids=sorted(tx.touched))
    if any(each.startswith(ids.MEMORY) for each in tx.touched):
        tx.execute("REPLACE INTO meta VALUES ('memories_changed', last_insert_rowid())")


def after(tx: Transaction, position: int, limit: int) -> list[tuple[int, str]]:
    return tx.execute(
        "SELECT position, id FROM changes WHERE position > :position ORDER BY position LIMIT :n",
        position=position,
        n=limit,
    ).fetchall()


def head(tx: Transaction) -> int:
    return int(tx.value("SELECT max(position) FROM changes") or 0)


def memories_changed(tx: Transaction) -> int:
    """The position of the latest change to a memory."""
    return int(tx.value("SELECT value FROM meta WHERE key = 'memories_changed'") or 0)


def last_write(tx: Transaction) -> int:
    """The journal's number for the latest write. A store from before it does not start at zero."""
    return int(tx.value("SELECT value FROM meta WHERE key = 'last_write'") or head(tx))


def set_last_write(tx: Transaction, number: int) -> None:
    tx.execute("REPLACE INTO meta VALUES ('last_write', :number)", number=number)


def journaled_epoch(tx: Transaction) -> str:
    return str(tx.value("SELECT value FROM meta WHERE key = 'journaled_epoch'"))


def set_journaled_epoch(tx: Transaction, epoch: str) -> None:
    tx.execute("REPLACE INTO meta VALUES ('journaled_epoch', :epoch)", epoch=epoch)


def epoch(tx: Transaction) -> str:
    return str(tx.value("SELECT value FROM meta WHERE key = 'epoch'"))


def new_epoch(tx: Transaction) -> None:
    tx.execute("REPLACE INTO meta VALUES ('epoch', :epoch)", epoch=uuid.uuid4().hex)
