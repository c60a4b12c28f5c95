"""Keeps memories in step with texts whose source is outside the store (`adopt`, `import`).

A text is known by its key. While its episode is live, sending it again leaves its memory as people
have corrected it. When it leaves its source, the episode is outdated and a correction ends the
memory, unless a new text supersedes it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from firsthand.errors import BadInput
from firsthand.messages.adoption import AdoptedText, AdoptTextsRequest, AdoptTextsResponse
from firsthand.messages.corrections import CorrectAction
from firsthand.messages.memory import NewEpisode
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import repositories, timeline, update
from firsthand_authority.model import edits, ids, timestamps
from firsthand_authority.model.records import (
    ADOPTED,
    FROM_FILES,
    WITHOUT_MODEL,
    Change,
    Correction,
    Effect,
    Episode,
    Extraction,
    Memory,
    Standing,
)
from firsthand_authority.model.timestamps import FOREVER, Stamp
from firsthand_authority.storage import audit, changes, episodes, erasure, memories, statements
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import episodes as intake
from firsthand_authority.write import remember
from firsthand_authority.write.remember import Fact

# Another tool's model wrote most imported memories, and its evidence does not come with them.
IMPORTED_CONFIDENCE = 0.7
# The `content_hash` of an episode whose source says that it has ended begins with this.
ENDED = "ended "


@dataclass(frozen=True)
class Arrival:
    given: AdoptedText
    episode: Episode
    fact: Fact | None
    statement: str = ""


@dataclass
class Batch:
    tx: Transaction
    reader: Reader
    counts: Counter[str] = field(default_factory=Counter)
    new: list[Arrival] = field(default_factory=list)
    ending: list[Arrival] = field(default_factory=list)
    """Those whose source has newly given them an end."""
    statements: dict[str, str] = field(default_factory=dict)
    """By key."""


def adopt_texts(store: Store, request: AdoptTextsRequest) -> AdoptTextsResponse:
    limits.within(len(request.texts), limits.ADOPTED_IN_BATCH, "texts", "items")
    admitted = [(each, *_admitted(each)) for each in request.texts]
    with store.writing() as tx:
        repository_id = cache(partial(repositories.learn, tx))
        places = [repository_id(new.repository) for _, new, _ in admitted]
        batch = Batch(tx, scopes.reader(tx, request))
        for (given, new, fact), place in zip(admitted, places, strict=True):
            episode = intake.record(tx, batch.reader, request, new, place)
            _take(batch, Arrival(given, replace(episode, extraction=Extraction.DONE), fact))
        _state(batch, _outdate(batch, request.removed))
        for arrival in batch.ending:
            _end_as_written(batch, arrival)
        if changed := batch.counts["added"] + batch.counts["ended"]:
            audit.note(tx, batch.reader.member, "adopt", f"texts: {changed}")
        held = memories.holding(tx, batch.statements.values())
        stated = (batch.statements.get(new.key, "") for _, new, _ in admitted)
        return AdoptTextsResponse(
            ids=tuple(held.get(each, "") for each in stated),
            epoch=changes.epoch(tx),
            added=batch.counts["added"],
            unchanged=batch.counts["unchanged"],
            suppressed=batch.counts["suppressed"],
            superseded=batch.counts["superseded"],
            ended=batch.counts["ended"],
        )


def _admitted(given: AdoptedText) -> tuple[NewEpisode, Fact | None]:
    new = intake.admitted(given.episode or NewEpisode(), WITHOUT_MODEL)
    if given.valid_to:
        new = replace(new, content_hash=ENDED + given.superseded_by)
    if not given.text:
        if new.kind in ADOPTED:
            raise BadInput(f"A text of the kind {new.kind} lacks its `text`.", "Give it.")
        return new, None
    fact = Fact(
        text=given.text,
        kind=given.kind,
        confidence=1.0 if new.kind in ADOPTED else IMPORTED_CONFIDENCE,
        tentative=given.tentative,
        symptom=given.symptom,
        applies_to=given.applies_to,
        subject=given.subject,
        relation=given.relation,
        object=given.object,
    )
    return new, remember.admitted(fact)


def _take(batch: Batch, arrival: Arrival) -> None:
    tx, episode, fact = batch.tx, arrival.episode, arrival.fact
    versions = [it for it in episodes.with_key(tx, episode.key) if it.audience == episode.audience]
    live = next((each for each in versions if each.standing == Standing.LIVE), None)
    if live and _has_ended(live) and not _has_ended(episode):
        # It holds again, as a new memory.
        episodes.update(tx, live, replace(live, standing=Standing.OUTDATED))
        live = None
    if _is_forbidden(tx, arrival, versions) and not live:
        batch.counts["suppressed"] += 1
        return
    if live:
        moved = replace(episode, id=live.id, occurred_at=live.occurred_at, member=live.member)
        episodes.update(tx, live, replace(moved, recorded_at=live.recorded_at))
        statement = ids.make(ids.MEMORY, live.id)
    else:
        episode = replace(
            episode, id=ids.make(ids.EPISODE, episode.audience, episode.key, str(len(versions)))
        )
        # A text that comes back holds from now, whatever its date.
        episode = replace(episode, occurred_at=tx.now) if versions else episode
        episode = intake.add(tx, episode)
        statement = ids.make(ids.MEMORY, episode.id)
    batch.counts["unchanged" if live else "added"] += 1
    if fact:
        arrival = replace(arrival, episode=episode, statement=statement)
        batch.statements[episode.key] = statement
        batch.new += [] if live else [arrival]
        if _has_ended(episode) and not (live and live.content_hash == episode.content_hash):
            batch.ending.append(arrival)


def _has_ended(episode: Episode) -> bool:
    return episode.content_hash.startswith(ENDED)


def _is_forbidden(tx: Transaction, arrival: Arrival, versions: Sequence[Episode]) -> bool:
    episode, given = arrival.episode, arrival.given.episode
    aliases = given.repository.aliases if given and given.repository else ()
    digest = timeline.text_digest(arrival.fact.text) if arrival.fact else ""
    return (
        any(each.standing == Standing.INVALIDATED for each in versions)
        or erasure.forbids(tx, episode, aliases)
        or bool(digest and statements.was_invalidated(tx, digest, episode.audience))
    )


def _outdate(batch: Batch, keys: Sequence[str]) -> list[Episode]:
    """Returns the episodes that stated a memory."""
    tx, reader = batch.tx, batch.reader
    here = reader.joins.members(reader.repository)
    gone = [
        episode
        for key in dict.fromkeys(keys)
        for episode in episodes.with_key(tx, key)
        if episode.standing == Standing.LIVE and episode.kind in (*FROM_FILES, "commit")
        if episode.audience in reader.audiences and episode.repository in here
    ]
    for episode in gone:
        episodes.update(tx, episode, replace(episode, standing=Standing.OUTDATED))
    batch.counts["ended"] += sum(each.kind not in ADOPTED for each in gone)
    return [each for each in gone if each.kind in ADOPTED]


def _state(batch: Batch, gone: Sequence[Episode]) -> None:
    """Records the new texts' statements, and ends the memories of those that have gone."""
    tx = batch.tx
    earlier = edits.paired(gone, [each.episode for each in batch.new])
    replaced = set()
    for arrival in batch.new:
        fact = arrival.fact or Fact(text="")
        if (old := earlier.get(arrival.episode.id)) and (memory := _as_corrected(tx, old)):
            start = timestamps.moment(max(tx.now, memory.valid_from))
            fact = replace(fact, valid_from=start, supersedes=memory.id)
            # A proposal supersedes nothing, so the old text is ended as a removed one is.
            replaced.update([] if fact.tentative else [old.id])
        remember.state(tx, fact, arrival.episode, arrival.statement)
    update.refresh(tx, [each.statement for each in batch.new])
    batch.counts["superseded"] = len(replaced)
    for episode in (each for each in gone if each.id not in replaced):
        statement = ids.make(ids.MEMORY, episode.id)
        if not _is_still_written(tx, statement):
            batch.counts["ended"] += _end(batch, statement, tx.now, "", "It has left its file.")


