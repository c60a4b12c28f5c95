"""Lists what needs a person's decision: conflicts, duplicates and failed extractions."""

from firsthand import paging
from firsthand.messages.review import (
    Conflict,
    Duplicate,
    ReviewQueueRequest,
    ReviewQueueResponse,
)
from firsthand_authority.access import scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model.records import Extraction
from firsthand_authority.read import public_forms
from firsthand_authority.read.memories import ON_PAGE
from firsthand_authority.read.repositories import proposed_joins
from firsthand_authority.storage import (
    conflicts,
    episodes,
    memories,
)
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction


def review_queue(store: Store, request: ReviewQueueRequest) -> ReviewQueueResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        directory = Directory(tx, reader)
        window = request.limit, request.page, ON_PAGE
        disputes = paging.paginate(current_conflicts(tx, reader), *window)
        doubles = paging.paginate(directory.duplicates(), *window)
        failed = paging.paginate(episodes.queued(tx, Extraction.FAILED, reader.audiences), *window)
        involved = [each for pair in disputes.items for each in (pair.memory, pair.other)]
        shown = {each.id: each for each in public_forms.memories(tx, memories.get(tx, involved))}
        return ReviewQueueResponse(
            conflicts=tuple(
                Conflict(first=shown[pair.memory], second=shown[pair.other], reason=pair.reason)
                for pair in disputes.items
            ),
            duplicates=tuple(
                Duplicate(
                    first=public_forms.entity(tx, directory, first),
                    second=public_forms.entity(tx, directory, second),
                )
                for first, second in doubles.items
            ),
            failed=public_forms.episodes(tx, episodes.get(tx, failed.items)),
            joins=proposed_joins(tx, request.caller),
            conflict_count=disputes.total,
            duplicate_count=doubles.total,
            failed_count=failed.total,
            next_page=disputes.next_page or doubles.next_page or failed.next_page,
        )


def current_conflicts(tx: Transaction, reader: Reader) -> list[conflicts.Pair]:
    """Each open conflict between memories that have not ended, once."""
    pairs = public_forms.open_conflicts(tx, None)
    found = memories.get(tx, [pair.memory for pair in pairs])
    wanted = {
        memory.id
        for memory in found
        if memory.audience in reader.audiences and memory.valid_to > tx.now
    }
    others = memories.get(tx, [pair.other for pair in pairs])
    readable = {memory.id for memory in others if memory.audience in reader.audiences}
    once: dict[frozenset[str], conflicts.Pair] = {}
    for pair in pairs:
        if pair.memory in wanted and pair.other in readable:
            once.setdefault(frozenset((pair.memory, pair.other)), pair)
    return list(once.values())
