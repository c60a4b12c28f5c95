"""Decides what is left out of an index: git's ignore rules, in or outside a git repository."""

import os
import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

import pygit2

from firsthand_indexer.files import git_index

# Other people's code and tools' own files, whether or not a rule names them.
NEVER_INDEXED = frozenset(
    {
        ".git",
        ".hg",
        ".svn",
        ".mypy_cache",
        ".nox",
        ".pytest_cache",
        ".ruff_cache",
        ".tox",
        "__pycache__",
        "bower_components",
        "node_modules",
        "site-packages",
    }
)
# What marks a folder as not this project's: an entry in it, the folder's name if that matters.
FOREIGN_FOLDERS = (
    (".git", "", "a submodule or nested repository, which has its own index"),
    ("pyvenv.cfg", "", "a virtual environment"),
    ("conda-meta", "", "a conda environment"),
    ("modules.txt", "vendor", "vendored Go modules"),
    ("autoload.php", "vendor", "Composer's packages"),
)
RULES_FILE = ".gitignore"


def foreign(name: str, entries: Collection[str]) -> str:
    """Why a folder with these entries is not part of the project, if it is not."""
    for marker, needed_name, reason in FOREIGN_FOLDERS:
        if marker in entries and needed_name in ("", name):
            return reason
    return ""


class Rules:
    """The rules as they were when it was made. As in git, they do not apply to tracked files."""

    def __init__(self, root: Path, scratch: Path, exclude: Sequence[str]) -> None:
        repository = repository_at(root)
        self.git_folder = Path(repository.path) if repository else None
        self._repository = repository or _stand_in(scratch / "plain.git", root)
        self._tracked = self._read_tracked()
        self._excluder = _excluder(scratch / "exclude.git", exclude) if exclude else None

    @property
    def rule_files(self) -> tuple[Path, ...]:
        """The files outside the tree that the rules come from."""
        if self.git_folder is None:
            return ()
        return (shared_folder(self.git_folder) / "info/exclude",)

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        if is_folder and path.rpartition("/")[2] in NEVER_INDEXED:
            return True
        spelt = f"{path}/" if is_folder else path
        if self._excluder and self._excluder.path_is_ignored(spelt):
            return True
        return spelt not in self._tracked and self._matches(spelt)

    def reread_tracked(self) -> bool:
        """Follows git's index. True if that changes what is ignored, as `git add --force` does."""
        before, self._tracked = self._tracked, self._read_tracked()
        return any(map(self._matches, before ^ self._tracked))

    def _matches(self, path: str) -> bool:
        try:
            return self._repository.path_is_ignored(path)
        except (pygit2.GitError, OSError, ValueError):
            return False

    def _read_tracked(self) -> set[str]:
        """Tracked files, and with a final slash the folders that hold them."""
        if self.git_folder is None:
            return set()
        try:
            tracked = {entry.path for entry in pygit2.Index(str(self.git_folder / "index"))}
        except (pygit2.GitError, OSError, ValueError):
            tracked = git_index.tracked_paths(Path(self._repository.workdir))
        for folder in {path.rpartition("/")[0] for path in tracked}:
            while folder and f"{folder}/" not in tracked:
                tracked.add(f"{folder}/")
                folder = folder.rpartition("/")[0]
        return tracked


def repository_at(root: Path) -> pygit2.Repository | None:
    """A handle that closes with its last reference. It has no `branches`, `references`, `remotes`
    or `submodules`: they refer back to it, and would keep its pack files open and mapped until a
    pass of the cycle collector, thousands of requests later."""
    try:
        repository = pygit2.Repository(str(root), pygit2.enums.RepositoryOpenFlag.NO_SEARCH)
    except (pygit2.GitError, OSError, ValueError):
        return None
    del repository.branches, repository.references, repository.remotes, repository.submodules
    return None if repository.is_bare else repository


def shared_folder(git_folder: Path) -> Path:
    """What a linked work tree has in common with the others: refs, objects and rules."""
    try:
        return (git_folder / (git_folder / "commondir").read_text().strip()).resolve()
    except (OSError, ValueError):
        return git_folder


def _stand_in(folder: Path, work_folder: Path | None) -> pygit2.Repository:
    """An empty repository of our own, which reads the .gitignore files of a plain folder."""
    shutil.rmtree(folder, ignore_errors=True)
    repository = pygit2.init_repository(str(folder), bare=True)
    repository.workdir = str(work_folder or folder)
    return repository


def _excluder(folder: Path, patterns: Sequence[str]) -> pygit2.Repository:
    """A repository with no rules but these."""
    repository = _stand_in(folder, None)
    repository.config["core.excludesFile"] = os.devnull
    (folder / RULES_FILE).write_text("\n".join(patterns), encoding="utf-8")
    return repository
