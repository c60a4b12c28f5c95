import datetime

from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    KIND_UNSPECIFIED: _ClassVar[Kind]
    KIND_FIX: _ClassVar[Kind]
    KIND_DECISION: _ClassVar[Kind]
    KIND_CONSTRAINT: _ClassVar[Kind]
    KIND_PROCEDURE: _ClassVar[Kind]
    KIND_PREFERENCE: _ClassVar[Kind]
    KIND_FACT: _ClassVar[Kind]

class Scope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCOPE_UNSPECIFIED: _ClassVar[Scope]
    SCOPE_GLOBAL: _ClassVar[Scope]
    SCOPE_USER: _ClassVar[Scope]
    SCOPE_CONTAINER: _ClassVar[Scope]

class ReadScope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    READ_SCOPE_UNSPECIFIED: _ClassVar[ReadScope]
    READ_SCOPE_USER: _ClassVar[ReadScope]
    READ_SCOPE_USER_GLOBAL: _ClassVar[ReadScope]
    READ_SCOPE_USER_GLOBAL_CONTAINER: _ClassVar[ReadScope]

class EntityType(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENTITY_TYPE_UNSPECIFIED: _ClassVar[EntityType]
    ENTITY_TYPE_PROJECT: _ClassVar[EntityType]
    ENTITY_TYPE_SERVICE: _ClassVar[EntityType]
    ENTITY_TYPE_MACHINE: _ClassVar[EntityType]
    ENTITY_TYPE_TOOL: _ClassVar[EntityType]
    ENTITY_TYPE_PERSON: _ClassVar[EntityType]
    ENTITY_TYPE_DECISION: _ClassVar[EntityType]
    ENTITY_TYPE_RUNBOOK: _ClassVar[EntityType]
    ENTITY_TYPE_CONCEPT: _ClassVar[EntityType]
KIND_UNSPECIFIED: Kind
KIND_FIX: Kind
KIND_DECISION: Kind
KIND_CONSTRAINT: Kind
KIND_PROCEDURE: Kind
KIND_PREFERENCE: Kind
KIND_FACT: Kind
SCOPE_UNSPECIFIED: Scope
SCOPE_GLOBAL: Scope
SCOPE_USER: Scope
SCOPE_CONTAINER: Scope
READ_SCOPE_UNSPECIFIED: ReadScope
READ_SCOPE_USER: ReadScope
READ_SCOPE_USER_GLOBAL: ReadScope
READ_SCOPE_USER_GLOBAL_CONTAINER: ReadScope
ENTITY_TYPE_UNSPECIFIED: EntityType
ENTITY_TYPE_PROJECT: EntityType
ENTITY_TYPE_SERVICE: EntityType
ENTITY_TYPE_MACHINE: EntityType
ENTITY_TYPE_TOOL: EntityType
ENTITY_TYPE_PERSON: EntityType
ENTITY_TYPE_DECISION: EntityType
ENTITY_TYPE_RUNBOOK: EntityType
ENTITY_TYPE_CONCEPT: EntityType

class Source(_message.Message):
    __slots__ = ("episode", "kind", "ref", "quote", "member")
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    QUOTE_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    episode: str
    kind: str
    ref: str
    quote: str
    member: str
    def __init__(self, episode: _Optional[str] = ..., kind: _Optional[str] = ..., ref: _Optional[str] = ..., quote: _Optional[str] = ..., member: _Optional[str] = ...) -> None: ...

class Memory(_message.Message):
    __slots__ = ("id", "kind", "text", "scope", "confidence", "valid_from", "valid_to", "superseded_by", "source", "recorded_at", "symptom", "applies_to", "anchors", "tentative", "invalidated", "conflicts", "supersedes", "repository", "subject", "relation", "object", "source_count")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_BY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    RECORDED_AT_FIELD_NUMBER: _ClassVar[int]
    SYMPTOM_FIELD_NUMBER: _ClassVar[int]
    APPLIES_TO_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    TENTATIVE_FIELD_NUMBER: _ClassVar[int]
    INVALIDATED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDES_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_COUNT_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: Kind
    text: str
    scope: Scope
    confidence: float
    valid_from: _timestamp_pb2.Timestamp
    valid_to: _timestamp_pb2.Timestamp
    superseded_by: str
    source: Source
    recorded_at: _timestamp_pb2.Timestamp
    symptom: str
    applies_to: str
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    tentative: bool
    invalidated: bool
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    supersedes: _containers.RepeatedScalarFieldContainer[str]
    repository: str
    subject: str
    relation: str
    object: str
    source_count: int
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[_Union[Kind, str]] = ..., text: _Optional[str] = ..., scope: _Optional[_Union[Scope, str]] = ..., confidence: _Optional[float] = ..., valid_from: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., superseded_by: _Optional[str] = ..., source: _Optional[_Union[Source, _Mapping]] = ..., recorded_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., symptom: _Optional[str] = ..., applies_to: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., tentative: _Optional[bool] = ..., invalidated: _Optional[bool] = ..., conflicts: _Optional[_Iterable[str]] = ..., supersedes: _Optional[_Iterable[str]] = ..., repository: _Optional[str] = ..., subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ..., source_count: _Optional[int] = ...) -> None: ...

