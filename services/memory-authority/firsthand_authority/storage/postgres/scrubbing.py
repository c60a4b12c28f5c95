"""Clears the rows that a purge deleted out of the tables' files."""

import time

from psycopg import errors

from firsthand.postgresql import Connection
from firsthand_authority.storage.postgres.migrations import SCHEMA
from firsthand_authority.storage.store import STILL_READ

# Rewriting a table keeps everyone out of it. This much takes some seconds.
LARGEST_REWRITTEN_BYTES = 300_000_000
WAIT_SECONDS = 10
TABLES = f"SELECT tablename FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename != 'state'"
SIZE = f"""SELECT coalesce(sum(pg_total_relation_size(oid)), 0)::bigint FROM pg_class
    WHERE relnamespace = '{SCHEMA}'::regnamespace AND relkind = 'r'"""
# A transaction that began before the purge may still read its rows, so VACUUM would keep them.
OLDER = """SELECT 1 FROM pg_stat_activity
    WHERE (datname = current_database() OR datname IS NULL) AND age(backend_xmin) >= age($1::xid)
        AND backend_type IS DISTINCT FROM 'autovacuum worker'
    UNION ALL SELECT 1 FROM pg_replication_slots WHERE age(xmin) >= age($1::xid)"""
TOO_LARGE = (
    "The tables are too large to rewrite while serving, so the text may stay in their free space "
    f"until that is used again. `vacuumdb --full --schema {SCHEMA}` clears it, and holds up "
    "everyone while it runs."
)


def scrub(connection: Connection) -> str:
    purges = connection.execute("SELECT xmin::text FROM meta WHERE key = 'unscrubbed'").fetchall()
    if not purges:
        return ""
    deadline = time.monotonic() + WAIT_SECONDS
    while connection.execute(OLDER, purges[0]).fetchone():
        if time.monotonic() > deadline:
            return STILL_READ
        time.sleep(0.05)
    is_small = size(connection) <= LARGEST_REWRITTEN_BYTES
    tables = ", ".join(name for (name,) in connection.execute(TABLES))
    connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
    try:
        connection.execute(f"VACUUM {'FULL' if is_small else ''} {tables}")
    except errors.LockNotAvailable:
        return STILL_READ
    # A later purge has written this row again, and it is for that one to clear it.
    connection.execute("DELETE FROM meta WHERE key = 'unscrubbed' AND xmin = $1::xid", purges[0])
    return "" if is_small else TOO_LARGE


def size(connection: Connection) -> int:
    ((found,),) = connection.execute(SIZE)
    return int(found)
