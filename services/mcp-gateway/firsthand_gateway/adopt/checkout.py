"""What git says of a checkout: its branch, its files, and which of them another branch wrote."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from firsthand.errors import Refused
from firsthand.git import git, git_folders

GIT_SECONDS = 30
# While one of these is in git's folder, the files may be another branch's.
UNDER_WAY = (
    "index.lock",
    "HEAD.lock",
    "MERGE_HEAD",
    "SQUASH_MSG",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "rebase-merge",
    "rebase-apply",
)
MOST_BRANCHES = 2_000


class Checkout:
    """A folder outside git is one too, with no branch and no history."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.is_git = (root / ".git").exists()
        self._own, self.shared = git_folders(root) if self.is_git else (root, root)

    def branch(self) -> str:
        """Its name, or the commit where none is checked out."""
        return (
            self._ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/") or self.tip()
        )

    def tip(self) -> str:
        return self._ask("rev-parse", "--verify", "--quiet", "HEAD")

    def is_busy(self) -> bool:
        return self.is_git and any((self._own / name).exists() for name in UNDER_WAY)

    def signs(self) -> list[Path]:
        """Files that change when the branch, its history or the list of files does."""
        names = ("HEAD", "logs/HEAD", "index", "reftable/tables.list", *UNDER_WAY)
        return [self._own / name for name in names] if self.is_git else []

    def files(self) -> list[str]:
        """Tracked or not, but not ignored."""
        if not self.is_git:
            return [str(path.relative_to(self.root)) for path in _walk(self.root)]
        return self._names("ls-files", "--cached", "--others", "--exclude-standard")

    def ignored(self) -> list[str]:
        """An ignored folder is one name, which ends with a slash."""
        return self._names("ls-files", "--others", "--ignored", "--exclude-standard", "--directory")

    def uncommitted(self) -> list[str]:
        return self._names("diff-index", "--name-only", "HEAD") if self.tip() else []

    def borrowed(self, names: list[str]) -> set[str]:
        """The files that are as an unmerged branch has them, as after `git checkout PR -- FILE`."""
        names = [each for each in names if "\n" not in each and (self.root / each).is_file()]
        if not names:
            return set()
        unmerged = ("--no-merged=HEAD", "--sort=-committerdate", f"--count={MOST_BRANCHES}")
        listed = self._ask("for-each-ref", *unmerged, "--format=%(objectname) %(refname)")
        # A stash holds the user's own edits.
        tips = [it.split()[0] for it in listed.splitlines() if not it.endswith(" refs/stash")]
        tips += self._ask("rev-list", "-1", "FETCH_HEAD", "^HEAD", "--").split()
        found = set()
        for name in names if tips else ():
            asked = "".join(f"{tip}:{name}\n" for tip in ("HEAD", *tips))
            ours, *theirs = self._ask("cat-file", "--batch-check=%(objectname)", stdin=asked).split(
                "\n"
            )
            if (blob := self._ask("hash-object", "--", name)) != ours and blob in theirs:
                found.add(name)
        return found

    def _names(self, *arguments: str) -> list[str]:
        if not self.is_git:
            return []
        listed = git(self.root, arguments[0], "-z", *arguments[1:], seconds=GIT_SECONDS)
        return list(dict.fromkeys(filter(None, listed.split("\0"))))

    def _ask(self, *arguments: str, stdin: str = "") -> str:
        """Empty when git has no answer, as before the first commit."""
        if self.is_git:
            with suppress(Refused):
                return git(self.root, *arguments, stdin=stdin, seconds=GIT_SECONDS).strip()
        return ""


def _walk(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        others = ("node_modules", "site-packages")
        folders[:] = [
            name
            for name in folders
            if name not in others and not Path(folder, name, ".git").exists()
        ]
        yield from (Path(folder, name) for name in names)
