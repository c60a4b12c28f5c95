"""Adds and removes members, and gives them roles and containers."""

import re
from dataclasses import replace

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand.messages import team as public
from firsthand.messages.common import Role
from firsthand.messages.team import AccessRequest, Credential, InviteRequest, TeamChange
from firsthand_authority.access import limits, members, scopes
from firsthand_authority.access.repositories import CONTAINER, Joins
from firsthand_authority.derive import repositories
from firsthand_authority.model.team import OWNER, Member
from firsthand_authority.read.team import spelt
from firsthand_authority.storage import audit, changes, episodes, team
from firsthand_authority.storage import repositories as stored
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write.team import sharing, tokens

# No `@`, which parts a name from its machine, and nothing that can pass for another letter.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
SET_ASIDE = "set aside private scope"
ROLES = (Role.READER, Role.WRITER, Role.ADMIN)


def checked_name(name: str) -> str:
    if not NAME.fullmatch(name):
        raise BadInput(
            f"{quoted(name)} cannot be a member's name.",
            "Use up to 64 letters from a to z, digits, dots, hyphens and underscores.",
            reason="BAD_NAME",
        )
    return name


def add(store: Store, request: InviteRequest) -> Credential:
    name, role = checked_name(request.name), _checked_role(request.role)
    with store.writing() as tx:
        admin = members.required(tx)
        for namesake in (it.name for it in team.members(tx) if it.name.lower() == name.lower()):
            raise Refused(
                f"{namesake} is a member already.",
                f"`firsthand member invite {namesake}` gives them another invitation.",
                reason="MEMBER_EXISTS",
            )
        is_theirs = request.returning or not team.member(tx, name)
        notes = _hand_over(tx, name, is_theirs=is_theirs)
        if not is_theirs:
            audit.add(tx, admin, SET_ASIDE, name)
        member = Member(name, role, tx.now)
        tx.put([member])
        audit.add(tx, admin, "add member", f"{name}, {role}" + ", with a token" * request.token)
        given = replace(tokens.first_or_further(tx, member, request), notes=notes)
    sharing.finish(store)
    return given


def invite(store: Store, request: InviteRequest) -> Credential:
    with store.writing() as tx:
        admin, member = members.required(tx), _find(tx, request.name)
        audit.add(tx, admin, "give token" if request.token else "invite", member.name)
        return tokens.first_or_further(tx, member, request)


def remove(store: Store, request: AccessRequest) -> TeamChange:
    with store.writing() as tx:
        admin, member = members.required(tx), _other_than_owner(_find(tx, request.name))
        tx.put([replace(member, removed_at=tx.now)])
        tokens.end_all(tx, member.name)
        team.revoke(tx, member.name, team.restricted(tx))
        audit.add(tx, admin, "remove member", member.name)
    return TeamChange(
        summary=f"Removed {member.name}, whose tokens no longer work. What they wrote stays."
    )


def grant(store: Store, request: AccessRequest) -> TeamChange:
    with store.writing() as tx:
        admin, member = members.required(tx), _find(tx, request.name)
        joined, said = _containers(tx, request), []
        if not (joined or request.role):
            raise BadInput("There is nothing to grant.", "Name a container, or a role.")
        if request.role:
            tx.put([replace(_other_than_owner(member), role=_checked_role(request.role))])
            audit.add(tx, admin, "grant", f"{member.name}, the role {request.role}")
            said.append(f"{member.name} now has the role {request.role}.")
        if joined:
            for audience in joined:
                team.restrict(tx, audience, [member.name])
            audit.add(tx, admin, "grant", f"{member.name}, {_named(tx, joined)}")
            said.append(_readers(tx, joined))
        return TeamChange(summary=" ".join(said))


def revoke(store: Store, request: AccessRequest) -> TeamChange:
    with store.writing() as tx:
        admin, member = members.required(tx), _find(tx, request.name)
        if not (joined := _containers(tx, request)):
            ended = tokens.end_all(tx, member.name)
            audit.add(tx, admin, "revoke tokens", member.name)
            return TeamChange(
                summary=f"Ended {member.name}'s tokens and invitations: {ended}. "
                f"`firsthand member invite {member.name}` lets them in again."
            )
        _require_restricted(tx, joined, "To restrict it, grant it to those who may use it.")
        team.revoke(tx, member.name, joined)
        audit.add(tx, admin, "revoke", f"{member.name}, {_named(tx, joined)}")
        return TeamChange(summary=_readers(tx, joined))


