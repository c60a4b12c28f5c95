"""Rows in their public form. A memory's form is the same for everyone who may read it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from firsthand.errors import NotFound, quoted
from firsthand.messages.common import Anchor, Fingerprint, Repository
from firsthand.messages.memory import Correction, Entity, EntityType, Episode, Kind, Memory, Source
from firsthand_authority.access import scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import Amendment, Link, Run, Span, Standing, Statement
from firsthand_authority.model.timestamps import Stamp
from firsthand_authority.storage import anchors, conflicts, repositories, statements
from firsthand_authority.storage import corrections as stored_corrections
from firsthand_authority.storage import episodes as stored_episodes
from firsthand_authority.storage import memories as stored
from firsthand_authority.storage.transaction import Transaction

FACTS_ON_CARD = 20
NOWHERE = Repository()


def find_memory(tx: Transaction, reader: Reader, text: str) -> Run:
    """A repeat's id leads to its memory. What the reader may not see does not exist."""
    for run in stored.get(tx, stored.holding(tx, [ids.bare(text)]).values()):
        if run.audience in reader.audiences:
            return run
    raise NotFound(
        f"There is no memory {quoted(text)}.",
        "Give an id as `remember` or `recall` shows it.",
        reason="NO_SUCH_MEMORY",
    )


def find_episode(tx: Transaction, reader: Reader, text: str) -> Span:
    for span in stored_episodes.get(tx, [ids.bare(text)]):
        if span.audience in reader.audiences:
            return span
    raise NotFound(
        f"There is no episode {quoted(text)}.",
        "Give an id as a memory's source shows it, or search with `query`.",
        reason="NO_SUCH_EPISODE",
    )


def memories(tx: Transaction, runs: Sequence[Run]) -> tuple[Memory, ...]:
    if not runs:
        return ()
    audiences = {run.id: run.audience for run in runs}
    heads = {each.id: each for each in statements.get(tx, audiences)}
    origins = stored.origins(tx, audiences)
    successors = stored.holding(tx, [run.closed_by for run in runs])
    closed, opposed, links = defaultdict(list), defaultdict(list), defaultdict(list)
    for memory, earlier, audience in stored.closed_by(tx, audiences):
        if scopes.covers(audience, audiences[memory]):
            closed[memory].append(earlier)
    for pair in open_conflicts(tx, audiences):
        opposed[pair.memory].append(pair.other)
    for memory, link in anchors.of(tx, audiences):
        links[memory].append(link)
    anchored_in = {link.repository for found in links.values() for link in found}
    places = repositories.described(tx, anchored_in | {run.repository for run in runs})
    return tuple(
        Memory(
            id=run.id,
            kind=Kind(run.kind),
            text=heads[run.id].text,
            scope=scopes.scope_of(run.audience),
            confidence=run.confidence,
            valid_from=timestamps.moment(run.valid_from),
            valid_to=timestamps.ending(run.valid_to),
            superseded_by=successors.get(run.closed_by),
            source=source(heads[run.id], *origins[run.id]),
            recorded_at=timestamps.moment(heads[run.id].recorded_at),
            symptom=heads[run.id].symptom,
            applies_to=heads[run.id].applies_to,
            anchors=_anchors(links[run.id], places),
            tentative=bool(run.tentative),
            invalidated=run.standing == Standing.INVALIDATED,
            conflicts=tuple(opposed[run.id]),
            supersedes=tuple(closed[run.id]),
            repository=places.get(run.repository, NOWHERE).name,
            subject=heads[run.id].subject,
            relation=heads[run.id].relation,
            object=heads[run.id].object,
            source_count=run.sources,
        )
        for run in runs
    )


def source(statement: Statement, kind: str, ref: str) -> Source:
    return Source(episode=statement.episode, kind=kind, ref=ref, quote=statement.quote)


def open_conflicts(tx: Transaction, of: Collection[str] | None) -> list[conflicts.Pair]:
    """The pairs in which `other` still stands against `memory`, before all of its readers."""
    pairs = conflicts.linked(tx, of)
    if not pairs:
        return []
    involved = {each for pair in pairs for each in (pair.memory, pair.other)}
    runs = {run.id: run for run in stored.get(tx, involved)}
    kept = conflicts.both_kept(tx, involved)
    return [
        pair
        for pair in pairs
        if (pair.memory, pair.other) not in kept
        and _opposes(runs[pair.other], runs[pair.memory], tx.now)
    ]


def _opposes(other: Run, run: Run, now: Stamp) -> bool:
    return (
        other.standing == run.standing == Standing.LIVE
        and scopes.covers(other.audience, run.audience)
        and max(other.valid_from, run.valid_from) < min(other.valid_to, run.valid_to)
        and other.valid_to >= min(run.valid_to, now)
    )


def _anchors(links: Iterable[Link], places: dict[str, Repository]) -> tuple[Anchor, ...]:
    grouped = defaultdict(list)
    for link in links:
        grouped[link.repository, link.target].append(link)
    found = []
    for (repository, target), rows in grouped.items():
        surest = max(rows, key=lambda row: row.confidence)
        forms: dict[tuple[str, str], Fingerprint] = {}
        for row in rows:
            if row.digest:
                form = Fingerprint(digest=row.digest, commit=row.commit_id, path=row.path)
                forms.setdefault((row.digest, row.path), form)
        found.append(
            Anchor(
                repository=places.get(repository),
                target=target,
                derivation=surest.derivation,
                confidence=surest.confidence,
                fingerprints=tuple(forms.values()),
            )
        )
    return tuple(found)


def episodes(tx: Transaction, spans: Sequence[Span]) -> tuple[Episode, ...]:
    places = repositories.described(tx, {span.repository for span in spans})
    return tuple(
        Episode(
            id=span.id,
            summary=span.summary,
            excerpt=span.excerpt,
            ref=span.ref,
            occurred_at=timestamps.moment(span.occurred_at),
            state=span.extraction if span.standing == Standing.LIVE else span.standing,
            kind=span.kind,
            conversation=span.conversation,
            scope=scopes.scope_of(span.audience),
            repository=places.get(span.repository, NOWHERE).name,
            cause=span.cause,
            content_hash=span.content_hash,
            recorded_at=timestamps.moment(span.recorded_at),
        )
        for span in spans
    )


def corrections(tx: Transaction, logged: Sequence[Amendment]) -> tuple[Correction, ...]:
    undone = stored_corrections.undone(tx, [each.id for each in logged])
    return tuple(
        Correction(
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
    return Entity(
        id=root,
        name=name,
        type=next(types, EntityType.CONCEPT),
        aliases=tuple(aliases),
        repositories=tuple(repositories.described(tx, {row.repository for row in rows}).values()),
    )


def card(tx: Transaction, reader: Reader, directory: Directory, root: str, time: Stamp) -> Entity:
    members = directory.families.members(root)
    runs = stored.about(tx, members, reader.audiences, time, FACTS_ON_CARD + 1)
    return replace(
        entity(tx, directory, root),
        facts=memories(tx, runs[:FACTS_ON_CARD]),
        more_facts=len(runs) > FACTS_ON_CARD,
    )
