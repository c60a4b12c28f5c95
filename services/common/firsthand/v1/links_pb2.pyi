from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AttachAnchorsRequest(_message.Message):
    __slots__ = ("id", "anchors", "scope", "user", "container", "repo", "caller")
    ID_FIELD_NUMBER: _ClassVar[int]
    ANCHORS_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    id: str
    anchors: _containers.RepeatedCompositeFieldContainer[_common_pb2.Anchor]
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, id: _Optional[str] = ..., anchors: _Optional[_Iterable[_Union[_common_pb2.Anchor, _Mapping]]] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class AnchoredRequest(_message.Message):
    __slots__ = ("version", "unanchored", "as_of", "scope", "user", "container", "repo", "caller")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    UNANCHORED_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    version: str
    unanchored: bool
    as_of: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    def __init__(self, version: _Optional[str] = ..., unanchored: _Optional[bool] = ..., as_of: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ...) -> None: ...

class AnchoredResponse(_message.Message):
    __slots__ = ("memories", "version", "unchanged")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    UNCHANGED_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    version: str
    unchanged: bool
    def __init__(self, memories: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., version: _Optional[str] = ..., unchanged: _Optional[bool] = ...) -> None: ...

class MemoryEdgesRequest(_message.Message):
    __slots__ = ("node", "steps", "as_of", "scope", "user", "container", "repo", "caller", "min_confidence")
    NODE_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    node: str
    steps: int
    as_of: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    min_confidence: float
    def __init__(self, node: _Optional[str] = ..., steps: _Optional[int] = ..., as_of: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., min_confidence: _Optional[float] = ...) -> None: ...

class MemoryPathRequest(_message.Message):
    __slots__ = ("source", "target", "as_of", "scope", "user", "container", "repo", "caller", "min_confidence")
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    CALLER_FIELD_NUMBER: _ClassVar[int]
    MIN_CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    source: str
    target: str
    as_of: str
    scope: _memory_pb2.ReadScope
    user: str
    container: str
    repo: str
    caller: _common_pb2.Caller
    min_confidence: float
    def __init__(self, source: _Optional[str] = ..., target: _Optional[str] = ..., as_of: _Optional[str] = ..., scope: _Optional[_Union[_memory_pb2.ReadScope, str]] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., repo: _Optional[str] = ..., caller: _Optional[_Union[_common_pb2.Caller, _Mapping]] = ..., min_confidence: _Optional[float] = ...) -> None: ...

class MemoryEdgesResponse(_message.Message):
    __slots__ = ("edges", "node", "anchored", "truncated")
    EDGES_FIELD_NUMBER: _ClassVar[int]
    NODE_FIELD_NUMBER: _ClassVar[int]
    ANCHORED_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    edges: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    node: str
    anchored: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    truncated: bool
    def __init__(self, edges: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., node: _Optional[str] = ..., anchored: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., truncated: _Optional[bool] = ...) -> None: ...
