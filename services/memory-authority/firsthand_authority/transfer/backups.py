"""Backups: made while serving, verified, rotated, and restored."""

import json
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from firsthand import config
from firsthand import home as homes
from firsthand.errors import (
    BadInput,
    Corrupt,
    Denied,
    Exhausted,
    FirsthandError,
    NotFound,
    Refused,
    quoted,
)
from firsthand.files import flush, publish
from firsthand.messages.store import BackupRequest, BackupResponse, RestoreRequest, RestoreResponse
from firsthand.rpc import context
from firsthand_authority.derive import update
from firsthand_authority.model import timestamps
from firsthand_authority.storage import changes
from firsthand_authority.storage.sqlite import database, files, journal_upkeep
from firsthand_authority.storage.sqlite.failures import file_errors
from firsthand_authority.storage.sqlite.journal import Journal
from firsthand_authority.storage.store import Store
from firsthand_authority.transfer import replay
from firsthand_authority.write.team import founding

# Rotation deletes only files that are named like this.
ROTATED = re.compile(r"memory-\d{8}T\d{6}\.\d{6}Z\.sqlite3")
DATED = re.compile(r"-(\d{8}T\d{6}\.\d{6}Z)\.sqlite3$")


@dataclass(frozen=True)
class Settings:
    """`[backup]`. Zero keeps every backup."""

    folder: str = "backups"
    keep: int = 0

    def __post_init__(self) -> None:
        if self.keep < 0:
            raise ValueError("backup.keep must not be negative.")


