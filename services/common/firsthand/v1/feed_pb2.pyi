import datetime

from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class FeedCursor(_message.Message):
    __slots__ = ("epoch", "position")
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    epoch: str
    position: int
    def __init__(self, epoch: _Optional[str] = ..., position: _Optional[int] = ...) -> None: ...

class ChangesRequest(_message.Message):
    __slots__ = ("cursor", "limit", "wait_seconds", "caller", "scope", "user", "container", "query", "as_of", "may_continue")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    WAIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    MAY_CONTINUE_FIELD_NUMBER: _ClassVar[int]
    cursor: FeedCursor
    limit: int
    wait_seconds: float
    caller: _common_pb2.Caller
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    query: str
    as_of: _timestamp_pb2.Timestamp
    may_continue: bool
    def __init__(self, cursor: _Optional[_Union[FeedCursor, _Mapping]] = ..., limit: _Optional[int] = ..., wait_seconds: _Optional[float] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., query: _Optional[str] = ..., as_of: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., may_continue: _Optional[bool] = ...) -> None: ...

class Belief(_message.Message):
    __slots__ = ("known_from", "valid_from", "valid_to", "superseded_by", "invalidated")
    KNOWN_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_BY_FIELD_NUMBER: _ClassVar[int]
    INVALIDATED_FIELD_NUMBER: _ClassVar[int]
    known_from: _timestamp_pb2.Timestamp
    valid_from: _timestamp_pb2.Timestamp
    valid_to: _timestamp_pb2.Timestamp
    superseded_by: str
    invalidated: bool
    def __init__(self, known_from: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., valid_from: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., superseded_by: _Optional[str] = ..., invalidated: _Optional[bool] = ...) -> None: ...

class FeedMemory(_message.Message):
    __slots__ = ("memory", "audience", "repository", "entities", "beliefs", "other_repositories")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    AUDIENCE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    BELIEFS_FIELD_NUMBER: _ClassVar[int]
    OTHER_REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    memory: _memory_pb2.Memory
    audience: str
    repository: str
    entities: _containers.RepeatedScalarFieldContainer[str]
    beliefs: _containers.RepeatedCompositeFieldContainer[Belief]
    other_repositories: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., audience: _Optional[str] = ..., repository: _Optional[str] = ..., entities: _Optional[_Iterable[str]] = ..., beliefs: _Optional[_Iterable[_Union[Belief, _Mapping]]] = ..., other_repositories: _Optional[_Iterable[str]] = ...) -> None: ...

class FeedEpisode(_message.Message):
    __slots__ = ("episode", "audience", "repository")
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    AUDIENCE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    episode: _memory_pb2.Episode
    audience: str
    repository: str
    def __init__(self, episode: _Optional[_Union[_memory_pb2.Episode, _Mapping]] = ..., audience: _Optional[str] = ..., repository: _Optional[str] = ...) -> None: ...

class ReaderView(_message.Message):
    __slots__ = ("audiences", "repository", "snapshot", "entities")
    AUDIENCES_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    audiences: _containers.RepeatedScalarFieldContainer[str]
    repository: str
    snapshot: _containers.RepeatedScalarFieldContainer[str]
    entities: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Entity]
    def __init__(self, audiences: _Optional[_Iterable[str]] = ..., repository: _Optional[str] = ..., snapshot: _Optional[_Iterable[str]] = ..., entities: _Optional[_Iterable[_Union[_memory_pb2.Entity, _Mapping]]] = ...) -> None: ...

class ViewRequest(_message.Message):
    __slots__ = ("caller", "scope", "user", "container", "query", "as_of")
    CALLER_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    caller: _common_pb2.Caller
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    query: str
    as_of: _timestamp_pb2.Timestamp
    def __init__(self, caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., query: _Optional[str] = ..., as_of: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ViewResponse(_message.Message):
    __slots__ = ("view", "head")
    VIEW_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    view: ReaderView
    head: FeedCursor
    def __init__(self, view: _Optional[_Union[ReaderView, _Mapping]] = ..., head: _Optional[_Union[FeedCursor, _Mapping]] = ...) -> None: ...

class LaterThatDayRequest(_message.Message):
    __slots__ = ("as_of", "known_at", "scope", "user", "container", "repo", "caller")
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    as_of: str
    known_at: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, as_of: _Optional[str] = ..., known_at: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class LaterThatDayResponse(_message.Message):
    __slots__ = ("notes",)
    NOTES_FIELD_NUMBER: _ClassVar[int]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ChangesResponse(_message.Message):
    __slots__ = ("memories", "episodes", "removed", "cursor", "more", "head", "view", "continues")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    CONTINUES_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[FeedMemory]
    episodes: _containers.RepeatedCompositeFieldContainer[FeedEpisode]
    removed: _containers.RepeatedScalarFieldContainer[str]
    cursor: FeedCursor
    more: bool
    head: int
    view: ReaderView
    continues: bool
    def __init__(self, memories: _Optional[_Iterable[_Union[FeedMemory, _Mapping]]] = ..., episodes: _Optional[_Iterable[_Union[FeedEpisode, _Mapping]]] = ..., removed: _Optional[_Iterable[str]] = ..., cursor: _Optional[_Union[FeedCursor, _Mapping]] = ..., more: _Optional[bool] = ..., head: _Optional[int] = ..., view: _Optional[_Union[ReaderView, _Mapping]] = ..., continues: _Optional[bool] = ...) -> None: ...

class ReportConflictRequest(_message.Message):
    __slots__ = ("first", "second", "reason")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    first: str
    second: str
    reason: str
    def __init__(self, first: _Optional[str] = ..., second: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class ReportConflictResponse(_message.Message):
    __slots__ = ("linked",)
    LINKED_FIELD_NUMBER: _ClassVar[int]
    linked: bool
    def __init__(self, linked: _Optional[bool] = ...) -> None: ...
