from firsthand.v1 import anchors_pb2 as _anchors_pb2
from firsthand.v1 import code_pb2 as _code_pb2
from firsthand.v1 import lifecycle_pb2 as _lifecycle_pb2
from firsthand.v1 import memory_pb2 as _memory_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StatusRequest(_message.Message):
    __slots__ = ("repo",)
    REPO_FIELD_NUMBER: _ClassVar[int]
    repo: str
    def __init__(self, repo: _Optional[str] = ...) -> None: ...

class StatusResponse(_message.Message):
    __slots__ = ("services", "repos")
    class ServicesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: _lifecycle_pb2.ServiceStatus
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[_lifecycle_pb2.ServiceStatus, _Mapping]] = ...) -> None: ...
    SERVICES_FIELD_NUMBER: _ClassVar[int]
    REPOS_FIELD_NUMBER: _ClassVar[int]
    services: _containers.MessageMap[str, _lifecycle_pb2.ServiceStatus]
    repos: _containers.RepeatedCompositeFieldContainer[_code_pb2.RepoStatus]
    def __init__(self, services: _Optional[_Mapping[str, _lifecycle_pb2.ServiceStatus]] = ..., repos: _Optional[_Iterable[_Union[_code_pb2.RepoStatus, _Mapping]]] = ...) -> None: ...

class StaleMemoriesRequest(_message.Message):
    __slots__ = ("repo", "user", "container", "id", "with_diffs")
    REPO_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    WITH_DIFFS_FIELD_NUMBER: _ClassVar[int]
    repo: str
    user: str
    container: str
    id: str
    with_diffs: bool
    def __init__(self, repo: _Optional[str] = ..., user: _Optional[str] = ..., container: _Optional[str] = ..., id: _Optional[str] = ..., with_diffs: _Optional[bool] = ...) -> None: ...

class StaleMemory(_message.Message):
    __slots__ = ("memory", "warnings", "lowered", "checks")
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    LOWERED_FIELD_NUMBER: _ClassVar[int]
    CHECKS_FIELD_NUMBER: _ClassVar[int]
    memory: _memory_pb2.Memory
    warnings: _containers.RepeatedScalarFieldContainer[str]
    lowered: bool
    checks: _containers.RepeatedCompositeFieldContainer[_anchors_pb2.AnchorCheck]
    def __init__(self, memory: _Optional[_Union[_memory_pb2.Memory, _Mapping]] = ..., warnings: _Optional[_Iterable[str]] = ..., lowered: _Optional[bool] = ..., checks: _Optional[_Iterable[_Union[_anchors_pb2.AnchorCheck, _Mapping]]] = ...) -> None: ...

class StaleMemoriesResponse(_message.Message):
    __slots__ = ("memories", "unchecked")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[StaleMemory]
    unchecked: int
    def __init__(self, memories: _Optional[_Iterable[_Union[StaleMemory, _Mapping]]] = ..., unchecked: _Optional[int] = ...) -> None: ...

class FileRulesRequest(_message.Message):
    __slots__ = ("paths", "repo", "host", "known")
    PATHS_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    KNOWN_FIELD_NUMBER: _ClassVar[int]
    paths: _containers.RepeatedScalarFieldContainer[str]
    repo: str
    host: str
    known: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, paths: _Optional[_Iterable[str]] = ..., repo: _Optional[str] = ..., host: _Optional[str] = ..., known: _Optional[_Iterable[str]] = ...) -> None: ...

class FileRulesResponse(_message.Message):
    __slots__ = ("memories", "omitted", "incomplete")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    OMITTED_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Memory]
    omitted: int
    incomplete: bool
    def __init__(self, memories: _Optional[_Iterable[_Union[_memory_pb2.Memory, _Mapping]]] = ..., omitted: _Optional[int] = ..., incomplete: _Optional[bool] = ...) -> None: ...
