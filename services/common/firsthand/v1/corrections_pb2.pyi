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

class CorrectAction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CORRECT_ACTION_UNSPECIFIED: _ClassVar[CorrectAction]
    CORRECT_ACTION_INVALIDATE: _ClassVar[CorrectAction]
    CORRECT_ACTION_REPLACE: _ClassVar[CorrectAction]
    CORRECT_ACTION_REDATE: _ClassVar[CorrectAction]
    CORRECT_ACTION_CONFIRM: _ClassVar[CorrectAction]
    CORRECT_ACTION_SETTLE: _ClassVar[CorrectAction]
    CORRECT_ACTION_KEEP_BOTH: _ClassVar[CorrectAction]
    CORRECT_ACTION_ADD_ALIAS: _ClassVar[CorrectAction]
    CORRECT_ACTION_REMOVE_ALIAS: _ClassVar[CorrectAction]
    CORRECT_ACTION_MERGE: _ClassVar[CorrectAction]
    CORRECT_ACTION_SPLIT: _ClassVar[CorrectAction]
    CORRECT_ACTION_MARK_EXCLUSIVE: _ClassVar[CorrectAction]
    CORRECT_ACTION_UNDO: _ClassVar[CorrectAction]
    CORRECT_ACTION_RETRY: _ClassVar[CorrectAction]
    CORRECT_ACTION_JOIN: _ClassVar[CorrectAction]
    CORRECT_ACTION_HELPFUL: _ClassVar[CorrectAction]
    CORRECT_ACTION_WRONG: _ClassVar[CorrectAction]
CORRECT_ACTION_UNSPECIFIED: CorrectAction
CORRECT_ACTION_INVALIDATE: CorrectAction
CORRECT_ACTION_REPLACE: CorrectAction
CORRECT_ACTION_REDATE: CorrectAction
CORRECT_ACTION_CONFIRM: CorrectAction
CORRECT_ACTION_SETTLE: CorrectAction
CORRECT_ACTION_KEEP_BOTH: CorrectAction
CORRECT_ACTION_ADD_ALIAS: CorrectAction
CORRECT_ACTION_REMOVE_ALIAS: CorrectAction
CORRECT_ACTION_MERGE: CorrectAction
CORRECT_ACTION_SPLIT: CorrectAction
CORRECT_ACTION_MARK_EXCLUSIVE: CorrectAction
CORRECT_ACTION_UNDO: CorrectAction
CORRECT_ACTION_RETRY: CorrectAction
CORRECT_ACTION_JOIN: CorrectAction
CORRECT_ACTION_HELPFUL: CorrectAction
CORRECT_ACTION_WRONG: CorrectAction

class CorrectRequest(_message.Message):
    __slots__ = ("action", "id", "reason", "text", "object", "valid_from", "valid_to", "alias", "other", "memories", "request_id", "anchors", "user", "container", "repo", "caller")
    ACTION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    ALIAS_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    action: CorrectAction
    id: str
    reason: str
    text: str
    object: str
    valid_from: str
    valid_to: str
    alias: str
    other: str
    memories: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, action: _Optional[_Union[CorrectAction, str]] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., text: _Optional[str] = ..., object: _Optional[str] = ..., valid_from: _Optional[str] = ..., valid_to: _Optional[str] = ..., alias: _Optional[str] = ..., other: _Optional[str] = ..., memories: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class CorrectResponse(_message.Message):
    __slots__ = ("id", "correction", "memories", "changed", "entity", "notes")
    ID_FIELD_NUMBER: _ClassVar[int]
    CORRECTION_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    id: str
    correction: _memory_pb2.Correction
    memories: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    changed: int
    entity: _memory_pb2.Entity
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., correction: _Optional[_Union[_memory_pb2.Correction, _Mapping]] = ..., memories: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., changed: _Optional[int] = ..., entity: _Optional[_Union[_memory_pb2.Entity, _Mapping]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class ListCorrectionsRequest(_message.Message):
    __slots__ = ("target", "limit", "page", "scope", "user", "container", "repo", "caller")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    target: str
    limit: int
    page: int
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, target: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ListCorrectionsResponse(_message.Message):
    __slots__ = ("corrections", "total", "next_page")
    CORRECTIONS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    corrections: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Correction]
    total: int
    next_page: int
    def __init__(self, corrections: _Optional[_Iterable[_Union[_memory_pb2.Correction, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ...) -> None: ...
