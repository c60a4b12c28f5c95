"""The one true delete."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from firsthand.errors import BadInput, Exhausted, FirsthandError, NotFound, quoted
from firsthand.messages.common import Repository
from firsthand.messages.store import PurgeRequest, PurgeResponse
from firsthand_authority.access import scopes
from firsthand_authority.derive import update
from firsthand_authority.model import ids
from firsthand_authority.model.records import MANUAL
from firsthand_authority.storage import (
    changes,
    episodes,
    erasure,
    memories,
    repositories,
    statements,
)
from firsthand_authority.storage.sqlite import files
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.transfer import replay

# A shorter text would be found in memories that have nothing to do with it.
SHORTEST_TEXT = 6


@dataclass(frozen=True)
class _Doomed:
    statements: Sequence[str]
    episodes: Sequence[str]
    # Tombstones beyond those of the statements and episodes themselves.
    marks: Sequence[str] = ()
    repository: str = ""


def purge(store: Store, request: PurgeRequest, copies: Sequence[Path]) -> PurgeResponse:
    with store.reading() if request.dry_run else store.writing() as tx:
        doomed = _doomed(tx, request)
        spans = episodes.get(tx, doomed.episodes)
        response = PurgeResponse(
            memories=len(set(memories.holding(tx, doomed.statements).values())),
            episodes=len(spans),
            originals=tuple(
                sorted(
                    {span.ref.rpartition(":")[0] for span in spans if span.kind != MANUAL} - {""}
                )
            ),
        )
        if not request.dry_run:
            erasure.bury(tx, (mark for span in spans for mark in erasure.marks(span)))
            _erase(tx, doomed, request.containing)
    return replace(
        response,
        notes=() if request.dry_run else finish(store),
        backups=tuple(str(path) for path in copies if _may_hold(path, doomed, request.containing)),
    )


def finish(store: Store) -> tuple[str, ...]:
    """Clears what a purge deleted out of the file and the journal, or says why it could not."""
    again = "Traces may remain in the file until the service next starts (`firsthand down`)."
    try:
        replay.renew(store)
        with store.reading() as tx:
            is_due = erasure.is_unscrubbed(tx)
        scrubbed = not is_due or erasure.scrub(store)
    except Exhausted:
        return (f"There is no room to rewrite the store; free some. {again}",)
    return () if scrubbed else (f"An export or a backup is reading the store. {again}",)


def _doomed(tx: Transaction, request: PurgeRequest) -> _Doomed:
    given = (request.id, request.conversation, request.repository, request.containing)
    if sum(map(bool, given)) != 1:
        raise BadInput(
            "A purge takes exactly one of an id, a conversation, a repository and a text.",
            "Give one.",
        )
    if request.repository:
        doomed = _repository(tx, scopes.repository_id(tx, request.repository))
    elif request.conversation:
        doomed = _conversation(tx, request.conversation.strip())
    elif request.containing:
        doomed = _containing(tx, request.containing)
    else:
        doomed = _one(tx, ids.bare(request.id))
    if not (doomed.statements or doomed.episodes or request.containing):
        what = request.id or request.conversation or (request.repository or Repository()).name
        raise NotFound(
            f"Nothing is stored under {quoted(what)}.",
            "Find the id with `firsthand episodes --query`.",
            reason="NOTHING_TO_PURGE",
        )
    return doomed


def _one(tx: Transaction, target: str) -> _Doomed:
    if episodes.get(tx, [target]):
        return _Doomed(statements.from_episodes(tx, [target]), [target])
    found = erasure.same_text(tx, target)
    return _Doomed(found, [each.episode for each in statements.get(tx, found)])


def _conversation(tx: Transaction, named: str) -> _Doomed:
    conversation = next((span.conversation for span in episodes.get(tx, [named])), named)
    found = erasure.episodes_where(tx, "conversation", conversation)
    marks = [erasure.digest("conversation", conversation)]
    return _Doomed(statements.from_episodes(tx, found), found, marks)


def _repository(tx: Transaction, repository: str) -> _Doomed:
    found = erasure.episodes_where(tx, "repository", repository)
    known = repositories.described(tx, [repository]).values()
    marks = [erasure.digest("repository", alias) for each in known for alias in each.aliases]
    return _Doomed(statements.from_episodes(tx, found), found, marks, repository)


def _containing(tx: Transaction, text: str) -> _Doomed:
    if len(text.strip()) < SHORTEST_TEXT:
        raise BadInput(
            f"A text to purge needs at least {SHORTEST_TEXT} characters.", "Give more of it."
        )
    found, spans = erasure.containing(tx, text)
    return _Doomed(found, [*spans, *(each.episode for each in statements.get(tx, found))])


def _erase(tx: Transaction, doomed: _Doomed, text: str) -> None:
    claims = statements.claims(tx, doomed.statements)
    erasure.bury(tx, doomed.marks)
    erasure.bury(tx, (erasure.digest("statement", claim.statement) for claim in claims))
    erasure.bury(tx, (erasure.digest("text", claim.digest) for claim in claims))
    wordings = update.affected_by(tx, claims)
    # A purge is about secrecy, not truth: what the purged memory replaced stays replaced.
    closed = erasure.keep_closed(tx, doomed.statements)
    erasure.erase(tx, doomed.statements, doomed.episodes, text)
    if doomed.repository:
        erasure.erase_repository(tx, doomed.repository)
    update.refresh(tx, closed, wordings)
    changes.new_epoch(tx)


def _may_hold(path: Path, doomed: _Doomed, text: str) -> bool:
    try:
        with files.inspecting(path) as tx:
            found = text and any(erasure.containing(tx, text))
            return bool(found) or erasure.holds_any(tx, doomed.statements, doomed.episodes)
    except FirsthandError:
        # A copy that cannot be read cannot be cleared.
        return True
