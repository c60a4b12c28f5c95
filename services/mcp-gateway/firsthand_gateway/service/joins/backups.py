"""Backs up and restores this machine's rooms along with memory.

The rooms' copy lies beside the memory's, as `NAME.rooms`. On a laptop, whose memory is backed up
on the server, it has that name in the laptop's own `backups` folder.
"""

from dataclasses import replace
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import FirsthandError, NotFound
from firsthand.messages.rooms import BackupRoomsRequest, RestoreRoomsRequest, RoomStoreService
from firsthand.messages.store import (
    BackupRequest,
    BackupResponse,
    CheckStoreRequest,
    RestoreRequest,
    RestoreResponse,
    StoreService,
)
from firsthand.process import launch
from firsthand.rpc import context
from firsthand_gateway.service.backends import Backends

# The server's own job rotates its backups without telling a laptop.
KEPT_ON_A_LAPTOP = 14
DATED = "memory-*Z.sqlite3.rooms"


def backup(backends: Backends, request: BackupRequest) -> BackupResponse:
    made = backends.call(StoreService.backup, request, context.current().remaining())
    surplus = [_beside(backends.home, each) for each in made.removed]
    if homes.rooms_file(backends.home).exists():
        copy = _beside(backends.home, made.path)
        try:
            backends.call(RoomStoreService.backup_rooms, BackupRoomsRequest(path=str(copy)))
        except FirsthandError as error:
            # The earlier copies of the rooms may now be the only sound ones.
            return replace(made, notes=(f"The rooms are not backed up. {error}",))
        made = replace(made, rooms_path=str(copy))
        if launch.is_remote(backends.home, homes.AUTHORITY):
            surplus = sorted(copy.parent.glob(DATED))[: -(request.keep or KEPT_ON_A_LAPTOP)]
    for each in surplus:
        each.unlink(missing_ok=True)
    return made


def restore(backends: Backends, request: RestoreRequest) -> RestoreResponse:
    if request.rooms_only:
        copy = _beside(backends.home, request.path) if request.path else _latest(backends)
        if not (copy and copy.is_file()):
            raise NotFound(
                f"There is no copy of rooms{f' at {copy}' if copy else ''}.",
                "Name a backup that was made on this machine while it had rooms.",
                reason="NO_SUCH_BACKUP",
            )
        return _with_rooms(backends, RestoreResponse(path=str(copy)), copy, only_if_lost=False)
    done = backends.call(StoreService.restore, request, context.current().remaining())
    try:
        if (copy := _beside(backends.home, done.path)).is_file():
            return _with_rooms(backends, done, copy, only_if_lost=False)
        # Memory came from its journal, or from a backup that was made without these rooms.
        if not request.path and (copy := _latest(backends)) and copy.is_file():
            return _with_rooms(backends, done, copy, only_if_lost=True)
    except FirsthandError as error:
        return replace(done, notes=(*done.notes, f"The rooms are not restored. {error}"))
    return done


def _with_rooms(
    backends: Backends, done: RestoreResponse, copy: Path, *, only_if_lost: bool
) -> RestoreResponse:
    wanted = RestoreRoomsRequest(path=str(copy), only_if_lost=only_if_lost)
    rooms = backends.call(RoomStoreService.restore_rooms, wanted)
    notes = (f"The damaged rooms are kept as {rooms.previous}",) if rooms.previous else ()
    return replace(done, rooms=rooms.rooms, notes=(*done.notes, *notes))


def _latest(backends: Backends) -> Path | None:
    if launch.is_remote(backends.home, homes.AUTHORITY):
        return max((backends.home / "backups").glob(DATED), default=None)
    last = backends.call(StoreService.check_store, CheckStoreRequest()).last_backup
    return _beside(backends.home, last) if last else None


def _beside(home: Path, backup: str) -> Path:
    path = Path(f"{backup.removesuffix('.rooms')}.rooms")
    return home / "backups" / path.name if launch.is_remote(home, homes.AUTHORITY) else path
