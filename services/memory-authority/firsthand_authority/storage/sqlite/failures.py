"""What the failures of SQLite and of files mean, and what to do about each."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firsthand.errors import Corrupt, Exhausted, Refused
from firsthand_authority.storage.store import busy


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns SQLite's failures into ones that say what to do."""
    try:
        yield
    except sqlite3.Error as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                raise _full(path, error) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(path, str(error)) from error
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise busy() from error
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                raise Refused(
                    f"Cannot use {path}: {error}.",
                    "Check its permissions and the free space on its disk.",
                    reason="STORE_UNUSABLE",
                ) from error
        raise


def damaged(path: Path | str, cause: str) -> Corrupt:
    return Corrupt(
        f"{path} is damaged: {cause}.",
        "Rebuild it from its backup and journal with `firsthand restore`.",
        reason="STORE_CORRUPT",
    )


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO):
            raise _full(error.filename or path, error.strerror) from error
        raise Refused(
            f"Cannot write {error.filename or path}: {error.strerror}.",
            "Check the folder's permissions and free space.",
        ) from error


def _full(path: Path, cause: object) -> Exhausted:
    return Exhausted(
        f"Cannot write {path}: its disk is full or failing ({cause}).",
        "Nothing was changed. Free some space, and try again.",
        reason="DISK_FULL",
    )
