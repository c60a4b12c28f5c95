"""Scores labelled queries: the gate, beside BM25 alone and a cosine threshold."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from firsthand.errors import BadInput, quoted
from firsthand.messages.common import Progress
from firsthand.messages.feed import FeedMemory, ReaderView
from firsthand.messages.memory import Kind, Memory
from firsthand.messages.recall import (
    EvaluateRequest,
    EvaluateResponse,
    Mode,
    Score,
    TrialFault,
    TrialMemory,
    TrialQuery,
    Verdict,
)
from firsthand.rpc import context
from firsthand.text import dates
from firsthand_gate.answers import recall
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.retrieval import fusion, lineage
from firsthand_gate.retrieval.request import EFFORTS, Request, checked_query
from firsthand_gate.settings import Settings

Pose = Callable[[TrialQuery], tuple[Index, Request]]

TRIAL = "trial"
ALL = "all"
COSINE_THRESHOLD = 0.5


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    given: tuple[str, ...]


def evaluate(queries: Sequence[TrialQuery], pose: Pose) -> Iterator[EvaluateResponse]:
    answers: list[Mapping[str, Answer]] = []
    for done, trial in enumerate(queries):
        if not context.current().is_active():
            return
        index, asked = pose(trial)
        if trial.answer and not lineage.readable(index.catalog, asked, trial.answer):
            cause = f"The answer to query {trial.id}, {quoted(trial.answer)}, is not a memory here."
            raise BadInput(cause, "Correct the id, or give the memories with --memories.")
        yield from _embed(index, asked)
        yield _progress("asking", done, len(queries), "queries")
        answers.append(answer(index, asked))
    yield EvaluateResponse(
        scores=tuple(scores(queries, answers)), faults=tuple(_faults(queries, answers))
    )


def answer(index: Index, asked: Request) -> Mapping[str, Answer]:
    """The baselines follow supersession as the gate does, so only the decision differs."""
    found = recall.search(index, asked)
    response, query = recall.verdict(found), found.query
    given = (response.memory,) if response.memory else response.leads
    with index.catalog.lock:
        rows = index.catalog.lexicon.search(query.weights, query.memories, asked.effort.pool)
    by_words = [each.id for each in fusion.fuse(query, [fusion.Ranking("bm25", rows)])]
    by_cosine = sorted(found.ranked, key=lambda each: each.similarity, reverse=True)
    near = [each.memory.id for each in by_cosine if each.similarity >= COSINE_THRESHOLD]
    return {
        "gate": Answer(response.verdict, tuple(memory.id for memory in given)),
        "bm25": _top_three(by_words),
        "cosine": _top_three(near),
    }


def scores(
    queries: Sequence[TrialQuery], answers: Sequence[Mapping[str, Answer]]
) -> Iterator[Score]:
    categories = dict.fromkeys([*(trial.category for trial in queries if trial.category), ALL])
    for system in answers[0] if answers else ():
        for category in categories:
            pairs = zip(queries, answers, strict=True)
            rows = [(t, by[system]) for t, by in pairs if category in (t.category, ALL)]
            strong = [t.answer == a.given[0] for t, a in rows if a.verdict is Verdict.STRONG]
            yield Score(
                system=system,
                category=category,
                queries=len(rows),
                answerable=sum(bool(trial.answer) for trial, _ in rows),
                right=sum(strong),
                wrong=len(strong) - sum(strong),
                weak=sum(given.verdict is Verdict.WEAK for _, given in rows),
                miss=sum(given.verdict is Verdict.MISS for _, given in rows),
                returned=sum(trial.answer in given.given for trial, given in rows),
            )


def trial_store(request: EvaluateRequest, base: Index, settings: Settings, now: datetime) -> Pose:
    """Poses each query to the request's own memories, with the models and cache of `base`."""
    memories = trial_memories(request.memories, now)
    whole = catalog_of(memories.values())

    def pose(trial: TrialQuery) -> tuple[Index, Request]:
        _expect_known(trial.store, memories, f"The store of query {trial.id}")
        catalog = catalog_of(memories[each] for each in trial.store) if trial.store else whole
        return replace(base, catalog=catalog), Request(
            text=checked_query(trial.query),
            view=ReaderView(audiences=(TRIAL,)),
            thresholds=settings.thresholds(request.stakes),
            at=dates.parse(trial.as_of, now) if trial.as_of else latest,
            effort=EFFORTS[request.mode or Mode.BALANCED],
        )

    # A set may be dated ahead of this machine's clock; its "today" follows its last memory.
    latest = max([now, *(each.valid_from or now for each in memories.values())])
    return pose


def trial_memories(trials: Sequence[TrialMemory], now: datetime) -> dict[str, Memory]:
    memories: dict[str, Memory] = {}
    for trial in trials:
        if trial.id in memories:
            raise BadInput(f"Two memories have the id {quoted(trial.id)}.", "Rename one.")
        start = dates.parse(trial.valid_from, now) if trial.valid_from else None
        memories[trial.id] = Memory(
            id=trial.id,
            kind=trial.kind or Kind.FACT,
            text=trial.text,
            valid_from=start,
            supersedes=(trial.supersedes,) if trial.supersedes else (),
        )
    for memory in list(memories.values()):
        _expect_known(memory.supersedes, memories, f"`supersedes` of memory {memory.id}")
        for earlier in memory.supersedes:
            end = memory.valid_from or now
            memories[earlier] = replace(memories[earlier], valid_to=end, superseded_by=memory.id)
    return memories


def catalog_of(memories: Iterable[Memory]) -> Catalog:
    catalog = Catalog()
    for memory in memories:
        catalog.put_memory(FeedMemory(memory=memory, audience=TRIAL))
    return catalog


def _expect_known(ids: Iterable[str], memories: Mapping[str, Memory], where: str) -> None:
    if unknown := [each for each in ids if each not in memories]:
        raise BadInput(
            f"{where} names {quoted(unknown[0])}, which is no memory.", "Correct the id."
        )


def _embed(index: Index, asked: Request) -> Iterator[EvaluateResponse]:
    """A score taken over a half-embedded store would say nothing."""
    if index.models:
        with index.catalog.lock:
            readable = index.catalog.readable(asked.view.audiences)
        index.restore(index.models.quick)
        waiting = index.unembedded(readable)
        done = 0
        for batch in index.batches(waiting):
            yield _progress("embedding", done, len(waiting), "passages")
            index.embed(index.models.quick, batch)
            done += len(batch)


def _progress(activity: str, done: int, total: int, unit: str) -> EvaluateResponse:
    return EvaluateResponse(progress=Progress(activity=activity, done=done, total=total, unit=unit))


def _top_three(ids: Sequence[str]) -> Answer:
    return Answer(Verdict.STRONG if ids else Verdict.MISS, tuple(ids[: recall.MOST_LEADS]))


def _faults(
    queries: Sequence[TrialQuery], answers: Sequence[Mapping[str, Answer]]
) -> Iterator[TrialFault]:
    for trial, by_system in zip(queries, answers, strict=True):
        gate = by_system["gate"]
        is_claimed = trial.answer or gate.verdict is Verdict.STRONG
        if is_claimed and trial.answer not in gate.given:
            yield TrialFault(
                id=trial.id,
                query=trial.query,
                verdict=gate.verdict,
                given=gate.given,
                answer=trial.answer,
            )
