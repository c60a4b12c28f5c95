"""Answers `episodes`: finds episodes, or traces a memory or an entity back to them."""

from collections.abc import Sequence

from firsthand import paging
from firsthand.errors import BadInput
from firsthand.messages import memory as public
from firsthand.messages.memory import (
    EpisodesRequest,
    EpisodesResponse,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids
from firsthand_authority.model.records import Memory, Standing
from firsthand_authority.model.timestamps import FOREVER
from firsthand_authority.read import public_forms
from firsthand_authority.read.corrections import corrections_of
from firsthand_authority.read.memories import ON_PAGE, episodes_of, listed, related
from firsthand_authority.storage import (
    episodes,
    memories,
    statements,
    words,
)
from firsthand_authority.storage.memories import Selection
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

EPISODES_ON_PAGE = 10


def trace(store: Store, request: EpisodesRequest) -> EpisodesResponse:
    """Answers by whichever one of `id`, `entity`, `memory` and `query` was given."""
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
        if request.keys and not given:
            return _with_keys(tx, reader, request.keys)
        return _searched(tx, reader, request)


def _with_keys(tx: Transaction, reader: Reader, keys: Sequence[str]) -> EpisodesResponse:
    limits.within(len(keys), limits.EPISODES_IN_BATCH, "keys", "items")
    found = [
        episode
        for key in dict.fromkeys(keys)
        for episode in episodes.with_key(tx, key)
        if episode.audience in reader.audiences and episode.standing == Standing.LIVE
    ]
    return EpisodesResponse(episodes=public_forms.episodes(tx, found), total=len(found))


def _opened(tx: Transaction, reader: Reader, episode_id: str) -> EpisodesResponse:
    episode = public_forms.find_episode(tx, reader, episode_id)
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, [episode]),
        total=1,
        memories=public_forms.memories(tx, _learned_from(tx, [episode.id])),
        corrections=corrections_of(tx, reader, [episode.id]),
    )


def _of_memory(
    tx: Transaction, reader: Reader, request: EpisodesRequest, memory_id: str
) -> EpisodesResponse:
    memory = public_forms.find_memory(tx, reader, memory_id)
    sources = [claim.statement for claim in statements.claims_in(tx, [memory.id])]
    page = paging.paginate(sources, request.limit, request.page, EPISODES_ON_PAGE)
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, episodes.get(tx, episodes_of(tx, page.items))),
        total=page.total,
        next_page=page.next_page,
        memories=_dated(tx, reader, request, [memory, *related(tx, reader, memory)]),
        corrections=corrections_of(tx, reader, sources),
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
    page = listed(tx, selection, request.limit, request.page, EPISODES_ON_PAGE)
    sources = episodes_of(tx, [memory.id for memory in page.items])
    return EpisodesResponse(
        episodes=public_forms.episodes(tx, episodes.get(tx, sources)),
        total=page.total,
        next_page=page.next_page,
        memories=page.items,
        entity=public_forms.entity(tx, directory, root),
        corrections=corrections_of(tx, reader, selection.entities),
    )


def _searched(tx: Transaction, reader: Reader, request: EpisodesRequest) -> EpisodesResponse:
    query = limits.tidied(request.query, limits.QUERY, "query")
    times = reader.date(request.as_of, FOREVER), reader.date(request.known_at, FOREVER)
    every = words.expression(query, every=True) if query else None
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


def _learned_from(tx: Transaction, episode_ids: Sequence[str]) -> list[Memory]:
    stated = [each for episode in episode_ids for each in statements.from_episodes(tx, [episode])]
    held = memories.holding(tx, stated)
    return memories.get(tx, [held[each] for each in stated])


def _dated(
    tx: Transaction, reader: Reader, request: EpisodesRequest, found: Sequence[Memory]
) -> tuple[public.Memory, ...]:
    """Those of some memories that held at the request's dates, as they were then known."""
    if not (found and (request.as_of or request.known_at)):
        return public_forms.memories(tx, found)
    selection = Selection(
        reader.audiences,
        ids=[memory.id for memory in found],
        holding_at=reader.date(request.as_of),
        known_at=reader.date(request.known_at),
    )
    return listed(tx, selection, paging.MAX_LIMIT, 1, ON_PAGE).items
