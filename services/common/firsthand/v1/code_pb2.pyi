from firsthand.v1 import common_pb2 as _common_pb2
from firsthand.v1 import options_pb2 as _options_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ChangeKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CHANGE_KIND_UNSPECIFIED: _ClassVar[ChangeKind]
    CHANGE_KIND_ADDED: _ClassVar[ChangeKind]
    CHANGE_KIND_CHANGED: _ClassVar[ChangeKind]
    CHANGE_KIND_SIGNATURE: _ClassVar[ChangeKind]
    CHANGE_KIND_REMOVED: _ClassVar[ChangeKind]

class Risk(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    RISK_UNSPECIFIED: _ClassVar[Risk]
    RISK_LOW: _ClassVar[Risk]
    RISK_MEDIUM: _ClassVar[Risk]
    RISK_HIGH: _ClassVar[Risk]
CHANGE_KIND_UNSPECIFIED: ChangeKind
CHANGE_KIND_ADDED: ChangeKind
CHANGE_KIND_CHANGED: ChangeKind
CHANGE_KIND_SIGNATURE: ChangeKind
CHANGE_KIND_REMOVED: ChangeKind
RISK_UNSPECIFIED: Risk
RISK_LOW: Risk
RISK_MEDIUM: Risk
RISK_HIGH: Risk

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
    __slots__ = ("path", "state", "repository", "files", "symbols", "cause", "edges", "languages", "domains", "skipped", "skipped_total", "generation", "generation_state", "progress", "watched", "notes")
    class LanguagesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class DomainsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: DomainStatus
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[DomainStatus, _Mapping]] = ...) -> None: ...
    PATH_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    REPOSITORY_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    SYMBOLS_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    LANGUAGES_FIELD_NUMBER: _ClassVar[int]
    DOMAINS_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_FIELD_NUMBER: _ClassVar[int]
    SKIPPED_TOTAL_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    GENERATION_STATE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    WATCHED_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    path: str
    state: _common_pb2.State
    repository: _common_pb2.Repository
    files: int
    symbols: int
    cause: str
    edges: int
    languages: _containers.ScalarMap[str, int]
    domains: _containers.MessageMap[str, DomainStatus]
    skipped: _containers.RepeatedCompositeFieldContainer[Skipped]
    skipped_total: int
    generation: int
    generation_state: _common_pb2.State
    progress: _common_pb2.Progress
    watched: bool
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, path: _Optional[str] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., repository: _Optional[_Union[_common_pb2.Repository, _Mapping]] = ..., files: _Optional[int] = ..., symbols: _Optional[int] = ..., cause: _Optional[str] = ..., edges: _Optional[int] = ..., languages: _Optional[_Mapping[str, int]] = ..., domains: _Optional[_Mapping[str, DomainStatus]] = ..., skipped: _Optional[_Iterable[_Union[Skipped, _Mapping]]] = ..., skipped_total: _Optional[int] = ..., generation: _Optional[int] = ..., generation_state: _Optional[_Union[_common_pb2.State, str]] = ..., progress: _Optional[_Union[_common_pb2.Progress, _Mapping]] = ..., watched: _Optional[bool] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class DomainStatus(_message.Message):
    __slots__ = ("state", "cause", "nodes", "edges")
    STATE_FIELD_NUMBER: _ClassVar[int]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    NODES_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    state: _common_pb2.State
    cause: str
    nodes: int
    edges: int
    def __init__(self, state: _Optional[_Union[_common_pb2.State, str]] = ..., cause: _Optional[str] = ..., nodes: _Optional[int] = ..., edges: _Optional[int] = ...) -> None: ...

class Skipped(_message.Message):
    __slots__ = ("path", "reason", "partly")
    PATH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    PARTLY_FIELD_NUMBER: _ClassVar[int]
    path: str
    reason: str
    partly: bool
    def __init__(self, path: _Optional[str] = ..., reason: _Optional[str] = ..., partly: _Optional[bool] = ...) -> None: ...

class DefsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "source", "budget")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    source: bool
    budget: int
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., source: _Optional[bool] = ..., budget: _Optional[int] = ...) -> None: ...

class RefsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "text", "regex", "ignore_case", "whole_word", "path", "across")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REGEX_FIELD_NUMBER: _ClassVar[int]
    IGNORE_CASE_FIELD_NUMBER: _ClassVar[int]
    WHOLE_WORD_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    ACROSS_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    text: bool
    regex: bool
    ignore_case: bool
    whole_word: bool
    path: str
    across: bool
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., text: _Optional[bool] = ..., regex: _Optional[bool] = ..., ignore_case: _Optional[bool] = ..., whole_word: _Optional[bool] = ..., path: _Optional[str] = ..., across: _Optional[bool] = ...) -> None: ...

class CallsRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "depth", "across")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    ACROSS_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    depth: int
    across: bool
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., depth: _Optional[int] = ..., across: _Optional[bool] = ...) -> None: ...

class ImplsRequest(_message.Message):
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

class ImpactRequest(_message.Message):
    __slots__ = ("symbol", "repo", "limit", "page", "depth", "base", "guesses", "markdown", "fail_on", "across")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    GUESSES_FIELD_NUMBER: _ClassVar[int]
    MARKDOWN_FIELD_NUMBER: _ClassVar[int]
    FAIL_ON_FIELD_NUMBER: _ClassVar[int]
    ACROSS_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    repo: str
    limit: int
    page: int
    depth: int
    base: str
    guesses: bool
    markdown: bool
    fail_on: _containers.RepeatedScalarFieldContainer[str]
    across: bool
    def __init__(self, symbol: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., depth: _Optional[int] = ..., base: _Optional[str] = ..., guesses: _Optional[bool] = ..., markdown: _Optional[bool] = ..., fail_on: _Optional[_Iterable[str]] = ..., across: _Optional[bool] = ...) -> None: ...

class SymbolChange(_message.Message):
    __slots__ = ("symbol", "path", "line", "kind", "change", "risk", "signature", "old_signature", "users", "breaks", "may_break", "tests", "untested", "endpoints", "tables", "is_test")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    RISK_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    OLD_SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    USERS_FIELD_NUMBER: _ClassVar[int]
    BREAKS_FIELD_NUMBER: _ClassVar[int]
    MAY_BREAK_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    UNTESTED_FIELD_NUMBER: _ClassVar[int]
    ENDPOINTS_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    IS_TEST_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    kind: str
    change: ChangeKind
    risk: Risk
    signature: str
    old_signature: str
    users: int
    breaks: int
    may_break: int
    tests: int
    untested: bool
    endpoints: _containers.RepeatedScalarFieldContainer[str]
    tables: _containers.RepeatedScalarFieldContainer[str]
    is_test: bool
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., kind: _Optional[str] = ..., change: _Optional[_Union[ChangeKind, str]] = ..., risk: _Optional[_Union[Risk, str]] = ..., signature: _Optional[str] = ..., old_signature: _Optional[str] = ..., users: _Optional[int] = ..., breaks: _Optional[int] = ..., may_break: _Optional[int] = ..., tests: _Optional[int] = ..., untested: _Optional[bool] = ..., endpoints: _Optional[_Iterable[str]] = ..., tables: _Optional[_Iterable[str]] = ..., is_test: _Optional[bool] = ...) -> None: ...

class BrokenUse(_message.Message):
    __slots__ = ("symbol", "path", "line", "domain", "derivation", "confidence", "source_line", "via", "reason")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LINE_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    domain: str
    derivation: str
    confidence: float
    source_line: str
    via: str
    reason: str
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., source_line: _Optional[str] = ..., via: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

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
    __slots__ = ("symbol", "path", "line", "domain", "derivation", "confidence", "kind", "source_line", "signature", "doc", "end_line", "depth", "via", "definition", "source", "source_note", "repo")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SOURCE_LINE_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    DOC_FIELD_NUMBER: _ClassVar[int]
    END_LINE_FIELD_NUMBER: _ClassVar[int]
    DEPTH_FIELD_NUMBER: _ClassVar[int]
    VIA_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_NOTE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    domain: str
    derivation: str
    confidence: float
    kind: str
    source_line: str
    signature: str
    doc: str
    end_line: int
    depth: int
    via: str
    definition: Location
    source: str
    source_note: str
    repo: str
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., kind: _Optional[str] = ..., source_line: _Optional[str] = ..., signature: _Optional[str] = ..., doc: _Optional[str] = ..., end_line: _Optional[int] = ..., depth: _Optional[int] = ..., via: _Optional[str] = ..., definition: _Optional[_Union[Location, _Mapping]] = ..., source: _Optional[str] = ..., source_note: _Optional[str] = ..., repo: _Optional[str] = ...) -> None: ...

