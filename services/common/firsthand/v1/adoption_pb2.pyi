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

class AdoptedText(_message.Message):
    __slots__ = ("episode", "text", "kind", "applies_to", "symptom", "tentative", "subject", "relation", "object", "valid_to", "superseded_by")
    EPISODE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    APPLIES_TO_FIELD_NUMBER: _ClassVar[int]
    SYMPTOM_FIELD_NUMBER: _ClassVar[int]
    TENTATIVE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    RELATION_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_BY_FIELD_NUMBER: _ClassVar[int]
    episode: _memory_pb2.NewEpisode
    text: str
    kind: _memory_pb2.Kind
    applies_to: str
    symptom: str
    tentative: bool
    subject: str
    relation: str
    object: str
    valid_to: _timestamp_pb2.Timestamp
    superseded_by: str
    def __init__(self, episode: _Optional[_Union[_memory_pb2.NewEpisode, _Mapping]] = ..., text: _Optional[str] = ..., kind: _Optional[_Union[_memory_pb2.Kind, str]] = ..., applies_to: _Optional[str] = ..., symptom: _Optional[str] = ..., tentative: _Optional[bool] = ..., subject: _Optional[str] = ..., relation: _Optional[str] = ..., object: _Optional[str] = ..., valid_to: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., superseded_by: _Optional[str] = ...) -> None: ...

class AdoptTextsRequest(_message.Message):
    __slots__ = ("texts", "removed", "user", "container", "repo", "caller")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedCompositeFieldContainer[AdoptedText]
    removed: _containers.RepeatedScalarFieldContainer[str]
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, texts: _Optional[_Iterable[_Union[AdoptedText, _Mapping]]] = ..., removed: _Optional[_Iterable[str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class AdoptTextsResponse(_message.Message):
    __slots__ = ("ids", "added", "unchanged", "suppressed", "superseded", "ended", "epoch")
    IDS_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    SUPPRESSED_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    ids: _containers.RepeatedScalarFieldContainer[str]
    added: int
    unchanged: int
    suppressed: int
    superseded: int
    ended: int
    epoch: str
    def __init__(self, ids: _Optional[_Iterable[str]] = ..., added: _Optional[int] = ..., unchanged: _Optional[int] = ..., suppressed: _Optional[int] = ..., superseded: _Optional[int] = ..., ended: _Optional[int] = ..., epoch: _Optional[str] = ...) -> None: ...

class ListAdoptedRequest(_message.Message):
    __slots__ = ("user", "container", "repo", "caller")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class ListAdoptedResponse(_message.Message):
    __slots__ = ("conversations", "epoch")
    class ConversationsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CONVERSATIONS_FIELD_NUMBER: _ClassVar[int]
    EPOCH_FIELD_NUMBER: _ClassVar[int]
    conversations: _containers.ScalarMap[str, str]
    epoch: str
    def __init__(self, conversations: _Optional[_Mapping[str, str]] = ..., epoch: _Optional[str] = ...) -> None: ...
