"""The database's connections, and the lock by which all authorities' writes take turns.

A write takes its place in the feed while it holds that lock, and the lock goes only once the commit
is visible. So positions appear in order, and no reader can pass one that is yet to commit.
"""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import psycopg

from firsthand import postgresql
from firsthand.postgresql import Connection
from firsthand_authority.model.records import Episode, Extraction
from firsthand_authority.model.timestamps import moment, stamp
from firsthand_authority.storage import changes, store
from firsthand_authority.storage.postgres import copying, migrations, moving, scrubbing
from firsthand_authority.storage.postgres.listener import CHANNEL, QUEUED, Listener
from firsthand_authority.storage.postgres.transaction import Transaction
from firsthand_authority.storage.sqlite import files
from firsthand_authority.storage.store import TICK, busy, patience

READERS = 16
# A frozen authority loses its turn to write after this long, and its lease after the second.
FROZEN_SECONDS = 20
LEASE_SECONDS = 900
# A restore waits this long for readers to leave.
BUSY_SECONDS = 10
# A write is dated after the latest one, unless that came from a clock that is further ahead.
CLOCK_SKEW = timedelta(hours=1)
# The first halves of advisory locks' keys.
WRITES, LEASES = int.from_bytes(b"1stW"), int.from_bytes(b"1stL")
SESSION = f"""SET search_path = {migrations.SCHEMA};
    -- Every query is written for an index, and in the order of its joins. A plan that was made
    -- while a table was small must not scan it once it has grown.
    SET join_collapse_limit = 1; SET enable_seqscan = off; SET random_page_cost = 1.1;
    SET jit = off; SET cursor_tuple_fraction = 1; SET extra_float_digits = 1;
    SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED"
TAKE_TURN = f"SELECT pg_advisory_xact_lock({WRITES}, 0)"
BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Before the snapshot is taken, since an older one would find a restore's tables empty.
AWAIT_RESTORE = "LOCK state IN ACCESS SHARE MODE"
BEYOND_PURGE = (
    "PostgreSQL's write-ahead log, its archives and dumps, replicas that lag and the server's own "
    "log may still hold it."
)


class Store(store.Store):
    """`former` is the SQLite file that is moved into an empty database, if it exists."""

    format = migrations.FORMAT
    beyond_purge = (BEYOND_PURGE,)

    def __init__(
        self, url: str, former: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        super().__init__(former.parent, clock)
        self._url, self._former = url, former
        self._readers = threading.BoundedSemaphore(READERS)
        self._pool = postgresql.Pool(self._connect)
        self._noticed = self._latest
        # `_state` guards these.
        self._listener: Listener | None = None
        self._on_queued: list[Callable[[], None]] = []

    @property
    def place(self) -> str:
        return postgresql.shown(self._url)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        """If the connection is lost at the commit, the write's request id makes a retry safe."""
        frozen = f"SET LOCAL idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s'"
        with self._my_turn(), self._begun(BEGIN_WRITING, f"{frozen}; {TAKE_TURN}") as begun:
            connection, latest = begun
            self._latest = max(self.clock(), self._latest + TICK, latest + TICK)
            tx = Transaction(connection, stamp(self._latest))
            yield tx
            changes.record(tx)
            notice = QUEUED if any(map(_is_queued, tx.recorded)) else ""
            connection.execute(
                f"UPDATE state SET latest = '{tx.now}'; NOTIFY {CHANNEL}, '{notice}'; COMMIT"
            )
        self._announce()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        if not self._readers.acquire(timeout=patience()):
            raise busy()
        try:
            with self._begun(BEGIN_READING, AWAIT_RESTORE) as (connection, latest):
                self._notice(latest)
                yield Transaction(connection, stamp(max(self.clock(), self._latest, latest)))
                connection.execute("COMMIT")
        finally:
            self._readers.release()

    def dump(self, target: Path) -> None:
        with self.reading() as tx, files.preparing(target, tx.now) as file:
            copying.dump(tx, file)

    @contextmanager
    def replacing(self, staged: Path, aside: Path) -> Iterator[None]:
        with self.writing() as tx:
            tx.connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield
            try:
                files.copy_out(self, aside)
                tx.connection.execute(
                    f"""SET LOCAL lock_timeout = '{BUSY_SECONDS}s';
                    LOCK state IN ACCESS EXCLUSIVE MODE; NOTIFY {CHANNEL}, '{QUEUED}'"""
                )
                with files.inspecting(staged) as file:
                    copying.load(file, tx)
            except BaseException:
                files.discard(aside)
                raise

    @contextmanager
    def lease(self, episodes: Iterable[str]) -> Iterator[str]:
        """It is a lock of a session, so a killed authority's is free at once."""
        with postgresql.explained(self._url), closing(self._link("lease")) as connection:
            connection.execute(f"SET idle_session_timeout = '{LEASE_SECONDS}s'")

            def locks(function: str, episode: str) -> bool:
                key = [LEASES, zlib.crc32(episode.encode()) >> 1]
                ((done,),) = connection.execute(f"SELECT {function}($1::int, $2::int)", key)
                return bool(done)

            leased = next((each for each in episodes if locks("pg_try_advisory_lock", each)), "")
            try:
                yield leased
            finally:
                # Closing would do it too, but a moment later.
                with suppress(psycopg.OperationalError):
                    connection.execute("SELECT pg_advisory_unlock_all()")

    def on_queued(self, wake: Callable[[], None]) -> None:
        with self._state:
            self._on_queued.append(wake)
        self._listen()

    def await_write(self, seen: int, seconds: float) -> None:
        self._listen()
        super().await_write(seen, seconds)

    def scrub(self) -> str:
        with postgresql.explained(self._url), closing(self._connect()) as connection:
            return scrubbing.scrub(connection)

    def size(self) -> int:
        with self.reading() as tx:
            return scrubbing.size(tx.connection)

    def close(self) -> None:
        with self._state:
            listener, self._listener = self._listener, None
        if listener:
            listener.stop()
        self._pool.close()

    def _listen(self) -> None:
        with self._state:
            self._listener = self._listener or Listener(self._url, self._heard)

    def _notice(self, latest: datetime) -> None:
        """A recall waits for the feed to have all that a read saw, and LISTEN may be cut off."""
        if latest > self._noticed:
            self._noticed = latest
            self._announce()

    def _heard(self, notice: str) -> None:
        self._announce()
        for wake in self._on_queued if notice == QUEUED else ():
            wake()

    @contextmanager
    def _begun(self, begin: str, wait: str) -> Iterator[tuple[Connection, datetime]]:
        """A connection in a transaction, and the time of the latest write."""
        with postgresql.explained(self._url):
            try:
                with self._pool.lent(partial(self._begin, begin, wait)) as begun:
                    yield begun
            except psycopg.errors.LockNotAvailable:
                raise busy() from None

    def _begin(self, begin: str, wait: str, connection: Connection) -> datetime:
        cursor = connection.execute(
            f"{begin}; {_lock_timeout()}; {wait}; SELECT format, latest FROM state"
        )
        while cursor.nextset():
            pass
        ((found, written),) = cursor
        # Another authority may have been upgraded since this one connected.
        migrations.checked(found, self.place)
        latest = moment(written) if written else self._latest
        return latest if latest - self.clock() < CLOCK_SKEW else self._latest

    def _link(self, purpose: str) -> Connection:
        return postgresql.connect(
            self._url,
            f"firsthand-{purpose} {os.getpid()}",
            cursor_factory=psycopg.RawCursor,
            # Only the queries are prepared, and not the scripts around them.
            prepare_threshold=2**31,
        )

    def _connect(self) -> Connection:
        connection = self._link("authority")
        try:
            connection.prepared_max = 300
            connection.execute(SESSION)
            if not self._is_ready(connection):
                with self._my_turn():
                    self._prepare(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _is_ready(self, connection: Connection) -> bool:
        # Under the time limit, since a restore keeps `state` locked.
        with connection.transaction():
            connection.execute(_lock_timeout())
            if migrations.format_of(connection, self.place) < migrations.FORMAT:
                return False
            ((known,),) = connection.execute("SELECT lineage FROM state")
            return known == migrations.lineage(connection) and not self._former.exists()

    def _prepare(self, connection: Connection) -> None:
        """Makes or migrates the tables, moves the former store in, and notices a new lineage."""
        with connection.transaction():
            connection.execute(
                f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; {_lock_timeout()}; {TAKE_TURN}"
            )
            tx = Transaction(connection, stamp(self.clock()))
            migrations.migrate(tx, migrations.format_of(connection, self.place))
            if is_moving := self._former.exists():
                moving.copy_in(self._former, tx, self.place)
            update = "UPDATE state SET lineage = :now WHERE lineage != :now"
            if tx.execute(update, now=migrations.lineage(connection)).rowcount:
                changes.new_epoch(tx)
        if is_moving:
            moving.set_aside(self._former, self.clock())


def _lock_timeout() -> str:
    return f"SET LOCAL lock_timeout = {max(1, round(patience() * 1000))}"


def _is_queued(record: object) -> bool:
    return isinstance(record, Episode) and record.extraction == Extraction.PENDING
