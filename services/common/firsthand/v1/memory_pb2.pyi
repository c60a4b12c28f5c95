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

class Source(_message.Message):
    __slots__ = ("episode", "kind", "ref")
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REF_FIELD_NUMBER: _ClassVar[int]
    episode: str
    kind: str
    ref: str
    def __init__(self, episode: _Optional[str] = ..., kind: _Optional[str] = ..., ref: _Optional[str] = ...) -> None: ...

class Memory(_message.Message):
    __slots__ = ("id", "kind", "text", "scope", "confidence", "valid_from", "valid_to", "superseded_by", "source", "recorded_at", "symptom", "applies_to", "anchors")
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
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[_Union[Kind, str]] = ..., text: _Optional[str] = ..., scope: _Optional[_Union[Scope, str]] = ..., confidence: _Optional[float] = ..., valid_from: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., superseded_by: _Optional[str] = ..., source: _Optional[_Union[Source, _Mapping]] = ..., recorded_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., symptom: _Optional[str] = ..., applies_to: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ...) -> None: ...

class RememberRequest(_message.Message):
    __slots__ = ("text", "kind", "supersedes", "valid_from", "scope", "user", "container", "about", "symptom", "applies_to", "subject", "relation", "object", "repo", "request_id", "caller", "anchors")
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
    def __init__(self, text: _Optional[str] = ..., kind: _Optional[_Union[Kind, str]] = ..., supersedes: _Optional[str] = ..., valid_from: _Optional[str] = ..., scope: _Optional[_Union[Scope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., about: _Optional[_Iterable[str]] = ..., symptom: _Optional[str] = ..., applies_to: _Optional[str] = ..., subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ..., repo: _Optional[str] = ..., request_id: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ...) -> None: ...

class RememberResponse(_message.Message):
    __slots__ = ("id", "episode", "superseded", "conflicts", "notes", "queued")
    ID_FIELD_NUMBER: _ClassVar[int]
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    QUEUED_FIELD_NUMBER: _ClassVar[int]
    id: str
    episode: str
    superseded: _containers.RepeatedScalarFieldContainer[str]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    notes: _containers.RepeatedScalarFieldContainer[str]
    queued: bool
    def __init__(self, id: _Optional[str] = ..., episode: _Optional[str] = ..., superseded: _Optional[_Iterable[str]] = ..., conflicts: _Optional[_Iterable[str]] = ..., notes: _Optional[_Iterable[str]] = ..., queued: _Optional[bool] = ...) -> None: ...
