"""A team's members, their tokens, and its restricted containers."""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain

from firsthand_authority.model.team import (
    OWNER,
    AuditEntry,
    Grant,
    Member,
    Restriction,
    Token,
)
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage.transaction import TABLES, Transaction

ACCESS = (Member, Token, Restriction, Grant)


def owner(tx: Transaction) -> str:
    """Empty unless the store is a team's."""
    return str(tx.value("SELECT name FROM members WHERE role = :role", role=OWNER) or "")


def member(tx: Transaction, name: str) -> Member | None:
    """Removed or not."""
    return next(iter(tx.select(Member, "WHERE name = :name", name=name)), None)


def members(tx: Transaction) -> list[Member]:
    return tx.select(Member, "WHERE removed_at = '' ORDER BY name")


def token(tx: Transaction, digest: str, kind: str) -> Token | None:
    found = tx.select(Token, "WHERE digest = :digest AND kind = :sort", digest=digest, sort=kind)
    return next(iter(found), None)


def working_tokens(tx: Transaction, name: str) -> list[Token]:
    """Invitations too."""
    clauses = "WHERE member = :name AND ends_at > :now ORDER BY made_at"
    return tx.select(Token, clauses, name=name, now=tx.now)


def end_tokens(tx: Transaction, digests: Collection[str], at: Stamp) -> None:
    tx.execute(
        "UPDATE tokens SET ends_at = :at WHERE digest IN $digests AND ends_at > :at",
        digests=digests,
        at=at,
    )


def end_every_token(tx: Transaction) -> None:
    tx.execute("UPDATE tokens SET ends_at = ''")


def closed_to(tx: Transaction, name: str) -> list[str]:
    """The restricted containers that a member has no grant for."""
    return tx.column(
        """SELECT r.audience FROM restrictions r WHERE NOT EXISTS (
            SELECT 1 FROM grants g WHERE g.audience = r.audience AND g.member = :name)""",
        name=name,
    )


def is_restricted(tx: Transaction, audiences: Collection[str]) -> bool:
    return bool(tx.value("SELECT 1 FROM restrictions WHERE audience IN $ids", ids=audiences))


def restricted(tx: Transaction) -> dict[str, set[str]]:
    """Each restricted container, with the members who may use it."""
    granted = defaultdict(set)
    for each in tx.select(Grant, ""):
        granted[each.audience].add(each.member)
    return {each.audience: granted[each.audience] for each in tx.select(Restriction, "")}


def restrict(tx: Transaction, audience: str, names: Collection[str]) -> None:
    """Adds to those who may use a container."""
    tx.insert(Restriction(audience, tx.now))
    for name in names:
        tx.insert(Grant(audience, name))


def revoke(tx: Transaction, name: str, audiences: Collection[str]) -> None:
    tx.execute(
        "DELETE FROM grants WHERE member = :name AND audience IN $audiences",
        name=name,
        audiences=audiences,
    )


def open_up(tx: Transaction, audiences: Collection[str]) -> None:
    for table in ("grants", "restrictions"):
        tx.execute(f"DELETE FROM {table} WHERE audience IN $audiences", audiences=audiences)


def everything(tx: Transaction, *, with_audit: bool) -> list[object]:
    kinds: tuple[type, ...] = (*ACCESS, AuditEntry) if with_audit else ACCESS
    return list(chain.from_iterable(tx.select(kind, "") for kind in kinds))


def replace_access(tx: Transaction, rows: Collection[object]) -> None:
    """Puts these in the place of all members, tokens and grants. The audit log only grows."""
    for kind in ACCESS:
        tx.execute(f"DELETE FROM {TABLES[kind]}")
    for row in rows:
        tx.insert(row)
