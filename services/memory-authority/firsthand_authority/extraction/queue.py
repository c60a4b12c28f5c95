"""What extraction needs from the store: its queue, related memories, and a place for its facts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from firsthand.errors import BadInput
from firsthand.messages.memory import Memory
from firsthand_authority.access import limits
from firsthand_authority.derive import timeline, update
from firsthand_authority.derive.entities import Named
from firsthand_authority.model import ids, timestamps
from firsthand_authority.model.records import GLOBAL, Extraction, Span, Standing
from firsthand_authority.read import public_forms
from firsthand_authority.storage import episodes, erasure, memories, statements, words
from firsthand_authority.storage.sqlite.database import Store
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import remember
from firsthand_authority.write.remember import Fact

__all__ = ["Fact", "Named", "Outcome", "Pending", "complete", "fail", "next_pending", "related"]

# Short words are mostly grammar, and would match every memory.
SHORTEST_TELLING_WORD = 4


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


def next_pending(store: Store) -> Pending | None:
    """The oldest episode that waits."""
    with store.reading() as tx:
        span = episodes.next_pending(tx)
        if span is None:
            return None
        return Pending(
            id=span.id,
            kind=span.kind,
            excerpt=span.excerpt,
            summary=span.summary,
            occurred_at=timestamps.moment(span.occurred_at),
            repository=public_forms.episodes(tx, [span])[0].repository,
            attempts=span.attempts,
        )


def related(store: Store, pending: Pending, limit: int = 12) -> tuple[Memory, ...]:
    """Current memories that share the episode's words, and that all of its readers may see."""
    counts = Counter(word.strip(".,:;()'\"`") for word in pending.excerpt.lower().split())
    telling = [word for word in counts if len(word) >= SHORTEST_TELLING_WORD]
    telling.sort(key=lambda word: counts[word] * len(word), reverse=True)
    expression = words.expression(" ".join(telling), every=False)
    with store.reading() as tx:
        audiences = {GLOBAL, *(span.audience for span in episodes.get(tx, [pending.id]))}
        return public_forms.memories(tx, memories.best_matches(tx, expression, audiences, limit))


def complete(store: Store, pending: Pending, summary: str, facts: Sequence[Fact]) -> Outcome:
    """Stores an episode's summary and facts together. A refused fact does not sink the others."""
    with store.writing() as tx:
        span = _as_it_was(tx, pending)
        if span is None:
            return Outcome()
        stated, dropped = [], []
        for fact in facts:
            try:
                stated.append(_state(tx, remember.admitted(fact), span))
            except BadInput as refusal:
                dropped.append(str(refusal))
        update.refresh(tx, stated)
        done = replace(
            span,
            summary=limits.admitted(summary[: limits.SUMMARY], limits.SUMMARY, "summary")
            or span.summary,
            extraction=Extraction.DONE,
            cause="",
            attempts=span.attempts + 1,
        )
        episodes.update(tx, span, done)
        held = memories.holding(tx, stated)
        return Outcome(tuple(dict.fromkeys(held[each] for each in stated)), tuple(dropped))


def fail(store: Store, pending: Pending, cause: str) -> None:
    with store.writing() as tx:
        if span := _as_it_was(tx, pending):
            failed = replace(
                span,
                extraction=Extraction.FAILED,
                cause=limits.admitted(cause[: limits.REASON], limits.REASON, "cause"),
                attempts=span.attempts + 1,
            )
            episodes.update(tx, span, failed)


def _as_it_was(tx: Transaction, pending: Pending) -> Span | None:
    """The episode, unless it grew, was invalidated or was purged while the model read it."""
    for span in episodes.get(tx, [pending.id]):
        if span.standing == Standing.LIVE and span.excerpt == pending.excerpt:
            return span
    return None


def _state(tx: Transaction, fact: Fact, span: Span) -> str:
    quote = " ".join(fact.quote.split())
    if not quote or quote not in " ".join(span.excerpt.split()):
        raise BadInput("A fact's quote does not stand in its episode.")
    if not 0 <= fact.confidence <= 1:
        raise BadInput("A fact's confidence is not between 0 and 1.")
    digest = timeline.text_digest(fact.text)
    if statements.was_invalidated(tx, digest, span.audience):
        raise BadInput("A fact was invalidated before.")
    if erasure.purged_until(tx, [erasure.digest("text", digest)]):
        raise BadInput("A fact was purged before.")
    replaced = memories.get(tx, memories.holding(tx, [fact.supersedes]).values())
    same_readers = [run.id for run in replaced if run.audience == span.audience]
    statement = ids.make(ids.MEMORY, span.id, digest)
    remember.state(tx, replace(fact, supersedes="".join(same_readers)), span, statement)
    return statement
