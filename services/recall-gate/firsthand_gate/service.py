"""The running gate: its models, its copy of the store, and the requests that it answers."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from firsthand import home as homes
from firsthand import model_api
from firsthand.errors import FirsthandError, Unavailable
from firsthand.messages.common import Caller, Progress
from firsthand.messages.feed import ViewRequest
from firsthand.messages.lifecycle import DescribeRequest, ServiceState, ServiceStatus
from firsthand.messages.recall import (
    AskRequest,
    AskResponse,
    BriefRequest,
    BriefResponse,
    CompareRequest,
    CompareResponse,
    ContextRequest,
    ContextResponse,
    EvaluateRequest,
    EvaluateResponse,
    Mode,
    RecallRequest,
    RecallResponse,
    Stakes,
    SweepCacheRequest,
    SweepCacheResponse,
    TrialQuery,
)
from firsthand.rpc import context as calls
from firsthand.rpc.connection import Peer
from firsthand.text import dates
from firsthand_gate import settings
from firsthand_gate.answers import ask, brief, comparison, context, evaluation, recall
from firsthand_gate.models.judge import ApiJudge
from firsthand_gate.models.loader import Loader
from firsthand_gate.replica import choice
from firsthand_gate.replica.catalog import Catalog
from firsthand_gate.replica.index import Index
from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.replica.vector_cache import Cache
from firsthand_gate.retrieval.readiness import prepare
from firsthand_gate.retrieval.request import EFFORTS, Request, checked_query
from firsthand_gate.upkeep import Upkeep

Read = RecallRequest | ContextRequest | AskRequest

# The share of a call's time that may go to catching up with the store.
CATCH_UP_SHARE = 0.5
LONGEST_CATCH_UP_SECONDS = 280.0
# With more reads than this in progress, a full reading of each would outlast the hook's 2 s.
MOST_UNHURRIED = 6


class Gate:
    def __init__(
        self, home: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._home = home
        self._clock = clock
        self._authority = Peer(home, homes.AUTHORITY)
        # Background work never starts the authority: someone may have stopped it on purpose.
        self._feed = Peer(home, homes.AUTHORITY, start=False)
        self._upkeep = Upkeep(self._feed)
        self._loader = Loader(self._models_changed)
        self._replica = choice.replica(home, self._feed, self._loader, self._upkeep.wake)

    def start(self) -> None:
        self._loader.follow(settings.read(self._home))
        upkeep = partial(self._upkeep.run, self._replica)
        for name, work in (("Follower", self._replica.run), ("Upkeep", upkeep)):
            threading.Thread(target=work, name=name, daemon=True).start()

    def stop(self) -> None:
        self._replica.stop()
        self._upkeep.stop()

    def recall(self, request: RecallRequest) -> RecallResponse:
        with self._upkeep.paused():
            found = recall.search(prepare(*self._posed(request, request.stakes)))
            return recall.verdict(found, self._judge())

    def brief(self, request: BriefRequest) -> BriefResponse:
        read = RecallRequest(query=request.query, caller=request.caller)
        with self._upkeep.paused():
            return brief.brief(*self._posed(read, Stakes.CHANGE))

    def compare(self, request: CompareRequest) -> CompareResponse:
        read = ContextRequest(user=request.user, container=request.container, caller=request.caller)
        with self._upkeep.paused():
            return comparison.compare(*self._posed(read, Stakes.CHANGE), request.id)

    def context(self, request: ContextRequest) -> ContextResponse:
        budget = context.checked_budget(request.budget)
        with self._upkeep.paused():
            known = request.listener.known if request.listener else ()
            return context.context(*self._posed(request, Stakes.CHANGE), budget, known)

    def ask(self, request: AskRequest) -> AskResponse:
        model = model_api.configured(self._home)
        with self._upkeep.paused():
            found = context.search(*self._posed(request, Stakes.CHANGE))
        return ask.ask(found, model)

    def evaluate(self, request: EvaluateRequest) -> Iterator[EvaluateResponse]:
        def in_store(trial: TrialQuery) -> tuple[Corpus, Request]:
            read = RecallRequest(
                query=trial.query, as_of=trial.as_of, mode=request.mode, caller=request.caller
            )
            return self._posed(read, request.stakes)

        configured = settings.read(self._home)
        self._loader.follow(configured)
        while (status := self._loader.status).state is ServiceState.LOADING:
            yield EvaluateResponse(progress=status.progress)
            self._loader.wait(1)
        pose: evaluation.Pose = in_store
        if request.memories:
            # Its own catalog and a cache in memory: a trial leaves nothing behind.
            scratch = Index(Catalog(), Cache(), self._loader.models, status.detail)
            pose = evaluation.trial_store(request, scratch, configured, self._clock())
        yield from evaluation.evaluate(request.queries, pose, self._judge())

    def sweep_cache(self, _request: SweepCacheRequest) -> SweepCacheResponse:
        seconds = min(calls.current().remaining() - 1, LONGEST_CATCH_UP_SECONDS)
        _, _, unread = self._replica.catch_up(self._authority, ViewRequest(), seconds)
        if unread:
            raise Unavailable("The gate is still reading the store.", "It sweeps when it is done.")
        self._replica.sweep()
        return SweepCacheResponse()

    def describe(self, _request: DescribeRequest) -> ServiceStatus:
        """It counts nothing: the gate's totals would include what the caller may not read."""
        try:
            self._loader.follow(settings.read(self._home))
            return self._status()
        except FirsthandError as error:
            return ServiceStatus(state=ServiceState.DEGRADED, detail=str(error))

    def _status(self) -> ServiceStatus:
        status, replica = self._loader.status, self._replica
        if status.state is not ServiceState.READY:
            return status
        if trouble := replica.trouble():
            return ServiceStatus(state=ServiceState.DEGRADED, detail=trouble)
        if (read := replica.percent_read()) is not None:
            return replace(status, state=ServiceState.LOADING, progress=_part("reading", read))
        if self._loader.models and (done := replica.percent_embedded()) < 100:
            return replace(status, progress=_part("embedding", done))
        return status

    def _posed(self, request: Read, stakes: Stakes) -> tuple[Corpus, Request]:
        text = checked_query(request.query, may_be_empty=isinstance(request, ContextRequest))
        configured = settings.read(self._home)
        self._loader.follow(configured)
        caller = request.caller or Caller()
        sent_at = caller.sent_at or self._clock()
        as_of, known_at = (
            dates.parse(each, sent_at) if each else None
            for each in (request.as_of, request.known_at)
        )
        reader = ViewRequest(
            caller=caller,
            scope=request.scope,
            user=request.user,
            container=request.container,
            query=text,
            as_of=as_of or known_at,
        )
        seconds = min(calls.current().remaining(), LONGEST_CATCH_UP_SECONDS) * CATCH_UP_SHARE
        corpus, view, unread = self._replica.catch_up(self._authority, reader, seconds)
        effort = EFFORTS[request.mode or Mode.BALANCED]
        is_hurried = effort.reranked > 0 and self._upkeep.readers > MOST_UNHURRIED
        return corpus, Request(
            text=text,
            view=view,
            thresholds=configured.thresholds(stakes),
            # The later clock, so that a write from a machine that runs ahead is seen at once.
            at=as_of or known_at or max(sent_at, self._clock()),
            known_at=known_at,
            effort=replace(effort, reranked=0) if is_hurried else effort,
            is_hurried=is_hurried,
            unread=unread,
        )

    def _judge(self) -> ApiJudge | None:
        is_wanted = settings.read(self._home).judge
        return ApiJudge(model_api.configured(self._home)) if is_wanted else None

    def _models_changed(self) -> None:
        if models := self._loader.models:
            self._replica.use(models)
        self._upkeep.wake()


def _part(verb: str, percent: int) -> Progress:
    return Progress(activity=f"{verb} the store", done=percent, total=100, unit="percent")
