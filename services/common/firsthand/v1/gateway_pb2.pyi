from firsthand.v1 import code_pb2 as _code_pb2
from firsthand.v1 import lifecycle_pb2 as _lifecycle_pb2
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
