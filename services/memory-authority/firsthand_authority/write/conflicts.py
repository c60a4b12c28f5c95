"""Records a contradiction that the gate found between two memories."""

from firsthand.messages.feed import (
    ReportConflictRequest,
    ReportConflictResponse,
)
from firsthand_authority.access import limits
from firsthand_authority.model.records import GLOBAL, Report
from firsthand_authority.storage import conflicts, memories
from firsthand_authority.storage.store import Store


def report_conflict(store: Store, request: ReportConflictRequest) -> ReportConflictResponse:
    reason = limits.admitted(request.reason, limits.REASON, "reason")
    with store.writing() as tx:
        held = memories.holding(tx, [request.first, request.second])
        found = memories.get(tx, sorted(held.values()))
        if len(found) != 2:
            return ReportConflictResponse(linked=False)
        first, second = found
        shared = GLOBAL in (first.audience, second.audience) or first.audience == second.audience
        if not shared or any(pair.other == second.id for pair in conflicts.linked(tx, [first.id])):
            return ReportConflictResponse(linked=False)
        tx.insert(Report(first.id, second.id, reason, tx.now))
        tx.touched.update([first.id, second.id])
        return ReportConflictResponse(linked=True)
