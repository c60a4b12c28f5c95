"""Reads for tracing and review: what is stored, where it came from, and what needs a look."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from firsthand import paging
from firsthand.errors import BadInput
from firsthand.messages.corrections import ListCorrectionsRequest, ListCorrectionsResponse
from firsthand.messages.memory import (
    Correction,
    Entity,
    EpisodesRequest,
    EpisodesResponse,
    Memory,
)
from firsthand.messages.review import (
    Conflict,
    Duplicate,
    GetEntityRequest,
    GetMemoryRequest,
    GetMemoryResponse,
    ListEntitiesRequest,
    ListEntitiesResponse,
    ListMemoriesRequest,
    ListMemoriesResponse,
    ReviewQueueRequest,
    ReviewQueueResponse,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, names
from firsthand_authority.model.records import Extraction, Run
from firsthand_authority.model.timestamps import FOREVER
from firsthand_authority.read import public_forms
from firsthand_authority.storage import (
    conflicts,
    corrections,
    episodes,
    memories,
    statements,
    words,
)
from firsthand_authority.storage.memories import Selection
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction

EPISODES_ON_PAGE = 10
ON_PAGE = 50
LINEAGE_STEPS = 10


def trace(store: Store, request: EpisodesRequest) -> EpisodesResponse:
    """Answers `episodes`."""
    given = [name for name in ("id", "entity", "memory", "query") if getattr(request, name).strip()]
    if len(given) > 1:
        raise BadInput(f"`{given[0]}` and `{given[1]}` were both given.", "Give one of them.")
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        selector = ids.bare(getattr(request, given[0])) if given else ""
        if given == ["memory"] or (given == ["id"] and selector.startswith(ids.MEMORY)):
            return _of_memory(tx, reader, request, selector)
        if given == ["entity"] or (given == ["id"] and selector.startswith(ids.ENTITY)):
            return _of_entity(tx, reader, request, selector)
        if given == ["id"]:
            return _opened(tx, reader, selector)
        return _searched(tx, reader, request)


def _opened(tx: Transaction, reader: Reader, episode: str) -> EpisodesResponse:
    span = public_forms.find_episode(tx, reader, episode)
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, [span]),
        total=1,
        memories=public_forms.memories(tx, _learned_from(tx, [span.id])),
        corrections=_corrections(tx, reader, [span.id]),
    )


def _of_memory(
    tx: Transaction, reader: Reader, request: EpisodesRequest, memory: str
) -> EpisodesResponse:
    run = public_forms.find_memory(tx, reader, memory)
    sources = [claim.statement for claim in statements.claims_in(tx, [run.id])]
    page = paging.paginate(sources, request.limit, request.page, EPISODES_ON_PAGE)
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, episodes.get(tx, _episodes_of(tx, page.items))),
        total=page.total,
        next_page=page.next_page,
        memories=_dated(tx, reader, request, [run, *_related(tx, reader, run)]),
        corrections=_corrections(tx, reader, sources),
    )


def _of_entity(
    tx: Transaction, reader: Reader, request: EpisodesRequest, name: str
) -> EpisodesResponse:
    directory = Directory(tx, reader)
    root = directory.find(name)
    selection = Selection(
        reader.audiences,
        entities=directory.families.members(root),
        holding_at=reader.date(request.as_of),
        known_at=reader.date(request.known_at),
    )
    page = _listed(tx, selection, request.limit, request.page, EPISODES_ON_PAGE)
    sources = _episodes_of(tx, [memory.id for memory in page.items])
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, episodes.get(tx, sources)),
        total=page.total,
        next_page=page.next_page,
        memories=page.items,
        entity=public_forms.entity(tx, directory, root),
        corrections=_corrections(tx, reader, selection.entities),
    )


def _searched(tx: Transaction, reader: Reader, request: EpisodesRequest) -> EpisodesResponse:
    query = limits.tidied(request.query, limits.QUERY, "query")
    times = reader.date(request.as_of, FOREVER), reader.date(request.known_at, FOREVER)
    every = query and words.expression(query, every=True)
    found = episodes.matching(tx, reader.audiences, every, *times)
    notes: tuple[str, ...] = ()
    if query and not found:
        found = episodes.matching(
            tx, reader.audiences, words.expression(query, every=False), *times
        )
        notes = ("No episode holds all of those words; these hold some.",) if found else ()
    page = paging.paginate(found, request.limit, request.page, EPISODES_ON_PAGE)
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, episodes.get(tx, page.items)),
        total=page.total,
        next_page=page.next_page,
        memories=_dated(tx, reader, request, _learned_from(tx, page.items)),
        notes=notes,
    )


def _learned_from(tx: Transaction, spans: Sequence[str]) -> list[Run]:
    stated = [each for span in spans for each in statements.from_episodes(tx, [span])]
    held = memories.holding(tx, stated)
    return memories.get(tx, [held[each] for each in stated])


def _dated(
    tx: Transaction, reader: Reader, request: EpisodesRequest, runs: Sequence[Run]
) -> tuple[Memory, ...]:
    """Those of some memories that held at the request's dates, as they were then known."""
    if not (runs and (request.as_of or request.known_at)):
        return public_forms.memories(tx, runs)
    selection = Selection(
        reader.audiences,
        ids=[run.id for run in runs],
        holding_at=reader.date(request.as_of),
        known_at=reader.date(request.known_at),
    )
    return _listed(tx, selection, paging.MAX_LIMIT, 1, ON_PAGE).items


