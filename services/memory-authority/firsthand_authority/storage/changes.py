"""The order in which memories and episodes last changed."""

import uuid

from firsthand_authority.model import ids
from firsthand_authority.storage import meta
from firsthand_authority.storage.transaction import Transaction


def record(tx: Transaction) -> None:
    """Moves what a transaction touched to the end of the feed."""
    if touched := sorted(tx.touched):
        tx.execute("DELETE FROM changes WHERE id IN $ids", ids=touched)
        tx.execute("INSERT INTO changes (id) SELECT value FROM $ids", ids=touched)
    if any(each.startswith(ids.MEMORY) for each in touched):
        meta.put(tx, "memories_changed", head(tx))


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
    return int(meta.get(tx, "memories_changed") or 0)


def last_write(tx: Transaction) -> int:
    """The journal's number for the latest write. A store from before it does not start at zero."""
    return int(meta.get(tx, "last_write") or head(tx))


def set_last_write(tx: Transaction, number: int) -> None:
    meta.put(tx, "last_write", number)


def journaled_epoch(tx: Transaction) -> str:
    return str(meta.get(tx, "journaled_epoch"))


def set_journaled_epoch(tx: Transaction, epoch: str) -> None:
    meta.put(tx, "journaled_epoch", epoch)


def epoch(tx: Transaction) -> str:
    return str(meta.get(tx, "epoch"))


def new_epoch(tx: Transaction) -> None:
    meta.put(tx, "epoch", uuid.uuid4().hex)


def continue_epoch(tx: Transaction) -> None:
    """Starts a new epoch, which a follower may enter without reading the feed from its start.

    So the transaction must have touched everything that it has deleted or changed.
    """
    meta.put(tx, "epoch", f"{origin(epoch(tx))}.{uuid.uuid4().hex}")


def continues(new: str, old: str) -> bool:
    return origin(new) == origin(old)


def origin(epoch: str) -> str:
    """The epoch that this one continues, or else itself."""
    return epoch.partition(".")[0]
