"""A gate's connections to PostgreSQL. The first to connect makes the tables."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from typing import Any

import psycopg
from pgvector.psycopg import register_vector
from psycopg import errors

from firsthand import postgresql
from firsthand.errors import Refused, Unavailable
from firsthand.postgresql import Connection
from firsthand.version import __version__, is_older

SCHEMA = "firsthand_gate"
LAYOUT = 2
# The first with iterative scans.
OLDEST_PGVECTOR = "0.8"
CONNECTIONS = 8
# A frozen gate loses its locks after this long.
FROZEN_SECONDS = 60
# The first half of the gates' advisory locks' keys, and the second halves.
LOCKS, PREPARING, INDEXING, SWEEPING = int.from_bytes(b"1stG"), 0, 1, 2
# Each query is written for an index, and a plan that was made for a small table must not scan it
# once it has grown. A gate believes what it has committed, so a crash must not take that back.
SESSION = f"""SET enable_seqscan = off; SET enable_sort = off; SET jit = off;
    SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET join_collapse_limit = 1; SET max_parallel_workers_per_gather = 0;
    SET statement_timeout = 0; SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
EXTENSION = (
    "SELECT extversion, extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'"
)
WITHOUT = "Or set `pgvector = false` under [database] in config.toml, and restart the gate."


class Database:
    def __init__(self, url: str, session: str = "") -> None:
        """`session` is run on each new connection."""
        self._url, self._session = url, session
        self._room = threading.BoundedSemaphore(CONNECTIONS)
        self._pool = postgresql.Pool(self._connect)

    def rows(self, query: str, *values: object) -> list[Any]:
        """Runs one statement, which must be safe to repeat."""
        with self._lent(query, values) as (_, found):
            return found

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self._lent("SELECT", ()) as (connection, _), connection.transaction():
            yield connection

    @contextmanager
    def alone(self, job: int) -> Iterator[Connection | None]:
        """A connection for a long job, or None if another gate is at it."""
        with postgresql.explained(self._url), closing(self._connect()) as connection:
            ((is_ours,),) = connection.execute(f"SELECT pg_try_advisory_lock({LOCKS}, {job})")
            yield connection if is_ours else None

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _lent(self, query: str, values: Sequence[object]) -> Iterator[tuple[Connection, list[Any]]]:
        with self._room, postgresql.explained(self._url):
            try:
                with self._pool.lent(lambda connection: fetch(connection, query, *values)) as lent:
                    yield lent
            except errors.UndefinedTable:
                # A new connection makes them.
                self.close()
                raise Unavailable(
                    "The gates' tables were dropped, and are being made again; this is not a MISS.",
                    "Try again shortly.",
                ) from None

    def _connect(self) -> Connection:
        name = f"firsthand-gate {os.getpid()}"
        connection = postgresql.connect(self._url, name, cursor_factory=psycopg.RawCursor)
        try:
            connection.execute(f"{SESSION}; {self._session}")
            if not self._is_prepared(connection):
                with connection.transaction():
                    connection.execute(f"SELECT pg_advisory_xact_lock({LOCKS}, {PREPARING})")
                    self._prepare(connection)
            register_vector(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _is_prepared(self, connection: Connection) -> bool:
        if not self._use_extension(connection):
            return False
        layout, release = self._made_by(connection)
        return layout == LAYOUT and not is_older(release, __version__)

    def _prepare(self, connection: Connection) -> None:
        if not self._use_extension(connection):
            try:
                connection.execute("CREATE EXTENSION vector SCHEMA public")
            except (errors.InsufficientPrivilege, errors.FeatureNotSupported, errors.UndefinedFile):
                raise Refused(
                    f"The database {postgresql.shown(self._url)} lacks the extension pgvector.",
                    f"Install it, and run `CREATE EXTENSION vector` as a superuser. {WITHOUT}",
                    reason="NO_PGVECTOR",
                ) from None
            self._use_extension(connection)
        layout, release = self._made_by(connection)
        if layout < LAYOUT:
            connection.execute(f"DROP SCHEMA IF EXISTS {SCHEMA} CASCADE; CREATE SCHEMA {SCHEMA}")
            connection.execute(files(__package__).joinpath("layout.sql").read_text())
            connection.execute("INSERT INTO state VALUES ($1, $2)", (LAYOUT, __version__))
        elif is_older(release, __version__):
            again = "UPDATE state SET release = $1, epoch = '', position = 0, is_whole = false"
            connection.execute(again, (__version__,))

    def _use_extension(self, connection: Connection) -> bool:
        for version, schema in fetch(connection, EXTENSION):
            if is_older(version, OLDEST_PGVECTOR):
                raise Refused(
                    f"The database has pgvector {version}, and the gate needs {OLDEST_PGVECTOR}.",
                    f"Upgrade it, and run `ALTER EXTENSION vector UPDATE`. {WITHOUT}",
                    reason="NO_PGVECTOR",
                )
            connection.execute(f"SET search_path = {SCHEMA}, {schema}")
            return True
        return False

    def _made_by(self, connection: Connection) -> tuple[int, str]:
        tables = "SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = 'state'"
        if not fetch(connection, tables, SCHEMA):
            return 0, ""
        ((layout, release),) = connection.execute("SELECT layout, release FROM state")
        if layout > LAYOUT:
            raise Refused(
                f"The gates' tables were made by Firsthand {release}, and this is {__version__}.",
                "Upgrade this machine.",
                reason="NEWER_STORE",
            )
        return layout, release


def fetch(connection: Connection, query: str, *values: object) -> list[Any]:
    cursor = connection.execute(query, values, binary=True)
    return cursor.fetchall() if cursor.description is not None else []


def copy(connection: Connection, table: str, types: str, rows: Sequence[Iterable[object]]) -> None:
    if rows:
        with connection.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as stream:
            stream.set_types(types.split())
            for row in rows:
                stream.write_row(tuple(row))