class Entity(_message.Message):
    __slots__ = ("id", "name", "type", "aliases", "facts", "more_facts", "repositories", "checkouts")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    MORE_FACTS_FIELD_NUMBER: _ClassVar[int]
    REPOSITORIES_FIELD_NUMBER: _ClassVar[int]
    CHECKOUTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    type: EntityType
    aliases: _containers.RepeatedScalarFieldContainer[str]
    facts: _containers.RepeatedCompositeFieldContainer[Memory]
    more_facts: bool
    repositories: _containers.RepeatedCompositeFieldContainer[_common_pb2.Repository]
    checkouts: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., type: _Optional[_Union[EntityType, str]] = ..., aliases: _Optional[_Iterable[str]] = ..., facts: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., more_facts: _Optional[bool] = ..., repositories: _Optional[_Iterable[_Union[_common_pb2.Repository, _Mapping]]] = ..., checkouts: _Optional[_Iterable[str]] = ...) -> None: ...

class Episode(_message.Message):
    __slots__ = ("id", "summary", "excerpt", "ref", "occurred_at", "state", "kind", "conversation", "scope", "repository", "cause", "content_hash", "recorded_at", "member")
    ID_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    EXCERPT_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    CONTENT_HASH_FIELD_NUMBER: _ClassVar[int]
    RECORDED_AT_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    id: str
    summary: str
    excerpt: str
    ref: str
    occurred_at: _timestamp_pb2.Timestamp
    state: str
    kind: str
    conversation: str
    scope: Scope
    repository: str
    cause: str
    content_hash: str
    recorded_at: _timestamp_pb2.Timestamp
    member: str
    def __init__(self, id: _Optional[str] = ..., summary: _Optional[str] = ..., excerpt: _Optional[str] = ..., ref: _Optional[str] = ..., occurred_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., state: _Optional[str] = ..., kind: _Optional[str] = ..., conversation: _Optional[str] = ..., scope: _Optional[_Union[Scope, str]] = ..., repository: _Optional[str] = ..., cause: _Optional[str] = ..., content_hash: _Optional[str] = ..., recorded_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., member: _Optional[str] = ...) -> None: ...

class Correction(_message.Message):
    __slots__ = ("id", "action", "target", "summary", "reason", "user", "machine", "made_at", "undone_by", "before", "after")
    ID_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    MADE_AT_FIELD_NUMBER: _ClassVar[int]
    UNDONE_BY_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    id: str
    action: str
    target: str
    summary: str
    reason: str
    user: str
    machine: str
    made_at: _timestamp_pb2.Timestamp
    undone_by: str
    before: _containers.RepeatedScalarFieldContainer[str]
    after: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., action: _Optional[str] = ..., target: _Optional[str] = ..., summary: _Optional[str] = ..., reason: _Optional[str] = ..., user: _Optional[str] = ..., machine: _Optional[str] = ..., made_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., undone_by: _Optional[str] = ..., before: _Optional[_Iterable[str]] = ..., after: _Optional[_Iterable[str]] = ...) -> None: ...

