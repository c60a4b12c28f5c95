"""Stores episodes from transcripts, run logs and notes, once each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial

from firsthand.errors import BadInput, quoted
from firsthand.messages.memory import AddEpisodesRequest, AddEpisodesResponse, NewEpisode, Scope
from firsthand.rpc import context
from firsthand_authority.access import limits, members, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive import repositories
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import Episode, Extraction, Standing
from firsthand_authority.storage import audit, changes, episodes, erasure
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import remember

SEED = "seed"
KINDS = ("transcript", "run", SEED)


class Outcome(Enum):
    ADDED = auto()
    EXTENDED = auto()
    UNCHANGED = auto()
    SUPPRESSED = auto()


def add_episodes(store: Store, request: AddEpisodesRequest) -> AddEpisodesResponse:
    limits.within(len(request.episodes), limits.EPISODES_IN_BATCH, "episodes", "items")
    batch = [admitted(new, KINDS) for new in request.episodes]
    with store.writing() as tx:
        repository_id = cache(partial(repositories.learn, tx))
        reader = scopes.reader(tx, request)
        results = [
            _take(tx, new, record(tx, reader, request, new, repository_id(new.repository)))
            for new in batch
        ]
        counts = Counter(outcome for outcome, _ in results)
        if stored := counts[Outcome.ADDED] + counts[Outcome.EXTENDED]:
            audit.note(tx, reader.member, "ingest", f"episodes: {stored}")
        return AddEpisodesResponse(
            added=counts[Outcome.ADDED],
            extended=counts[Outcome.EXTENDED],
            unchanged=counts[Outcome.UNCHANGED],
            suppressed=counts[Outcome.SUPPRESSED],
            ids=tuple(episode for _, episode in results),
            # One member's purge must not make all the others send their transcripts again.
            epoch=changes.origin(changes.epoch(tx)),
        )


def admitted(new: NewEpisode, kinds: Sequence[str]) -> NewEpisode:
    if new.kind not in kinds:
        raise BadInput(f"An episode's kind is {quoted(new.kind)}.", f"Use: {', '.join(kinds)}.")
    for name in ("key", "conversation", "ref", "content_hash"):
        limits.within(len(getattr(new, name)), limits.POINTER, name)
    excerpt = limits.admitted(new.excerpt, limits.EXCERPT, "excerpt")
    if not (new.key and new.ref and excerpt):
        raise BadInput("An episode lacks its `key`, `ref` or `excerpt`.", "Give all three.")
    return replace(
        new,
        excerpt=excerpt,
        summary=limits.admitted(new.summary, limits.SUMMARY, "summary")
        or remember.summarised(excerpt),
        content_hash=new.content_hash or ids.digest(excerpt),
    )


def record(
    tx: Transaction, reader: Reader, request: scopes.Scoped, new: NewEpisode, repository: str
) -> Episode:
    container = reader.container if request.container else scopes.container_of("", repository)
    # An episode from outside any repository has no container, and must not become global for that.
    scope = Scope.USER if new.scope == Scope.CONTAINER and not container else new.scope
    # A conversation is its member's own business until they say otherwise.
    if reader.member and (not scope or (scope == Scope.GLOBAL and _is_withheld(tx, reader, new))):
        scope = Scope.USER
    audience = replace(reader, container=container).audience(scope)
    return Episode(
        id=ids.make(ids.EPISODE, audience, new.key, ids.digest(new.excerpt)),
        key=new.key,
        kind=new.kind,
        conversation=new.conversation,
        ref=new.ref,
        content_hash=new.content_hash,
        occurred_at=min(timestamps.stamp(new.occurred_at or reader.asked_at), tx.now),
        recorded_at=tx.now,
        audience=audience,
        repository=repository,
        standing=Standing.LIVE,
        extraction=Extraction.PENDING,
        cause="",
        attempts=0,
        summary=new.summary,
        excerpt=new.excerpt,
        member=reader.member,
    )


def _is_withheld(tx: Transaction, reader: Reader, new: NewEpisode) -> bool:
    """The owner's laptops send everything again once there is a team, and old ones say global."""
    own = members.private(reader.member)
    is_owners = context.current().principal is None
    return is_owners and any(each.audience == own for each in episodes.with_key(tx, new.key))


def _take(tx: Transaction, new: NewEpisode, episode: Episode) -> tuple[Outcome, str]:
    versions = [
        each for each in episodes.with_key(tx, episode.key) if each.audience == episode.audience
    ]
    if any(each.standing == Standing.INVALIDATED for each in versions) or erasure.forbids(
        tx, episode, new.repository.aliases if new.repository else ()
    ):
        return Outcome.SUPPRESSED, ""
    for old in versions:
        if old.excerpt == episode.excerpt:
            if old.conversation == episode.conversation:
                # The file may have moved, or a seed file gone back to its earlier text.
                _outdate(tx, [each for each in versions if each is not old], episode)
                moved = replace(old, ref=episode.ref, content_hash=episode.content_hash)
                episodes.update(tx, old, replace(moved, standing=Standing.LIVE))
            return Outcome.UNCHANGED, old.id
    # A transcript only grows, where a seed file's section may be cut short on purpose.
    for old in versions if episode.kind != SEED else ():
        if old.excerpt.startswith(episode.excerpt):
            return Outcome.UNCHANGED, old.id
        if episode.excerpt.startswith(old.excerpt):
            episodes.update(tx, old, replace(episode, id=old.id, recorded_at=old.recorded_at))
            return Outcome.EXTENDED, old.id
    _outdate(tx, versions, episode)
    return Outcome.ADDED, add(tx, episode).id


def add(tx: Transaction, episode: Episode) -> Episode:
    """An episode that has moved to another scope keeps its id, so a new one may need another."""
    while not episodes.add(tx, episode):
        episode = replace(episode, id=ids.make(ids.EPISODE, episode.id))
    return episode


def _outdate(tx: Transaction, versions: Sequence[Episode], current: Episode) -> None:
    """Marks the earlier versions of an edited note as outdated. A transcript's all stay live."""
    for old in versions:
        if old.kind == SEED and old.conversation == current.conversation:
            episodes.update(tx, old, replace(old, standing=Standing.OUTDATED))
