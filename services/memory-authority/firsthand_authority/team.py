"""Binds a team's RPCs, and adds a team's rules to those that act on the whole store."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from firsthand.errors import Corrupt, Exhausted, Refused
from firsthand.messages.store import PurgeService, StoreService
from firsthand.messages.team import MembershipService, TeamService
from firsthand.rpc.methods import Handler, Unary
from firsthand_authority.access import members
from firsthand_authority.read import team
from firsthand_authority.storage import audit
from firsthand_authority.storage.store import Store
from firsthand_authority.transfer import exports
from firsthand_authority.write.team import founding, own, roster, sharing, tokens

ON_BEHALF: dict[Unary[Any, Any], Callable[[Store, Any], Any]] = {
    TeamService.found_team: founding.found,
    TeamService.share: sharing.share,
}
ANSWERS: dict[Unary[Any, Any], Callable[[Store, Any], Any]] = {
    MembershipService.get_membership: team.get_membership,
    TeamService.authenticate: team.authenticate,
    TeamService.list_members: team.list_members,
    TeamService.read_audit: team.read_audit,
    TeamService.record_refusal: roster.record_refusal,
    TeamService.add_member: roster.add,
    TeamService.invite_member: roster.invite,
    TeamService.grant: roster.grant,
    TeamService.revoke: roster.revoke,
    TeamService.open_container: roster.open_container,
    TeamService.remove_member: roster.remove,
    TeamService.join: tokens.join,
    TeamService.rotate_token: tokens.rotate,
    TeamService.leave: tokens.leave,
    TeamService.purge_own: own.purge_own,
}
WHOLE_STORE = (
    StoreService.backup,
    StoreService.restore,
    StoreService.export,
    StoreService.import_,
    PurgeService.purge,
)


def handlers(store: Store) -> list[Handler]:
    return [
        *(method.to(partial(function, store)) for method, function in ANSWERS.items()),
        TeamService.export_own.to(lambda _: exports.export_own(store)),
    ]


def audited(store: Store, handler: Handler) -> Handler:
    """Logs a call on the whole store before it runs. Even a dry run can tell what is in there."""

    def answer(request: Any) -> Any:
        # A store that is damaged or full must still be restored or copied.
        with suppress(Corrupt, Exhausted, Refused):
            with store.reading() as tx:
                member = members.asking(tx)
            if member:
                with store.writing() as tx:
                    detail = "dry run" if getattr(request, "dry_run", False) else ""
                    audit.add(tx, member, handler.method.word, detail)
        return handler.function(request)

    return replace(handler, function=answer) if handler.method in WHOLE_STORE else handler
