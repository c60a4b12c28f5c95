"""Reads config.toml. Each part of Firsthand declares its own table as a frozen dataclass."""

import dataclasses
import difflib
import re
import socket
import tomllib
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from firsthand.errors import Refused, quoted
from firsthand.text import decode

Settings = TypeVar("Settings")

TABLES = (
    "identity",
    "server",
    "deployment",
    "gate",
    "model",
    "extraction",
    "ingest",
    "index",
    "scip",
    "git",
    "schema",
    "proxy",
    "coverage",
    "backup",
    "database",
    "team",
)
KINDS = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}
# What pasting from a page, or a Windows path, puts on a line that then looks right and is not.
LOOKALIKES = {
    "[“”‘’„]": "curly quotes, where TOML needs straight ones",
    r"[^\S \t]|[\u200b\ufeff]": "a no-break or invisible space",
    r'"[^"]*\\': "a backslash within double quotes, so double it or use single quotes",
}


@dataclass(frozen=True)
class Identity:
    """`[identity]`. The user is never the login name, which differs from machine to machine."""

    user: str = "default"
    machine: str = dataclasses.field(default_factory=lambda: socket.gethostname().partition(".")[0])

    def __post_init__(self) -> None:
        for name in ("user", "machine"):
            _expect(bool(getattr(self, name).strip()), f"identity.{name}", "a name, or left out")


@dataclass(frozen=True)
class Server:
    """`[server]`: the SSH host that keeps the memory. Empty means this machine."""

    host: str = ""
    sockets: str = ""
    """The folder of its sockets. When empty, the host is asked at each connection."""
    ssh_options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Deployment:
    """`[deployment]`, which `firsthand setup server` and `setup laptop` write."""

    units: tuple[str, ...] = ()
    """The services that systemd runs, and that are therefore started through it."""
    jobs: tuple[str, ...] = ()
    """The timed jobs that the gateway runs, where there is no systemd to run them."""
    resident: tuple[str, ...] = ()
    """The services that the gateway keeps running there, since a laptop cannot start them."""


@dataclass(frozen=True)
class Database:
    """`[database]`: the PostgreSQL that keeps the memory. Empty means the SQLite file."""

    url: str = dataclasses.field(default="", repr=False)
    """It may hold a password: show it only through `postgresql.shown`."""
    pgvector: bool = True
    """Whether gates keep their copy of the store there too, and not in their own memory."""


@dataclass(frozen=True)
class Team:
    """`[team]`. `firsthand join` writes `joined`; the rest is for the team's server."""

    joined: str = ""
    """The address of the team whose memory this machine uses."""
    listen: str = ""
    address: str = ""
    """What invitations tell members to connect to."""
    http: str = ""
    """Where to serve MCP, the JSON routes, health and metrics over HTTPS."""
    cert: str = ""
    key: str = ""
    requests_per_minute: int = 3000
    """For each member."""
    failures_per_minute: int = 10
    """For each address that shows an unknown token or invitation."""

    def __post_init__(self) -> None:
        for name in ("requests_per_minute", "failures_per_minute"):
            _expect(getattr(self, name) > 0, f"team.{name}", "above zero")


def path(home: Path) -> Path:
    return home / "config.toml"


def invalid(home: Path, problem: str) -> Refused:
    return Refused(f"{path(home)}: {problem}", "Correct the file.", reason="BAD_CONFIG")


def read(home: Path) -> Mapping[str, Any]:
    """The whole file as it is now. A missing file is an empty one."""
    try:
        data = path(home).read_bytes()
        document = _parse(data)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise invalid(home, f"{error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise invalid(home, f"{error}.{_lookalike(data, error)}") from error
    for name in document:
        if name not in TABLES:
            raise invalid(home, _unknown("table", name, TABLES))
    return document


def table(home: Path, name: str, kind: type[Settings]) -> Settings:
    """One table, checked against the dataclass that describes it."""
    try:
        settings: Settings = _convert(read(home).get(name, {}), kind, name)
    except ValueError as error:
        raise invalid(home, str(error)) from error
    return settings


def identity(home: Path) -> Identity:
    return table(home, "identity", Identity)


def server(home: Path) -> Server:
    return table(home, "server", Server)


def team(home: Path) -> Team:
    return table(home, "team", Team)


def memory_host(home: Path) -> str:
    """The SSH host or the team that keeps the memory. Empty means this machine."""
    return server(home).host or team(home).joined


def deployment(home: Path) -> Deployment:
    return table(home, "deployment", Deployment)


def database(home: Path) -> Database:
    return table(home, "database", Database)


@lru_cache(maxsize=4)
def _parse(data: bytes) -> Mapping[str, Any]:
    return tomllib.loads(decode.decode(data))


def _lookalike(data: bytes, error: tomllib.TOMLDecodeError) -> str:
    lines = decode.decode(data).split("\n")
    place = re.search(r"at line (\d+)", str(error))
    line = lines[int(place[1]) - 1 if place else -1]
    causes = (cause for pattern, cause in LOOKALIKES.items() if re.search(pattern, line))
    return next((f" That line has {cause}." for cause in causes), "")


_hints = lru_cache(maxsize=None)(typing.get_type_hints)


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    names = list(known)
    if near := difflib.get_close_matches(name, names, n=1):
        return f"there is no {what} {quoted(name)}; did you mean {near[0]!r}?"
    return f"there is no {what} {quoted(name)}; there are {', '.join(names)}."


def _expect(holds: bool, where: str, kind: str) -> None:
    if not holds:
        raise ValueError(f"{where} must be {kind}.")


def _convert(value: Any, kind: Any, where: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        return _convert(value, arguments[0], where)
    if origin is tuple:
        _expect(isinstance(value, list), where, "a list")
        return tuple(_convert(item, arguments[0], f"each of {where}") for item in value)
    if origin in (dict, Mapping):
        _expect(isinstance(value, dict), where, "a table")
        return {key: _convert(item, arguments[1], f"{where}.{key}") for key, item in value.items()}
    if kind in KINDS:
        _expect(type(value) is kind or (kind is float and type(value) is int), where, KINDS[kind])
        return kind(value)
    return _convert_table(value, kind, where)


def _convert_table(value: Any, kind: Any, where: str) -> Any:
    _expect(isinstance(value, dict), where, "a table")
    hints = _hints(kind)
    for key in value:
        if key not in hints:
            raise ValueError(_unknown(f"setting in [{where}] named", key, hints))
    for field in dataclasses.fields(kind):
        optional = field.default is not field.default_factory
        _expect(optional or field.name in value, f"{where}.{field.name}", "set")
    return kind(
        **{key: _convert(item, hints[key], f"{where}.{key}") for key, item in value.items()}
    )
