"""What extraction needs from the store: its queue, related memories, and a place for its facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from firsthand.errors import BadInput
from firsthand.messages.memory import Memory
from firsthand_authority.access import limits
from firsthand_authority.access.repositories import Joins
from firsthand_authority.derive import timeline, update
from firsthand_authority.derive.entities import Named
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import GLOBAL, Episode, Extraction, Standing
from firsthand_authority.read import public_forms
from firsthand_authority.storage import episodes, erasure, memories, statements, words
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import remember
from firsthand_authority.write.remember import Fact

__all__ = [
    "Fact",
    "Named",
    "Outcome",
    "Pending",
    "complete",
    "fail",
    "next_pending",
    "related",
    "waiting",
]

# Short words are mostly grammar, and would match every memory.
SHORTEST_TELLING_WORD = 4
MOST_AUTHORITIES = 64


@dataclass(frozen=True)
class Pending:
    id: str
    kind: str
    excerpt: str
    summary: str
    occurred_at: datetime
    repository: str
    attempts: int


@dataclass(frozen=True)
class Outcome:
    """The ids of the memories stored, and why each other fact was not."""

    stored: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


def waiting(store: Store) -> list[str]:
    """The oldest episodes that wait, enough for each authority to find one without a lease."""
    with store.reading() as tx:
        return episodes.oldest_pending(tx, MOST_AUTHORITIES)


def next_pending(store: Store, among: Sequence[str] | None = None) -> Pending | None:
    """The oldest episode that waits."""
    ids = waiting(store)[:1] if among is None else among
    with store.reading() as tx:
        episode = next(filter(_waits, episodes.get(tx, ids)), None)
        if episode is None:
            return None
        return Pending(
            id=episode.id,
            kind=episode.kind,
            excerpt=episode.excerpt,
            summary=episode.summary,
            occurred_at=timestamps.moment(episode.occurred_at),
            repository=public_forms.episodes(tx, [episode])[0].repository,
            attempts=episode.attempts,
        )


def related(store: Store, pending: Pending, limit: int = 12) -> tuple[Memory, ...]:
    """Current memories that share the episode's words, and that all of its readers may see."""
    counts = Counter(word.strip(".,:;()'\"`") for word in pending.excerpt.lower().split())
    telling = [word for word in counts if len(word) >= SHORTEST_TELLING_WORD]
    telling.sort(key=lambda word: counts[word] * len(word), reverse=True)
    expression = words.expression(" ".join(telling), every=False)
    with store.reading() as tx:
        own = next((episode.audience for episode in episodes.get(tx, [pending.id])), GLOBAL)
        audiences = Joins.of(tx).read_by(own)
        return public_forms.memories(tx, memories.best_matches(tx, expression, audiences, limit))


def complete(store: Store, pending: Pending, summary: str, facts: Sequence[Fact]) -> Outcome:
    """Stores an episode's summary and facts together. A refused fact does not sink the others."""
    with store.writing() as tx:
        episode = _as_it_was(tx, pending)
        # Another authority has finished it, if this one's lease ran out.
        if episode is None or not _waits(episode):
            return Outcome()
        stated, dropped = [], []
        for fact in facts:
            try:
                stated.append(state(tx, remember.admitted(fact), episode))
            except BadInput as refusal:
                dropped.append(str(refusal))
        update.refresh(tx, stated)
        done = replace(
            episode,
            summary=limits.admitted(summary[: limits.SUMMARY], limits.SUMMARY, "summary")
            or episode.summary,
            extraction=Extraction.DONE,
            cause="",
            attempts=episode.attempts + 1,
        )
        episodes.update(tx, episode, done)
        held = memories.holding(tx, stated)
        return Outcome(tuple(dict.fromkeys(held[each] for each in stated)), tuple(dropped))


def fail(store: Store, pending: Pending, cause: str) -> None:
    with store.writing() as tx:
        if episode := _as_it_was(tx, pending):
            failed = replace(
                episode,
                extraction=Extraction.FAILED,
                cause=limits.admitted(cause[: limits.REASON], limits.REASON, "cause"),
                attempts=episode.attempts + 1,
            )
            episodes.update(tx, episode, failed)


def _waits(episode: Episode) -> bool:
    return episode.standing == Standing.LIVE and episode.extraction == Extraction.PENDING


def _as_it_was(tx: Transaction, pending: Pending) -> Episode | None:
    """The episode, unless it grew, was invalidated or was purged while the model read it."""
    for episode in episodes.get(tx, [pending.id]):
        if episode.standing == Standing.LIVE and episode.excerpt == pending.excerpt:
            return episode
    return None


def state(tx: Transaction, fact: Fact, episode: Episode, statement: str = "") -> str:
    """Records an admitted fact that its episode bears out. Returns the statement's id."""
    quote = " ".join(fact.quote.split())
    if not quote or quote not in " ".join(episode.excerpt.split()):
        raise BadInput("A fact's quote does not stand in its episode.")
    if not 0 <= fact.confidence <= 1:
        raise BadInput("A fact's confidence is not between 0 and 1.")
    digest = timeline.text_digest(fact.text)
    audience = Joins.of(tx).audience(episode.audience)
    if statements.was_invalidated(tx, digest, audience):
        raise BadInput("A fact was invalidated before.")
    if erasure.purged_until(tx, [erasure.digest("text", digest)]):
        raise BadInput("A fact was purged before.")
    replaced = memories.get(tx, memories.holding(tx, [fact.supersedes]).values())
    same_readers = [memory.id for memory in replaced if memory.audience == audience]
    statement = statement or ids.make(ids.MEMORY, episode.id, digest)
    remember.state(tx, replace(fact, supersedes="".join(same_readers)), episode, statement)
    return statement
