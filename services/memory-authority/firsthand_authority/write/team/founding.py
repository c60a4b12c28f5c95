"""Makes a store a team's without publishing its owner's past, and keeps it so through a restore."""

from collections.abc import Callable
from contextlib import suppress

from firsthand.errors import FirsthandError, Refused
from firsthand.messages.team import FoundTeamRequest, FoundTeamResponse
from firsthand_authority.access import members
from firsthand_authority.model.team import OWNER, AuditEntry, Member
from firsthand_authority.read.team import spelt
from firsthand_authority.storage import audiences, audit, changes, memories, statements, team
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write.team import roster, sharing

TEXTS_SHOWN = 20
FOUNDED = "set up the team, as the user"
MEMBERS_LOST = (
    "The team's members were lost with the damaged store. Run `firsthand setup team`, and add "
    "them under the same names, which gives each their private scope back."
)
TOKENS_ENDED = (
    "The team's members are those of the backup, which may be out of date, so every token has "
    "ended. Check `firsthand member list`, and then run `firsthand member invite` for each."
)


def found(store: Store, request: FoundTeamRequest) -> FoundTeamResponse:
    user = request.caller.user if request.caller else ""
    with store.reading() if request.dry_run else store.writing() as tx:
        if owner := team.owner(tx):
            if request.owner not in ("", owner):
                raise Refused(f"The team's owner is {owner} already.", "Leave out --owner.")
            return FoundTeamResponse(owner=owner, existed=True)
        owner = roster.checked_name(request.owner) if request.owner else user
        withheld = sharing.unremembered(tx)
        shared = dict(audiences.remembered(tx, withheld))
        stated = memories.holding(tx, statements.from_episodes(tx, withheld))
        outlook = FoundTeamResponse(
            owner=owner,
            shared_memories=len(shared),
            latest=tuple(shared.values())[:TEXTS_SHOWN],
            private_episodes=len(withheld),
            private_memories=len(set(stated.values()) - shared.keys()),
            containers=spelt(tx, audiences.containers(tx)),
        )
        if not request.dry_run:
            tx.put([Member(owner, OWNER, tx.now)])
            _keep_private(tx, user, owner)
            audit.add(tx, owner, FOUNDED, user)
            changes.new_epoch(tx)
    sharing.finish(store)
    return outlook


def carried(store: Store) -> Callable[[Transaction], tuple[str, ...]]:
    """Reads who may do what now. The result puts that into a restored store, and gives notes.

    A backup's own members and grants would let in whoever has been removed since.
    """
    rows, owner = None, ""
    with suppress(FirsthandError), store.reading() as tx:
        owner, rows = team.owner(tx), team.everything(tx, with_audit=True)

    def put_back(tx: Transaction) -> tuple[str, ...]:
        if not (owner and rows):
            return _without_roster(tx, is_damaged=rows is None)
        known = set(team.everything(tx, with_audit=True))
        since = [each for each in rows if isinstance(each, AuditEntry) and each not in known]
        team.replace_access(tx, rows)
        for each in since:
            if each.action == FOUNDED:
                _keep_private(tx, each.detail, owner)
        for name in {each.detail for each in since if each.action == roster.SET_ASIDE}:
            roster.set_aside(tx, name)
        return ()

    return put_back


def _without_roster(tx: Transaction, *, is_damaged: bool) -> tuple[str, ...]:
    """The journal holds no members, so what it adds may be in containers restricted since."""
    if not (owner := team.owner(tx)):
        return (MEMBERS_LOST,) if is_damaged and audiences.names_members(tx) else ()
    team.end_every_token(tx)
    if not is_damaged:
        return (TOKENS_ENDED,)
    team.open_up(tx, team.restricted(tx))
    for container in audiences.containers(tx):
        team.restrict(tx, container, [owner])
    return TOKENS_ENDED, f"Every container is restricted to {owner} until it is granted or opened."


def _keep_private(tx: Transaction, user: str, owner: str) -> None:
    if user != owner:
        sharing.move_all(tx, members.private(user), members.private(owner))
    sharing.withhold(tx, sharing.unremembered(tx), members.private(owner))
    for container in audiences.containers(tx):
        team.restrict(tx, container, [owner])
    named = audiences.attribute(tx, user, owner)
    stated = memories.holding(tx, statements.from_episodes(tx, named))
    tx.touched.update([*named, *stated.values()])