class RememberRequest(_message.Message):
    __slots__ = ("text", "kind", "supersedes", "valid_from", "scope", "user", "container", "about", "symptom", "applies_to", "subject", "relation", "object", "repo", "request_id", "caller", "anchors", "everywhere")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDES_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    SYMPTOM_FIELD_NUMBER: _ClassVar[int]
    APPLIES_TO_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    EVERYWHERE_FIELD_NUMBER: _ClassVar[int]
    text: str
    kind: Kind
    supersedes: str
    valid_from: str
    scope: Scope
    user: str
    container: str
    about: _containers.RepeatedScalarFieldContainer[str]
    symptom: str
    applies_to: str
    subject: str
    relation: str
    object: str
    repo: str
    request_id: str
    caller: _common_pb2.Caller
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    everywhere: bool
    def __init__(self, text: _Optional[str] = ..., kind: _Optional[_Union[Kind, str]] = ..., supersedes: _Optional[str] = ..., valid_from: _Optional[str] = ..., scope: _Optional[_Union[Scope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., about: _Optional[_Iterable[str]] = ..., symptom: _Optional[str] = ..., applies_to: _Optional[str] = ..., subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ..., repo: _Optional[str] = ..., request_id: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., everywhere: _Optional[bool] = ...) -> None: ...

class RememberResponse(_message.Message):
    __slots__ = ("id", "episode", "superseded", "conflicts", "notes", "queued", "likely_duplicates", "likely_contradictions")
    ID_FIELD_NUMBER: _ClassVar[int]
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    LIKELY_DUPLICATES_FIELD_NUMBER: _ClassVar[int]
    LIKELY_CONTRADICTIONS_FIELD_NUMBER: _ClassVar[int]
    id: str
    episode: str
    superseded: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    queued: bool
    likely_duplicates: _containers.RepeatedCompositeFieldContainer[Memory]
    likely_contradictions: _containers.RepeatedCompositeFieldContainer[Memory]
    def __init__(self, id: _Optional[str] = ..., episode: _Optional[str] = ..., superseded: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., queued: _Optional[bool] = ..., likely_duplicates: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., likely_contradictions: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ...) -> None: ...

class EpisodesRequest(_message.Message):
    __slots__ = ("id", "entity", "memory", "query", "around", "as_of", "known_at", "scope", "user", "container", "limit", "page", "repo", "caller", "keys")
    ID_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    AROUND_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    KNOWN_AT_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    KEYS_FIELD_NUMBER: _ClassVar[int]
    id: str
    entity: str
    memory: str
    query: str
    around: int
    as_of: str
    known_at: str
    scope: ReadScope
    user: str
    container: str
    limit: int
    page: int
    repo: str
    caller: _common_pb2.Caller
    keys: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., entity: _Optional[str] = ..., memory: _Optional[str] = ..., query: _Optional[str] = ..., around: _Optional[int] = ..., as_of: _Optional[str] = ..., known_at: _Optional[str] = ..., scope: _Optional[_Union[ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., keys: _Optional[_Iterable[str]] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("role", "text", "line")
    ROLE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    role: str
    text: str
    line: int
    def __init__(self, role: _Optional[str] = ..., text: _Optional[str] = ..., line: _Optional[int] = ...) -> None: ...

class EpisodesResponse(_message.Message):
    __slots__ = ("episodes", "total", "next_page", "memories", "entity", "corrections", "before", "after", "notes")
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    episodes: _containers.RepeatedCompositeFieldContainer[Episode]
    total: int
    next_page: int
    memories: _containers.RepeatedCompositeFieldContainer[Memory]
    entity: Entity
    corrections: _containers.RepeatedCompositeFieldContainer[Correction]
    before: _containers.RepeatedCompositeFieldContainer[Turn]
    after: _containers.RepeatedCompositeFieldContainer[Turn]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, episodes: _Optional[_Iterable[_Union[Episode, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., memories: _Optional[_Iterable[_Union[Memory, _Mapping]]] = ..., entity: _Optional[_Union[Entity, _Mapping]] = ..., corrections: _Optional[_Iterable[_Union[Correction, _Mapping]]] = ..., before: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., after: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class NewEpisode(_message.Message):
    __slots__ = ("key", "kind", "conversation", "ref", "content_hash", "occurred_at", "repository", "scope", "excerpt", "summary")
    KEY_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    CONTENT_HASH_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    EXCERPT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    key: str
    kind: str
    conversation: str
    ref: str
    content_hash: str
    occurred_at: _timestamp_pb2.Timestamp
    repository: _common_pb2.Repository
    scope: Scope
    excerpt: str
    summary: str
    def __init__(self, key: _Optional[str] = ..., kind: _Optional[str] = ..., conversation: _Optional[str] = ..., ref: _Optional[str] = ..., content_hash: _Optional[str] = ..., occurred_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., repository: _Optional[_Union[_common_pb2.Repository, _Mapping]] = ..., scope: _Optional[_Union[Scope, str]] = ..., excerpt: _Optional[str] = ..., summary: _Optional[str] = ...) -> None: ...

class AddEpisodesRequest(_message.Message):
    __slots__ = ("episodes", "user", "container", "caller")
    EPISODES_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    episodes: _containers.RepeatedCompositeFieldContainer[NewEpisode]
    user: str
    container: str
    caller: _common_pb2.Caller
    def __init__(self, episodes: _Optional[_Iterable[_Union[NewEpisode, _Mapping]]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class AddEpisodesResponse(_message.Message):
    __slots__ = ("added", "unchanged", "suppressed", "ids", "extended", "epoch", "proposed")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    SUPPRESSED_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    EXTENDED_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    PROPOSED_FIELD_NUMBER: _ClassVar[int]
    added: int
    unchanged: int
    suppressed: int
    ids: _containers.RepeatedScalarFieldContainer[str]
    extended: int
    epoch: str
    proposed: int
    def __init__(self, added: _Optional[int] = ..., unchanged: _Optional[int] = ..., suppressed: _Optional[int] = ..., ids: _Optional[_Iterable[str]] = ..., extended: _Optional[int] = ..., epoch: _Optional[str] = ..., proposed: _Optional[int] = ...) -> None: ...
