"""Says whose a token is, and lists a team's members and its audit log."""

import hashlib
from collections.abc import Collection, Mapping

from firsthand import paging
from firsthand.messages import team as public
from firsthand.messages.common import Role
from firsthand_authority.access import limits, members
from firsthand_authority.access.repositories import CONTAINER
from firsthand_authority.model import timestamps
from firsthand_authority.model.aliases import origins
from firsthand_authority.model.team import INVITATION, OWNER, TOKEN, Member
from firsthand_authority.storage import audit, repositories, team
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

ON_PAGE = 50


def digest(secret: str) -> str:
    """A secret has 256 random bits, so a plain hash protects it as well as a slow one would."""
    return hashlib.sha256(secret.encode()).hexdigest()


def role_of(member: Member) -> Role:
    return Role.ADMIN if member.role == OWNER else Role(member.role)


def authenticate(store: Store, request: public.AuthenticateRequest) -> public.AuthenticateResponse:
    with store.reading() as tx:
        token = team.token(tx, digest(request.token), TOKEN)
        if token is None or (member := team.member(tx, token.member)) is None:
            return public.AuthenticateResponse()
        works = token.ends_at > tx.now and not member.removed_at
        return public.AuthenticateResponse(
            member=member.name,
            role=role_of(member) if works else Role.UNSPECIFIED,
            digest=token.digest,
            machine=token.machine,
        )


def get_membership(store: Store, _request: public.GetMembershipRequest) -> public.Membership:
    with store.reading() as tx:
        member = team.member(tx, members.asking(tx))
        return _shown(tx, member, team.restricted(tx)) if member else public.Membership()


def list_members(store: Store, _request: public.ListMembersRequest) -> public.ListMembersResponse:
    with store.reading() as tx:
        members.required(tx)
        restricted = team.restricted(tx)
        return public.ListMembersResponse(
            members=tuple(_shown(tx, each, restricted) for each in team.members(tx)),
            restricted=spelt(tx, restricted),
        )


def read_audit(store: Store, request: public.ReadAuditRequest) -> public.ReadAuditResponse:
    offset, size = paging.bounds(request.limit, request.page, ON_PAGE)
    with store.reading() as tx:
        members.required(tx)
        member = limits.tidied(request.member, limits.NAME, "member")
        found = audit.latest(tx, member, offset, size + 1)
    return public.ReadAuditResponse(
        entries=tuple(
            public.AuditEntry(
                made_at=timestamps.moment(each.made_at),
                member=each.member,
                action=each.action,
                detail=each.detail,
            )
            for each in found[:size]
        ),
        next_page=(request.page or 1) + 1 if len(found) > size else None,
    )


def spelt(tx: Transaction, audiences: Collection[str]) -> tuple[str, ...]:
    """Containers as people name them: a repository's by its origin, or else by its id."""

    def name(audience: str) -> str:
        if not audience.startswith(CONTAINER):
            return audience.partition(":")[2]
        known = repositories.get(tx, [audience.removeprefix(CONTAINER)])
        return next((it for each in known for it in origins(each.aliases)), audience)

    return tuple(sorted(map(name, audiences)))


def _shown(
    tx: Transaction, member: Member, restricted: Mapping[str, Collection[str]]
) -> public.Membership:
    tokens = team.working_tokens(tx, member.name)
    invitations = [each.ends_at for each in tokens if each.kind == INVITATION]
    return public.Membership(
        name=member.name,
        role=role_of(member),
        owner=member.role == OWNER,
        containers=spelt(tx, [each for each, names in restricted.items() if member.name in names]),
        machines=tuple(each.machine for each in tokens if each.kind == TOKEN),
        invited_until=timestamps.moment(max(invitations)) if invitations else None,
        added_at=timestamps.moment(member.added_at),
    )
