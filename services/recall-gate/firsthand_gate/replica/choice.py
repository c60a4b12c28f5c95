"""Chooses where a gate keeps its copy of the store, when the gate starts."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from firsthand import config
from firsthand import home as homes
from firsthand.errors import FirsthandError
from firsthand.rpc.methods import Transport
from firsthand_gate.models.loader import Loader
from firsthand_gate.replica.embedded import EmbeddedReplica
from firsthand_gate.replica.protocols import Replica
from firsthand_gate.replica.snapshot import Snapshot
from firsthand_gate.replica.vector_cache import Cache


def replica(home: Path, feed: Transport, loader: Loader, on_change: Callable[[], None]) -> Replica:
    folder, database = homes.folder(home, "gate"), config.Database()
    cache, snapshot = folder / "cache.db", Snapshot(folder / "catalog.pickle")
    # The authority reports a bad table, and a copy in memory follows any store.
    with suppress(FirsthandError):
        database = config.database(home)
    if not (database.url and database.pgvector):
        return EmbeddedReplica(Cache(cache), snapshot, feed, loader, on_change)
    from firsthand_gate.replica.postgres.shared import SharedReplica

    snapshot.discard()
    return SharedReplica(database.url, cache, feed, loader, on_change)
