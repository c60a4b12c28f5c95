"""What a machine remembered before it joined a team. It stays here unless its member shares it.

It is set aside in a home of its own, which an authority can serve, and comes back on leaving.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from firsthand import config
from firsthand import home as homes
from firsthand.messages.common import Caller, Repository
from firsthand.messages.feed import ChangesRequest, ChangesResponse, FeedMemory, FeedService
from firsthand.messages.memory import RememberRequest, Scope
from firsthand.messages.store import ExportRequest, StoreService
from firsthand.process import launch
from firsthand.rpc.connection import Peer
from firsthand_gateway.adopt import state

# The repositories that are followed, and the transcripts that wait, would be sent unasked.
SENDING = (state.FOLDER, "ingest")


def folder(home: Path) -> Path:
    return home / "before-team"


def set_aside(home: Path) -> None:
    """Services must have stopped."""
    for name in (homes.memory_folder(home).name, *SENDING):
        if (home / name).exists() and not (folder(home) / name).exists():
            (home / name).rename(homes.folder(home, folder(home).name) / name)


def bring_back(home: Path) -> bool:
    """Services must have stopped. Returns whether there was a store."""
    had_store = homes.memory_folder(folder(home)).exists()
    for name in SENDING:
        shutil.rmtree(home / name, ignore_errors=True)
    for name in (homes.memory_folder(home).name, *SENDING):
        if (folder(home) / name).exists() and not (home / name).exists():
            (folder(home) / name).rename(home / name)
    return had_store


def memories(home: Path, scope: Scope) -> list[RememberRequest]:
    """The current memories, as requests that are safe to send twice.

    For the global scope, only those that `remember` stored there; for the user's, all of them.
    """
    if not homes.memory_folder(former := folder(home)).exists():
        return []
    readable = ("global",) if scope is Scope.GLOBAL else ("global", "container:", "repository:")
    own = f"user:{config.identity(home).user}" if scope is Scope.USER else ""
    try:
        with closing(Peer(former, homes.AUTHORITY)) as store:
            places = dict(_repositories(store))
            return [
                _request(each, scope, places.get(each.repository))
                for each in _everything(store)
                if each.audience.startswith(readable) or each.audience == own
                if (it := each.memory) and not (it.invalidated or it.valid_to or it.tentative)
                if scope is Scope.USER or (it.source and it.source.kind == "manual")
            ]
    finally:
        launch.stop(former, homes.AUTHORITY)


def _everything(store: Peer) -> Iterator[FeedMemory]:
    page = ChangesResponse(more=True)
    while page.more:
        page = store.call(FeedService.changes, ChangesRequest(cursor=page.cursor))
        yield from page.memories


def _repositories(store: Peer) -> Iterator[tuple[str, Repository]]:
    """They come first in an export."""
    for part in store.download(StoreService.export, ExportRequest()):
        for record in map(json.loads, part.lines):
            if "aliases" in record:
                known_by = (
                    it for it in record["aliases"] if it.startswith(("remote:", "root:", "path:"))
                )
                yield record["id"], Repository(aliases=tuple(known_by), name=record["name"])
            elif "format" not in record:
                return


def _request(stored: FeedMemory, scope: Scope, place: Repository | None) -> RememberRequest:
    memory = stored.memory
    assert memory and memory.valid_from
    return RememberRequest(
        text=memory.text,
        kind=memory.kind,
        valid_from=memory.valid_from.isoformat(),
        scope=scope,
        symptom=memory.symptom,
        applies_to=memory.applies_to,
        subject=memory.subject,
        relation=memory.relation,
        object=memory.object,
        anchors=memory.anchors,
        request_id=f"earlier {scope} {memory.id}",
        caller=Caller(repository=place),
    )
