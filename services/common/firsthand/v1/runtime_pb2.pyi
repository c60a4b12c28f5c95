import datetime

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

class SchemaListing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SCHEMA_LISTING_UNSPECIFIED: _ClassVar[SchemaListing]
    SCHEMA_LISTING_TABLES: _ClassVar[SchemaListing]
    SCHEMA_LISTING_RELATIONS: _ClassVar[SchemaListing]
    SCHEMA_LISTING_INDEXES: _ClassVar[SchemaListing]
    SCHEMA_LISTING_ENUMS: _ClassVar[SchemaListing]

class RequestsListing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REQUESTS_LISTING_UNSPECIFIED: _ClassVar[RequestsListing]
    REQUESTS_LISTING_EXCHANGES: _ClassVar[RequestsListing]
    REQUESTS_LISTING_ENDPOINTS: _ClassVar[RequestsListing]
SCHEMA_LISTING_UNSPECIFIED: SchemaListing
SCHEMA_LISTING_TABLES: SchemaListing
SCHEMA_LISTING_RELATIONS: SchemaListing
SCHEMA_LISTING_INDEXES: SchemaListing
SCHEMA_LISTING_ENUMS: SchemaListing
REQUESTS_LISTING_UNSPECIFIED: RequestsListing
REQUESTS_LISTING_EXCHANGES: RequestsListing
REQUESTS_LISTING_ENDPOINTS: RequestsListing

class SchemaRequest(_message.Message):
    __slots__ = ("table", "search", "show", "database", "repo", "limit", "page", "forget")
    TABLE_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    SHOW_FIELD_NUMBER: _ClassVar[int]
    DATABASE_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    FORGET_FIELD_NUMBER: _ClassVar[int]
    table: str
    search: str
    show: SchemaListing
    database: str
    repo: str
    limit: int
    page: int
    forget: bool
    def __init__(self, table: _Optional[str] = ..., search: _Optional[str] = ..., show: _Optional[_Union[SchemaListing, str]] = ..., database: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ..., forget: _Optional[bool] = ...) -> None: ...

class TableColumn(_message.Message):
    __slots__ = ("name", "type", "nullable", "default", "primary_key")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    NULLABLE_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_FIELD_NUMBER: _ClassVar[int]
    PRIMARY_KEY_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    nullable: bool
    default: str
    primary_key: bool
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., nullable: _Optional[bool] = ..., default: _Optional[str] = ..., primary_key: _Optional[bool] = ...) -> None: ...

class ForeignKey(_message.Message):
    __slots__ = ("name", "table", "columns", "target_table", "target_columns", "on_delete", "evidence")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    TARGET_TABLE_FIELD_NUMBER: _ClassVar[int]
    TARGET_COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ON_DELETE_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    table: str
    columns: _containers.RepeatedScalarFieldContainer[str]
    target_table: str
    target_columns: _containers.RepeatedScalarFieldContainer[str]
    on_delete: str
    evidence: str
    def __init__(self, name: _Optional[str] = ..., table: _Optional[str] = ..., columns: _Optional[_Iterable[str]] = ..., target_table: _Optional[str] = ..., target_columns: _Optional[_Iterable[str]] = ..., on_delete: _Optional[str] = ..., evidence: _Optional[str] = ...) -> None: ...

class TableIndex(_message.Message):
    __slots__ = ("name", "table", "columns", "unique", "where")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    UNIQUE_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    name: str
    table: str
    columns: _containers.RepeatedScalarFieldContainer[str]
    unique: bool
    where: str
    def __init__(self, name: _Optional[str] = ..., table: _Optional[str] = ..., columns: _Optional[_Iterable[str]] = ..., unique: _Optional[bool] = ..., where: _Optional[str] = ...) -> None: ...