def get_memory(store: Store, request: GetMemoryRequest) -> GetMemoryResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        run = public_forms.find_memory(tx, reader, request.id)
        sources = [claim.statement for claim in statements.claims_in(tx, [run.id])]
        page = paging.paginate(sources, request.limit, request.page, ON_PAGE)
        stated = {each.id: each for each in statements.get(tx, page.items)}
        origins = memories.origins(tx, page.items)
        memory, *related = public_forms.memories(tx, [run, *_related(tx, reader, run)])
        return GetMemoryResponse(
            memory=memory,
            sources=tuple(public_forms.source(stated[each], *origins[each]) for each in page.items),
            episodes=public_forms.episodes(tx, episodes.get(tx, _episodes_of(tx, page.items))),
            next_page=page.next_page,
            related=tuple(related),
            corrections=_corrections(tx, reader, sources),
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
            words=query and words.expression(query, every=True),
            kind=request.kind,
            anchored=request.anchored,
            holding_at=reader.date(request.as_of, "" if request.history else known_at or tx.now),
            known_at=known_at,
        )
        page = _listed(tx, selection, request.limit, request.page, ON_PAGE)
        return ListMemoriesResponse(memories=page.items, total=page.total, next_page=page.next_page)


def get_entity(store: Store, request: GetEntityRequest) -> Entity:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        directory = Directory(tx, reader)
        root = directory.find(request.entity)
        return public_forms.card(tx, reader, directory, root, reader.date(request.as_of, tx.now))


def list_entities(store: Store, request: ListEntitiesRequest) -> ListEntitiesResponse:
    with store.reading() as tx:
        directory = Directory(tx, scopes.reader(tx, request, request.scope))
        found = directory.matching(limits.tidied(request.query, limits.NAME, "query"))
        page = paging.paginate(found, request.limit, request.page, ON_PAGE)
        return ListEntitiesResponse(
            entities=tuple(public_forms.entity(tx, directory, root) for root in page.items),
            total=page.total,
            next_page=page.next_page,
        )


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
            conflict_count=disputes.total,
            duplicate_count=doubles.total,
            failed_count=failed.total,
            next_page=disputes.next_page or doubles.next_page or failed.next_page,
        )


def current_conflicts(tx: Transaction, reader: Reader) -> list[conflicts.Pair]:
    """Each open conflict between memories that have not ended, once."""
    pairs = public_forms.open_conflicts(tx, None)
    runs = memories.get(tx, [pair.memory for pair in pairs])
    wanted = {run.id for run in runs if run.audience in reader.audiences and run.valid_to > tx.now}
    others = memories.get(tx, [pair.other for pair in pairs])
    readable = {run.id for run in others if run.audience in reader.audiences}
    once: dict[frozenset[str], conflicts.Pair] = {}
    for pair in pairs:
        if pair.memory in wanted and pair.other in readable:
            once.setdefault(frozenset((pair.memory, pair.other)), pair)
    return list(once.values())


def list_corrections(store: Store, request: ListCorrectionsRequest) -> ListCorrectionsResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        targets = corrected_as(tx, reader, request.target) if request.target else None
        logged = corrections.logged(tx, reader.audiences, targets)
        page = paging.paginate(logged, request.limit, request.page, ON_PAGE)
        return ListCorrectionsResponse(
            corrections=public_forms.corrections(tx, page.items),
            total=page.total,
            next_page=page.next_page,
        )


def corrected_as(tx: Transaction, reader: Reader, text: str) -> list[str]:
    """Every id under which the log may know a memory, an episode, an entity or a relation."""
    target = ids.bare(text)
    sources = statements.claims_in(tx, memories.holding(tx, [target]).values())
    directory = Directory(tx, reader)
    return [
        target,
        names.relation(target),
        *(claim.statement for claim in sources),
        *(each for root in directory.meanings(text) for each in directory.families.members(root)),
    ]


def _listed(
    tx: Transaction, selection: Selection, limit: int, page: int, default: int
) -> paging.Page[Memory]:
    offset, size = paging.bounds(limit, page, default)
    runs, total = memories.listed(tx, selection, offset, size)
    shown = public_forms.memories(tx, runs)
    if selection.known_at:
        # Only dates and successors have a history; today's links would be out of place.
        shown = tuple(replace(each, conflicts=(), supersedes=()) for each in shown)
    return paging.Page(shown, total, (page or 1) + 1 if offset + size < total else None)


def _related(tx: Transaction, reader: Reader, run: Run) -> list[Run]:
    """A memory's nearest successors and predecessors, and what contradicts it."""
    found: list[str] = []
    later, earlier = [run], [run.id]
    for _ in range(LINEAGE_STEPS):
        later = memories.get(tx, memories.holding(tx, [each.closed_by for each in later]).values())
        earlier = [each for _, each, _ in memories.closed_by(tx, earlier)]
        found += [*(each.id for each in later), *earlier]
    found += [pair.other for pair in public_forms.open_conflicts(tx, [run.id])]
    runs = memories.get(tx, [each for each in found if each != run.id])
    readable = [each for each in runs if each.audience in reader.audiences]
    return sorted(readable, key=lambda each: (each.valid_from, each.valid_to), reverse=True)


def _episodes_of(tx: Transaction, sources: Sequence[str]) -> list[str]:
    found = {each.id: each.episode for each in statements.get(tx, sources)}
    return [found[each] for each in sources]


def _corrections(
    tx: Transaction, reader: Reader, targets: Collection[str]
) -> tuple[Correction, ...]:
    return public_forms.corrections(tx, corrections.logged(tx, reader.audiences, targets))