def _memory(tx: Transaction, statement: str) -> Memory | None:
    return next(iter(memories.get(tx, memories.holding(tx, [statement]).values())), None)


def _as_corrected(tx: Transaction, episode: Episode) -> Memory | None:
    """The episode's memory, or what someone has replaced it with, if that still holds."""
    memory = _memory(tx, ids.make(ids.MEMORY, episode.id))
    while memory and any(it.correction for it in statements.get(tx, [memory.closed_by])):
        later = _memory(tx, memory.closed_by)
        memory = later if later and later.valid_from > memory.valid_from else None
    holds = memory and memory.holds_at(max(tx.now, memory.valid_from))
    return memory if holds and memory and memory.audience == episode.audience else None


def _is_still_written(tx: Transaction, statement: str) -> bool:
    """Whether another adopted text says the same, perhaps in other spacing or letter case."""
    claims = statements.claims_in(tx, memories.holding(tx, [statement]).values())
    stated = statements.get(tx, [claim.statement for claim in claims])
    sources = episodes.get(tx, [each.episode for each in stated])
    return any(each.kind in ADOPTED and each.standing == Standing.LIVE for each in sources)


def _end_as_written(batch: Batch, arrival: Arrival) -> None:
    given, now = arrival.given, batch.tx.now
    end = timestamps.stamp(given.valid_to) if given.valid_to else now
    stored = episodes.with_key(batch.tx, given.superseded_by) if given.superseded_by else []
    heirs = [
        ids.make(ids.MEMORY, each.id)
        for each in stored
        if each.standing == Standing.LIVE and each.audience == arrival.episode.audience
    ]
    successor = next(iter(memories.holding(batch.tx, heirs)), "")
    _end(batch, arrival.statement, end, successor, "Its source says that it no longer holds.")


def _end(batch: Batch, statement: str, end: Stamp, successor: str, reason: str) -> bool:
    tx, reader = batch.tx, batch.reader
    memory = _memory(tx, statement)
    if not memory or memory.standing != Standing.LIVE:
        return False
    if memory.valid_to < FOREVER and (memory.closed_by or not successor):
        return False
    end = max(end, memory.valid_from)
    correction = Correction(
        id=ids.make(ids.CORRECTION, statement, tx.now),
        action=CorrectAction.REDATE,
        target=memory.id,
        summary=f"Dated {memory.id} until {timestamps.shown(end)}.",
        reason=reason,
        user=reader.user,
        machine=reader.machine,
        audience=statements.get(tx, [statement])[0].audience,
        made_at=tx.now,
    )
    tx.insert(correction)
    stated = [claim.statement for claim in statements.claims_in(tx, [memory.id])]
    for each in stated:
        tx.insert(Effect(correction.id, Change.END, each, successor, end))
    update.refresh(tx, stated)
    return True
