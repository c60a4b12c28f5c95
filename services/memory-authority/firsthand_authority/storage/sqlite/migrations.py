"""The store's formats. A released migration is never edited: a change is a new file."""

import sqlite3
import uuid
from importlib import resources
from pathlib import Path

from firsthand.errors import Corrupt
from firsthand_authority.model import names
from firsthand_authority.storage.store import too_new

MIGRATIONS = ("0001_initial", "0002_repositories_and_spellings", "0003_team")
FORMAT = len(MIGRATIONS)
APPLICATION_ID = int.from_bytes(b"1stH")


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """Zero for an empty file. It only reads, so what it refuses stays as it was."""
    application, version, tables = connection.execute(
        """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise Corrupt(
            f"{path} is not a Firsthand store.",
            "Use a file that `firsthand backup` wrote.",
            reason="NOT_A_STORE",
        )
    if version > FORMAT:
        raise too_new(path, version, FORMAT)
    return int(version)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Each step is one transaction, so a crash leaves a store of some released format."""
    found = format_of(connection, path)
    connection.create_function("with_spelling", 2, names.with_spelling, deterministic=True)
    for version, name in enumerate(MIGRATIONS[found:], found + 1):
        script = resources.files(__package__).joinpath(f"{name}.sql").read_text()
        connection.executescript(
            f"""BEGIN IMMEDIATE;
            {script}
            REPLACE INTO meta VALUES ('epoch', '{uuid.uuid4().hex}');
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA user_version = {version};
            COMMIT;"""
        )
