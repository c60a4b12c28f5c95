"""Moves a machine's own memory into the server's, when the machine becomes a laptop.

The store is first set aside in a home of its own, which an authority can serve beside the tunnel.
It is kept afterwards. An import adds only what is new, so a merge that broke off is simply redone.
"""

import uuid
from contextlib import closing
from pathlib import Path

from firsthand import home as homes
from firsthand.messages.store import ExportRequest, ImportResponse, StoreService
from firsthand.process import launch
from firsthand.rpc.connection import Peer


def unmerged(home: Path) -> list[Path]:
    stores = sorted((home / "former").glob("*/memory"))
    return [store.parent for store in stores if not (store.parent / "merged").exists()]


def set_aside(home: Path) -> None:
    """The local authority must have stopped."""
    if (store := homes.memory_folder(home)).exists():
        store.rename(homes.memory_folder(homes.folder(home, "former", uuid.uuid4().hex[:8])))


def merge(home: Path, former: Path) -> ImportResponse:
    try:
        with (
            closing(Peer(former, homes.AUTHORITY)) as old,
            closing(Peer(home, homes.AUTHORITY)) as server,
        ):
            parts = old.download(StoreService.export, ExportRequest())
            added = server.upload(StoreService.import_, parts)
    finally:
        launch.stop(former, homes.AUTHORITY)
    (former / "merged").touch()
    return added