class CodeAnswer(_message.Message):
    __slots__ = ("target", "results", "total", "next_page", "state", "candidates", "notes", "remembered", "candidates_total", "outline", "mentions", "mentions_total", "entries", "entries_total", "mentions_complete")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_TOTAL_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_TOTAL_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    ENTRIES_TOTAL_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_COMPLETE_FIELD_NUMBER: _ClassVar[int]
    target: Location
    results: _containers.RepeatedCompositeFieldContainer[CodeResult]
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    remembered: _containers.RepeatedCompositeFieldContainer[_common_pb2.Remembered]
    candidates_total: int
    outline: bool
    mentions: _containers.RepeatedCompositeFieldContainer[CodeResult]
    mentions_total: int
    entries: _containers.RepeatedCompositeFieldContainer[FolderEntry]
    entries_total: int
    mentions_complete: bool
    def __init__(self, target: _Optional[_Union[Location, _Mapping]] = ..., results: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., remembered: _Optional[_Iterable[_Union[_common_pb2.Remembered, _Mapping]]] = ..., candidates_total: _Optional[int] = ..., outline: _Optional[bool] = ..., mentions: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., mentions_total: _Optional[int] = ..., entries: _Optional[_Iterable[_Union[FolderEntry, _Mapping]]] = ..., entries_total: _Optional[int] = ..., mentions_complete: _Optional[bool] = ...) -> None: ...

class FolderEntry(_message.Message):
    __slots__ = ("name", "files")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    name: str
    files: int
    def __init__(self, name: _Optional[str] = ..., files: _Optional[int] = ...) -> None: ...

class ImpactAnswer(_message.Message):
    __slots__ = ("target", "results", "total", "next_page", "state", "candidates", "notes", "remembered", "changed", "tests", "measured_tests", "tables", "endpoints", "co_changed", "totals", "mentions", "compared", "changes", "broken", "commands", "findings", "quick_commands", "mentions_total", "mentions_complete")
    class TotalsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class FindingsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    TARGET_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    CANDIDATES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    REMEMBERED_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    MEASURED_TESTS_FIELD_NUMBER: _ClassVar[int]
    TABLES_FIELD_NUMBER: _ClassVar[int]
    ENDPOINTS_FIELD_NUMBER: _ClassVar[int]
    CO_CHANGED_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_FIELD_NUMBER: _ClassVar[int]
    COMPARED_FIELD_NUMBER: _ClassVar[int]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    BROKEN_FIELD_NUMBER: _ClassVar[int]
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    QUICK_COMMANDS_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_TOTAL_FIELD_NUMBER: _ClassVar[int]
    MENTIONS_COMPLETE_FIELD_NUMBER: _ClassVar[int]
    target: Location
    results: _containers.RepeatedCompositeFieldContainer[CodeResult]
    total: int
    next_page: int
    state: _common_pb2.State
    candidates: _containers.RepeatedCompositeFieldContainer[Location]
    notes: _containers.RepeatedScalarFieldContainer[str]
    remembered: _containers.RepeatedCompositeFieldContainer[_common_pb2.Remembered]
    changed: _containers.RepeatedCompositeFieldContainer[Location]
    tests: _containers.RepeatedCompositeFieldContainer[CodeResult]
    measured_tests: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    tables: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    endpoints: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    co_changed: _containers.RepeatedCompositeFieldContainer[_common_pb2.Edge]
    totals: _containers.ScalarMap[str, int]
    mentions: _containers.RepeatedCompositeFieldContainer[CodeResult]
    compared: str
    changes: _containers.RepeatedCompositeFieldContainer[SymbolChange]
    broken: _containers.RepeatedCompositeFieldContainer[BrokenUse]
    commands: _containers.RepeatedScalarFieldContainer[str]
    findings: _containers.ScalarMap[str, int]
    quick_commands: _containers.RepeatedScalarFieldContainer[str]
    mentions_total: int
    mentions_complete: bool
    def __init__(self, target: _Optional[_Union[Location, _Mapping]] = ..., results: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., candidates: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., notes: _Optional[_Iterable[str]] = ..., remembered: _Optional[_Iterable[_Union[_common_pb2.Remembered, _Mapping]]] = ..., changed: _Optional[_Iterable[_Union[Location, _Mapping]]] = ..., tests: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., measured_tests: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., tables: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., endpoints: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., co_changed: _Optional[_Iterable[_Union[_common_pb2.Edge, _Mapping]]] = ..., totals: _Optional[_Mapping[str, int]] = ..., mentions: _Optional[_Iterable[_Union[CodeResult, _Mapping]]] = ..., compared: _Optional[str] = ..., changes: _Optional[_Iterable[_Union[SymbolChange, _Mapping]]] = ..., broken: _Optional[_Iterable[_Union[BrokenUse, _Mapping]]] = ..., commands: _Optional[_Iterable[str]] = ..., findings: _Optional[_Mapping[str, int]] = ..., quick_commands: _Optional[_Iterable[str]] = ..., mentions_total: _Optional[int] = ..., mentions_complete: _Optional[bool] = ...) -> None: ...
