"""Handlers for rooms."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial

from firsthand.messages.rooms import RoomService, RoomStoreService
from firsthand.rpc.methods import Handler
from firsthand_indexer.rooms import backups, erasure, operations
from firsthand_indexer.rooms.store import Store
from firsthand_indexer.workspace.registry import WorkTrees


def handlers(trees: WorkTrees, cleanup: ExitStack) -> Sequence[Handler]:
    store = cleanup.enter_context(closing(Store(trees.home)))
    return (
        RoomService.room.to(partial(operations.room, store)),
        RoomService.room_task.to(partial(operations.task, store)),
        RoomService.room_message.to(partial(operations.message, store)),
        RoomStoreService.backup_rooms.to(partial(backups.back_up, store)),
        RoomStoreService.restore_rooms.to(partial(backups.restore, store)),
        RoomStoreService.purge_rooms.to(partial(erasure.purge, store)),
    )
