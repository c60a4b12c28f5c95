"""The live databases of one work tree, as each was when it was last read."""

import pickle
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from importlib import import_module
from pathlib import Path

from firsthand.errors import Refused
from firsthand.files import write_atomically
from firsthand.messages.runtime import DatabaseStatus, ForeignKey
from firsthand_indexer.domains.schema import catalog, changes
from firsthand_indexer.domains.schema.catalog import Catalog

from .addresses import Address


@dataclass(frozen=True)
class Snapshot:
    status: DatabaseStatus
    catalog: Catalog


def introspect(address: Address, name: str, seconds: int, now: datetime) -> Snapshot:
    # Each engine's module is named after it, and loads its driver.
    engine = import_module(f"{__package__}.{address.engine}")
    try:
        found = [_sourced(change, name) for change in engine.read(address, seconds)]
    except engine.ERRORS as error:
        message = str(error.args[-1] if error.args else error).partition("\n")[0]
        raise Refused(
            f"Cannot read the database {name}: {address.without_credentials(message).rstrip('.')}.",
            "Check that it is running, and its address and login.",
            reason="DATABASE_UNREADABLE",
        ) from None
    status = DatabaseStatus(name=name, engine=address.engine, read_at=now)
    return Snapshot(status, changes.replay(found))


def _sourced(change: changes.Change, name: str) -> changes.Change:
    if isinstance(change, changes.Create):
        table = replace(change.table, derivation=catalog.INTROSPECTION, evidence=name)
        return changes.Create(table)
    return replace(change, evidence=name) if isinstance(change, ForeignKey) else change


class Databases:
    """Snapshots outlive the process, because nothing that is kept could read them again."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "databases.pickle"
        self._lock = threading.Lock()
        self.snapshots: Mapping[str, Snapshot] = self._load()
        self.failures: Mapping[str, str] = {}

    def keep(self, snapshot: Snapshot) -> None:
        name = snapshot.status.name
        with self._lock:
            self.failures = {key: each for key, each in self.failures.items() if key != name}
            # The one read last comes first, and so decides a name that several have.
            others = {key: each for key, each in self.snapshots.items() if key != name}
            self._save({name: snapshot, **others})

    def fail(self, name: str, cause: str) -> None:
        with self._lock:
            self.failures = {**self.failures, name: cause}

    def forget(self, *, snapshots: bool) -> None:
        """Forgets the failures, and if asked what was read too."""
        with self._lock:
            self.failures = {}
            if snapshots:
                self._save({})

    def _save(self, snapshots: Mapping[str, Snapshot]) -> None:
        self.snapshots = snapshots
        write_atomically(self._file, pickle.dumps(snapshots))

    def _load(self) -> Mapping[str, Snapshot]:
        try:
            return dict(pickle.loads(self._file.read_bytes()))
        except Exception:  # Missing, damaged or of another release: the next request reads anew.
            return {}
