# Generated from proto/ by `make proto`. Do not edit.
"""Reading memory, with a verdict."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common
from firsthand.messages import memory as _memory


class Verdict(_StrEnum):
    """How far to trust a recall."""

    UNSPECIFIED = ""
    """Not set."""
    STRONG = "STRONG"
    """One memory answers the query. Read it and check that it fits."""
    WEAK = "WEAK"
    """There are leads. Check them first."""
    MISS = "MISS"
    """Nothing relevant is stored. Work unaided."""


class Mode(_StrEnum):
    """How much work a recall does."""

    UNSPECIFIED = ""
    """Not set; taken as balanced."""
    SIMPLE = "simple"
    """A small pool, at the lowest cost."""
    BALANCED = "balanced"
    """The default."""
    DEEP = "deep"
    """The widest search. It abstains more readily."""


class Stakes(_StrEnum):
    """What the answer will be used for."""

    UNSPECIFIED = ""
    """Not set; taken as change."""
    CHANGE = "change"
    """Something will be changed: be strict."""
    RESEARCH = "research"
    """Only reading: trade precision for reach."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class RecallRequest:
    """A question for memory."""

    query: str = _field(default="", metadata={"doc": "A problem, an error, a name or a question."})
    mode: Mode = _field(
        default=Mode.UNSPECIFIED, metadata={"doc": "How much work to do. The default is balanced."}
    )
    stakes: Stakes = _field(
        default=Stakes.UNSPECIFIED,
        metadata={"doc": "What the answer is for. The default is change, which is strict."},
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    as_of: str = _field(default="", metadata={"doc": "Answer with what was true at this date."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    known_at: str = _field(
        default="",
        metadata={"doc": "Answer with what was believed at this date, before later corrections."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Diagnostics:
    """Counts of what passed the relevance gate."""

    candidate_count: int = _field(default=0, metadata={"doc": "Relevant candidates."})
    used_memory_count: int = _field(default=0, metadata={"doc": "Memories in the answer."})
    source_breakdown: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "Relevant candidates by the source that found them."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RecallResponse:
    """A verdict and its evidence."""

    verdict: Verdict = _field(
        default=Verdict.UNSPECIFIED, metadata={"doc": "How far to trust the answer."}
    )
    action: str = _field(default="", metadata={"doc": "What to do with it."})
    memory: _memory.Memory | None = _field(
        default=None, metadata={"doc": "The answer. Set only on STRONG."}
    )
    leads: tuple[_memory.Memory, ...] = _field(
        default=(),
        metadata={
            "doc": "One to three memories worth a look, best first. Set only on WEAK. A raw episode has no kind, its id is its `source.episode`, and its text is the passage that matched."
        },
    )
    reasons: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Why the verdict is what it is, and what to check."}
    )
    entity: _memory.Entity | None = _field(
        default=None, metadata={"doc": "The entity that the query names, if it names one."}
    )
    diagnostics: Diagnostics | None = _field(
        default=None, metadata={"doc": "Counts of what passed the relevance gate."}
    )
    lineage: tuple[_memory.Memory, ...] = _field(
        default=(),
        metadata={"doc": "The earlier memories that the answer or a lead replaced, newest first."},
    )
    agreeing: tuple[_memory.Memory, ...] = _field(
        default=(),
        metadata={
            "doc": "On STRONG, the other memories that say the same as `memory`, each with its own source."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Listener:
    """An agent that is told things unasked, and what it need not be told."""

    host: str = _field(
        default="",
        metadata={
            "doc": "Its host, as `setup` names it. The gateway adds to `known` the rules that this host loads."
        },
    )
    known: tuple[str, ...] = _field(
        default=(), metadata={"doc": "The ids of the memories that it has already."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BriefRequest:
    """A prompt that a user gave to an agent."""

    query: str = _field(
        default="",
        metadata={"doc": "The prompt. Of a long one, the opening and the end are searched for."},
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    listener: Listener | None = _field(default=None, metadata={"doc": "Whom the answer is for."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class BriefResponse:
    """The memories that bear on a prompt. The text of a long one is the passage that
    matched."""

    memory: _memory.Memory | None = _field(
        default=None,
        metadata={"doc": "The memory that `Recall` would call STRONG, if there is one."},
    )
    leads: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "Up to three more that may govern the task, best first."}
    )
    reasons: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What to check. Each begins with the id of its memory."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CompareRequest:
    """Asks how a memory stands to the others that its author may read."""

    id: str = _field(default="", metadata={"doc": "The memory's id."})
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CompareResponse:
    """A model's guesses, which change nothing in the store."""

    duplicates: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The memories that seem to say the same."}
    )
    contradictions: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The memories on the same subject that seem to say otherwise."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ContextRequest:
    """Asks for what is worth knowing before a task."""

    query: str = _field(
        default="",
        metadata={"doc": "The task or the topic. Without one, the answer is an orientation."},
    )
    budget: int = _field(
        default=0,
        metadata={
            "doc": "The most tokens that `text` may take, at four characters each. The default is 1500."
        },
    )
    mode: Mode = _field(
        default=Mode.UNSPECIFIED, metadata={"doc": "How much work to do. The default is balanced."}
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    as_of: str = _field(default="", metadata={"doc": "Answer with what was true at this date."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    known_at: str = _field(
        default="",
        metadata={"doc": "Answer with what was believed at this date, before later corrections."},
    )
    listener: Listener | None = _field(
        default=None, metadata={"doc": "Whom an orientation is for."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ContextResponse:
    """Memories that fit a budget."""

    text: str = _field(
        default="",
        metadata={
            "doc": "The memories with their sources, conflicts and lineage. Empty when nothing is relevant."
        },
    )
    memories: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The memories in `text`, best first."}
    )
    tokens: int = _field(default=0, metadata={"doc": "What `text` takes of the budget."})
    omitted: int = _field(default=0, metadata={"doc": "Relevant memories that did not fit."})
    reasons: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and what to check."}
    )
    diagnostics: Diagnostics | None = _field(
        default=None, metadata={"doc": "Counts of what passed the relevance gate."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AskRequest:
    """A question that may take several memories to answer."""

    query: str = _field(default="", metadata={"doc": "The question."})
    mode: Mode = _field(
        default=Mode.UNSPECIFIED, metadata={"doc": "How much work to do. The default is balanced."}
    )
    scope: _memory.ReadScope = _field(
        default=_memory.ReadScope.UNSPECIFIED,
        metadata={"doc": "Which scopes to read. The default is all three."},
    )
    user: str = _field(default="", metadata={"doc": "The user, when not the configured one."})
    container: str = _field(
        default="", metadata={"doc": "The container, when not the current repository."}
    )
    as_of: str = _field(default="", metadata={"doc": "Answer with what was true at this date."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )
    known_at: str = _field(
        default="",
        metadata={"doc": "Answer with what was believed at this date, before later corrections."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class AskResponse:
    """An answer that cites its memories."""

    answer: str = _field(
        default="",
        metadata={
            "doc": "The answer, with each memory's id in square brackets. Empty when memory has none."
        },
    )
    citations: tuple[_memory.Memory, ...] = _field(
        default=(), metadata={"doc": "The memories that it cites."}
    )
    model: str | None = _field(
        default=None,
        metadata={"doc": "The model that wrote it. Unset when it quotes, or abstains."},
    )
    abstained: bool = _field(default=False, metadata={"doc": "Memory has no answer."})
    reasons: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and what to check."}
    )
    diagnostics: Diagnostics | None = _field(
        default=None, metadata={"doc": "Counts of what passed the relevance gate."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TrialMemory:
    """A memory that exists only for the length of an evaluation."""

    id: str = _field(default="", metadata={"doc": "What the queries call it."})
    kind: _memory.Kind = _field(
        default=_memory.Kind.UNSPECIFIED, metadata={"doc": "What it is for. The default is fact."}
    )
    text: str = _field(default="", metadata={"doc": "The statement."})
    valid_from: str = _field(
        default="", metadata={"doc": "When it became true. Unset, it always was."}
    )
    supersedes: str = _field(default="", metadata={"doc": "The id of the memory that it replaces."})
    repository: str = _field(
        default="",
        metadata={
            "doc": "The name of the repository that it was learnt in. Unset, it holds everywhere."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TrialQuery:
    """A query and the answer that it deserves."""

    id: str = _field(default="", metadata={"doc": "A name for it in the list of faults."})
    category: str = _field(default="", metadata={"doc": "The row of the table that it counts in."})
    query: str = _field(default="", metadata={"doc": "The query."})
    answer: str = _field(
        default="", metadata={"doc": "The one memory that deserves STRONG. Empty when none does."}
    )
    as_of: str = _field(default="", metadata={"doc": "Answer with what was true at this date."})
    store: tuple[str, ...] = _field(
        default=(), metadata={"doc": "If set, the only trial memories that exist for this query."}
    )
    other_answers: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Further memories that answer it as well as `answer` does."}
    )
    repository: str = _field(
        default="",
        metadata={"doc": "With trial memories, the name of the repository that it is asked in."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class EvaluateRequest:
    """Labelled queries to score."""

    queries: tuple[TrialQuery, ...] = _field(default=(), metadata={"doc": "The queries."})
    memories: tuple[TrialMemory, ...] = _field(
        default=(),
        metadata={
            "doc": "The memories to ask. With none, the caller's own store is asked. Nothing is written to it."
        },
    )
    mode: Mode = _field(
        default=Mode.UNSPECIFIED, metadata={"doc": "How much work each recall does."}
    )
    stakes: Stakes = _field(default=Stakes.UNSPECIFIED, metadata={"doc": "Which thresholds apply."})
    repo: str = _field(default="", metadata={"doc": "Any path inside the current repository."})
    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Who asks. The gateway fills it in."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Score:
    """How one system did on one category."""

    system: str = _field(default="", metadata={"doc": "`gate`, `bm25` or `cosine`."})
    category: str = _field(default="", metadata={"doc": "The category, or `all`."})
    queries: int = _field(default=0, metadata={"doc": "Queries asked."})
    answerable: int = _field(default=0, metadata={"doc": "Queries that have an answer."})
    right: int = _field(default=0, metadata={"doc": "STRONG with the right memory."})
    wrong: int = _field(
        default=0, metadata={"doc": "STRONG with any other, or where none deserves it."}
    )
    weak: int = _field(default=0, metadata={"doc": "WEAK verdicts."})
    miss: int = _field(default=0, metadata={"doc": "MISS verdicts."})
    returned: int = _field(
        default=0, metadata={"doc": "The right memory came back, as STRONG or as a lead."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TrialFault:
    """A query on which the gate gave a wrong STRONG, or did not return the answer."""

    id: str = _field(default="", metadata={"doc": "The query's id."})
    query: str = _field(default="", metadata={"doc": "The query."})
    verdict: Verdict = _field(default=Verdict.UNSPECIFIED, metadata={"doc": "The gate's verdict."})
    given: tuple[str, ...] = _field(default=(), metadata={"doc": "The memories that it gave."})
    answer: str = _field(
        default="", metadata={"doc": "The memory that it should have given, if any."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class EvaluateResponse:
    """Progress, or the outcome."""

    progress: _common.Progress | None = _field(
        default=None, metadata={"doc": "Set on every message but the last."}
    )
    scores: tuple[Score, ...] = _field(
        default=(), metadata={"doc": "A row for each system and category."}
    )
    faults: tuple[TrialFault, ...] = _field(default=(), metadata={"doc": "Where the gate failed."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class SweepCacheRequest:
    """Asks for a sweep."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class SweepCacheResponse:
    """The sweep is done."""


class RecallService:
    """Ranks memories and decides when to speak."""

    recall = _methods.Unary(
        service="firsthand.v1.RecallService",
        name="Recall",
        request=RecallRequest,
        response=RecallResponse,
        served_by="recall-gate",
        role="reader",
        deadline=10,
        doc="Answers STRONG with one memory, WEAK with leads, or MISS.",
    )
    context = _methods.Unary(
        service="firsthand.v1.RecallService",
        name="Context",
        request=ContextRequest,
        response=ContextResponse,
        served_by="recall-gate",
        role="reader",
        deadline=10,
        doc="Packs the relevant memories into a token budget. With no query, gives the scope's orientation.",
    )
    ask = _methods.Unary(
        service="firsthand.v1.RecallService",
        name="Ask",
        request=AskRequest,
        response=AskResponse,
        served_by="recall-gate",
        role="reader",
        deadline=55,
        doc="Answers from several memories, with citations: through the configured model, or by quoting.",
    )
    brief = _methods.Unary(
        service="firsthand.v1.RecallService",
        name="Brief",
        request=BriefRequest,
        response=BriefResponse,
        served_by="recall-gate",
        role="reader",
        deadline=10,
        doc="Gives what an agent should be told, unasked, about its user's prompt. Often that is nothing.",
    )
    evaluate = _methods.Download(
        service="firsthand.v1.RecallService",
        name="Evaluate",
        request=EvaluateRequest,
        response=EvaluateResponse,
        served_by="recall-gate",
        role="reader",
        deadline=86400,
        doc="Scores labelled queries, beside two baselines. It sends progress, and the scores last.",
    )


class GateCacheService:
    """The gate's cache of the store."""

    sweep_cache = _methods.Unary(
        service="firsthand.v1.GateCacheService",
        name="SweepCache",
        request=SweepCacheRequest,
        response=SweepCacheResponse,
        served_by="recall-gate",
        role="reader",
        deadline=300,
        doc="Reads the store to its end, and overwrites whatever the cache holds of texts that are gone.",
    )


class ComparisonService:
    """Compares a memory with the others."""

    compare = _methods.Unary(
        service="firsthand.v1.ComparisonService",
        name="Compare",
        request=CompareRequest,
        response=CompareResponse,
        served_by="recall-gate",
        role="reader",
        deadline=2,
        doc="Names the current memories that seem to repeat or to contradict one that was just stored.",
    )
