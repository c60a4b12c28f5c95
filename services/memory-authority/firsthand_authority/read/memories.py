"""Opens one memory with its sources and lineage, or lists memories."""

from collections.abc import Sequence
from dataclasses import replace

from firsthand import paging
from firsthand.messages import memory as public
from firsthand.messages.review import (
    GetMemoryRequest,
    GetMemoryResponse,
    ListMemoriesRequest,
    ListMemoriesResponse,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model.records import Memory
from firsthand_authority.read import public_forms
from firsthand_authority.read.corrections import corrections_of
from firsthand_authority.storage import (
    episodes,
    memories,
    statements,
    words,
)
from firsthand_authority.storage.memories import Selection
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

ON_PAGE = 50
LINEAGE_STEPS = 10


def get_memory(store: Store, request: GetMemoryRequest) -> GetMemoryResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        memory = public_forms.find_memory(tx, reader, request.id)
        sources = [claim.statement for claim in statements.claims_in(tx, [memory.id])]
        page = paging.paginate(sources, request.limit, request.page, ON_PAGE)
        stated = {each.id: each for each in statements.get(tx, page.items)}
        origins = memories.origins(tx, page.items)
        shown, *others = public_forms.memories(tx, [memory, *related(tx, reader, memory)])
        return GetMemoryResponse(
            memory=shown,
            sources=tuple(public_forms.source(stated[each], *origins[each]) for each in page.items),
            episodes=public_forms.episodes(tx, episodes.get(tx, episodes_of(tx, page.items))),
            next_page=page.next_page,
            related=tuple(others),
            corrections=corrections_of(tx, reader, sources),
        )


def list_memories(store: Store, request: ListMemoriesRequest) -> ListMemoriesResponse:
    query = limits.tidied(request.query, limits.QUERY, "query")
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        directory = Directory(tx, reader)
        known_at = reader.date(request.known_at)
        selection = Selection(
            reader.audiences,
            entities=request.entity and directory.families.members(directory.find(request.entity)),
            words=words.expression(query, every=True) if query else None,
            kind=request.kind,
            anchored=request.anchored,
            holding_at=reader.date(request.as_of, "" if request.history else known_at or tx.now),
            known_at=known_at,
        )
        page = listed(tx, selection, request.limit, request.page, ON_PAGE)
        return ListMemoriesResponse(memories=page.items, total=page.total, next_page=page.next_page)


def listed(
    tx: Transaction, selection: Selection, limit: int, page: int, default: int
) -> paging.Page[public.Memory]:
    offset, size = paging.bounds(limit, page, default)
    found, total = memories.listed(tx, selection, offset, size)
    shown = public_forms.memories(tx, found)
    if selection.known_at:
        # Only dates and successors have a history; today's links would be out of place.
        shown = tuple(replace(each, conflicts=(), supersedes=()) for each in shown)
    return paging.Page(shown, total, (page or 1) + 1 if offset + size < total else None)


def related(tx: Transaction, reader: Reader, memory: Memory) -> list[Memory]:
    """A memory's nearest successors and predecessors, and what contradicts it."""
    nearby: list[str] = []
    later, earlier = [memory], [memory.id]
    for _ in range(LINEAGE_STEPS):
        later = memories.get(tx, memories.holding(tx, [each.closed_by for each in later]).values())
        earlier = [each for _, each, _ in memories.closed_by(tx, earlier)]
        nearby += [*(each.id for each in later), *earlier]
    nearby += [pair.other for pair in public_forms.open_conflicts(tx, [memory.id])]
    found = memories.get(tx, [each for each in nearby if each != memory.id])
    readable = [each for each in found if each.audience in reader.audiences]
    return sorted(readable, key=lambda each: (each.valid_from, each.valid_to), reverse=True)


def episodes_of(tx: Transaction, sources: Sequence[str]) -> list[str]:
    found = {each.id: each.episode for each in statements.get(tx, sources)}
    return [found[each] for each in sources]
