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
from firsthand_gate.models.protocols import Judge
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.replica.retriever import MEMORIES, Passage
from firsthand_gate.retrieval import fusion
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.retrieval.request import EFFORTS, Request, checked_query
from firsthand_gate.settings import Settings

Pose = Callable[[TrialQuery], tuple[Corpus, Request]]

TRIAL = "trial"
ALL = "all"
COSINE_THRESHOLD = 0.5


@dataclass(frozen=True)
class Answer:
    verdict: Verdict
    given: tuple[str, ...]

    def returns(self, trial: TrialQuery) -> bool:
        return any(each in self.given for each in right_answers(trial))


def right_answers(trial: TrialQuery) -> tuple[str, ...]:
    return tuple(filter(None, (trial.answer, *trial.other_answers)))


def evaluate(
    queries: Sequence[TrialQuery], pose: Pose, judge: Judge | None = None
) -> Iterator[EvaluateResponse]:
    answers: list[Mapping[str, Answer]] = []
    for done, trial in enumerate(queries):
        if not context.current().is_active():
            return
        index, asked = pose(trial)
        store = index.retriever(asked.view.audiences)
        if unknown := [each for each in right_answers(trial) if not store.record(each)]:
            cause = f"The answer to query {trial.id}, {quoted(unknown[0])}, is not a memory here."
            raise BadInput(cause, "Correct the id, or give the memories with --memories.")
        yield from embed_all(index, asked)
        yield _progress("asking", done, len(queries), "queries")
        answers.append(answer(index, asked, judge))
    yield EvaluateResponse(
        scores=tuple(scores(queries, answers)), faults=tuple(_faults(queries, answers))
    )


def answer(index: Corpus, asked: Request, judge: Judge | None) -> Mapping[str, Answer]:
    """The baselines follow supersession as the gate does, so only the decision differs."""
    found = recall.search(prepare(index, asked))
    response, query = recall.verdict(found, judge), found.query
    given = (response.memory, *response.agreeing) if response.memory else response.leads
    pool = asked.effort.pool
    by_words = [each for each, _ in query.store.by_words(query.weights, pool, MEMORIES)]
    nearest = query.store.nearest(query.vector, pool, MEMORIES)
    near = [each for each in nearest if (query.similarity(each) or 0) >= COSINE_THRESHOLD]
    return {
        "gate": Answer(response.verdict, tuple(memory.id for memory in given)),
        "bm25": _top_three(query, by_words),
        "cosine": _top_three(query, near),
    }


def scores(
    queries: Sequence[TrialQuery], answers: Sequence[Mapping[str, Answer]]
) -> Iterator[Score]:
    categories = dict.fromkeys([*(trial.category for trial in queries if trial.category), ALL])
    for system in answers[0] if answers else ():
        for category in categories:
            pairs = zip(queries, answers, strict=True)
            rows = [(t, by[system]) for t, by in pairs if category in (t.category, ALL)]
            strong = [
                a.given[0] in right_answers(t) for t, a in rows if a.verdict is Verdict.STRONG
            ]
            yield Score(
                system=system,
                category=category,
                queries=len(rows),
                answerable=sum(bool(trial.answer) for trial, _ in rows),
                right=sum(strong),
                wrong=len(strong) - sum(strong),
                weak=sum(given.verdict is Verdict.WEAK for _, given in rows),
                miss=sum(given.verdict is Verdict.MISS for _, given in rows),
                returned=sum(given.returns(trial) for trial, given in rows),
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
            view=ReaderView(audiences=(TRIAL,), repository=trial.repository),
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
            repository=trial.repository,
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
        catalog.put_memory(FeedMemory(memory=memory, audience=TRIAL, repository=memory.repository))
    return catalog


def _expect_known(ids: Iterable[str], memories: Mapping[str, Memory], where: str) -> None:
    if unknown := [each for each in ids if each not in memories]:
        raise BadInput(
            f"{where} names {quoted(unknown[0])}, which is no memory.", "Correct the id."
        )


def embed_all(index: Corpus, asked: Request) -> Iterator[EvaluateResponse]:
    """A score taken over a half-embedded store would say nothing."""
    for done, total in index.embed_all(asked.view.audiences):
        yield _progress("embedding", done, total, "passages")


def _progress(activity: str, done: int, total: int, unit: str) -> EvaluateResponse:
    return EvaluateResponse(progress=Progress(activity=activity, done=done, total=total, unit=unit))


def _top_three(query: Query, passages: Sequence[Passage]) -> Answer:
    ids = [each.id for each in fusion.fuse(query, [fusion.Ranking("", passages)])]
    return Answer(Verdict.STRONG if ids else Verdict.MISS, tuple(ids[: recall.MOST_LEADS]))


def _faults(
    queries: Sequence[TrialQuery], answers: Sequence[Mapping[str, Answer]]
) -> Iterator[TrialFault]:
    for trial, by_system in zip(queries, answers, strict=True):
        gate = by_system["gate"]
        is_claimed = trial.answer or gate.verdict is Verdict.STRONG
        if is_claimed and not gate.returns(trial):
            yield TrialFault(
                id=trial.id,
                query=trial.query,
                verdict=gate.verdict,
                given=gate.given,
                answer=trial.answer,
            )
