"""Works out which member of a team is asking, and which containers are closed to them."""

from firsthand.errors import Denied, Refused, quoted
from firsthand.messages.common import Caller
from firsthand.rpc import context
from firsthand_authority.storage import team
from firsthand_authority.storage.transaction import Transaction


def asking(tx: Transaction, caller: Caller | None = None) -> str:
    """Empty unless the store is a team's.

    The team's port says who a member is. Whoever reaches the socket itself can read the store's
    file too, and is the owner. Under another name they are refused, and not taken for the owner.
    """
    if principal := context.current().principal:
        return principal.member
    owner = team.owner(tx)
    if owner and caller and caller.user not in ("", owner):
        raise Denied(
            f"This memory is a team's, and only its owner, {quoted(owner)}, uses it without a "
            f"token; this is {quoted(caller.user)}.",
            "Ask for an invitation and run `firsthand join`, or correct [identity] in config.toml.",
            reason="NOT_THE_OWNER",
        )
    return owner


def required(tx: Transaction, caller: Caller | None = None) -> str:
    """The member who asks for something that only a team has."""
    if member := asking(tx, caller):
        return member
    raise Refused(
        "This memory is not a team's.", "Run `firsthand setup team` first.", reason="NO_TEAM"
    )


def closed(tx: Transaction, member: str) -> frozenset[str]:
    return frozenset(team.closed_to(tx, member) if member else ())


def restricted_container() -> Denied:
    return Denied(
        "That container is restricted to other members.",
        "Use another scope, or ask an admin for `firsthand member grant` or `member open`.",
        reason="RESTRICTED_CONTAINER",
    )


def private(member: str) -> str:
    return f"user:{member}"
