"""Permanently deletes memories and episodes (`firsthand purge`)."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from firsthand.errors import BadInput, Exhausted, FirsthandError, NotFound, quoted
from firsthand.messages.common import Repository
from firsthand.messages.store import PurgeRequest, PurgeResponse
from firsthand.text.purging import finder
from firsthand_authority.access.repositories import Joins, repository_id
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.aliases import identifying, origins
from firsthand_authority.model.records import MANUAL
from firsthand_authority.storage import (
    audiences,
    changes,
    episodes,
    erasure,
    memories,
    repositories,
    statements,
)
from firsthand_authority.storage.sqlite import database, files, journal_upkeep
from firsthand_authority.storage.store import TRACES, Store
from firsthand_authority.storage.transaction import Transaction


@dataclass(frozen=True)
class Targets:
    statements: Sequence[str]
    episodes: Sequence[str]
    # Tombstones beyond those of the statements and episodes themselves.
    marks: Sequence[str] = ()
    repositories: Sequence[str] = ()
    # For a purge by text: its test, and what holds it without being deleted whole.
    holds: Callable[[str], bool] | None = None
    others: Sequence[str] = ()


def purge(
    store: Store, request: PurgeRequest, copies: Callable[[], Sequence[Path]]
) -> PurgeResponse:
    with store.reading() if request.dry_run else store.writing() as tx:
        targets = targets_of(tx, request)
        sources = episodes.get(tx, targets.episodes)
        known = repositories.aliases(tx, targets.repositories).values()
        joined = sorted(alias for each in known for alias in origins(each))
        response = PurgeResponse(
            memories=len(set(memories.holding(tx, targets.statements).values())),
            episodes=len(sources),
            other_records=len(set(targets.others) - set(targets.statements)),
            other_case=_in_other_case(tx, request, targets),
            ignored_case=request.ignore_case,
            originals=tuple(
                sorted(
                    {
                        episode.ref.rpartition(":")[0]
                        for episode in sources
                        if episode.kind != MANUAL
                    }
                    - {""}
                )
            ),
        )
        if not request.dry_run:
            erase(tx, targets)
    notes = () if request.dry_run else (*finish(store), *store.beyond_purge)
    if len(joined) > 1:
        notes += (f"This covers the joined repositories {', '.join(joined)}.",)
    return replace(
        response,
        notes=notes,
        backups=tuple(str(path) for path in copies() if _may_hold(path, targets)),
    )


def finish(store: Store) -> tuple[str, ...]:
    """Clears what a purge deleted out of the file and the journal, or says why it could not."""
    try:
        if isinstance(store, database.Store):
            journal_upkeep.renew(store)
        with store.reading() as tx:
            is_due = erasure.is_unscrubbed(tx)
        undone = store.scrub() if is_due else ""
    except Exhausted:
        undone = f"There is no room to rewrite the store; free some. {TRACES}"
    return (undone,) if undone else ()


def check_one_target(request: PurgeRequest) -> None:
    given = (request.id, request.conversation, request.repository, request.containing)
    if sum(map(bool, given)) != 1:
        raise BadInput(
            "A purge takes exactly one of an id, a conversation, a repository and a text.",
            "Give one.",
        )


def targets_of(tx: Transaction, request: PurgeRequest) -> Targets:
    check_one_target(request)
    if request.repository:
        targets = _repository(tx, Joins.of(tx).members(repository_id(tx, request.repository)))
    elif request.conversation:
        targets = _conversation(tx, request.conversation.strip())
    elif request.containing:
        targets = _containing(tx, finder(request.containing, request.ignore_case))
    else:
        targets = _one(tx, ids.bare(request.id))
    if not (targets.statements or targets.episodes or request.containing):
        what = request.id or request.conversation or (request.repository or Repository()).name
        raise NotFound(
            f"Nothing is stored under {quoted(what)}.",
            "Find the id with `firsthand episodes --query`.",
            reason="NOTHING_TO_PURGE",
        )
    return targets


def _one(tx: Transaction, target: str) -> Targets:
    if episodes.get(tx, [target]):
        return Targets(statements.from_episodes(tx, [target]), [target])
    found = erasure.same_text(tx, target)
    return Targets(found, [each.episode for each in statements.get(tx, found)])


def _conversation(tx: Transaction, named: str) -> Targets:
    conversation = next((episode.conversation for episode in episodes.get(tx, [named])), named)
    found = erasure.episodes_where(tx, "conversation", conversation)
    marks = [erasure.digest("conversation", conversation)]
    return Targets(statements.from_episodes(tx, found), found, marks)


def _repository(tx: Transaction, joined: Sequence[str]) -> Targets:
    found = [it for each in joined for it in erasure.episodes_where(tx, "repository", each)]
    known = repositories.aliases(tx, joined).values()
    marks = [erasure.digest("repository", alias) for each in known for alias in identifying(each)]
    return Targets(statements.from_episodes(tx, found), found, marks, joined)


def _containing(tx: Transaction, holds: Callable[[str], bool]) -> Targets:
    found = erasure.containing(tx, holds)
    sources = [*found.episodes, *(each.episode for each in statements.get(tx, found.statements))]
    return Targets(found.statements, sources, holds=holds, others=found.others)


def _in_other_case(tx: Transaction, request: PurgeRequest, targets: Targets) -> tuple[str, ...]:
    if request.ignore_case or not request.containing:
        return ()
    alike = erasure.containing(tx, finder(request.containing, ignore_case=True))
    ingested = [each.id for each in episodes.get(tx, alike.episodes) if each.kind != MANUAL]
    going = {*targets.statements, *targets.episodes, *targets.others}
    return tuple(sorted({*alike.statements, *ingested, *alike.others} - going))


def erase(tx: Transaction, targets: Targets, only_for: str = "") -> None:
    """With `only_for`, its tombstones keep things out of that audience, and out of no other."""
    if only_for:
        # No memory of another scope shows anything of a private one, so gates need only these.
        # `refresh` adds those that it derives anew.
        tx.touched.update(audiences.memories_in(tx, only_for), targets.episodes)
        changes.continue_epoch(tx)
    else:
        changes.new_epoch(tx)
    claims = statements.claims(tx, targets.statements)
    marks = [
        *targets.marks,
        *(mark for each in episodes.get(tx, targets.episodes) for mark in erasure.marks(each)),
        *(erasure.digest("text", claim.digest) for claim in claims),
    ]
    erasure.bury(tx, erasure.within(only_for, marks) if only_for else marks)
    erasure.bury(tx, (erasure.digest("statement", claim.statement) for claim in claims))
    wordings = update.affected_by(tx, claims)
    # A purge is about secrecy, not truth: what the purged memory replaced stays replaced.
    closed = erasure.keep_closed(tx, targets.statements)
    erasure.erase(tx, targets.statements, targets.episodes, targets.holds)
    for repository in targets.repositories:
        erasure.erase_repository(tx, repository)
    update.refresh(tx, closed, wordings)
    # So that a restore can tell the backups from before the purge.
    changes.set_last_write(tx, changes.last_write(tx) + 1)


def _may_hold(path: Path, targets: Targets) -> bool:
    try:
        with files.inspecting(path) as tx:
            found = targets.holds and any(astuple(erasure.containing(tx, targets.holds)))
            return bool(found) or erasure.holds_any(tx, targets.statements, targets.episodes)
    except FirsthandError:
        # A copy that cannot be read cannot be cleared.
        return True
