import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class State(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    STATE_UNSPECIFIED: _ClassVar[State]
    STATE_READY: _ClassVar[State]
    STATE_PARTIAL: _ClassVar[State]
    STATE_STALE: _ClassVar[State]
    STATE_BUILDING: _ClassVar[State]
    STATE_EMPTY: _ClassVar[State]

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ROLE_UNSPECIFIED: _ClassVar[Role]
    ROLE_READER: _ClassVar[Role]
    ROLE_WRITER: _ClassVar[Role]
    ROLE_ADMIN: _ClassVar[Role]
    ROLE_INVITED: _ClassVar[Role]
    ROLE_LOCAL: _ClassVar[Role]
STATE_UNSPECIFIED: State
STATE_READY: State
STATE_PARTIAL: State
STATE_STALE: State
STATE_BUILDING: State
STATE_EMPTY: State
ROLE_UNSPECIFIED: Role
ROLE_READER: Role
ROLE_WRITER: Role
ROLE_ADMIN: Role
ROLE_INVITED: Role
ROLE_LOCAL: Role

class Repository(_message.Message):
    __slots__ = ("aliases", "name", "further_remotes", "checkout")
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FURTHER_REMOTES_FIELD_NUMBER: _ClassVar[int]
    CHECKOUT_FIELD_NUMBER: _ClassVar[int]
    aliases: _containers.RepeatedScalarFieldContainer[str]
    name: str
    further_remotes: _containers.RepeatedScalarFieldContainer[str]
    checkout: str
    def __init__(self, aliases: _Optional[_Iterable[str]] = ..., name: _Optional[str] = ..., further_remotes: _Optional[_Iterable[str]] = ..., checkout: _Optional[str] = ...) -> None: ...

class Caller(_message.Message):
    __slots__ = ("user", "machine", "repository", "sent_at")
    USER_FIELD_NUMBER: _ClassVar[int]
    MACHINE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    SENT_AT_FIELD_NUMBER: _ClassVar[int]
    user: str
    machine: str
    repository: Repository
    sent_at: _timestamp_pb2.Timestamp
    def __init__(self, user: _Optional[str] = ..., machine: _Optional[str] = ..., repository: _Optional[_Union[Repository, _Mapping]] = ..., sent_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Edge(_message.Message):
    __slots__ = ("source", "target", "kind", "domain", "derivation", "confidence", "evidence")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    kind: str
    domain: str
    derivation: str
    confidence: float
    evidence: str
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., kind: _Optional[str] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., evidence: _Optional[str] = ...) -> None: ...

class Fingerprint(_message.Message):
    __slots__ = ("digest", "commit", "path")
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    digest: str
    commit: str
    path: str
    def __init__(self, digest: _Optional[str] = ..., commit: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class Anchor(_message.Message):
    __slots__ = ("repository", "target", "derivation", "confidence", "fingerprints")
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINTS_FIELD_NUMBER: _ClassVar[int]
    repository: Repository
    target: str
    derivation: str
    confidence: float
    fingerprints: _containers.RepeatedCompositeFieldContainer[Fingerprint]
    def __init__(self, repository: _Optional[_Union[Repository, _Mapping]] = ..., target: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., fingerprints: _Optional[_Iterable[_Union[Fingerprint, _Mapping]]] = ...) -> None: ...

class Remembered(_message.Message):
    __slots__ = ("id", "kind", "text", "about", "warning", "domain")
    ID_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    WARNING_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    id: str
    kind: str
    text: str
    about: str
    warning: str
    domain: str
    def __init__(self, id: _Optional[str] = ..., kind: _Optional[str] = ..., text: _Optional[str] = ..., about: _Optional[str] = ..., warning: _Optional[str] = ..., domain: _Optional[str] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ("activity", "done", "total", "unit")
    ACTIVITY_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    activity: str
    done: int
    total: int
    unit: str
    def __init__(self, activity: _Optional[str] = ..., done: _Optional[int] = ..., total: _Optional[int] = ..., unit: _Optional[str] = ...) -> None: ...
