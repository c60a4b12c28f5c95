import datetime

from firsthand.v1 import code_pb2 as _code_pb2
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

class HistoryView(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    HISTORY_VIEW_UNSPECIFIED: _ClassVar[HistoryView]
    HISTORY_VIEW_COMMITS: _ClassVar[HistoryView]
    HISTORY_VIEW_HOTSPOTS: _ClassVar[HistoryView]
    HISTORY_VIEW_CONTRIBUTORS: _ClassVar[HistoryView]
    HISTORY_VIEW_CO_CHANGE: _ClassVar[HistoryView]
HISTORY_VIEW_UNSPECIFIED: HistoryView
HISTORY_VIEW_COMMITS: HistoryView
HISTORY_VIEW_HOTSPOTS: HistoryView
HISTORY_VIEW_CONTRIBUTORS: HistoryView
HISTORY_VIEW_CO_CHANGE: HistoryView

class IntentRequest(_message.Message):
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

class Commit(_message.Message):
    __slots__ = ("sha", "author", "email", "authored_at", "subject", "path")
    SHA_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    AUTHORED_AT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    sha: str
    author: str
    email: str
    authored_at: _timestamp_pb2.Timestamp
    subject: str
    path: str
    def __init__(self, sha: _Optional[str] = ..., author: _Optional[str] = ..., email: _Optional[str] = ..., authored_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., subject: _Optional[str] = ..., path: _Optional[str] = ...) -> None: ...

class ChangedFile(_message.Message):
    __slots__ = ("path", "old_path", "added", "deleted")
    PATH_FIELD_NUMBER: _ClassVar[int]
    OLD_PATH_FIELD_NUMBER: _ClassVar[int]
    ADDED_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    path: str
    old_path: str
    added: int
    deleted: int
    def __init__(self, path: _Optional[str] = ..., old_path: _Optional[str] = ..., added: _Optional[int] = ..., deleted: _Optional[int] = ...) -> None: ...

class WholeCommit(_message.Message):
    __slots__ = ("sha", "author", "email", "authored_at", "message", "parents", "files", "total_files")
    SHA_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    AUTHORED_AT_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    PARENTS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FILES_FIELD_NUMBER: _ClassVar[int]
    sha: str
    author: str
    email: str
    authored_at: _timestamp_pb2.Timestamp
    message: str
    parents: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedCompositeFieldContainer[ChangedFile]
    total_files: int
    def __init__(self, sha: _Optional[str] = ..., author: _Optional[str] = ..., email: _Optional[str] = ..., authored_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., message: _Optional[str] = ..., parents: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[_Union[ChangedFile, _Mapping]]] = ..., total_files: _Optional[int] = ...) -> None: ...

