# Generated from proto/ by `make proto`. Do not edit.
"""A team's members, their tokens, and what each may use."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory
from firsthand.messages import store as _store


@_dataclass(frozen=True, slots=True, kw_only=True)
class GetMembershipRequest:
    """Asks who the caller is."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class Membership:
    """A member of a team."""

    name: str = _field(
        default="", metadata={"doc": "Their name, which is also that of their private scope."}
    )
    role: _common.Role = _field(
        default=_common.Role.UNSPECIFIED, metadata={"doc": "What they may do."}
    )
    owner: bool = _field(
        default=False, metadata={"doc": "They set the team up, and cannot be removed."}
    )
    containers: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The restricted containers that they may use."}
    )
    machines: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The machine of each of their working tokens."}
    )
    invited_until: _datetime | None = _field(
        default=None,
        metadata={"doc": "When the last of their unused invitations expires, if they have one."},
    )
    added_at: _datetime | None = _field(default=None, metadata={"doc": "When they were added."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class FoundTeamRequest:
    """Asks to make the store a team's."""

    owner: str = _field(
        default="",
        metadata={"doc": "The owner's name on the team. The default is the configured user."},
    )
    dry_run: bool = _field(default=False, metadata={"doc": "Only say what the team would see."})
    caller: _common.Caller | None = _field(default=None, metadata={"doc": "Who asks."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class FoundTeamResponse:
    """What the team sees of the owner's past, and what it does not."""

    owner: str = _field(default="", metadata={"doc": "The owner's name."})
    existed: bool = _field(
        default=False, metadata={"doc": "The store was a team's already, so nothing changed."}
    )
    shared_memories: int = _field(
        default=0, metadata={"doc": "The global memories that the team sees, current or not."}
    )
    latest: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The texts of the latest twenty of those."}
    )
    private_episodes: int = _field(
        default=0,
        metadata={
            "doc": "Global episodes, such as transcripts, that move to the owner's private scope."
        },
    )
    private_memories: int = _field(default=0, metadata={"doc": "The memories that move with them."})
    containers: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The containers that are restricted to the owner."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AuthenticateRequest:
    """Asks whose a token is."""

    token: str = _field(default="", metadata={"doc": "The token."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class AuthenticateResponse:
    """Empty for a token that was never given out."""

    member: str = _field(default="", metadata={"doc": "Whose it is or was."})
    role: _common.Role = _field(
        default=_common.Role.UNSPECIFIED,
        metadata={"doc": "Their role. Not set once the token has ended."},
    )
    digest: str = _field(default="", metadata={"doc": "The token's hash."})
    machine: str = _field(default="", metadata={"doc": "The machine that it was given to."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class JoinRequest:
    """Asks to join."""

    secret: str = _field(default="", metadata={"doc": "The invitation's secret."})
    machine: str = _field(default="", metadata={"doc": "The name of the machine that joins."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Credential:
    """A secret that is shown once. The store keeps only its hash."""

    member: str = _field(default="", metadata={"doc": "Whose it is."})
    role: _common.Role = _field(default=_common.Role.UNSPECIFIED, metadata={"doc": "Their role."})
    secret: str = _field(default="", metadata={"doc": "A token, or an invitation's secret."})
    expires_at: _datetime | None = _field(
        default=None, metadata={"doc": "When an invitation expires."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the person should know."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RotateTokenRequest:
    """Asks for a new token."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class LeaveRequest:
    """Asks to end the caller's token."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class InviteRequest:
    """Asks for an invitation, or for a token."""

    name: str = _field(default="", metadata={"doc": "The member's name."})
    role: _common.Role = _field(
        default=_common.Role.UNSPECIFIED, metadata={"doc": "For a new member, their role."}
    )
    token: bool = _field(
        default=False,
        metadata={"doc": "Give a token at once, for a program that cannot run `join`."},
    )
    valid_seconds: int = _field(
        default=0, metadata={"doc": "How long an invitation works. The default is three days."}
    )
    returning: bool = _field(
        default=False,
        metadata={
            "doc": "A removed member of this name is coming back, and gets their private scope again."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListMembersRequest:
    """Asks for the members."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class ListMembersResponse:
    """The team."""

    members: tuple[Membership, ...] = _field(default=(), metadata={"doc": "Its members, by name."})
    restricted: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "Every restricted container, including those that nobody may use."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AccessRequest:
    """Names a member, a container, or both."""

    name: str = _field(default="", metadata={"doc": "The member."})
    container: str = _field(
        default="",
        metadata={"doc": "A named container, or a repository's as `ListMembers` spells it."},
    )
    repository: _common.Repository | None = _field(
        default=None, metadata={"doc": "A repository, for its container."}
    )
    role: _common.Role = _field(
        default=_common.Role.UNSPECIFIED, metadata={"doc": "For `Grant`, the member's new role."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TeamChange:
    """What a change to the team did."""

    summary: str = _field(default="", metadata={"doc": "In a sentence or two."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class AuditEntry:
    """One line of the audit log. It never holds a memory's text."""

    made_at: _datetime | None = _field(default=None, metadata={"doc": "When."})
    member: str = _field(
        default="", metadata={"doc": "Who. Empty for someone who showed no working token."}
    )
    action: str = _field(
        default="", metadata={"doc": "What, such as `remember`, `grant` or `refused`."}
    )
    detail: str = _field(default="", metadata={"doc": "The ids, names and counts involved."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReadAuditRequest:
    """Asks for a page of the audit log."""

    member: str = _field(default="", metadata={"doc": "Only this member's entries."})
    limit: int = _field(
        default=0, metadata={"doc": "The most entries on a page. The default is 50."}
    )
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ReadAuditResponse:
    """A page of the audit log."""

    entries: tuple[AuditEntry, ...] = _field(default=(), metadata={"doc": "Newest first."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ShareRequest:
    """What to share. It must be in the caller's private scope."""

    ids: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Memories, episodes or conversations."}
    )
    transcripts: bool = _field(
        default=False,
        metadata={"doc": "Every transcript, run log and note, with what was extracted from them."},
    )
    scope: _memory.Scope = _field(
        default=_memory.Scope.UNSPECIFIED,
        metadata={"doc": "Who will read it: global, which is the default, or container."},
    )
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    dry_run: bool = _field(default=False, metadata={"doc": "Only count it."})
    user: str = _field(default="", metadata={"doc": "Ignored: a member shares only their own."})
    caller: _common.Caller | None = _field(default=None, metadata={"doc": "Who asks."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ShareResponse:
    """What was shared."""

    memories: int = _field(default=0, metadata={"doc": "Memories."})
    episodes: int = _field(
        default=0, metadata={"doc": "Episodes, other than those that only repeat a memory."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the person should know."}
    )


class MembershipService:
    """Tells a client whom it acts as."""

    get_membership = _methods.Unary(
        service="firsthand.v1.MembershipService",
        name="GetMembership",
        request=GetMembershipRequest,
        response=Membership,
        served_by="memory-authority",
        role="reader",
        deadline=10,
        doc="Gives the caller's name and role on a team. Both are empty where there is no team.",
    )


class TeamService:
    """Runs a team. It is for a person, so the gateway does not offer it."""

    found_team = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="FoundTeam",
        request=FoundTeamRequest,
        response=FoundTeamResponse,
        served_by="memory-authority",
        role="local",
        deadline=3600,
        doc="Makes the store a team's, and keeps its owner's past private. Doing it again changes nothing.",
    )
    authenticate = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Authenticate",
        request=AuthenticateRequest,
        response=AuthenticateResponse,
        served_by="memory-authority",
        role="local",
        deadline=10,
        doc="Says whose a token is.",
    )
    record_refusal = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="RecordRefusal",
        request=AuditEntry,
        response=TeamChange,
        served_by="memory-authority",
        role="local",
        deadline=5,
        doc="Writes a refused call into the audit log.",
    )
    join = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Join",
        request=JoinRequest,
        response=Credential,
        served_by="memory-authority",
        role="invited",
        deadline=30,
        doc="Exchanges an invitation for a token, once.",
    )
    rotate_token = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="RotateToken",
        request=RotateTokenRequest,
        response=Credential,
        served_by="memory-authority",
        role="reader",
        deadline=30,
        doc="Gives a new token. The one that asked stops working ten seconds later.",
    )
    leave = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Leave",
        request=LeaveRequest,
        response=TeamChange,
        served_by="memory-authority",
        role="reader",
        deadline=10,
        doc="Ends the token that asks.",
    )
    add_member = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="AddMember",
        request=InviteRequest,
        response=Credential,
        served_by="memory-authority",
        role="admin",
        deadline=300,
        doc="Adds a member, and gives their first invitation or token.",
    )
    invite_member = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="InviteMember",
        request=InviteRequest,
        response=Credential,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Gives a member a further invitation or token.",
    )
    list_members = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="ListMembers",
        request=ListMembersRequest,
        response=ListMembersResponse,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Lists the members and the restricted containers.",
    )
    grant = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Grant",
        request=AccessRequest,
        response=TeamChange,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Gives a member a role, or a container, which is restricted from then on.",
    )
    revoke = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Revoke",
        request=AccessRequest,
        response=TeamChange,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Takes a container from a member. With no container, ends all their tokens and invitations.",
    )
    open_container = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="OpenContainer",
        request=AccessRequest,
        response=TeamChange,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Opens a restricted container to the whole team.",
    )
    remove_member = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="RemoveMember",
        request=AccessRequest,
        response=TeamChange,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Removes a member. What they wrote stays.",
    )
    read_audit = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="ReadAudit",
        request=ReadAuditRequest,
        response=ReadAuditResponse,
        served_by="memory-authority",
        role="admin",
        deadline=30,
        doc="Lists who did what, newest first.",
    )
    share = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="Share",
        request=ShareRequest,
        response=ShareResponse,
        served_by="memory-authority",
        role="writer",
        deadline=3600,
        doc="Moves some of the caller's private scope to where others read it.",
    )
    export_own = _methods.Download(
        service="firsthand.v1.TeamService",
        name="ExportOwn",
        request=_store.ExportRequest,
        response=_store.ExportPart,
        served_by="memory-authority",
        role="reader",
        deadline=3600,
        doc="Streams the caller's private scope, in the format of `Export`.",
    )
    purge_own = _methods.Unary(
        service="firsthand.v1.TeamService",
        name="PurgeOwn",
        request=_store.PurgeRequest,
        response=_store.PurgeResponse,
        served_by="memory-authority",
        role="reader",
        deadline=3600,
        doc="Does what `Purge` does, within the caller's private scope.",
    )
