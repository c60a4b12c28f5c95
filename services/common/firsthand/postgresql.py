"""Connects to the PostgreSQL of `[database]`, and keeps its password out of every message."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from firsthand.errors import BadInput, Exhausted, FirsthandError, Refused, Unavailable

Connection = psycopg.Connection[Any]
Result = TypeVar("Result")

SCHEMES = ("postgresql://", "postgres://")
SECRETS = ("password", "sslpassword")
# The URL may override each. A peer that vanishes is noticed in about half a minute.
DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}


class Pool:
    """Keeps connections for reuse.

    psycopg's own pool connects in the background, so its caller would get a timeout in place of the
    reason: a wrong password, a store of a newer format or a missing extension.
    """

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._lock = threading.Lock()
        self._idle: list[Connection] = []

    @contextmanager
    def lent(self, first: Callable[[Connection], Result]) -> Iterator[tuple[Connection, Result]]:
        """A connection, and the result of its `first` use, which must be safe to repeat."""
        with self._lock:
            kept = self._idle.pop() if self._idle else None
        connection = kept or self._connect()
        try:
            try:
                result = first(connection)
            except psycopg.OperationalError:
                if not (kept and kept.broken):
                    raise
                # It was from before a restart, and so are the others.
                self.close()
                connection = self._connect()
                result = first(connection)
            yield connection, result
        finally:
            self._keep(connection)

    def close(self) -> None:
        """Closes the idle connections. The pool can still be used."""
        with self._lock:
            idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def _keep(self, connection: Connection) -> None:
        try:
            connection.rollback()
        except psycopg.Error:
            connection.close()
        else:
            with self._lock:
                self._idle.append(connection)


def parameters(url: str) -> dict[str, str]:
    """libpq's reading of the URL. Its own complaints quote the URL, so none is passed on."""
    login, at, rest = url.partition("://")[2].partition("@")
    # An unescaped @ or / would turn the rest of a password into a host, which errors do show.
    if url.startswith(SCHEMES) and "@" not in rest and not (at and "/" in login):
        try:
            return {key: str(value) for key, value in conninfo_to_dict(url).items()}
        except (psycopg.Error, UnicodeError):
            pass
    raise BadInput(
        "The database's URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME.",
        "Write any @, /, % or space within a part as %40, %2F, %25 or %20.",
        reason="BAD_DATABASE_URL",
    )


def shown(url: str) -> str:
    """The database's name for people: no password, and no options."""
    parts = parameters(url)
    user = f"{parts['user']}@" if "user" in parts else ""
    port = f":{parts['port']}" if "port" in parts else ""
    return f"postgresql://{user}{parts.get('host', '')}{port}/{parts.get('dbname', '')}"


def connect(url: str, application: str, **options: Any) -> Connection:
    """A connection in autocommit mode. `application` is its name in pg_stat_activity."""
    given: dict[str, Any] = {**DEFAULTS, "application_name": application, **parameters(url)}
    with explained(url):
        return psycopg.connect(autocommit=True, client_encoding="UTF8", **{**given, **options})


@contextmanager
def explained(url: str) -> Iterator[None]:
    """Turns the failures that are not a query's own fault into ones that say what to do."""
    try:
        yield
    except psycopg.Error as error:
        if failure := _meaning(url, error):
            raise failure from None
        raise


def without_secrets(url: str, text: str) -> str:
    for secret in filter(None, map(parameters(url).get, SECRETS)):
        text = text.replace(secret, "…")
    return text


def _meaning(url: str, error: psycopg.Error) -> FirsthandError | None:
    # Only the first line: the rest may quote a row.
    cause = without_secrets(url, str(error).partition("\n")[0]).rstrip(".")
    if isinstance(error, errors.DiskFull | errors.OutOfMemory):
        return Exhausted(
            f"The database {shown(url)} is out of room ({cause}).",
            "Nothing was changed. Free some space, and try again.",
            reason="DISK_FULL",
        )
    if isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
        return Refused(
            f"Cannot use the database {shown(url)}: {cause}.",
            "Name the primary server, and a role that owns the database.",
            reason="STORE_UNUSABLE",
        )
    # psycopg counts it as operational, but trying again would never help.
    if isinstance(error, errors.ProgramLimitExceeded):
        return BadInput(
            f"A name or a key is too long for PostgreSQL ({cause}).",
            "Shorten it.",
            reason="TOO_LONG",
        )
    if isinstance(error, psycopg.OperationalError | errors.IdleInTransactionSessionTimeout):
        return Unavailable(
            f"Cannot reach the database {shown(url)}: {cause}.",
            "Check that PostgreSQL is running, and `url` under [database] in config.toml.",
            reason="DATABASE_UNAVAILABLE",
        )
    return None