class BlameRecord(_message.Message):
    __slots__ = ("first_line", "last_line", "commit", "original_line", "domain", "derivation", "confidence")
    FIRST_LINE_FIELD_NUMBER: _ClassVar[int]
    LAST_LINE_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    ORIGINAL_LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    first_line: int
    last_line: int
    commit: Commit
    original_line: int
    domain: str
    derivation: str
    confidence: float
    def __init__(self, first_line: _Optional[int] = ..., last_line: _Optional[int] = ..., commit: _Optional[_Union[Commit, _Mapping]] = ..., original_line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class IntentResponse(_message.Message):
    __slots__ = ("target", "commit", "blame", "total", "next_page", "state", "candidates", "notes", "remembered")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    COMMIT_FIELD_NUMBER: _ClassVar[int]
    BLAME_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_FIELD_NUMBER: _ClassVar[int]
    target: _code_pb2.Location
    commit: WholeCommit
    blame: _containers.RepeatedCompositeFieldContainer[BlameRecord]
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[_code_pb2.Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    remembered: _containers.RepeatedCompositeFieldContainer[_common_pb2.Remembered]
    def __init__(self, target: _Optional[_Union[_code_pb2.Location, _Mapping]] = ..., commit: _Optional[_Union[WholeCommit, _Mapping]] = ..., blame: _Optional[_Iterable[_Union[BlameRecord, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[_code_pb2.Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., remembered: _Optional[_Iterable[_Union[_common_pb2.Remembered, _Mapping]]] = ...) -> None: ...

class HistoryRequest(_message.Message):
    __slots__ = ("symbol", "view", "since", "repo", "limit", "page")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    view: HistoryView
    since: str
    repo: str
    limit: int
    page: int
    def __init__(self, symbol: _Optional[str] = ..., view: _Optional[_Union[HistoryView, str]] = ..., since: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class Contributor(_message.Message):
    __slots__ = ("name", "email", "commits", "last_authored_at")
    NAME_FIELD_NUMBER: _ClassVar[int]
    EMAIL_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    LAST_AUTHORED_AT_FIELD_NUMBER: _ClassVar[int]
    name: str
    email: str
    commits: int
    last_authored_at: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., email: _Optional[str] = ..., commits: _Optional[int] = ..., last_authored_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Hotspot(_message.Message):
    __slots__ = ("path", "commits", "authors", "last_authored_at")
    PATH_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    AUTHORS_FIELD_NUMBER: _ClassVar[int]
    LAST_AUTHORED_AT_FIELD_NUMBER: _ClassVar[int]
    path: str
    commits: int
    authors: int
    last_authored_at: _timestamp_pb2.Timestamp
    def __init__(self, path: _Optional[str] = ..., commits: _Optional[int] = ..., authors: _Optional[int] = ..., last_authored_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class CoChange(_message.Message):
    __slots__ = ("path", "changed_with", "commits", "domain", "derivation", "confidence")
    PATH_FIELD_NUMBER: _ClassVar[int]
    CHANGED_WITH_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    path: str
    changed_with: str
    commits: int
    domain: str
    derivation: str
    confidence: float
    def __init__(self, path: _Optional[str] = ..., changed_with: _Optional[str] = ..., commits: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class HistoryTotals(_message.Message):
    __slots__ = ("commits", "hotspots", "contributors", "co_change")
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    HOTSPOTS_FIELD_NUMBER: _ClassVar[int]
    CONTRIBUTORS_FIELD_NUMBER: _ClassVar[int]
    CO_CHANGE_FIELD_NUMBER: _ClassVar[int]
    commits: int
    hotspots: int
    contributors: int
    co_change: int
    def __init__(self, commits: _Optional[int] = ..., hotspots: _Optional[int] = ..., contributors: _Optional[int] = ..., co_change: _Optional[int] = ...) -> None: ...

class HistoryResponse(_message.Message):
    __slots__ = ("target", "commits", "hotspots", "contributors", "co_change", "totals", "total", "next_page", "state", "candidates", "notes")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    COMMITS_FIELD_NUMBER: _ClassVar[int]
    HOTSPOTS_FIELD_NUMBER: _ClassVar[int]
    CONTRIBUTORS_FIELD_NUMBER: _ClassVar[int]
    CO_CHANGE_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    target: _code_pb2.Location
    commits: _containers.RepeatedCompositeFieldContainer[Commit]
    hotspots: _containers.RepeatedCompositeFieldContainer[Hotspot]
    contributors: _containers.RepeatedCompositeFieldContainer[Contributor]
    co_change: _containers.RepeatedCompositeFieldContainer[CoChange]
    totals: HistoryTotals
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[_code_pb2.Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, target: _Optional[_Union[_code_pb2.Location, _Mapping]] = ..., commits: _Optional[_Iterable[_Union[Commit, _Mapping]]] = ..., hotspots: _Optional[_Iterable[_Union[Hotspot, _Mapping]]] = ..., contributors: _Optional[_Iterable[_Union[Contributor, _Mapping]]] = ..., co_change: _Optional[_Iterable[_Union[CoChange, _Mapping]]] = ..., totals: _Optional[_Union[HistoryTotals, _Mapping]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[_code_pb2.Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class TestsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "base")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    base: str
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., base: _Optional[str] = ...) -> None: ...

class TestResult(_message.Message):
    __slots__ = ("symbol", "path", "line", "domain", "derivation", "confidence", "measured", "evidence")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    MEASURED_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    domain: str
    derivation: str
    confidence: float
    measured: bool
    evidence: str
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., measured: _Optional[bool] = ..., evidence: _Optional[str] = ...) -> None: ...

class LineCoverage(_message.Message):
    __slots__ = ("covered", "executable", "missing", "reports", "stale")
    COVERED_FIELD_NUMBER: _ClassVar[int]
    EXECUTABLE_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    REPORTS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    covered: int
    executable: int
    missing: _containers.RepeatedScalarFieldContainer[str]
    reports: _containers.RepeatedScalarFieldContainer[str]
    stale: bool
    def __init__(self, covered: _Optional[int] = ..., executable: _Optional[int] = ..., missing: _Optional[_Iterable[str]] = ..., reports: _Optional[_Iterable[str]] = ..., stale: _Optional[bool] = ...) -> None: ...

class TestsResponse(_message.Message):
    __slots__ = ("target", "results", "total", "total_measured", "next_page", "coverage", "state", "candidates", "notes", "compared", "commands", "quick_commands")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    TOTAL_MEASURED_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    COMPARED_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    QUICK_COMMANDS_FIELD_NUMBER: _ClassVar[int]
    target: _code_pb2.Location
    results: _containers.RepeatedCompositeFieldContainer[TestResult]
    total: int
    total_measured: int
    next_page: int
    coverage: LineCoverage
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[_code_pb2.Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    compared: str
    commands: _containers.RepeatedScalarFieldContainer[str]
    quick_commands: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, target: _Optional[_Union[_code_pb2.Location, _Mapping]] = ..., results: _Optional[_Iterable[_Union[TestResult, _Mapping]]] = ..., total: _Optional[int] = ..., total_measured: _Optional[int] = ..., next_page: _Optional[int] = ..., coverage: _Optional[_Union[LineCoverage, _Mapping]] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[_code_pb2.Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., compared: _Optional[str] = ..., commands: _Optional[_Iterable[str]] = ..., quick_commands: _Optional[_Iterable[str]] = ...) -> None: ...