class Backups:
    def __init__(self, home: Path, store: Store) -> None:
        self._home = home
        self._store = store
        self._turn = store.copying
        # Only the SQLite store has a journal. PostgreSQL has its own.
        self._file = store if isinstance(store, database.Store) else None
        # Outside the store, so that it is still there when the store is not.
        self._register = store.folder / "backups.jsonl"
        self._staged = store.folder / ".restore.partial"

    def back_up(self, request: BackupRequest) -> BackupResponse:
        self._check_reach(request.path)
        if request.keep < 0:
            raise BadInput(f"`keep` is {request.keep}.", "Give how many backups to keep.")
        with self._turn, file_errors(self._path(request.path or self._settings().folder)):
            target = self._target(request.path)
            self._clear_leftovers()
            # A backup to another disk must work when the store's own is full.
            with suppress(OSError):
                self._note(target)
            partial = _partial(target)
            # A copy elsewhere may be on its way to a drawer, where a restore would not find it.
            stays = target.parent == self._folder()
            with (
                journal_upkeep.shortening(self._file) if self._file and stays else nullcontext(),
                _scratch(partial),
            ):
                files.copy_out(self._store, partial)
                with files.inspecting(partial) as tx:
                    memories, episodes = files.totals(tx)
                publish(partial, target)
            return BackupResponse(
                path=str(target),
                size=target.stat().st_size,
                memories=memories,
                episodes=episodes,
                removed=_rotate(target, request.keep or self._settings().keep),
            )

    def restore(self, request: RestoreRequest) -> RestoreResponse:
        """A sound store goes back to the backup. A damaged one also gets what was written since."""
        self._check_reach(request.path)
        store, file, staged = self._store, self._file, self._staged
        aside = store.folder / files.dated(files.SET_ASIDE, store.clock())
        with self._turn, file_errors(staged), _scratch(staged):
            to_replay = file.journal if file and files.is_damaged(file) else None
            # Then it needs no backup, and an older one would bring back what was purged.
            whole = to_replay if to_replay and not request.path and to_replay.is_whole() else None
            fuller = self._fuller_than(whole) if whole else None
            source = (fuller or whole.path) if whole else self._source(request.path)
            if fuller or not whole:
                self._stage(source, staged)
            keep_team = founding.carried(store)
            with (
                store.replacing(staged, aside),
                files.preparing(staged, timestamps.stamp(store.clock())) as tx,
            ):
                update.finish_migration(tx)
                lost = to_replay and replay.replay(tx, to_replay, is_behind=bool(fuller))
                notes = keep_team(tx)
                # One more, so that a later restore can tell the backups from before this one.
                written = max(changes.last_write(tx), file.journal.last() if file else 0)
                changes.set_last_write(tx, written + 1)
                memories, episodes = files.totals(tx)
            if file:
                with suppress(Exhausted):
                    journal_upkeep.renew(file)
        previous = str(aside) if aside.exists() else ""
        return RestoreResponse(
            path=str(source),
            previous=previous,
            memories=memories,
            episodes=episodes,
            lost=lost or "",
            notes=notes,
        )

    def known(self) -> list[Path]:
        """Every backup that was made or restored from here and still exists, oldest first."""
        paths = {*self._noted(), *self._folder().glob("*.sqlite3")}
        return sorted(filter(Path.is_file, paths), key=lambda path: (made_at(path), path))

    def latest(self) -> Path | None:
        return next(reversed(self.known()), None)

    def copies(self) -> list[Path]:
        """The backups, and the stores that restores replaced. It first clears half-made copies."""
        with self._turn:
            self._clear_leftovers()
            return [*self.known(), *sorted(self._store.folder.glob(f"{files.SET_ASIDE}*.sqlite3"))]

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._store.folder).free

    def _check_reach(self, named: str) -> None:
        """An admin's token is for the memory, and not for the server's other files."""
        if named and context.current().principal:
            folder = self._folder().resolve()
            if not self._path(named).resolve().is_relative_to(folder):
                raise Denied(
                    f"Over the team's port, a path must be in the backup folder, {folder}.",
                    "Leave the path out, or run this on the server.",
                    reason="REMOTE_PATH",
                )

    def _fuller_than(self, journal: Journal) -> Path | None:
        """The latest backup that can be read, if it holds writes that the journal lacks."""
        for backup in reversed(self.known()):
            with suppress(Corrupt), files.inspecting(backup) as tx:
                return backup if replay.holds_more(tx, journal) else None
        return None

    def _source(self, named: str) -> Path:
        backup = self._path(named) if named else self.latest()
        if backup is None or not backup.is_file():
            raise NotFound(
                f"There is no backup {quoted(backup)}." if backup else "There is no backup yet.",
                "Give the path of a file that `firsthand backup` wrote.",
                reason="NO_SUCH_BACKUP",
            )
        return backup

    def _stage(self, backup: Path, staged: Path) -> None:
        try:
            files.stage(backup, staged)
        except Corrupt as error:
            cause = str(error).partition(". ")[0].removesuffix(".")
            raise Corrupt(
                f"{cause}.", "Nothing was replaced; try another backup.", reason=error.reason
            ) from error
        self._note(backup)

    def _settings(self) -> Settings:
        return config.table(self._home, "backup", Settings)

    def _folder(self) -> Path:
        return self._path(self._settings().folder)

    def _path(self, text: str) -> Path:
        return self._home / Path(text).expanduser()

    def _target(self, text: str) -> Path:
        path = self._path(text) if text else homes.folder(self._home, str(self._folder()))
        if text.endswith("/"):
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.is_dir():
            return path / files.dated("memory-", self._store.clock())
        if path.exists():
            raise Refused(f"{path} already exists.", "Name a new file, or a folder.")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def _clear_leftovers(self) -> None:
        """What a backup or a restore that was killed has left."""
        unnoted = self._folder().glob(".memory-*.partial")
        for leftover in (self._staged, *unnoted, *map(_partial, self._noted())):
            with suppress(OSError):
                files.discard(leftover)

    def _noted(self) -> list[Path]:
        lines = self._register.read_text().splitlines() if self._register.exists() else []
        # A line that a crash cut short does not end with its quote.
        return [Path(json.loads(line)) for line in lines if line[1:].endswith('"')]

    def _note(self, path: Path) -> None:
        with self._register.open("a") as register:
            register.write(f"\n{json.dumps(str(path))}")
        flush(self._register)


def made_at(backup: Path) -> datetime:
    """By its name or its contents, since a copy from another disk has a new file time."""
    with suppress(ValueError):
        if named := DATED.search(backup.name):
            return datetime.fromisoformat(named[1])
    with suppress(FirsthandError, sqlite3.Error), files.inspecting(backup) as tx:
        return timestamps.moment(files.made_at(tx) or "1970-01-01T00:00Z")
    return datetime.fromtimestamp(backup.stat().st_mtime, UTC)


def _partial(backup: Path) -> Path:
    return backup.with_name(f".{backup.name}.partial")


def _rotate(newest: Path, keep: int) -> tuple[str, ...]:
    if not keep:
        return ()
    others = [each for each in newest.parent.iterdir() if ROTATED.fullmatch(each.name)]
    surplus = sorted(set(others) - {newest}, reverse=True)[keep - 1 :]
    for each in surplus:
        files.discard(each)
    return tuple(map(str, surplus))


@contextmanager
def _scratch(path: Path) -> Iterator[None]:
    files.discard(path)
    try:
        yield
    finally:
        files.discard(path)