class EnumType(_message.Message):
    __slots__ = ("name", "values")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    name: str
    values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., values: _Optional[_Iterable[str]] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ("name", "kind", "columns", "foreign_keys", "indexes", "derivation", "evidence", "disagreements")
    NAME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    FOREIGN_KEYS_FIELD_NUMBER: _ClassVar[int]
    INDEXES_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    DISAGREEMENTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    kind: str
    columns: _containers.RepeatedCompositeFieldContainer[TableColumn]
    foreign_keys: _containers.RepeatedCompositeFieldContainer[ForeignKey]
    indexes: _containers.RepeatedCompositeFieldContainer[TableIndex]
    derivation: str
    evidence: str
    disagreements: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., kind: _Optional[str] = ..., columns: _Optional[_Iterable[_Union[TableColumn, _Mapping]]] = ..., foreign_keys: _Optional[_Iterable[_Union[ForeignKey, _Mapping]]] = ..., indexes: _Optional[_Iterable[_Union[TableIndex, _Mapping]]] = ..., derivation: _Optional[str] = ..., evidence: _Optional[str] = ..., disagreements: _Optional[_Iterable[str]] = ...) -> None: ...

class TableUse(_message.Message):
    __slots__ = ("symbol", "path", "line", "access", "domain", "derivation", "confidence")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    ACCESS_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    access: str
    domain: str
    derivation: str
    confidence: float
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., access: _Optional[str] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ...) -> None: ...