def open_container(store: Store, request: AccessRequest) -> TeamChange:
    with store.writing() as tx:
        admin = members.required(tx)
        if not (joined := _containers(tx, request)):
            raise BadInput("No container was named.", "Give its name, or a repository.")
        _require_restricted(tx, joined, "`firsthand member list` shows the restricted ones.")
        team.open_up(tx, joined)
        audit.add(tx, admin, "open", _named(tx, joined))
        return TeamChange(summary=f"The container {_named(tx, joined)} is now open to the team.")


def record_refusal(store: Store, entry: public.AuditEntry) -> TeamChange:
    with store.writing() as tx:
        audit.add(tx, entry.member, "refused", entry.detail)
    return TeamChange()


def _hand_over(tx: Transaction, name: str, *, is_theirs: bool) -> tuple[str, ...]:
    """A new member must not inherit the private scope of a removed one who had their name."""
    if not (held := episodes.count(tx, [members.private(name)])):
        return ()
    if is_theirs:
        return (f"They get the private scope that is stored under {name} (episodes: {held:,}).",)
    set_aside(tx, name)
    return (
        "A removed member had this name. Their private scope is set aside, where only an admin's "
        "export, backup and purge reach it.",
    )


def set_aside(tx: Transaction, name: str) -> None:
    """Under a name that no member can have."""
    sharing.move_all(tx, members.private(name), members.private(f"{name} (until {tx.now})"))
    # A gate that is behind must not answer from the copy in which it still had the old name.
    changes.new_epoch(tx)


def _checked_role(role: Role) -> Role:
    if role not in ROLES:
        raise BadInput("The role is missing or unknown.", f"Use one of: {', '.join(ROLES)}.")
    return role


def _find(tx: Transaction, name: str) -> Member:
    member = team.member(tx, limits.tidied(name, limits.NAME, "name"))
    if member is None or member.removed_at:
        raise NotFound(
            f"There is no member {quoted(name)}.",
            "`firsthand member list` shows them.",
            reason="NO_SUCH_MEMBER",
        )
    return member


def _other_than_owner(member: Member) -> Member:
    if member.role == OWNER:
        raise Refused(f"{member.name} is the team's owner, and stays an admin.", reason="OWNER")
    return member


def _containers(tx: Transaction, request: AccessRequest) -> list[str]:
    """The container that a request names, with those that joins make the same."""
    named = limits.tidied(request.container, limits.POINTER, "container")
    if named and request.repository:
        raise BadInput("Both a container and a repository were named.", "Give one.")
    # A repository is recorded now, so that its id holds whoever first writes in it.
    audience = scopes.container_of(named, repositories.learn(tx, request.repository))
    if named.startswith((CONTAINER, "remote:", "path:")):
        found = [*stored.with_alias(tx, [named]), *stored.aliases(tx, [named.partition(":")[2]])]
        if not (found or named in team.restricted(tx)):
            raise NotFound(f"Memory knows no repository {quoted(named)}.", "Name it with --repo.")
        audience = CONTAINER + found[0] if found else named
    return Joins.of(tx).containers(audience) if audience else []


def _require_restricted(tx: Transaction, joined: list[str], next_step: str) -> None:
    if team.restricted(tx).keys().isdisjoint(joined):
        cause = f"The container {_named(tx, joined)} is open to the team."
        raise Refused(cause, next_step, reason="NO_CHANGE")


def _named(tx: Transaction, joined: list[str]) -> str:
    return " and ".join(spelt(tx, joined))


def _readers(tx: Transaction, joined: list[str]) -> str:
    restricted = team.restricted(tx)
    names = set.intersection(*(restricted[each] for each in joined if each in restricted))
    return (
        f"The container {_named(tx, joined)} (episodes: {episodes.count(tx, joined):,}) is "
        f"restricted to {', '.join(sorted(names)) or 'nobody'}."
    )
