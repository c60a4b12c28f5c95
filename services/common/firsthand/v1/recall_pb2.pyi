from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_STRONG: _ClassVar[Verdict]
    VERDICT_WEAK: _ClassVar[Verdict]
    VERDICT_MISS: _ClassVar[Verdict]

class Mode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MODE_UNSPECIFIED: _ClassVar[Mode]
    MODE_SIMPLE: _ClassVar[Mode]
    MODE_BALANCED: _ClassVar[Mode]
    MODE_DEEP: _ClassVar[Mode]

class Stakes(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STAKES_UNSPECIFIED: _ClassVar[Stakes]
    STAKES_CHANGE: _ClassVar[Stakes]
    STAKES_RESEARCH: _ClassVar[Stakes]
VERDICT_UNSPECIFIED: Verdict
VERDICT_STRONG: Verdict
VERDICT_WEAK: Verdict
VERDICT_MISS: Verdict
MODE_UNSPECIFIED: Mode
MODE_SIMPLE: Mode
MODE_BALANCED: Mode
MODE_DEEP: Mode
STAKES_UNSPECIFIED: Stakes
STAKES_CHANGE: Stakes
STAKES_RESEARCH: Stakes

class RecallRequest(_message.Message):
    __slots__ = ("query", "mode", "stakes", "scope", "user", "container", "as_of", "repo", "caller", "known_at")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    STAKES_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    query: str
    mode: Mode
    stakes: Stakes
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    as_of: str
    repo: str
    caller: _common_pb2.Caller
    known_at: str
    def __init__(self, query: _Optional[str] = ..., mode: _Optional[_Union[Mode, str]] = ..., stakes: _Optional[_Union[Stakes, str]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., as_of: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., known_at: _Optional[str] = ...) -> None: ...

class Diagnostics(_message.Message):
    __slots__ = ("candidate_count", "used_memory_count", "source_breakdown")
    class SourceBreakdownEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    CANDIDATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    USED_MEMORY_COUNT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_BREAKDOWN_FIELD_NUMBER: _ClassVar[int]
    candidate_count: int
    used_memory_count: int
    source_breakdown: _containers.ScalarMap[str, int]
    def __init__(self, candidate_count: _Optional[int] = ..., used_memory_count: _Optional[int] = ..., source_breakdown: _Optional[_Mapping[str, int]] = ...) -> None: ...

class RecallResponse(_message.Message):
    __slots__ = ("verdict", "action", "memory", "leads", "reasons", "entity", "diagnostics", "lineage", "agreeing")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    LEADS_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    LINEAGE_FIELD_NUMBER: _ClassVar[int]
    AGREEING_FIELD_NUMBER: _ClassVar[int]
    verdict: Verdict
    action: str
    memory: _memory_pb2.Memory
    leads: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    reasons: _containers.RepeatedScalarFieldContainer[str]
    entity: _memory_pb2.Entity
    diagnostics: Diagnostics
    lineage: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    agreeing: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    def __init__(self, verdict: _Optional[_Union[Verdict, str]] = ..., action: _Optional[str] = ..., memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., leads: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., reasons: _Optional[_Iterable[str]] = ..., entity: _Optional[_Union[_memory_pb2.Entity, _Mapping]] = ..., diagnostics: _Optional[_Union[Diagnostics, _Mapping]] = ..., lineage: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., agreeing: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ...) -> None: ...

class Listener(_message.Message):
    __slots__ = ("host", "known")
    HOST_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    host: str
    known: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, host: _Optional[str] = ..., known: _Optional[_Iterable[str]] = ...) -> None: ...

class BriefRequest(_message.Message):
    __slots__ = ("query", "repo", "caller", "listener")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    LISTENER_FIELD_NUMBER: _ClassVar[int]
    query: str
    repo: str
    caller: _common_pb2.Caller
    listener: Listener
    def __init__(self, query: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., listener: _Optional[_Union[Listener, _Mapping]] = ...) -> None: ...

class BriefResponse(_message.Message):
    __slots__ = ("memory", "leads", "reasons")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    LEADS_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    memory: _memory_pb2.Memory
    leads: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    reasons: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., leads: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., reasons: _Optional[_Iterable[str]] = ...) -> None: ...

