"""Questions about schemas and HTTP traffic."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from firsthand.messages.common import State
from firsthand.messages.runtime import (
    Endpoint,
    EnumType,
    Exchange,
    ForeignKey,
    HttpMessage,
    RequestsAnswer,
    RequestsRequest,
    RuntimeService,
    SchemaAnswer,
    SchemaRequest,
    Table,
    TableColumn,
    TableIndex,
    TableUse,
)
from firsthand_gateway.operations.entry import Operation, Profile
from firsthand_gateway.wording import caveats, counted, cut, evidence, more

# A list of tables shows about this many column names in all, and at least a few for each.
LISTED_COLUMNS = 320
FEWEST_COLUMNS = 4
# Of each body, on one page of an opened exchange.
BODY_CHARACTERS = 2500
URL_CHARACTERS = 160
LISTED_HANDLERS = 3
MENTION = "mention"

# Traffic is anybody's text, and must not steer a terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _closing(answer: SchemaAnswer | RequestsAnswer, shown: int) -> Iterator[str]:
    yield from more(shown, answer.total, answer.next_page)
    # That there are none has been said already.
    yield from caveats(State.READY if answer.state == State.EMPTY else answer.state, answer.notes)


def _section(title: str, lines: Iterable[str]) -> Iterator[str]:
    for position, line in enumerate(lines):
        if position == 0:
            yield f"{title}:"
        yield f"  {line}"


def _column(column: TableColumn) -> str:
    parts = [
        column.name,
        column.type,
        "primary key" if column.primary_key else "" if column.nullable else "not null",
        "" if column.default is None else f"default {column.default}",
    ]
    return " ".join(filter(None, parts))


def _origin(table: Table) -> str:
    how = "only queries name it" if table.derivation == "sql" else table.derivation
    return f"[{'view, ' if table.kind == 'view' else ''}{how}, {table.evidence}]"


def _table_line(table: Table, search: str, room: int) -> str:
    names = [column.name for column in table.columns]
    names.sort(key=lambda name: search not in name.casefold())
    rest = [f"+{len(names) - room} more"] if len(names) > room else []
    columns = f"({', '.join(names[:room] + rest)})" if names else ""
    doubt = " (its sources disagree)" if table.disagreements else ""
    return f"{table.name}{columns} {_origin(table)}{doubt}"


def _relation(key: ForeignKey) -> str:
    source = f"{key.table}({', '.join(key.columns)})"
    target = f"{key.target_table}({', '.join(key.target_columns)})"
    action = f" on delete {key.on_delete.lower()}" if key.on_delete else ""
    return f"{source} -> {target}{action} [{key.evidence}]"


def _index(index: TableIndex) -> str:
    parts = [
        f"{index.table}({', '.join(index.columns)})",
        "unique" if index.unique else "",
        f"where {index.where}" if index.where else "",
        f"[{index.name}]" if index.name else "",
    ]
    return " ".join(filter(None, parts))


def _enum(enum: EnumType) -> str:
    return f"{enum.name}: {', '.join(enum.values)}"


def _use(use: TableUse) -> str:
    how = evidence(use.derivation, use.confidence)
    return f"{use.access} {use.symbol} {use.path}:{use.line} [{how}]"


def _mentions(uses: Iterable[TableUse]) -> Iterator[str]:
    lines: dict[str, list[str]] = {}
    for use in uses:
        if use.access == MENTION:
            lines.setdefault(use.path, []).append(str(use.line))
    return (f"{path}:{', '.join(numbers)}" for path, numbers in lines.items())


def _described(table: Table, answer: SchemaAnswer) -> Iterator[str]:
    yield f"{table.name} {_origin(table)}"
    yield from (f"  {_column(column)}" for column in table.columns)
    yield from _section("Its sources disagree", table.disagreements)
    yield from _section("Foreign keys", map(_relation, answer.relations))
    yield from _section("Indexes", map(_index, answer.indexes))
    yield from _section("Enums", map(_enum, answer.enums))
    yield from _section("Used by", (_use(use) for use in answer.uses if use.access != MENTION))
    yield from _section("Guesses, where only its name is spelt", _mentions(answer.uses))


def render_schema(request: SchemaRequest, answer: SchemaAnswer) -> str:
    if request.table and answer.tables:
        lines, shown = list(_described(answer.tables[0], answer)), len(answer.uses)
    else:
        room = max(FEWEST_COLUMNS, LISTED_COLUMNS // (len(answer.tables) or 1))
        lines = [_table_line(each, request.search.casefold(), room) for each in answer.tables]
        lines += [*map(_relation, answer.relations), *map(_index, answer.indexes)]
        lines += map(_enum, answer.enums)
        shown = len(lines)
        if not answer.total:
            lines.append(f"No {request.show or 'tables'}{' match' if request.search else ''}.")
    for database in answer.databases:
        lines.append(f"Read from {database.name} at {database.read_at:%Y-%m-%d %H:%M} UTC.")
    return "\n".join([*lines, *_closing(answer, shown)])


def _endpoint(endpoint: Endpoint, *, whole: bool = True) -> str:
    facts = [] if endpoint.declared else ["only in traffic"]
    facts += [f"{endpoint.observed:,} observed"] if endpoint.observed else []
    handlers = [
        f"{each.symbol} {each.path}:{each.line} [{evidence(each.derivation, each.confidence)}]"
        for each in endpoint.handlers
    ]
    if not whole and len(handlers) > LISTED_HANDLERS:
        handlers[LISTED_HANDLERS:] = [
            f"{len(handlers) - LISTED_HANDLERS} more, shown with path=ROUTE"
        ]
    heading = f"{endpoint.method} {endpoint.route}"
    if facts:
        heading += f" ({', '.join(facts)})"
    return f"{heading} -> {'; '.join(handlers)}" if handlers else heading


def _exchange(exchange: Exchange, *, whole: bool = False) -> str:
    url = f"{exchange.path}?{exchange.query}" if exchange.query else exchange.path
    url = url if whole else cut(url, URL_CHARACTERS)
    route = exchange.endpoint.partition(" ")[2]
    parts = [
        f"{exchange.id} {exchange.at:%H:%M:%S} {exchange.method} {url}",
        f"{exchange.status or 'no response'} {exchange.duration_ms:.0f} ms",
        f"[{route}]" if route != exchange.path else "",
        f"({exchange.error})" if exchange.error else "",
    ]
    return " ".join(filter(None, parts))


def _message(title: str, message: HttpMessage | None, page: int) -> Iterator[str]:
    if message is None:
        return
    yield f"{title}, {counted(message.size, 'byte')}{' (binary, not kept)' * message.binary}:"
    if page == 1:
        yield from (f"  {header.name}: {header.value}" for header in message.headers)
    if part := message.body[(page - 1) * BODY_CHARACTERS : page * BODY_CHARACTERS]:
        yield part.replace("\r\n", "\n").rstrip()
    if len(message.body) > page * BODY_CHARACTERS:
        yield f"(The body goes on: page={page + 1}.)"
    elif message.truncated:
        yield "(The capture ends here. The whole body was forwarded.)"


def _opened(request: RequestsRequest, answer: RequestsAnswer) -> Iterator[str]:
    exchange, page = answer.exchanges[0], max(request.page, 1)
    yield _exchange(exchange, whole=True)
    yield from map(_endpoint, answer.endpoints)
    yield from _message("Request", exchange.request, page)
    yield from _message("Response", exchange.response, page)


def render_requests(request: RequestsRequest, answer: RequestsAnswer) -> str:
    if request.id:
        lines = list(_opened(request, answer))
    else:
        lines = list(map(_exchange, answer.exchanges))
        lines += (_endpoint(each, whole=bool(request.path)) for each in answer.endpoints)
        shown = len(lines)
        if not answer.total:
            lines.append(f"No {request.show or 'exchanges or endpoints'} match.")
            lines += ["`search` reads captured exchanges; `path` finds a route."] * bool(
                request.search
            )
        lines += [f"Capturing at {each.url} for {each.target}." for each in answer.proxies]
        lines += _closing(answer, shown)
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", "\n".join(lines))


OPERATIONS: tuple[Operation[Any, Any], ...] = (
    Operation(
        RuntimeService.schema,
        Profile.LOCAL,
        "Database tables from SQL files, ORM models or a live database. With table: its columns,"
        " keys and the code that reads or writes it.",
        render_schema,
        optional=("table",),
        hints={"database": "Configured name, URL, SQLite file or env:VAR"},
        cli_only=("forget",),
    ),
    Operation(
        RuntimeService.requests,
        Profile.LOCAL,
        "HTTP endpoints with their handlers, and exchanges captured by `firsthand proxy`. id opens"
        " one.",
        render_requests,
        optional=("id",),
        hints={"path": "Part of a route", "status": "404, 5xx or error", "search": "In exchanges"},
    ),
)
