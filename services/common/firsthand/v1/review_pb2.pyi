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

class BrowseState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    BROWSE_STATE_UNSPECIFIED: _ClassVar[BrowseState]
    BROWSE_STATE_CURRENT: _ClassVar[BrowseState]
    BROWSE_STATE_REPLACED: _ClassVar[BrowseState]
    BROWSE_STATE_INVALIDATED: _ClassVar[BrowseState]
    BROWSE_STATE_TENTATIVE: _ClassVar[BrowseState]
    BROWSE_STATE_PROPOSED: _ClassVar[BrowseState]
BROWSE_STATE_UNSPECIFIED: BrowseState
BROWSE_STATE_CURRENT: BrowseState
BROWSE_STATE_REPLACED: BrowseState
BROWSE_STATE_INVALIDATED: BrowseState
BROWSE_STATE_TENTATIVE: BrowseState
BROWSE_STATE_PROPOSED: BrowseState

class GetMemoryRequest(_message.Message):
    __slots__ = ("id", "limit", "page", "scope", "user", "container", "repo", "caller")
    ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    id: str
    limit: int
    page: int
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, id: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class GetMemoryResponse(_message.Message):
    __slots__ = ("memory", "sources", "episodes", "next_page", "related", "corrections")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    RELATED_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    memory: _memory_pb2.Memory
    sources: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Source]
    episodes: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Episode]
    next_page: int
    related: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    corrections: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Correction]
    def __init__(self, memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., sources: _Optional[_Iterable[_Union[_memory_pb2.Source, _Mapping]]] = ..., episodes: _Optional[_Iterable[_Union[_memory_pb2.Episode, _Mapping]]] = ..., next_page: _Optional[int] = ..., related: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., corrections: _Optional[_Iterable[_Union[_memory_pb2.Correction, _Mapping]]] = ...) -> None: ...

class ListMemoriesRequest(_message.Message):
    __slots__ = ("entity", "query", "kind", "as_of", "known_at", "history", "anchored", "limit", "page", "scope", "user", "container", "repo", "caller")
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    ANCHORED_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    entity: str
    query: str
    kind: _memory_pb2.Kind
    as_of: str
    known_at: str
    history: bool
    anchored: bool
    limit: int
    page: int
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, entity: _Optional[str] = ..., query: _Optional[str] = ..., kind: _Optional[_Union[_memory_pb2.Kind, str]] = ..., as_of: _Optional[str] = ..., known_at: _Optional[str] = ..., history: _Optional[bool] = ..., anchored: _Optional[bool] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ListMemoriesResponse(_message.Message):
    __slots__ = ("memories", "total", "next_page")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    total: int
    next_page: int
    def __init__(self, memories: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ...) -> None: ...

