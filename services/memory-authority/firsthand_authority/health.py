"""The store's state, for `status` and `doctor`."""

from dataclasses import dataclass, replace

from firsthand.errors import FirsthandError
from firsthand.messages.common import Caller
from firsthand.messages.lifecycle import ServiceState, ServiceStatus
from firsthand.messages.store import CheckStoreResponse
from firsthand_authority.access import scopes
from firsthand_authority.model.records import Extraction
from firsthand_authority.read import review
from firsthand_authority.read.repositories import proposal_notes
from firsthand_authority.storage import episodes, erasure, memories
from firsthand_authority.storage.sqlite import database, files
from firsthand_authority.storage.store import Store
from firsthand_authority.transfer.backups import Backups, made_at


@dataclass(frozen=True)
class _Asker:
    caller: Caller | None
    user: str = ""
    container: str = ""


def describe(store: Store, caller: Caller | None) -> ServiceStatus:
    try:
        with store.reading() as tx:
            audiences = scopes.reader(tx, _Asker(caller)).audiences
            facts = {
                "memories": memories.count(tx, audiences),
                "episodes": episodes.count(tx, audiences),
            }
            if pending := episodes.count_queued(tx, Extraction.PENDING, audiences):
                facts["pending"] = pending
            detail = ""
            if failed := episodes.queued(tx, Extraction.FAILED, audiences):
                facts["failed"] = len(failed)
                detail = (
                    f"Extraction of {failed[0]} failed: "
                    f"{episodes.get(tx, failed[:1])[0].cause.removesuffix('.')}. "
                    "`firsthand correct retry all` queues the failed episodes again."
                )
            detail = " ".join([detail, *proposal_notes(tx, caller)]).strip()
    except FirsthandError as error:
        return ServiceStatus(state=ServiceState.DEGRADED, detail=str(error))
    return ServiceStatus(state=ServiceState.READY, facts=facts, detail=detail)


def check(store: Store, backups: Backups, caller: Caller | None) -> CheckStoreResponse:
    latest = backups.latest()
    report = CheckStoreResponse(
        path=store.place,
        free=backups.free_bytes(),
        last_backup=str(latest or ""),
        last_backup_at=made_at(latest) if latest else None,
    )
    try:
        report = replace(report, size=store.size())
        with store.reading() as tx:
            # PostgreSQL keeps its keys whole, and has its own tools to check its pages.
            if isinstance(store, database.Store):
                files.verify(tx, store.path)
            reader = scopes.reader(tx, _Asker(caller))
            unfinished = "A purge has not yet rewritten the file. Run `firsthand down`, then `up`."
            return replace(
                report,
                problems=(unfinished,) if erasure.is_unscrubbed(tx) else (),
                format=store.format,
                memories=memories.count(tx, reader.audiences),
                episodes=episodes.count(tx, reader.audiences),
                pending=episodes.count_queued(tx, Extraction.PENDING, reader.audiences),
                failed=episodes.count_queued(tx, Extraction.FAILED, reader.audiences),
                conflicts=len(review.current_conflicts(tx, reader)),
            )
    except FirsthandError as error:
        return replace(report, problems=(str(error),))