class DatabaseStatus(_message.Message):
    __slots__ = ("name", "engine", "read_at")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ENGINE_FIELD_NUMBER: _ClassVar[int]
    READ_AT_FIELD_NUMBER: _ClassVar[int]
    name: str
    engine: str
    read_at: _timestamp_pb2.Timestamp
    def __init__(self, name: _Optional[str] = ..., engine: _Optional[str] = ..., read_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class SchemaAnswer(_message.Message):
    __slots__ = ("tables", "relations", "indexes", "enums", "uses", "total", "next_page", "state", "notes", "databases")
    TABLES_FIELD_NUMBER: _ClassVar[int]
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    INDEXES_FIELD_NUMBER: _ClassVar[int]
    ENUMS_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    DATABASES_FIELD_NUMBER: _ClassVar[int]
    tables: _containers.RepeatedCompositeFieldContainer[Table]
    relations: _containers.RepeatedCompositeFieldContainer[ForeignKey]
    indexes: _containers.RepeatedCompositeFieldContainer[TableIndex]
    enums: _containers.RepeatedCompositeFieldContainer[EnumType]
    uses: _containers.RepeatedCompositeFieldContainer[TableUse]
    total: int
    next_page: int
    state: _common_pb2.State
    notes: _containers.RepeatedScalarFieldContainer[str]
    databases: _containers.RepeatedCompositeFieldContainer[DatabaseStatus]
    def __init__(self, tables: _Optional[_Iterable[_Union[Table, _Mapping]]] = ..., relations: _Optional[_Iterable[_Union[ForeignKey, _Mapping]]] = ..., indexes: _Optional[_Iterable[_Union[TableIndex, _Mapping]]] = ..., enums: _Optional[_Iterable[_Union[EnumType, _Mapping]]] = ..., uses: _Optional[_Iterable[_Union[TableUse, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., notes: _Optional[_Iterable[str]] = ..., databases: _Optional[_Iterable[_Union[DatabaseStatus, _Mapping]]] = ...) -> None: ...

class RequestsRequest(_message.Message):
    __slots__ = ("id", "show", "method", "path", "status", "search", "repo", "limit", "page")
    ID_FIELD_NUMBER: _ClassVar[int]
    SHOW_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    REPO_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    id: str
    show: RequestsListing
    method: str
    path: str
    status: str
    search: str
    repo: str
    limit: int
    page: int
    def __init__(self, id: _Optional[str] = ..., show: _Optional[_Union[RequestsListing, str]] = ..., method: _Optional[str] = ..., path: _Optional[str] = ..., status: _Optional[str] = ..., search: _Optional[str] = ..., repo: _Optional[str] = ..., limit: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class HttpHeader(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class HttpMessage(_message.Message):
    __slots__ = ("headers", "body", "size", "truncated", "binary")
    HEADERS_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    BINARY_FIELD_NUMBER: _ClassVar[int]
    headers: _containers.RepeatedCompositeFieldContainer[HttpHeader]
    body: str
    size: int
    truncated: bool
    binary: bool
    def __init__(self, headers: _Optional[_Iterable[_Union[HttpHeader, _Mapping]]] = ..., body: _Optional[str] = ..., size: _Optional[int] = ..., truncated: _Optional[bool] = ..., binary: _Optional[bool] = ...) -> None: ...

class Exchange(_message.Message):
    __slots__ = ("id", "at", "method", "path", "query", "status", "duration_ms", "endpoint", "error", "request", "response")
    ID_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    DURATION_MS_FIELD_NUMBER: _ClassVar[int]
    ENDPOINT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    id: str
    at: _timestamp_pb2.Timestamp
    method: str
    path: str
    query: str
    status: int
    duration_ms: float
    endpoint: str
    error: str
    request: HttpMessage
    response: HttpMessage
    def __init__(self, id: _Optional[str] = ..., at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., method: _Optional[str] = ..., path: _Optional[str] = ..., query: _Optional[str] = ..., status: _Optional[int] = ..., duration_ms: _Optional[float] = ..., endpoint: _Optional[str] = ..., error: _Optional[str] = ..., request: _Optional[_Union[HttpMessage, _Mapping]] = ..., response: _Optional[_Union[HttpMessage, _Mapping]] = ...) -> None: ...

class EndpointHandler(_message.Message):
    __slots__ = ("symbol", "path", "line", "domain", "derivation", "confidence", "evidence")
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    DOMAIN_FIELD_NUMBER: _ClassVar[int]
    DERIVATION_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    symbol: str
    path: str
    line: int
    domain: str
    derivation: str
    confidence: float
    evidence: str
    def __init__(self, symbol: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., domain: _Optional[str] = ..., derivation: _Optional[str] = ..., confidence: _Optional[float] = ..., evidence: _Optional[str] = ...) -> None: ...

class Endpoint(_message.Message):
    __slots__ = ("method", "route", "declared", "observed", "handlers")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    OBSERVED_FIELD_NUMBER: _ClassVar[int]
    HANDLERS_FIELD_NUMBER: _ClassVar[int]
    method: str
    route: str
    declared: bool
    observed: int
    handlers: _containers.RepeatedCompositeFieldContainer[EndpointHandler]
    def __init__(self, method: _Optional[str] = ..., route: _Optional[str] = ..., declared: _Optional[bool] = ..., observed: _Optional[int] = ..., handlers: _Optional[_Iterable[_Union[EndpointHandler, _Mapping]]] = ...) -> None: ...

class ProxyStatus(_message.Message):
    __slots__ = ("url", "target", "pid")
    URL_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    PID_FIELD_NUMBER: _ClassVar[int]
    url: str
    target: str
    pid: int
    def __init__(self, url: _Optional[str] = ..., target: _Optional[str] = ..., pid: _Optional[int] = ...) -> None: ...

class RequestsAnswer(_message.Message):
    __slots__ = ("exchanges", "endpoints", "total", "next_page", "state", "notes", "proxies")
    EXCHANGES_FIELD_NUMBER: _ClassVar[int]
    ENDPOINTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    PROXIES_FIELD_NUMBER: _ClassVar[int]
    exchanges: _containers.RepeatedCompositeFieldContainer[Exchange]
    endpoints: _containers.RepeatedCompositeFieldContainer[Endpoint]
    total: int
    next_page: int
    state: _common_pb2.State
    notes: _containers.RepeatedScalarFieldContainer[str]
    proxies: _containers.RepeatedCompositeFieldContainer[ProxyStatus]
    def __init__(self, exchanges: _Optional[_Iterable[_Union[Exchange, _Mapping]]] = ..., endpoints: _Optional[_Iterable[_Union[Endpoint, _Mapping]]] = ..., total: _Optional[int] = ..., next_page: _Optional[int] = ..., state: _Optional[_Union[_common_pb2.State, str]] = ..., notes: _Optional[_Iterable[str]] = ..., proxies: _Optional[_Iterable[_Union[ProxyStatus, _Mapping]]] = ...) -> None: ...
