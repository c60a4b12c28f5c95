"""Moves this machine's memory into PostgreSQL, for `setup team --database`."""

from contextlib import closing
from pathlib import Path

import psycopg

from firsthand import config, postgresql
from firsthand import home as homes
from firsthand.errors import Refused
from firsthand.messages.store import CheckStoreRequest, StoreService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.deploy.config_edits import configure

MOVE_SECONDS = 3600
NO_PGVECTOR = (
    "The database lacks pgvector, so each gate keeps its copy of the store in memory. To share "
    "one, run `CREATE EXTENSION vector` as a superuser, and remove `pgvector` under [database]."
)


def is_new(home: Path, url: str) -> bool:
    """Whether the memory is yet to move there. It refuses a database that cannot be used."""
    place, present = postgresql.shown(url), config.table(home, "database", config.Database).url
    if present and postgresql.shown(present) != place:
        raise Refused(
            f"The memory is in {postgresql.shown(present)} already.",
            "To move it, run `firsthand backup` and `down`, change `url` under [database] in "
            "config.toml, and run `firsthand restore`.",
        )
    postgresql.connect(url, "firsthand-setup").close()
    return not present


def save(home: Path, url: str, **settings: object) -> None:
    """The URL may hold a password, so the file is first closed to other users."""
    if config.path(home).exists():
        config.path(home).chmod(0o600)
    configure(home, {"database": {"url": url, **settings}})


def move(home: Path, url: str) -> list[str]:
    """The authority does the work as it starts. A failure leaves the memory where it was."""
    file = homes.store_file(home)
    had_file = file.exists()
    has_pgvector = _has_pgvector(url)
    save(home, url, **({} if has_pgvector else {"pgvector": False}))
    try:
        _stop(home)
        with closing(Peer(home, homes.AUTHORITY)) as authority:
            checked = authority.call(StoreService.check_store, CheckStoreRequest(), MOVE_SECONDS)
        if not checked.format:
            raise Refused(" ".join(checked.problems))
    except BaseException:
        _stop(home)
        # The file is set aside only once the database holds all of it.
        if file.exists() == had_file:
            configure(home, {}, drop=["database"])
            _stop(home)
        raise
    notes = [f"The memory is now kept in {checked.path}."]
    if had_file:
        notes.append(f"Its copy was verified, and the old store is kept in {file.parent}.")
    return notes if has_pgvector else [*notes, NO_PGVECTOR]


def _has_pgvector(url: str) -> bool:
    with postgresql.connect(url, "firsthand-setup") as connection:
        try:
            connection.execute("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
        except psycopg.Error:
            return False
    return True


def _stop(home: Path) -> None:
    """These read `[database]` only when they start."""
    for service in (homes.GATE, homes.AUTHORITY):
        launch.stop(home, service)
