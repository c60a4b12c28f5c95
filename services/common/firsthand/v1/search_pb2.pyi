from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SearchRequest(_message.Message):
    __slots__ = ("query", "path", "kind", "repo", "limit", "page", "source")
    QUERY_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    query: str
    path: str
    kind: str
    repo: str
    limit: int
    page: int
    source: bool
    def __init__(self, query: _Optional[str] = ..., path: _Optional[str] = ..., kind: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., source: _Optional[bool] = ...) -> None: ...

class MatchedLine(_message.Message):
    __slots__ = ("line", "text")
    LINE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    line: int
    text: str
    def __init__(self, line: _Optional[int] = ..., text: _Optional[str] = ...) -> None: ...

class SearchResult(_message.Message):
    __slots__ = ("symbol", "path", "line", "end_line", "kind", "role", "signature", "doc", "matches", "why", "score", "domain", "derivation", "source", "source_note")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_NOTE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    end_line: int
    kind: str
    role: str
    signature: str
    doc: str
    matches: _containers.RepeatedCompositeFieldContainer[MatchedLine]
    why: _containers.RepeatedScalarFieldContainer[str]
    score: float
    domain: str
    derivation: str
    source: str
    source_note: str
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., end_line: _Optional[int] = ..., kind: _Optional[str] = ..., role: _Optional[str] = ..., signature: _Optional[str] = ..., doc: _Optional[str] = ..., matches: _Optional[_Iterable[_Union[MatchedLine, _Mapping]]] = ..., why: _Optional[_Iterable[str]] = ..., score: _Optional[float] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., source: _Optional[str] = ..., source_note: _Optional[str] = ...) -> None: ...

class SearchResponse(_message.Message):
    __slots__ = ("results", "total", "next_page", "state", "notes", "remembered")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[SearchResult]
    total: int
    next_page: int
    state: _common_pb2.State
    notes: _containers.RepeatedScalarFieldContainer[str]
    remembered: _containers.RepeatedCompositeFieldContainer[_common_pb2.Remembered]
    def __init__(self, results: _Optional[_Iterable[_Union[SearchResult, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., notes: _Optional[_Iterable[str]] = ..., remembered: _Optional[_Iterable[_Union[_common_pb2.Remembered, _Mapping]]] = ...) -> None: ...
