"""Purges within one member's private scope, and leaves all else as it was."""

from collections.abc import Callable

from firsthand.errors import NotFound
from firsthand.messages.store import PurgeRequest, PurgeResponse
from firsthand.text.purging import finder
from firsthand_authority.access import members
from firsthand_authority.model.records import MANUAL, Episode, Mention, Name, Statement
from firsthand_authority.storage import audiences, audit, episodes, memories, statements
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import purge

ONLY_OWN = (
    "This covers only your private scope. Backups on the team's server hold it until they are "
    "rotated; an admin's purge reaches every scope."
)


def purge_own(store: Store, request: PurgeRequest) -> PurgeResponse:
    with store.reading() if request.dry_run else store.writing() as tx:
        member = members.required(tx)
        own = members.private(member)
        purge.check_one_target(request)
        if request.containing:
            targets, others = _containing(tx, own, finder(request.containing, request.ignore_case))
        else:
            targets, others = _named(tx, own, request), []
        sources = episodes.get(tx, targets.episodes)
        response = PurgeResponse(
            memories=len(set(memories.holding(tx, targets.statements).values())),
            episodes=len(sources),
            other_records=len(others),
            ignored_case=request.ignore_case,
            originals=tuple(
                sorted({it.ref.rpartition(":")[0] for it in sources if it.kind != MANUAL} - {""})
            ),
            notes=(ONLY_OWN,),
        )
        if request.dry_run or not (sources or others):
            return response
        # Erasing a name blanks the corrections of its entity, which may be everyone's.
        outside = set(audiences.corrections_outside(tx, own))
        for record in others:
            audiences.blank(tx, record)
        purge.erase(tx, targets, only_for=own)
        tx.put(outside - set(audiences.corrections_outside(tx, own)))
        audit.add(
            tx, member, "purge own", f"memories: {response.memories}, episodes: {len(sources)}"
        )
    purge.finish(store)
    return response


def _named(tx: Transaction, own: str, request: PurgeRequest) -> purge.Targets:
    """What is someone else's gets the same answer as what does not exist."""
    missing = NotFound(
        "Your private scope holds nothing by that name.",
        "Only an admin can purge what others read; `firsthand correct invalidate` retires it.",
        reason="NOTHING_TO_PURGE",
    )
    try:
        found = purge.targets_of(tx, request)
    except NotFound:
        raise missing from None
    sources = [each.id for each in episodes.get(tx, found.episodes) if each.audience == own]
    if not sources:
        raise missing
    stated = [each.id for each in statements.get(tx, found.statements) if each.audience == own]
    return purge.Targets(stated, sources, found.marks)


def _containing(
    tx: Transaction, own: str, holds: Callable[[str], bool]
) -> tuple[purge.Targets, list[object]]:
    """Also gives the records that hold the text and are not deleted whole."""
    records = list(audiences.records(tx, own))
    holders = [each for each in records if audiences.holds_text(each, holds)]
    named = {(each.key, each.entity) for each in holders if isinstance(each, Name)}
    stated = {each.id for each in holders if isinstance(each, Statement)}
    stated |= {
        each.statement
        for each in records
        if isinstance(each, Mention) and (each.key, each.entity) in named
    }
    sources = {each.id for each in holders if isinstance(each, Episode)}
    sources |= {each.episode for each in statements.get(tx, stated)}
    others = [each for each in holders if not isinstance(each, Episode | Statement)]
    return purge.Targets(sorted(stated), sorted(sources)), others
