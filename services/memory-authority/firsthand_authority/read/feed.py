"""Serves the store's changes in order, for the gate to follow."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from firsthand.messages.feed import (
    Belief,
    ChangesRequest,
    ChangesResponse,
    FeedCursor,
    FeedEpisode,
    FeedMemory,
)
from firsthand.paging import MAX_LIMIT
from firsthand.rpc import context
from firsthand_authority.access.repositories import Joins
from firsthand_authority.derive.entities import Families
from firsthand_authority.model import records, timestamps
from firsthand_authority.model.records import ADOPTED, MANUAL, Memory, Standing
from firsthand_authority.read import public_forms
from firsthand_authority.read.reader_view import view_of
from firsthand_authority.storage import changes, episodes, memories, statements
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

PAGE = 500
LONGEST_WAIT_SECONDS = 300
# How soon a waiting call notices that its caller has gone.
WAKE_SECONDS = 2.0


def follow(store: Store, request: ChangesRequest) -> ChangesResponse:
    call = context.current()
    patience = min(request.wait_seconds, LONGEST_WAIT_SECONDS, call.remaining() - 1)
    deadline = time.monotonic() + patience
    while True:
        seen = store.writes
        with store.reading() as tx:
            page = _page(tx, request)
            if (
                page.cursor != request.cursor
                or time.monotonic() >= deadline
                or not call.is_active()
            ):
                return replace(page, view=view_of(tx, request) if request.caller else None)
        while store.writes == seen and call.is_active() and time.monotonic() < deadline:
            store.await_write(seen, min(WAKE_SECONDS, deadline - time.monotonic()))


def _page(tx: Transaction, request: ChangesRequest) -> ChangesResponse:
    epoch, head = changes.epoch(tx), changes.head(tx)
    asked = request.cursor or FeedCursor()
    continues = (
        request.may_continue and asked.epoch != epoch and changes.continues(epoch, asked.epoch)
    )
    start = asked.position if asked.epoch == epoch or continues else 0
    changed = changes.after(tx, start, min(max(request.limit, 0) or PAGE, MAX_LIMIT))
    cursor = FeedCursor(epoch=epoch, position=changed[-1][0] if changed else start)
    if continues and cursor.position < head:
        # A gate answers from a copy of the present epoch, and this one may still hold purged text.
        cursor, continues = replace(cursor, epoch=asked.epoch), False
    if not changed:
        return ChangesResponse(cursor=cursor, head=head, continues=continues)
    ids = [each for _, each in changed]
    found = memories.get(tx, ids)
    leads = [episode for episode in episodes.get(tx, ids) if _is_lead(tx, episode)]
    joins = Joins.of(tx)
    present = {memory.id for memory in found} | {episode.id for episode in leads}
    return ChangesResponse(
        memories=_memories(tx, found),
        episodes=tuple(
            FeedEpisode(
                episode=shown, audience=episode.audience, repository=joins.root(episode.repository)
            )
            for episode, shown in zip(leads, public_forms.episodes(tx, leads), strict=True)
        ),
        removed=tuple(each for each in ids if each not in present),
        cursor=cursor,
        more=cursor.position < head,
        head=head,
        continues=continues,
    )


def _is_lead(tx: Transaction, episode: records.Episode) -> bool:
    """An episode that only repeats its memory is none."""
    if episode.standing != Standing.LIVE or episode.kind in (MANUAL, *ADOPTED):
        return False
    return episode.kind != "import" or not statements.from_episodes(tx, [episode.id])


def _memories(tx: Transaction, found: Sequence[Memory]) -> tuple[FeedMemory, ...]:
    joins = Joins.of(tx)
    families = cache(lambda audience: Families.of(tx, joins.read_by(audience)))
    believed = memories.beliefs(tx, [memory.id for memory in found])
    successors = memories.holding(tx, [belief.closed_by for belief in believed])
    beliefs = defaultdict(list)
    for belief in believed:
        beliefs[belief.memory].append(belief)
    places = defaultdict(set)
    if repeated := [memory.id for memory in found if memory.sources > 1 and memory.repository]:
        for claim in statements.claims_in(tx, repeated):
            places[claim.memory].add(claim.repository)
    return tuple(
        FeedMemory(
            memory=shown,
            audience=memory.audience,
            repository=memory.repository,
            other_repositories=tuple(sorted(places[memory.id] - {memory.repository})),
            entities=tuple(
                dict.fromkeys(map(families(memory.audience).root, memory.entities.split()))
            ),
            beliefs=_beliefs(beliefs[memory.id], successors, timestamps.stamp(shown.recorded_at)),
        )
        for memory, shown in zip(found, public_forms.memories(tx, found), strict=True)
        if shown.recorded_at
    )


def _beliefs(
    held: Sequence[records.Belief], successors: dict[str, str], recorded_at: timestamps.Stamp
) -> tuple[Belief, ...]:
    if [belief.known_from for belief in held] == [recorded_at]:
        return ()
    return tuple(
        Belief(
            known_from=timestamps.moment(belief.known_from),
            valid_from=timestamps.moment(belief.valid_from),
            valid_to=timestamps.ending(belief.valid_to),
            superseded_by=successors.get(belief.closed_by),
            invalidated=belief.standing != Standing.LIVE,
        )
        for belief in held
    )
