"""From what a user calls a database to where it is. No error here repeats what was typed."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from firsthand.errors import BadInput, NotFound
from firsthand.text.decode import decode
from firsthand.text.redaction import MARK

POSTGRESQL = "postgresql"
MYSQL = "mysql"
SQLITE = "sqlite"

_ENGINES = {
    "postgresql": POSTGRESQL,
    "postgres": POSTGRESQL,
    "pgsql": POSTGRESQL,
    "mysql": MYSQL,
    "mysql2": MYSQL,
    "mariadb": MYSQL,
    "sqlite": SQLITE,
    "sqlite3": SQLITE,
    "file": SQLITE,
}
# SQLAlchemy adds `+driver`, and Java `jdbc:`.
_SCHEME = re.compile(r"(?:jdbc:)?([a-z][a-z0-9]*)(?:\+\w+)?:(.*)", re.IGNORECASE | re.DOTALL)
# People leave `@`, `/` and `#` in a password unescaped, so the login ends at the last `@`
# that is not in an option's value.
_SERVER = re.compile(
    r"//(?:(?P<user>[^:@/?]*)(?::(?P<password>(?:(?![?&](?:user|password)=).)*))?@)?"
    r"(?P<host>\[[0-9a-f:]+\]|[\w.%-]*)(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<database>[^?@]*))?(?:\?(?P<options>.*))?",
    re.IGNORECASE,
)
_FORMS = "Give a configured name, a SQLite file, env:VARIABLE, or a postgresql:// or mysql:// URL."


@dataclass(frozen=True)
class Address:
    engine: str
    name: str  # Safe to show.
    database: str  # For SQLite, the file.
    host: str = ""
    port: int = 0
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    options: Mapping[str, str] = field(default_factory=dict, repr=False)

    def without_credentials(self, message: str) -> str:
        if self.password:
            message = message.replace(self.password, MARK)
        return re.sub(r"""\b(user|role) (["'])[^"']*\2""", r"\1 " + MARK, message)


def parse(text: str, root: Path) -> Address:
    text = text.strip()
    if text.startswith("env:"):
        text = _variable(text.removeprefix("env:"), root)
    scheme = _SCHEME.fullmatch(text)
    if scheme is None:
        return _file(text, root)
    engine = _ENGINES.get(scheme[1].lower())
    if engine == SQLITE:
        return _file(_sqlite_path(scheme[2], root), root)
    server = _SERVER.fullmatch(scheme[2])
    if engine is None or server is None:
        raise BadInput("`database` is not a URL that can be read.", _FORMS, reason="BAD_DATABASE")
    return _server(engine, server)


def _server(engine: str, parts: re.Match[str]) -> Address:
    options = dict(parse_qsl(parts["options"] or ""))
    socket = options.get("unix_socket") or options.get("socket") or options.get("host")
    host = socket or unquote(parts["host"]).strip("[]")
    port = parts["port"] or options.get("port", "")
    database = unquote(parts["database"] or "") or options.get("dbname", "")
    return Address(
        engine,
        name=f"{engine}://{host}{':' if port.isdecimal() else ''}{port}/{database}",
        database=database,
        host=host,
        port=int(port) if port.isdecimal() else 0,
        user=unquote(parts["user"] or "") or options.get("user", ""),
        password=unquote(parts["password"] or "") or options.get("password", ""),
        options=options,
    )


def _sqlite_path(rest: str, root: Path) -> str:
    """`sqlite:///x.db` is relative to SQLAlchemy and absolute to others; what exists decides."""
    path = unquote(rest.partition("?")[0]).removeprefix("//")
    relative = path.removeprefix("/")
    return relative if os.path.isfile(root / relative) else path  # noqa: PTH113


def _file(text: str, root: Path) -> Address:
    # Unlike Path's methods, these do not raise on a name that no file could have.
    path = root / os.path.expanduser(text)  # noqa: PTH111
    if not os.path.isfile(path):  # noqa: PTH113
        cause = "`database` is neither a configured name, a URL nor a file."
        raise NotFound(cause, _FORMS, reason="BAD_DATABASE")
    path = path.resolve()
    name = path.relative_to(root) if path.is_relative_to(root) else path
    return Address(SQLITE, name=f"sqlite:{name}", database=str(path))


def _variable(name: str, root: Path) -> str:
    """The repository's .env comes first: one service, with one environment, serves them all."""
    try:
        lines = decode((root / ".env").read_bytes())
    except OSError:
        lines = ""
    assignment = rf"""^\s*(?:export\s+)?{re.escape(name)}\s*=[ \t]*(?:"(.*?)"|'(.*?)'|(\S+))"""
    values = ["".join(groups) for groups in re.findall(assignment, lines, re.MULTILINE)]
    if value := values[-1] if values else os.environ.get(name):
        return value
    raise NotFound(
        "That variable is not in the repository's .env or in the indexer's environment.",
        "Set it in .env, or give the URL.",
        reason="BAD_DATABASE",
    )
