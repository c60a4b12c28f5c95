"""What the gate follows: the store's changes, and one reader's view of it."""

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
    ReaderView,
    ReportConflictRequest,
    ReportConflictResponse,
)
from firsthand.paging import MAX_LIMIT
from firsthand.rpc import context
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import repositories
from firsthand_authority.derive.entities import Directory, Families
from firsthand_authority.model import records, timestamps
from firsthand_authority.model.records import GLOBAL, MANUAL, Report, Run, Standing
from firsthand_authority.read import public_forms
from firsthand_authority.storage import changes, conflicts, episodes, memories
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction

PAGE = 500
LONGEST_WAIT_SECONDS = 300
# How soon a waiting call notices that its caller has gone.
WAKE_SECONDS = 2.0
SNAPSHOT_PER_SCOPE = 12
CARDS = 3


def follow(store: Store, request: ChangesRequest) -> ChangesResponse:
    repositories.recognise(store, request.caller)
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
                return replace(page, view=_view(tx, request) if request.caller else None)
        while store.writes == seen and call.is_active() and time.monotonic() < deadline:
            store.await_write(seen, min(WAKE_SECONDS, deadline - time.monotonic()))


def _page(tx: Transaction, request: ChangesRequest) -> ChangesResponse:
    epoch, head = changes.epoch(tx), changes.head(tx)
    start = request.cursor.position if request.cursor and request.cursor.epoch == epoch else 0
    changed = changes.after(tx, start, min(max(request.limit, 0) or PAGE, MAX_LIMIT))
    cursor = FeedCursor(epoch=epoch, position=changed[-1][0] if changed else start)
    if not changed:
        return ChangesResponse(cursor=cursor, head=head)
    ids = [each for _, each in changed]
    runs = memories.get(tx, ids)
    spans = [
        span
        for span in episodes.get(tx, ids)
        if span.standing == Standing.LIVE and span.kind != MANUAL
    ]
    present = {run.id for run in runs} | {span.id for span in spans}
    return ChangesResponse(
        memories=_memories(tx, runs),
        episodes=tuple(
            FeedEpisode(episode=episode, audience=span.audience, repository=span.repository)
            for span, episode in zip(spans, public_forms.episodes(tx, spans), strict=True)
        ),
        removed=tuple(each for each in ids if each not in present),
        cursor=cursor,
        more=cursor.position < head,
        head=head,
    )


def _memories(tx: Transaction, runs: Sequence[Run]) -> tuple[FeedMemory, ...]:
    families = cache(lambda audience: Families.of(tx, {GLOBAL, audience}))
    believed = memories.beliefs(tx, [run.id for run in runs])
    successors = memories.holding(tx, [belief.closed_by for belief in believed])
    beliefs = defaultdict(list)
    for belief in believed:
        beliefs[belief.memory].append(belief)
    return tuple(
        FeedMemory(
            memory=memory,
            audience=run.audience,
            repository=run.repository,
            entities=tuple(dict.fromkeys(map(families(run.audience).root, run.entities.split()))),
            beliefs=_beliefs(beliefs[run.id], successors, timestamps.stamp(memory.recorded_at)),
        )
        for run, memory in zip(runs, public_forms.memories(tx, runs), strict=True)
        if memory.recorded_at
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


def _view(tx: Transaction, request: ChangesRequest) -> ReaderView:
    reader = scopes.reader(tx, request, request.scope)
    directory = Directory(tx, reader)
    named = directory.named_in(request.query[: limits.QUERY])[:CARDS] if request.query else []
    as_of = timestamps.stamp(request.as_of) if request.as_of else tx.now
    return ReaderView(
        audiences=reader.audiences,
        repository=reader.repository,
        snapshot=snapshot(tx, reader),
        entities=tuple(public_forms.card(tx, reader, directory, root, as_of) for root in named),
    )


def snapshot(tx: Transaction, reader: Reader) -> tuple[str, ...]:
    """Each scope's best: this repository's, then those of none, then others' that apply here."""
    room = dict.fromkeys(reader.audiences, SNAPSHOT_PER_SCOPE)
    chosen: list[str] = []
    for repository in dict.fromkeys((reader.repository, "", None)):
        # One busy repository must leave room for what holds everywhere.
        share = SNAPSHOT_PER_SCOPE * 2 // 3 if repository else SNAPSHOT_PER_SCOPE
        for audience in (each for each in reader.audiences if room[each]):
            best = memories.most_useful(tx, audience, repository, share)
            new = [each for each in best if each not in chosen][: room[audience]]
            room[audience] -= len(new)
            chosen += new
    return tuple(chosen)


def report_conflict(store: Store, request: ReportConflictRequest) -> ReportConflictResponse:
    reason = limits.admitted(request.reason, limits.REASON, "reason")
    with store.writing() as tx:
        held = memories.holding(tx, [request.first, request.second])
        runs = memories.get(tx, sorted(held.values()))
        if len(runs) != 2:
            return ReportConflictResponse(linked=False)
        first, second = runs
        shared = GLOBAL in (first.audience, second.audience) or first.audience == second.audience
        if not shared or any(pair.other == second.id for pair in conflicts.linked(tx, [first.id])):
            return ReportConflictResponse(linked=False)
        tx.insert(Report(first.id, second.id, reason, tx.now))
        tx.touched.update([first.id, second.id])
        return ReportConflictResponse(linked=True)
