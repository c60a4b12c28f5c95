# Generated from proto/ by `make proto`. Do not edit.
"""Looking after the store as a whole. Paths are on the host that keeps the memory."""

from __future__ import annotations

from collections.abc import Mapping as _Mapping
from dataclasses import dataclass as _dataclass
from dataclasses import field as _field
from datetime import datetime as _datetime

from firsthand.rpc import methods as _methods

from firsthand.messages import common as _common


@_dataclass(frozen=True, slots=True, kw_only=True)
class BackupRequest:
    """Asks for a backup."""

    path: str = _field(
        default="", metadata={"doc": "A new file, or a folder. The default is the backup folder."}
    )
    keep: int = _field(
        default=0,
        metadata={
            "doc": "Afterwards keep only this many of the folder's backups. Zero takes the configured number."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class BackupResponse:
    """A verified backup."""

    path: str = _field(default="", metadata={"doc": "Its file."})
    size: int = _field(default=0, metadata={"doc": "Its size in bytes."})
    memories: int = _field(default=0, metadata={"doc": "The memories in it."})
    episodes: int = _field(default=0, metadata={"doc": "The episodes in it."})
    removed: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Older backups that were deleted."}
    )
    rooms_path: str = _field(
        default="",
        metadata={"doc": "The copy of this machine's rooms, if it has any. The gateway makes it."},
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the person should know."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RestoreRequest:
    """Asks to go back to a backup."""

    path: str = _field(
        default="", metadata={"doc": "The backup's file. The default is the latest backup."}
    )
    rooms_only: bool = _field(
        default=False,
        metadata={
            "doc": "Leave memory as it is, and only bring back missing rooms. The gateway does that."
        },
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class RestoreResponse:
    """What a restore did."""

    path: str = _field(default="", metadata={"doc": "The backup's file."})
    previous: str = _field(
        default="", metadata={"doc": "Where the store that it replaced is kept."}
    )
    memories: int = _field(default=0, metadata={"doc": "The memories now stored."})
    episodes: int = _field(default=0, metadata={"doc": "The episodes now stored."})
    lost: str = _field(
        default="",
        metadata={
            "doc": "Which writes to a damaged store could not be recovered; empty when none is lost."
        },
    )
    rooms: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "The rooms that were missing, and have been brought back. The gateway does that."
        },
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the person should know."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class ExportRequest:
    """Asks for everything."""


@_dataclass(frozen=True, slots=True, kw_only=True)
class ExportPart:
    """Consecutive lines of an export."""

    lines: tuple[str, ...] = _field(default=(), metadata={"doc": "Each without its line ending."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class ImportResponse:
    """What an import did."""

    added: _Mapping[str, int] = _field(
        default_factory=dict, metadata={"doc": "New records, by type."}
    )
    unchanged: int = _field(default=0, metadata={"doc": "Records that were already stored."})
    suppressed: int = _field(
        default=0, metadata={"doc": "Records left out because they were purged here."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CheckStoreRequest:
    """Asks for a check."""

    caller: _common.Caller | None = _field(
        default=None, metadata={"doc": "Counts cover only what this caller may read."}
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class CheckStoreResponse:
    """The store's health."""

    path: str = _field(default="", metadata={"doc": "Its file."})
    problems: tuple[str, ...] = _field(
        default=(),
        metadata={"doc": "What is wrong, each with its next step. Empty when it is sound."},
    )
    format: int = _field(default=0, metadata={"doc": "Its format's number."})
    size: int = _field(default=0, metadata={"doc": "Its size in bytes."})
    free: int = _field(default=0, metadata={"doc": "The bytes free on its disk."})
    last_backup: str = _field(default="", metadata={"doc": "The latest backup that still exists."})
    last_backup_at: _datetime | None = _field(default=None, metadata={"doc": "When that was made."})
    memories: int = _field(default=0, metadata={"doc": "Memories, current or not."})
    episodes: int = _field(default=0, metadata={"doc": "Episodes."})
    pending: int = _field(default=0, metadata={"doc": "Episodes that wait for extraction."})
    failed: int = _field(default=0, metadata={"doc": "Episodes whose extraction failed."})
    conflicts: int = _field(default=0, metadata={"doc": "Open conflicts."})


@_dataclass(frozen=True, slots=True, kw_only=True)
class PurgeRequest:
    """What to delete. Give one of `id`, `conversation`, `repository` and `containing`."""

    id: str = _field(default="", metadata={"doc": "A memory or an episode."})
    conversation: str = _field(
        default="", metadata={"doc": "A conversation, or one of its episodes."}
    )
    repository: _common.Repository | None = _field(
        default=None, metadata={"doc": "A repository: all that was said in it."}
    )
    containing: str = _field(
        default="", metadata={"doc": "Every memory and episode that holds this exact text."}
    )
    dry_run: bool = _field(default=False, metadata={"doc": "Only count what would go."})
    ignore_case: bool = _field(
        default=False,
        metadata={"doc": "With `containing`, also what holds the text in another letter case."},
    )


@_dataclass(frozen=True, slots=True, kw_only=True)
class PurgeResponse:
    """What a purge removed."""

    memories: int = _field(default=0, metadata={"doc": "Memories deleted."})
    episodes: int = _field(
        default=0,
        metadata={"doc": "Episodes deleted, or emptied because other memories cite them."},
    )
    backups: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Backups that still hold some of it."}
    )
    originals: tuple[str, ...] = _field(
        default=(), metadata={"doc": "Original files that still hold it, as `MACHINE:PATH`."}
    )
    notes: tuple[str, ...] = _field(
        default=(), metadata={"doc": "What else the person should know."}
    )
    other_case: tuple[str, ...] = _field(
        default=(),
        metadata={
            "doc": "What holds the text in another letter case, and was left: ids, or places in rooms."
        },
    )
    other_records: int = _field(
        default=0,
        metadata={
            "doc": "Corrections' reasons, names and anchors that held the text by themselves."
        },
    )
    ignored_case: bool = _field(
        default=False,
        metadata={
            "doc": "Letter case was ignored, as asked. A release before 0.3.0 cannot do that."
        },
    )
    rooms: int = _field(
        default=0,
        metadata={
            "doc": "Rooms deleted, or whose name or goal was. The command line fills in these three."
        },
    )
    tasks: int = _field(default=0, metadata={"doc": "Rooms' tasks deleted or blanked."})
    messages: int = _field(default=0, metadata={"doc": "Rooms' messages deleted or blanked."})


class StoreService:
    """Copies, checks and replaces the store. It covers every scope."""

    backup = _methods.Unary(
        service="firsthand.v1.StoreService",
        name="Backup",
        request=BackupRequest,
        response=BackupResponse,
        served_by="memory-authority",
        role="admin",
        deadline=3600,
        doc="Writes a verified copy, while serving.",
    )
    restore = _methods.Unary(
        service="firsthand.v1.StoreService",
        name="Restore",
        request=RestoreRequest,
        response=RestoreResponse,
        served_by="memory-authority",
        role="admin",
        deadline=3600,
        doc="Verifies a backup, sets the present store aside, and serves the backup.",
    )
    export = _methods.Download(
        service="firsthand.v1.StoreService",
        name="Export",
        request=ExportRequest,
        response=ExportPart,
        served_by="memory-authority",
        role="admin",
        deadline=3600,
        doc="Streams everything as JSON Lines.",
    )
    import_ = _methods.Upload(
        service="firsthand.v1.StoreService",
        name="Import",
        request=ExportPart,
        response=ImportResponse,
        served_by="memory-authority",
        role="admin",
        deadline=3600,
        doc="Merges an export into the store. A bad one adds nothing; one that broke off can be sent again.",
    )
    check_store = _methods.Unary(
        service="firsthand.v1.StoreService",
        name="CheckStore",
        request=CheckStoreRequest,
        response=CheckStoreResponse,
        served_by="memory-authority",
        role="admin",
        deadline=300,
        doc="Checks the store's integrity, and reports its backups and queues.",
    )


class PurgeService:
    """Deletes for good. It is for a person, so the gateway does not offer it."""

    purge = _methods.Unary(
        service="firsthand.v1.PurgeService",
        name="Purge",
        request=PurgeRequest,
        response=PurgeResponse,
        served_by="memory-authority",
        role="admin",
        deadline=3600,
        doc="Removes text from the store and its write-ahead log, for good.",
    )