class GetEntityRequest(_message.Message):
    __slots__ = ("entity", "as_of", "scope", "user", "container", "repo", "caller")
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    entity: str
    as_of: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, entity: _Optional[str] = ..., as_of: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ListEntitiesRequest(_message.Message):
    __slots__ = ("query", "limit", "page", "scope", "user", "container", "repo", "caller")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    query: str
    limit: int
    page: int
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, query: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ListEntitiesResponse(_message.Message):
    __slots__ = ("entities", "total", "next_page")
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    entities: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Entity]
    total: int
    next_page: int
    def __init__(self, entities: _Optional[_Iterable[_Union[_memory_pb2.Entity, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ...) -> None: ...

class ReviewQueueRequest(_message.Message):
    __slots__ = ("limit", "page", "scope", "user", "container", "repo", "caller")
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    limit: int
    page: int
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, limit: _Optional[int] = ..., page: _Optional[int] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class Conflict(_message.Message):
    __slots__ = ("first", "second", "reason")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    first: _memory_pb2.Memory
    second: _memory_pb2.Memory
    reason: str
    def __init__(self, first: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., second: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., reason: _Optional[str] = ...) -> None: ...

class Duplicate(_message.Message):
    __slots__ = ("first", "second")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    first: _memory_pb2.Entity
    second: _memory_pb2.Entity
    def __init__(self, first: _Optional[_Union[_memory_pb2.Entity, _Mapping]] = ..., second: _Optional[_Union[_memory_pb2.Entity, _Mapping]] = ...) -> None: ...

class ReviewQueueResponse(_message.Message):
    __slots__ = ("conflicts", "duplicates", "failed", "conflict_count", "duplicate_count", "failed_count", "next_page", "joins")
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    CONFLICT_COUNT_FIELD_NUMBER: _ClassVar[int]
    DUPLICATE_COUNT_FIELD_NUMBER: _ClassVar[int]
    FAILED_COUNT_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    JOINS_FIELD_NUMBER: _ClassVar[int]
    conflicts: _containers.RepeatedCompositeFieldContainer[Conflict]
    duplicates: _containers.RepeatedCompositeFieldContainer[Duplicate]
    failed: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Episode]
    conflict_count: int
    duplicate_count: int
    failed_count: int
    next_page: int
    joins: _containers.RepeatedCompositeFieldContainer[ProposedJoin]
    def __init__(self, conflicts: _Optional[_Iterable[_Union[Conflict, _Mapping]]] = ..., duplicates: _Optional[_Iterable[_Union[Duplicate, _Mapping]]] = ..., failed: _Optional[_Iterable[_Union[_memory_pb2.Episode, _Mapping]]] = ..., conflict_count: _Optional[int] = ..., duplicate_count: _Optional[int] = ..., failed_count: _Optional[int] = ..., next_page: _Optional[int] = ..., joins: _Optional[_Iterable[_Union[ProposedJoin, _Mapping]]] = ...) -> None: ...

class GetRepositoryRequest(_message.Message):
    __slots__ = ("repo", "caller")
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class KnownRepository(_message.Message):
    __slots__ = ("id", "name", "origins")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORIGINS_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    origins: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., origins: _Optional[_Iterable[str]] = ...) -> None: ...

class ProposedJoin(_message.Message):
    __slots__ = ("other", "reason")
    OTHER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    other: KnownRepository
    reason: str
    def __init__(self, other: _Optional[_Union[KnownRepository, _Mapping]] = ..., reason: _Optional[str] = ...) -> None: ...

class GetRepositoryResponse(_message.Message):
    __slots__ = ("repository", "joined", "proposed")
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    PROPOSED_FIELD_NUMBER: _ClassVar[int]
    repository: KnownRepository
    joined: _containers.RepeatedCompositeFieldContainer[KnownRepository]
    proposed: _containers.RepeatedCompositeFieldContainer[ProposedJoin]
    def __init__(self, repository: _Optional[_Union[KnownRepository, _Mapping]] = ..., joined: _Optional[_Iterable[_Union[KnownRepository, _Mapping]]] = ..., proposed: _Optional[_Iterable[_Union[ProposedJoin, _Mapping]]] = ...) -> None: ...

class BrowseRequest(_message.Message):
    __slots__ = ("query", "kind", "repository", "author", "written_to", "state", "ids", "by_valid_time", "oldest_first", "limit", "page", "user", "container", "repo", "caller")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    WRITTEN_TO_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    BY_VALID_TIME_FIELD_NUMBER: _ClassVar[int]
    OLDEST_FIRST_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    query: str
    kind: str
    repository: str
    author: str
    written_to: _memory_pb2.Scope
    state: BrowseState
    ids: _containers.RepeatedScalarFieldContainer[str]
    by_valid_time: bool
    oldest_first: bool
    limit: int
    page: int
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, query: _Optional[str] = ..., kind: _Optional[str] = ..., repository: _Optional[str] = ..., author: _Optional[str] = ..., written_to: _Optional[_Union[_memory_pb2.Scope, str]] = ..., state: _Optional[_Union[BrowseState, str]] = ..., ids: _Optional[_Iterable[str]] = ..., by_valid_time: _Optional[bool] = ..., oldest_first: _Optional[bool] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class BrowseEntry(_message.Message):
    __slots__ = ("memory", "episode", "author")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    memory: _memory_pb2.Memory
    episode: _memory_pb2.Episode
    author: str
    def __init__(self, memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., episode: _Optional[_Union[_memory_pb2.Episode, _Mapping]] = ..., author: _Optional[str] = ...) -> None: ...

class BrowseResponse(_message.Message):
    __slots__ = ("entries", "total", "next_page", "repositories", "authors")
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    AUTHORS_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[BrowseEntry]
    total: int
    next_page: int
    repositories: _containers.RepeatedScalarFieldContainer[str]
    authors: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, entries: _Optional[_Iterable[_Union[BrowseEntry, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., repositories: _Optional[_Iterable[str]] = ..., authors: _Optional[_Iterable[str]] = ...) -> None: ...
