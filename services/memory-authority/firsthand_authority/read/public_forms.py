"""Turns records into the API's messages. A memory's message is the same for all its readers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from firsthand.anchors import MOVED
from firsthand.errors import NotFound, quoted
from firsthand.messages import common
from firsthand.messages import memory as public
from firsthand.messages.common import Fingerprint, Repository
from firsthand.messages.memory import Entity, EntityType, Kind, Source
from firsthand_authority.access import scopes
from firsthand_authority.access.repositories import Joins
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import (
    Anchor,
    Correction,
    Episode,
    Memory,
    Standing,
    Statement,
)
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import anchors, conflicts, repositories, statements
from firsthand_authority.storage import corrections as stored_corrections
from firsthand_authority.storage import episodes as stored_episodes
from firsthand_authority.storage import memories as stored
from firsthand_authority.storage.transaction import Transaction

FACTS_ON_CARD = 20
NOWHERE = Repository()


def find_memory(tx: Transaction, reader: Reader, text: str) -> Memory:
    """Finds a memory by any of its statements' ids. It must be in the reader's scopes."""
    for memory in stored.get(tx, stored.holding(tx, [ids.bare(text)]).values()):
        if memory.audience in reader.audiences:
            return memory
    raise NotFound(
        f"There is no memory {quoted(text)}.",
        "Give an id as `remember` or `recall` shows it.",
        reason="NO_SUCH_MEMORY",
    )


def find_episode(tx: Transaction, reader: Reader, text: str) -> Episode:
    for episode in stored_episodes.get(tx, [ids.bare(text)]):
        if episode.audience in reader.audiences:
            return episode
    raise NotFound(
        f"There is no episode {quoted(text)}.",
        "Give an id as a memory's source shows it, or search with `query`.",
        reason="NO_SUCH_EPISODE",
    )


def memories(tx: Transaction, found: Sequence[Memory]) -> tuple[public.Memory, ...]:
    if not found:
        return ()
    audiences = {memory.id: memory.audience for memory in found}
    heads = {each.id: each for each in statements.get(tx, audiences)}
    origins = stored.origins(tx, audiences)
    successors = stored.holding(tx, [memory.closed_by for memory in found])
    closed, opposed, anchored = defaultdict(list), defaultdict(list), defaultdict(list)
    for memory_id, earlier, audience in stored.closed_by(tx, audiences):
        if scopes.covers(audience, audiences[memory_id]):
            closed[memory_id].append(earlier)
    for pair in open_conflicts(tx, audiences):
        opposed[pair.memory].append(pair.other)
    for memory_id, anchor in anchors.of(tx, audiences):
        anchored[memory_id].append(anchor)
    joins = Joins.of(tx)
    anchored_in = {joins.root(anchor.repository) for rows in anchored.values() for anchor in rows}
    places = joins.described(tx, anchored_in | {memory.repository for memory in found})
    return tuple(
        public.Memory(
            id=memory.id,
            kind=Kind(memory.kind),
            text=heads[memory.id].text,
            scope=scopes.scope_of(memory.audience),
            confidence=memory.confidence,
            valid_from=timestamps.moment(memory.valid_from),
            valid_to=timestamps.ending(memory.valid_to),
            superseded_by=successors.get(memory.closed_by),
            source=source(heads[memory.id], *origins[memory.id]),
            recorded_at=timestamps.moment(heads[memory.id].recorded_at),
            symptom=heads[memory.id].symptom,
            applies_to=heads[memory.id].applies_to,
            anchors=_anchors(anchored[memory.id], places, joins),
            tentative=bool(memory.tentative),
            invalidated=memory.standing == Standing.INVALIDATED,
            conflicts=tuple(opposed[memory.id]),
            supersedes=tuple(closed[memory.id]),
            repository=places.get(memory.repository, NOWHERE).name,
            subject=heads[memory.id].subject,
            relation=heads[memory.id].relation,
            object=heads[memory.id].object,
            source_count=memory.sources,
        )
        for memory in found
    )


def source(statement: Statement, kind: str, ref: str, member: str) -> Source:
    return Source(
        episode=statement.episode, kind=kind, ref=ref, quote=statement.quote, member=member
    )


def open_conflicts(tx: Transaction, of: Collection[str] | None) -> list[conflicts.Pair]:
    """Unsettled conflicts, where everyone who may read `memory` may also read `other`."""
    pairs = conflicts.linked(tx, of)
    if not pairs:
        return []
    involved = {each for pair in pairs for each in (pair.memory, pair.other)}
    by_id = {memory.id: memory for memory in stored.get(tx, involved)}
    kept = conflicts.both_kept(tx, involved)
    return [
        pair
        for pair in pairs
        if (pair.memory, pair.other) not in kept
        and _opposes(by_id[pair.other], by_id[pair.memory], tx.now)
    ]


def _opposes(other: Memory, memory: Memory, now: Stamp) -> bool:
    return (
        other.standing == memory.standing == Standing.LIVE
        and scopes.covers(other.audience, memory.audience)
        and max(other.valid_from, memory.valid_from) < min(other.valid_to, memory.valid_to)
        and other.valid_to >= min(memory.valid_to, now)
    )


def _anchors(
    stored_anchors: Iterable[Anchor], places: dict[str, Repository], joins: Joins
) -> tuple[common.Anchor, ...]:
    grouped = defaultdict(list)
    for anchor in stored_anchors:
        grouped[joins.root(anchor.repository), anchor.target].append(anchor)
    found = []
    for (repository, target), rows in grouped.items():
        if rows[-1].derivation == MOVED:
            continue
        surest = max(rows, key=lambda row: row.confidence)
        forms: dict[tuple[str, str], Fingerprint] = {}
        for row in rows:
            if row.digest:
                form = Fingerprint(digest=row.digest, commit=row.commit_id, path=row.path)
                forms.setdefault((row.digest, row.path), form)
        found.append(
            common.Anchor(
                repository=places.get(repository),
                target=target,
                derivation=surest.derivation,
                confidence=surest.confidence,
                fingerprints=tuple(forms.values()),
            )
        )
    return tuple(found)


def episodes(tx: Transaction, found: Sequence[Episode]) -> tuple[public.Episode, ...]:
    places = repositories.described(tx, {episode.repository for episode in found})
    return tuple(
        public.Episode(
            id=episode.id,
            summary=episode.summary,
            excerpt=episode.excerpt,
            ref=episode.ref,
            occurred_at=timestamps.moment(episode.occurred_at),
            state=episode.extraction if episode.standing == Standing.LIVE else episode.standing,
            kind=episode.kind,
            conversation=episode.conversation,
            scope=scopes.scope_of(episode.audience),
            repository=places.get(episode.repository, NOWHERE).name,
            cause=episode.cause,
            content_hash=episode.content_hash,
            recorded_at=timestamps.moment(episode.recorded_at),
            member=episode.member,
        )
        for episode in found
    )


def corrections(tx: Transaction, logged: Sequence[Correction]) -> tuple[public.Correction, ...]:
    undone = stored_corrections.undone(tx, [each.id for each in logged])
    return tuple(
        public.Correction(
            id=each.id,
            action=each.action,
            target=each.target,
            summary=each.summary,
            reason=each.reason,
            user=each.user,
            machine=each.machine,
            made_at=timestamps.moment(each.made_at),
            undone_by=undone.get(each.id),
        )
        for each in logged
    )


def entity(tx: Transaction, directory: Directory, root: str) -> Entity:
    """A card without facts."""
    rows = directory.names(root)
    spellings: dict[str, str] = {}
    for row in rows:
        spellings.setdefault(row.key, row.name)
    name, *aliases = spellings.values() or [root]
    types = (EntityType(row.type) for row in rows if row.type != EntityType.CONCEPT)
    joins = Joins.of(tx)
    places = joins.described(tx, {joins.root(row.repository) for row in rows})
    return Entity(
        id=root,
        name=name,
        type=next(types, EntityType.CONCEPT),
        aliases=tuple(aliases),
        repositories=tuple(places[each] for each in sorted(places)),
    )


def card(tx: Transaction, reader: Reader, directory: Directory, root: str, time: Stamp) -> Entity:
    members = directory.families.members(root)
    found = stored.about(tx, members, reader.audiences, time, FACTS_ON_CARD + 1)
    return replace(
        entity(tx, directory, root),
        facts=memories(tx, found[:FACTS_ON_CARD]),
        more_facts=len(found) > FACTS_ON_CARD,
    )
