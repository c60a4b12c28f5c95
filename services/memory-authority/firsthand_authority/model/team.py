"""Who may use the store. These rows are in a backup, and never in an export."""

from dataclasses import dataclass

from firsthand_authority.model.timestamps import FOREVER, Stamp

# The role of whoever set the team up: an admin who cannot be removed.
OWNER = "owner"
INVITATION = "invitation"
TOKEN = "token"


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    role: str
    added_at: Stamp
    removed_at: Stamp = ""


@dataclass(frozen=True, slots=True)
class Token:
    """The hash of a token, or of an invitation's secret. Using or revoking one sets its end."""

    digest: str
    member: str
    kind: str
    machine: str
    made_at: Stamp
    ends_at: Stamp = FOREVER


@dataclass(frozen=True, slots=True)
class Restriction:
    """A container that only those with a grant may use. With no grant left, nobody may."""

    audience: str
    made_at: Stamp


@dataclass(frozen=True, slots=True)
class Grant:
    audience: str
    member: str


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """`detail` holds ids, counts and the names of members and containers, and never a text."""

    id: str
    made_at: Stamp
    member: str
    action: str
    detail: str
