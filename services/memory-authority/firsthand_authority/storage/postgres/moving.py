"""Moves the SQLite store of this machine into the database, when the authority first opens that.

The copy is one transaction, and the file is set aside only after its commit.
So a move that breaks off is done again, or finished, at the next start.
"""

from contextlib import closing
from datetime import datetime
from pathlib import Path

import structlog

from firsthand.errors import Refused
from firsthand.files import publish
from firsthand_authority.storage import changes
from firsthand_authority.storage.postgres import copying
from firsthand_authority.storage.postgres.transaction import Transaction
from firsthand_authority.storage.sqlite import database, files
from firsthand_authority.storage.sqlite.failures import file_errors

ANYTHING = """SELECT 1 FROM episodes UNION ALL SELECT 1 FROM tombstones
    UNION ALL SELECT 1 FROM members LIMIT 1"""

log = structlog.get_logger()


def copy_in(path: Path, tx: Transaction, place: str) -> None:
    with closing(database.Store(path)) as source, source.reading() as file:
        files.verify(file, path)
        if not tx.value(ANYTHING):
            tx.execute("UPDATE state SET moved_from = :sum", sum=copying.load(file, tx))
            changes.new_epoch(tx)
            memories, episodes = files.totals(tx)
            log.info("copied and verified", to=place, memories=memories, episodes=episodes)
        elif any(files.totals(file)) and copying.checksum(file) != tx.value(
            "SELECT moved_from FROM state"
        ):
            raise Refused(
                f"{place} already holds a store, and {path} holds another. Neither was changed.",
                "Name an empty database. Or, without [database] in config.toml, export this "
                f"store and move {path.parent} away; then import it.",
                reason="TWO_STORES",
            )


def set_aside(path: Path, now: datetime) -> None:
    """It is kept as a store that a restore replaced is, so `purge` names it."""
    with file_errors(path):
        with closing(database.Store(path)) as source:
            with source.writer() as connection:
                # Leaves it one file, with no write-ahead log.
                connection.execute("PRAGMA journal_mode = DELETE")
            source.journal.path.unlink(missing_ok=True)
        publish(path, path.with_name(files.dated(files.SET_ASIDE, now)))
