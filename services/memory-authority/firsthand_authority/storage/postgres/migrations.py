"""The tables' formats. A released migration is never edited: a change is a new file."""

import re
from importlib import resources

from psycopg import errors

from firsthand.errors import Refused
from firsthand.postgresql import Connection
from firsthand_authority.storage import changes
from firsthand_authority.storage.postgres.transaction import Transaction
from firsthand_authority.storage.store import too_new

SCHEMA = "firsthand"
OLDEST_SERVER = 16
MIGRATIONS = ("0001_initial",)
FORMAT = len(MIGRATIONS)
TABLES_IDENTITY = "SELECT to_regclass('state')::oid"
SERVERS_IDENTITY = """SELECT system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8)
    FROM pg_control_system()"""


def format_of(connection: Connection, place: str) -> int:
    """Zero when the database holds no store."""
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise Refused(
            f"The database {place} has the encoding {encoding}.",
            "Create one with `createdb --encoding UTF8 --template template0`.",
            reason="STORE_UNUSABLE",
        )
    if connection.info.server_version < OLDEST_SERVER * 10_000:
        raise Refused(
            f"{place} is PostgreSQL {connection.info.server_version // 10_000}.",
            f"Use PostgreSQL {OLDEST_SERVER} or later.",
            reason="STORE_UNUSABLE",
        )
    listed = f"SELECT 1 FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename = 'state'"
    if not connection.execute(listed).fetchone():
        return 0
    ((found,),) = connection.execute(f"SELECT format FROM {SCHEMA}.state")
    return checked(found, place)


def checked(found: int, place: str) -> int:
    if found > FORMAT:
        raise too_new(place, found, FORMAT)
    return found


def migrate(tx: Transaction, found: int) -> None:
    if not tx.value("SELECT 1 FROM pg_namespace WHERE nspname = :name", name=SCHEMA):
        tx.connection.execute(f"CREATE SCHEMA {SCHEMA}")
    for name in MIGRATIONS[found:]:
        script = resources.files(__package__).joinpath(f"{name}.sql").read_text()
        tx.connection.execute(re.sub(r"\bTEXT\b", 'TEXT COLLATE "C"', script))
        tx.execute("UPDATE state SET format = format + 1")
        changes.new_epoch(tx)


def lineage(connection: Connection) -> str:
    """What changes with pg_restore, a recovery to an earlier time, and a replica's promotion.

    Each may take the feed back to an earlier position, so that gates must start again.
    """
    parts: list[object] = list(*connection.execute(TABLES_IDENTITY))
    try:
        with connection.transaction():
            parts += list(*connection.execute(SERVERS_IDENTITY))
    except (errors.ProgrammingError, errors.NotSupportedError, errors.ObjectNotInPrerequisiteState):
        # Some hosted services do not tell.
        pass
    return " ".join(map(str, parts))
