"""A work tree's folders and files, kept current by looking again only where something happened."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from firsthand_indexer.files import ignore
from firsthand_indexer.files.watcher import Events

Stamp = tuple[int, ...]

# File times are this coarse at worst, so a newer stamp could hide a second write.
COARSEST_TICK_NS = 2_000_000_000


def stamp_of(found: os.stat_result) -> Stamp:
    return (found.st_ctime_ns, found.st_mtime_ns, found.st_size, found.st_ino)


@dataclass
class Folder:
    """Its entries, by their paths from the root."""

    listed_at: int = 0
    files: dict[str, Stamp] = field(default_factory=dict)
    ignored: dict[str, Stamp] = field(default_factory=dict)
    # Files with another hard link. A write through that one is no event in this folder.
    linked: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    skipped: dict[str, str] = field(default_factory=dict)  # With the reason for each.


@dataclass(frozen=True)
class Inventory:
    files: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    skipped: tuple[tuple[str, str], ...] = ()

    @cached_property
    def by_extension(self) -> Mapping[str, Sequence[str]]:
        paths: dict[str, list[str]] = {}
        for path in self.files:
            _, dot, extension = path.rpartition(".")
            paths.setdefault(extension.lower() if dot else "", []).append(path)
        return paths


class Listing:
    def __init__(self, root: Path, home: Path, scratch: Path, watch: Callable[[str], None]) -> None:
        self._root = root
        self._prefix = f"{root}/"
        self._home = str(home)
        self._scratch = scratch
        self._watch = watch
        self._folders: dict[str, Folder] = {}
        self._rules: ignore.Rules | None = None
        self._exclude: Sequence[str] = ()
        self._rule_stamps: list[Stamp] = []
        self._index_stamp: Stamp = ()
        self._reshaped = False
        self.inventory = Inventory()
        self.watched: Set[str] = frozenset()
        """The folders and files whose events `update` needs."""

    def update(self, events: Events, exclude: Sequence[str]) -> set[str]:
        """The files, and ignored entries, that may have appeared, changed or gone."""
        named = {each.removeprefix(self._prefix) for each in events.paths if self._holds(each)}
        changed: set[str] = set()
        anew = self._follow_rules(exclude) or str(self._root) in events.paths
        if not anew:
            parents = {""} if events.anything else {path.rpartition("/")[0] for path in named}
            for folder in sorted(parents & self._folders.keys()):
                if folder in self._folders:
                    changed.update(self._list(folder, named, deep=events.anything))
        if anew or any(path.rpartition("/")[2] == ignore.RULES_FILE for path in changed):
            self._read_rules()
            changed.update(self._list("", named, deep=True, judge_again=True))
        if self._reshaped:
            self._reshaped = False
            self.inventory = self._take_inventory()
            linked = (path for folder in self._folders.values() for path in folder.linked)
            self.watched = {*map(self._absolute, (*self._folders, *linked)), *self._rule_folders()}
        return changed

    def _holds(self, path: str) -> bool:
        return path.startswith(self._prefix)

    def _absolute(self, folder: str) -> str:
        return self._prefix + folder if folder else str(self._root)

    def _rule_folders(self) -> list[str]:
        if not self._rules or not self._rules.git_folder:
            return []
        return [str(self._rules.git_folder), *(str(each.parent) for each in self._rules.rule_files)]

    def _stamp_rules(self) -> list[Stamp]:
        """Changes when the root or its repository is replaced, or a rule outside the tree is."""
        identities = [stamp_at(each)[-1:] for each in (self._root, self._root / ".git")]
        return [*identities, *map(stamp_at, self._rules.rule_files if self._rules else ())]

    def _read_rules(self) -> None:
        self._rules = ignore.Rules(self._root, self._scratch, self._exclude)
        for folder in self._rule_folders():
            self._watch(folder)
        self._rule_stamps = self._stamp_rules()
        self._reshaped = True

    def _follow_rules(self, exclude: Sequence[str]) -> bool:
        """Whether every entry must be judged again."""
        if not self._rules or exclude != self._exclude or self._rule_stamps != self._stamp_rules():
            self._exclude = exclude
            return True
        if not self._rules.git_folder:
            # `git init` makes the folder before it is a repository.
            return (self._root / ".git").exists() and ignore.repository_at(self._root) is not None
        before, self._index_stamp = self._index_stamp, stamp_at(self._rules.git_folder / "index")
        return before != self._index_stamp and self._rules.reread_tracked()

    def _list(
        self, top: str, named: set[str], *, deep: bool, judge_again: bool = False
    ) -> Iterator[str]:
        """Lists a folder, and the folders in it that are new or `named`; if `deep`, all of them."""
        waiting = [(top, deep)]
        while waiting:
            path, deep = waiting.pop()
            old = self._folders.get(path, Folder())
            new = self._folders[path] = self._read(path, Folder() if judge_again else old)
            self._reshaped |= _shape(old) != _shape(new)
            yield from _differences(old, new, named, distrust_recent=deep)
            yield from self._forget(old.folders - new.folders)
            for folder in new.folders:
                # An event that names a folder may mean that another has taken its place.
                if deep or folder in named or folder not in old.folders:
                    waiting.append((folder, True))

    def _forget(self, folders: Iterable[str]) -> Iterator[str]:
        waiting = list(folders)
        while waiting:
            gone = self._folders.pop(waiting.pop())
            waiting += gone.folders
            yield from (*gone.files, *gone.ignored)

    def _read(self, path: str, known: Folder) -> Folder:
        folder = Folder(listed_at=time.time_ns())
        absolute = self._absolute(path)
        if absolute == self._home and path:
            return folder
        # Watched first, so that nothing falls between the listing and the watch.
        self._watch(absolute)
        try:
            with os.scandir(absolute) as scan:
                entries = {entry.name: entry for entry in scan}
        except OSError as error:
            folder.skipped[path or "."] = f"unreadable ({error.strerror})"
            return folder
        if path and (reason := ignore.foreign(path.rpartition("/")[2], entries)):
            folder.skipped[path] = reason
            return folder
        entries.pop(".git", None)
        for name, entry in entries.items():
            try:
                self._place(f"{path}/{name}" if path else name, entry, folder, known)
            except FileNotFoundError:
                continue
            except OSError as error:
                folder.skipped[path or "."] = f"unreadable ({error.strerror})"
        return folder

    def _place(self, path: str, entry: os.DirEntry[str], folder: Folder, known: Folder) -> None:
        assert self._rules
        if not path.isascii() and (printable := _printable(path)) != path:
            folder.skipped[printable] = "its name is not UTF-8"
            return
        is_folder = entry.is_dir(follow_symlinks=False)
        was_kept = path in (known.folders if is_folder else known.files)
        if not was_kept and self._rules.ignores(path, is_folder=is_folder):
            folder.ignored[path] = stamp_of(entry.stat(follow_symlinks=False))
        elif is_folder:
            folder.folders.add(path)
        elif entry.is_file(follow_symlinks=False):
            found = entry.stat(follow_symlinks=False)
            folder.files[path] = stamp_of(found)
            if found.st_nlink > 1:
                folder.linked.add(path)
                self._watch(entry.path)
        elif entry.is_symlink():
            folder.skipped[path] = "a symbolic link, which is not followed"

    def _take_inventory(self) -> Inventory:
        folders = self._folders.values()
        return Inventory(
            files=frozenset(path for folder in folders for path in folder.files),
            ignored=frozenset(path for folder in folders for path in folder.ignored),
            skipped=tuple(sorted(each for folder in folders for each in folder.skipped.items())),
        )


def stamp_at(path: Path | str) -> Stamp:
    """Empty when nothing is there."""
    try:
        return stamp_of(os.stat(path))  # noqa: PTH116 (making a Path costs more than the call)
    except OSError:
        return ()


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def _shape(folder: Folder) -> tuple[object, ...]:
    return (
        folder.files.keys(),
        folder.ignored.keys(),
        folder.folders,
        folder.skipped,
        folder.linked,
    )


def _differences(
    old: Folder, new: Folder, named: set[str], *, distrust_recent: bool
) -> Iterator[str]:
    for before, after in ((old.files, new.files), (old.ignored, new.ignored)):
        yield from before.keys() - after.keys()
        for path, stamp in after.items():
            recent = distrust_recent and stamp[0] + COARSEST_TICK_NS > old.listed_at
            if recent or path in named or before.get(path) != stamp:
                yield path
