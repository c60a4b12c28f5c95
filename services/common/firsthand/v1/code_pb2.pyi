from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class IndexRequest(_message.Message):
    __slots__ = ("repo",)
    REPO_FIELD_NUMBER: _ClassVar[int]
    repo: str
    def __init__(self, repo: _Optional[str] = ...) -> None: ...

class IndexEvent(_message.Message):
    __slots__ = ("progress", "repo")
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    progress: _common_pb2.Progress
    repo: RepoStatus
    def __init__(self, progress: _Optional[_Union[_common_pb2.Progress, _Mapping]] = ..., repo: _Optional[_Union[RepoStatus, _Mapping]] = ...) -> None: ...

class ListReposRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListReposResponse(_message.Message):
    __slots__ = ("repos",)
    REPOS_FIELD_NUMBER: _ClassVar[int]
    repos: _containers.RepeatedCompositeFieldContainer[RepoStatus]
    def __init__(self, repos: _Optional[_Iterable[_Union[RepoStatus, _Mapping]]] = ...) -> None: ...

class RepoStatus(_message.Message):
    __slots__ = ("path", "state", "repository", "files", "symbols")
    PATH_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    path: str
    state: _common_pb2.State
    repository: _common_pb2.Repository
    files: int
    symbols: int
    def __init__(self, path: _Optional[str] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., repository: _Optional[_Union[_common_pb2.Repository, _Mapping]] = ..., files: _Optional[int] = ..., symbols: _Optional[int] = ...) -> None: ...

class DefsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class RefsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class CallsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "depth")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    depth: int
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., depth: _Optional[int] = ...) -> None: ...

class Location(_message.Message):
    __slots__ = ("symbol", "path", "line")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ...) -> None: ...

class CodeResult(_message.Message):
    __slots__ = ("symbol", "path", "line", "domain", "derivation", "confidence")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    domain: str
    derivation: str
    confidence: float
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class CodeAnswer(_message.Message):
    __slots__ = ("target", "results", "total", "next_page", "state", "candidates", "notes", "remembered")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_FIELD_NUMBER: _ClassVar[int]
    target: Location
    results: _containers.RepeatedCompositeFieldContainer[CodeResult]
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    remembered: _containers.RepeatedCompositeFieldContainer[_common_pb2.Remembered]
    def __init__(self, target: _Optional[_Union[Location, _Mapping]] = ..., results: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., remembered: _Optional[_Iterable[_Union[_common_pb2.Remembered, _Mapping]]] = ...) -> None: ...
