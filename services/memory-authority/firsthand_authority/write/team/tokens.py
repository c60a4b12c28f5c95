"""Gives out invitations and tokens, and ends them."""

import secrets
from datetime import timedelta

from firsthand.errors import BadInput, Refused, Unauthenticated
from firsthand.messages import team as public
from firsthand.messages.team import Credential, TeamChange
from firsthand.rpc import context
from firsthand_authority.access import limits
from firsthand_authority.model import timestamps
from firsthand_authority.model.team import INVITATION, TOKEN, Member, Token
from firsthand_authority.read.team import digest, role_of
from firsthand_authority.storage import audit, team
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

# A prefix lets redaction, and scanners of leaked secrets, know one.
PREFIXES = {TOKEN: "fht_", INVITATION: "fhi_"}
INVITATION_SECONDS = 3 * 24 * 3600
LONGEST_INVITATION_SECONDS = 30 * 24 * 3600
# For a rotation whose answer was lost, and which is therefore sent again with the old token.
ROTATION_GRACE = timedelta(seconds=10)
# Before every time, so that no authority's slower clock takes an ended token for a working one.
ENDED = ""


def first_or_further(tx: Transaction, member: Member, request: public.InviteRequest) -> Credential:
    if not 0 <= request.valid_seconds <= LONGEST_INVITATION_SECONDS:
        raise BadInput("An invitation works for at most 30 days.", "Give a shorter time.")
    if request.token:
        return _issue(tx, member, TOKEN, "a program")
    lasts = timedelta(seconds=request.valid_seconds or INVITATION_SECONDS)
    return _issue(tx, member, INVITATION, "", lasts)


def join(store: Store, request: public.JoinRequest) -> Credential:
    machine = limits.tidied(request.machine, limits.NAME, "machine") or "unnamed"
    # A guess is turned down without holding up anyone's write.
    with store.reading() as tx:
        _invited(tx, request.secret)
    with store.writing() as tx:
        member = _invited(tx, request.secret)
        team.end_tokens(tx, [digest(request.secret)], ENDED)
        audit.add(tx, member.name, "join")
        return _issue(tx, member, TOKEN, machine)


def rotate(store: Store, _request: public.RotateTokenRequest) -> Credential:
    with store.writing() as tx:
        member, old = _holder(tx)
        end = timestamps.stamp(timestamps.moment(tx.now) + ROTATION_GRACE)
        team.end_tokens(tx, [old.digest], end)
        audit.add(tx, member.name, "rotate")
        return _issue(tx, member, TOKEN, old.machine)


def leave(store: Store, _request: public.LeaveRequest) -> TeamChange:
    with store.writing() as tx:
        member, token = _holder(tx)
        team.end_tokens(tx, [token.digest], ENDED)
        if token.ends_at == timestamps.FOREVER:
            audit.add(tx, member.name, "leave")
        return TeamChange(summary="The token no longer works.")


def end_all(tx: Transaction, name: str) -> int:
    working = [each.digest for each in team.working_tokens(tx, name)]
    team.end_tokens(tx, working, ENDED)
    return len(working)


def _issue(
    tx: Transaction, member: Member, kind: str, machine: str, lasts: timedelta | None = None
) -> Credential:
    secret = PREFIXES[kind] + secrets.token_hex(32)
    end = timestamps.moment(tx.now) + lasts if lasts else None
    ends_at = timestamps.stamp(end) if end else timestamps.FOREVER
    tx.insert(Token(digest(secret), member.name, kind, machine, tx.now, ends_at))
    return Credential(member=member.name, role=role_of(member), secret=secret, expires_at=end)


def _invited(tx: Transaction, secret: str) -> Member:
    invitation = team.token(tx, digest(secret), INVITATION)
    member = invitation and team.member(tx, invitation.member)
    if invitation and member and invitation.ends_at > tx.now:
        return member
    cause = "is not one that this team gave out"
    if invitation:
        cause = "has expired" if invitation.ends_at else "has been used or withdrawn"
    raise Unauthenticated(
        f"The invitation {cause}.",
        "Ask an admin for another: `firsthand member invite NAME`.",
        reason="BAD_INVITATION",
    )


def _holder(tx: Transaction) -> tuple[Member, Token]:
    principal = context.current().principal
    if principal is None:
        raise Refused(
            "This machine uses no token.",
            "Run this on a machine that has joined a team.",
            reason="NO_TOKEN",
        )
    token, member = team.token(tx, principal.digest, TOKEN), team.member(tx, principal.member)
    # It may have been revoked since the port looked, and must then not earn a successor.
    if not (token and member and token.ends_at > tx.now):
        raise Unauthenticated("The token no longer works.", reason="TOKEN_ENDED")
    return member, token
