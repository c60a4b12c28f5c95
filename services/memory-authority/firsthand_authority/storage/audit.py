"""A team's audit log."""

import uuid

from firsthand_authority.model.team import AuditEntry
from firsthand_authority.storage.transaction import Transaction


def add(tx: Transaction, member: str, action: str, detail: str = "") -> None:
    tx.insert(AuditEntry(uuid.uuid4().hex, tx.now, member, action, detail))


def note(tx: Transaction, member: str, action: str, detail: str = "") -> None:
    """For what one person's store does too, where there is no member and so no log."""
    if member:
        add(tx, member, action, detail)


def latest(tx: Transaction, member: str, offset: int, limit: int) -> list[AuditEntry]:
    return tx.select(
        AuditEntry,
        f"""{"WHERE member = :member" if member else ""}
        ORDER BY made_at DESC, id DESC LIMIT :size OFFSET :start""",
        member=member,
        size=limit,
        start=offset,
    )
