"""Clears the rows that a purge deleted out of the tables' files."""

import time

from psycopg import errors

from firsthand.errors import Unavailable
from firsthand.postgresql import Connection
from firsthand_gate.replica.postgres.database import SCHEMA, SWEEPING, Database, fetch

# Rewriting a table keeps everyone out of it. This much takes some seconds.
LARGEST_REWRITTEN_BYTES = 100_000_000
WAIT_SECONDS = 10
TABLES = "records, passages, postings, holders, vectors"
DUE = "SELECT epoch FROM state WHERE is_whole AND swept < reading"
SIZE = f"""SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind = 'r'"""
# A transaction that began before the rows were deleted may still read them, so VACUUM keeps them.
OLDER = """SELECT FROM pg_stat_activity WHERE datname = current_database()
    AND backend_type IS DISTINCT FROM 'autovacuum worker'
    AND age(backend_xmin) >= age($1::text::xid)"""


def sweep(database: Database) -> bool:
    """Does nothing unless an epoch has ended since the last. False if another gate is at it."""
    if not database.rows(DUE):
        return True
    with database.alone(SWEEPING) as connection:
        if connection is None:
            return False
        for (epoch,) in fetch(connection, DUE):
            _vacuum(connection)
            connection.execute("UPDATE state SET swept = reading WHERE epoch = $1", (epoch,))
    return True


def _vacuum(connection: Connection) -> None:
    busy = Unavailable(
        "A long transaction keeps the gates' tables from being vacuumed.",
        "A gate tries again every few seconds.",
    )
    ((latest, size),) = fetch(connection, f"SELECT xmin::text, ({SIZE}) FROM state")
    deadline = time.monotonic() + WAIT_SECONDS
    while fetch(connection, OLDER, latest):
        if time.monotonic() > deadline:
            raise busy
        time.sleep(0.05)
    connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
    try:
        connection.execute(f"VACUUM {'FULL' if size <= LARGEST_REWRITTEN_BYTES else ''} {TABLES}")
    except errors.LockNotAvailable:
        raise busy from None
