# Generated from proto/ by `make proto`. Do not edit.
"""Questions about a repository's database schema and its HTTP endpoints."""

from __future__ import annotations

from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime
from enum import StrEnum as _StrEnum

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


class SchemaListing(_StrEnum):
    """What `schema` lists."""

    UNSPECIFIED = ""
    """Tables, or the one table that is named."""
    TABLES = "tables"
    """Tables and views."""
    RELATIONS = "relations"
    """Foreign keys."""
    INDEXES = "indexes"
    """Indexes and unique constraints."""
    ENUMS = "enums"
    """Enumerated types."""


class RequestsListing(_StrEnum):
    """What `requests` lists."""

    UNSPECIFIED = ""
    """Exchanges; endpoints when nothing has been captured and no filter is given."""
    EXCHANGES = "exchanges"
    """Captured exchanges, newest first."""
    ENDPOINTS = "endpoints"
    """Endpoints, declared or observed, with their handlers."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class SchemaRequest:
    """Asks about the schema."""

    table: str = _field(
        default="", metadata={"doc": "The table to describe, or to narrow a list to."}
    )
    search: str = _field(
        default="",
        metadata={
            "doc": "Text to find in the names of tables and columns, or of whatever is listed."
        },
    )
    show: SchemaListing = _field(
        default=SchemaListing.UNSPECIFIED, metadata={"doc": "What to list."}
    )
    database: str = _field(
        default="",
        metadata={
            "doc": "A live database to read first: a configured name, a URL, a SQLite file, or `env:VARIABLE`."
        },
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(default=0, metadata={"doc": "The page, from 1."})
    forget: bool = _field(
        default=False, metadata={"doc": "First forget what was read from live databases."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TableColumn:
    """A column of a table or a view."""

    name: str = _field(default="", metadata={"doc": "Its name."})
    type: str = _field(
        default="",
        metadata={"doc": "Its type as its source spells it. Empty when the source does not say."},
    )
    nullable: bool = _field(default=False, metadata={"doc": "Whether it may hold NULL."})
    default: str | None = _field(default=None, metadata={"doc": "Its default, as an expression."})
    primary_key: bool = _field(
        default=False, metadata={"doc": "Whether it is part of the primary key."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ForeignKey:
    """A reference from one table's columns to another's."""

    name: str = _field(default="", metadata={"doc": "The constraint's name, if it has one."})
    table: str = _field(default="", metadata={"doc": "The table that refers."})
    columns: tuple[str, ...] = _field(default=(), metadata={"doc": "Its columns."})
    target_table: str = _field(default="", metadata={"doc": "The table that is referred to."})
    target_columns: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Its columns, in the same order."}
    )
    on_delete: str = _field(
        default="",
        metadata={
            "doc": "What deleting the target does, such as `CASCADE`. Empty for the default."
        },
    )
    evidence: str = _field(
        default="", metadata={"doc": "Where it is declared: `path:line`, or a database's name."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TableIndex:
    """An index or a unique constraint, other than the primary key."""

    name: str = _field(default="", metadata={"doc": "Its name, if it has one."})
    table: str = _field(default="", metadata={"doc": "The table."})
    columns: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Its columns or expressions, in order."}
    )
    unique: bool = _field(default=False, metadata={"doc": "Whether it refuses duplicates."})
    where: str = _field(default="", metadata={"doc": "The condition of a partial index."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class EnumType:
    """An enumerated type."""

    name: str = _field(
        default="",
        metadata={"doc": "Its name; `table.column` where a column declares its own values."},
    )
    values: tuple[str, ...] = _field(default=(), metadata={"doc": "Its values, in order."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """A table or a view."""

    name: str = _field(
        default="", metadata={"doc": "Its name, with its schema unless that is the default one."}
    )
    kind: str = _field(default="", metadata={"doc": "`table` or `view`."})
    columns: tuple[TableColumn, ...] = _field(
        default=(), metadata={"doc": "Its columns, in order."}
    )
    foreign_keys: tuple[ForeignKey, ...] = _field(
        default=(), metadata={"doc": "Its references to other tables."}
    )
    indexes: tuple[TableIndex, ...] = _field(default=(), metadata={"doc": "Its indexes."})
    derivation: str = _field(
        default="",
        metadata={
            "doc": "How it is known: `introspection`, `ddl`, `migration`, `orm`, or `sql` if only queries name it."
        },
    )
    evidence: str = _field(
        default="", metadata={"doc": "Where it is defined: `path:line`, or a database's name."}
    )
    disagreements: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "Columns that some of its sources have and others lack, with where each source is."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class TableUse:
    """Code that reads or writes a table."""

    symbol: str = _field(
        default="", metadata={"doc": "The function, or whatever else holds the query."}
    )
    path: str = _field(default="", metadata={"doc": "The file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "The line, from 1."})
    access: str = _field(
        default="",
        metadata={"doc": "`read`, `write`, `define` for a model or DDL in code, or `mention`."},
    )
    domain: str = _field(default="", metadata={"doc": "Always `schema`."})
    derivation: str = _field(default="", metadata={"doc": "How it was found."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "From 0 to 1. Below 0.8 it is a guess."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class DatabaseStatus:
    """A live database that has been read. It holds no credentials."""

    name: str = _field(default="", metadata={"doc": "Its configured name, or else its address."})
    engine: str = _field(default="", metadata={"doc": "`postgresql`, `mysql` or `sqlite`."})
    read_at: _datetime | None = _field(default=None, metadata={"doc": "When it was last read."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class SchemaAnswer:
    """What is known of the schema. The paged list is the one asked for; for one table, its
    uses."""

    tables: tuple[Table, ...] = _field(default=(), metadata={"doc": "The tables."})
    relations: tuple[ForeignKey, ...] = _field(
        default=(),
        metadata={
            "doc": "Foreign keys. For one table, those that leave it and those that enter it."
        },
    )
    indexes: tuple[TableIndex, ...] = _field(default=(), metadata={"doc": "Indexes."})
    enums: tuple[EnumType, ...] = _field(
        default=(), metadata={"doc": "Enumerated types. For one table, those that its columns use."}
    )
    uses: tuple[TableUse, ...] = _field(
        default=(), metadata={"doc": "For one table, the code that uses it, resolved uses first."}
    )
    total: int = _field(default=0, metadata={"doc": "Results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    databases: tuple[DatabaseStatus, ...] = _field(
        default=(), metadata={"doc": "The live databases that the answer draws on."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RequestsRequest:
    """Asks about HTTP endpoints and traffic."""

    id: str = _field(
        default="", metadata={"doc": "The exchange to open, with its headers and bodies."}
    )
    show: RequestsListing = _field(
        default=RequestsListing.UNSPECIFIED, metadata={"doc": "What to list."}
    )
    method: str = _field(default="", metadata={"doc": "Only this HTTP method."})
    path: str = _field(
        default="",
        metadata={
            "doc": "Only paths that contain this text, or that a route such as `/orders/{id}` matches."
        },
    )
    status: str = _field(
        default="",
        metadata={
            "doc": "Only this status: `404`, `5xx`, or `error` for 400 and above and for no response."
        },
    )
    search: str = _field(
        default="",
        metadata={"doc": "Only exchanges whose URL, headers or bodies contain this text."},
    )
    repo: str = _field(default="", metadata={"doc": "Any path inside the repository."})
    limit: int = _field(default=0, metadata={"doc": "Results on a page, up to 10,000."})
    page: int = _field(
        default=0, metadata={"doc": "The page, from 1. With `id`, the page of the bodies."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class HttpHeader:
    """One header, redacted."""

    name: str = _field(default="", metadata={"doc": "Its name, as sent."})
    value: str = _field(default="", metadata={"doc": "Its value."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class HttpMessage:
    """A request or a response, redacted."""

    headers: tuple[HttpHeader, ...] = _field(default=(), metadata={"doc": "Its headers, in order."})
    body: str = _field(default="", metadata={"doc": "The captured text of its body, decompressed."})
    size: int = _field(
        default=0, metadata={"doc": "The whole body's size in bytes, as it was forwarded."}
    )
    truncated: bool = _field(
        default=False, metadata={"doc": "Whether the capture holds less than the whole body."}
    )
    binary: bool = _field(
        default=False, metadata={"doc": "Whether the body is not text, and so was not kept."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Exchange:
    """A request that passed through the capture proxy, and its response."""

    id: str = _field(default="", metadata={"doc": "What `id` takes."})
    at: _datetime | None = _field(default=None, metadata={"doc": "When the request arrived."})
    method: str = _field(default="", metadata={"doc": "The HTTP method."})
    path: str = _field(default="", metadata={"doc": "The path, without the query."})
    query: str = _field(default="", metadata={"doc": "The query, redacted."})
    status: int = _field(
        default=0, metadata={"doc": "The response's status; 0 when there was none."}
    )
    duration_ms: float = _field(
        default=0.0, metadata={"doc": "From the start of the request to the end of the response."}
    )
    endpoint: str = _field(
        default="", metadata={"doc": "The endpoint that the path folds into, as `METHOD /route`."}
    )
    error: str = _field(
        default="", metadata={"doc": "Why the exchange did not complete, if it did not."}
    )
    request: HttpMessage | None = _field(
        default=None, metadata={"doc": "The request. Set when the exchange is opened by `id`."}
    )
    response: HttpMessage | None = _field(
        default=None, metadata={"doc": "The response. Set when the exchange is opened by `id`."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class EndpointHandler:
    """Code that serves an endpoint."""

    symbol: str = _field(default="", metadata={"doc": "The function or class."})
    path: str = _field(default="", metadata={"doc": "Its file, relative to the repository."})
    line: int = _field(default=0, metadata={"doc": "Its line, from 1."})
    domain: str = _field(default="", metadata={"doc": "Always `http`."})
    derivation: str = _field(default="", metadata={"doc": "How it was found."})
    confidence: float = _field(
        default=0.0, metadata={"doc": "From 0 to 1. Below 0.8 it is a guess."}
    )
    evidence: str = _field(
        default="", metadata={"doc": "Where the route is declared, or why the handler was guessed."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    """A method and a route."""

    method: str = _field(default="", metadata={"doc": "The HTTP method, or `ANY`."})
    route: str = _field(default="", metadata={"doc": "The route, with parameters in braces."})
    declared: bool = _field(
        default=False,
        metadata={"doc": "Whether the code declares it. If not, it was only seen in traffic."},
    )
    observed: int = _field(default=0, metadata={"doc": "How many captured requests it answered."})
    handlers: tuple[EndpointHandler, ...] = _field(
        default=(), metadata={"doc": "The code that serves it."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ProxyStatus:
    """A capture proxy that is running."""

    url: str = _field(default="", metadata={"doc": "Where to send requests."})
    target: str = _field(default="", metadata={"doc": "Where it forwards them."})
    pid: int = _field(default=0, metadata={"doc": "Its process."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class RequestsAnswer:
    """Captured exchanges, or endpoints."""

    exchanges: tuple[Exchange, ...] = _field(
        default=(), metadata={"doc": "This page's exchanges, newest first."}
    )
    endpoints: tuple[Endpoint, ...] = _field(
        default=(), metadata={"doc": "This page's endpoints. With `id`, the exchange's endpoint."}
    )
    total: int = _field(default=0, metadata={"doc": "Results on all pages."})
    next_page: int | None = _field(
        default=None, metadata={"doc": "The next page, if there is one."}
    )
    state: _common.State = _field(
        default=_common.State.UNSPECIFIED,
        metadata={"doc": "How complete and current the answer is."},
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What is missing from the answer, and why."}
    )
    proxies: tuple[ProxyStatus, ...] = _field(
        default=(), metadata={"doc": "The proxies that are capturing for this repository."}
    )


class RuntimeService:
    """Answers from SQL files, ORM models, live databases, declared routes and captured
    traffic."""

    schema = _methods.Unary(
        service="firsthand.v1.RuntimeService",
        name="Schema",
        request=SchemaRequest,
        response=SchemaAnswer,
        served_by="repo-indexer",
        deadline=60,
        doc="Describes or searches tables, and lists relations, indexes and enums.",
    )
    requests = _methods.Unary(
        service="firsthand.v1.RuntimeService",
        name="Requests",
        request=RequestsRequest,
        response=RequestsAnswer,
        served_by="repo-indexer",
        deadline=30,
        doc="Lists, filters and opens captured exchanges, and lists endpoints with their handlers.",
    )
