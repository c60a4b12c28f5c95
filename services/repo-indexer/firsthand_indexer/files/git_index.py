"""Asks `git` about its index, since libgit2 reads no split or sparse index."""

from contextlib import suppress
from pathlib import Path

from firsthand.errors import FirsthandError, Refused
from firsthand.git import git, git_folders

SECONDS = 20.0


def changed_paths(root: Path) -> set[str]:
    """The files that differ from the last commit, new ones included."""
    options = ("--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all")
    listed = git(root, "status", *options, seconds=SECONDS, settings=_no_filters(root))
    return {entry[3:] for entry in listed.split("\0") if entry}


def tracked_paths(root: Path) -> set[str]:
    with suppress(FirsthandError):
        return set(git(root, "ls-files", "-z", seconds=SECONDS).split("\0")) - {""}
    return set()


def is_sparse(root: Path) -> bool:
    """Whether the checkout leaves some of the commit's files out."""
    with suppress(FirsthandError, OSError, ValueError):
        # The file outlives `git sparse-checkout disable`, but without it nothing need be asked.
        if (git_folders(root)[0] / "info/sparse-checkout").exists():
            asked = git(root, "config", "--bool", "core.sparseCheckout", seconds=SECONDS)
            return asked.strip() == "true"
    return False


def left_out(root: Path, *paths: str) -> set[str]:
    """The files, of those given or of all, that are missing only because the checkout is sparse."""
    if not is_sparse(root):
        return set()
    entries = git(root, "ls-files", "-t", "-z", "--", *paths, seconds=SECONDS).split("\0")
    return {it[2:] for it in entries if it.startswith("S ") and not (root / it[2:]).exists()}


def _no_filters(root: Path) -> list[str]:
    """Settings that keep `git status` from running the programs that a repository configures."""
    names = git(root, "config", "--list", "--name-only", "-z", seconds=SECONDS).split("\0")
    filters = {name.rpartition(".")[0] for name in names if name.startswith("filter.")}
    if any("=" in name for name in filters):
        raise Refused("A git filter has `=` in its name, so it cannot be turned off.", "Rename it.")
    return [f"{name}.{key}" for name in filters for key in ("clean=", "process=", "required=false")]