class CompareRequest(_message.Message):
    __slots__ = ("id", "user", "container", "caller")
    ID_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    id: str
    user: str
    container: str
    caller: _common_pb2.Caller
    def __init__(self, id: _Optional[str] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class CompareResponse(_message.Message):
    __slots__ = ("duplicates", "contradictions")
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    CONTRADICTIONS_FIELD_NUMBER: _ClassVar[int]
    duplicates: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    contradictions: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    def __init__(self, duplicates: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., contradictions: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ...) -> None: ...

class ContextRequest(_message.Message):
    __slots__ = ("query", "budget", "mode", "scope", "user", "container", "as_of", "repo", "caller", "known_at", "listener")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    LISTENER_FIELD_NUMBER: _ClassVar[int]
    query: str
    budget: int
    mode: Mode
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    as_of: str
    repo: str
    caller: _common_pb2.Caller
    known_at: str
    listener: Listener
    def __init__(self, query: _Optional[str] = ..., budget: _Optional[int] = ..., mode: _Optional[_Union[Mode, str]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., as_of: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., known_at: _Optional[str] = ..., listener: _Optional[_Union[Listener, _Mapping]] = ...) -> None: ...

class ContextResponse(_message.Message):
    __slots__ = ("text", "memories", "tokens", "omitted", "reasons", "diagnostics")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    OMITTED_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    text: str
    memories: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    tokens: int
    omitted: int
    reasons: _containers.RepeatedScalarFieldContainer[str]
    diagnostics: Diagnostics
    def __init__(self, text: _Optional[str] = ..., memories: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., tokens: _Optional[int] = ..., omitted: _Optional[int] = ..., reasons: _Optional[_Iterable[str]] = ..., diagnostics: _Optional[_Union[Diagnostics, _Mapping]] = ...) -> None: ...

class AskRequest(_message.Message):
    __slots__ = ("query", "mode", "scope", "user", "container", "as_of", "repo", "caller", "known_at")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    query: str
    mode: Mode
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    as_of: str
    repo: str
    caller: _common_pb2.Caller
    known_at: str
    def __init__(self, query: _Optional[str] = ..., mode: _Optional[_Union[Mode, str]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., as_of: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., known_at: _Optional[str] = ...) -> None: ...

class AskResponse(_message.Message):
    __slots__ = ("answer", "citations", "model", "abstained", "reasons", "diagnostics")
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CITATIONS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ABSTAINED_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    answer: str
    citations: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    model: str
    abstained: bool
    reasons: _containers.RepeatedScalarFieldContainer[str]
    diagnostics: Diagnostics
    def __init__(self, answer: _Optional[str] = ..., citations: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., model: _Optional[str] = ..., abstained: _Optional[bool] = ..., reasons: _Optional[_Iterable[str]] = ..., diagnostics: _Optional[_Union[Diagnostics, _Mapping]] = ...) -> None: ...

class TrialMemory(_message.Message):
    __slots__ = ("id", "kind", "text", "valid_from", "supersedes", "repository")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDES_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: _memory_pb2.Kind
    text: str
    valid_from: str
    supersedes: str
    repository: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[_Union[_memory_pb2.Kind, str]] = ..., text: _Optional[str] = ..., valid_from: _Optional[str] = ..., supersedes: _Optional[str] = ..., repository: _Optional[str] = ...) -> None: ...

class TrialQuery(_message.Message):
    __slots__ = ("id", "category", "query", "answer", "as_of", "store", "other_answers", "repository")
    ID_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    STORE_FIELD_NUMBER: _ClassVar[int]
    OTHER_ANSWERS_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    id: str
    category: str
    query: str
    answer: str
    as_of: str
    store: _containers.RepeatedScalarFieldContainer[str]
    other_answers: _containers.RepeatedScalarFieldContainer[str]
    repository: str
    def __init__(self, id: _Optional[str] = ..., category: _Optional[str] = ..., query: _Optional[str] = ..., answer: _Optional[str] = ..., as_of: _Optional[str] = ..., store: _Optional[_Iterable[str]] = ..., other_answers: _Optional[_Iterable[str]] = ..., repository: _Optional[str] = ...) -> None: ...

class EvaluateRequest(_message.Message):
    __slots__ = ("queries", "memories", "mode", "stakes", "repo", "caller")
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    STAKES_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    queries: _containers.RepeatedCompositeFieldContainer[TrialQuery]
    memories: _containers.RepeatedCompositeFieldContainer[TrialMemory]
    mode: Mode
    stakes: Stakes
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, queries: _Optional[_Iterable[_Union[TrialQuery, _Mapping]]] = ..., memories: _Optional[_Iterable[_Union[TrialMemory, _Mapping]]] = ..., mode: _Optional[_Union[Mode, str]] = ..., stakes: _Optional[_Union[Stakes, str]] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("system", "category", "queries", "answerable", "right", "wrong", "weak", "miss", "returned")
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    CATEGORY_FIELD_NUMBER: _ClassVar[int]
    QUERIES_FIELD_NUMBER: _ClassVar[int]
    ANSWERABLE_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    WRONG_FIELD_NUMBER: _ClassVar[int]
    WEAK_FIELD_NUMBER: _ClassVar[int]
    MISS_FIELD_NUMBER: _ClassVar[int]
    RETURNED_FIELD_NUMBER: _ClassVar[int]
    system: str
    category: str
    queries: int
    answerable: int
    right: int
    wrong: int
    weak: int
    miss: int
    returned: int
    def __init__(self, system: _Optional[str] = ..., category: _Optional[str] = ..., queries: _Optional[int] = ..., answerable: _Optional[int] = ..., right: _Optional[int] = ..., wrong: _Optional[int] = ..., weak: _Optional[int] = ..., miss: _Optional[int] = ..., returned: _Optional[int] = ...) -> None: ...

class TrialFault(_message.Message):
    __slots__ = ("id", "query", "verdict", "given", "answer")
    ID_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    GIVEN_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    id: str
    query: str
    verdict: Verdict
    given: _containers.RepeatedScalarFieldContainer[str]
    answer: str
    def __init__(self, id: _Optional[str] = ..., query: _Optional[str] = ..., verdict: _Optional[_Union[Verdict, str]] = ..., given: _Optional[_Iterable[str]] = ..., answer: _Optional[str] = ...) -> None: ...

class EvaluateResponse(_message.Message):
    __slots__ = ("progress", "scores", "faults")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    FAULTS_FIELD_NUMBER: _ClassVar[int]
    progress: _common_pb2.Progress
    scores: _containers.RepeatedCompositeFieldContainer[Score]
    faults: _containers.RepeatedCompositeFieldContainer[TrialFault]
    def __init__(self, progress: _Optional[_Union[_common_pb2.Progress, _Mapping]] = ..., scores: _Optional[_Iterable[_Union[Score, _Mapping]]] = ..., faults: _Optional[_Iterable[_Union[TrialFault, _Mapping]]] = ...) -> None: ...

class SweepCacheRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class SweepCacheResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
