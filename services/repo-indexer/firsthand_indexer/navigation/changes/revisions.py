"""Which two versions of the repository a request compares, and the files that differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pygit2

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand_indexer.files import git_index
from firsthand_indexer.files.commits import opened
from firsthand_indexer.files.ignore import repository_at
from firsthand_indexer.model.nodes import COMMIT
from firsthand_indexer.snapshot.symbol_names import LONGEST_NAME
from firsthand_indexer.snapshot.view import View

SHORT_HASH = 10
NO_SUCH_REVISION = "NO_SUCH_REVISION"
# A path such as `../a.py` is no range, and a branch's name holds no two dots in a row.
_RANGE = re.compile(r"(?P<start>[^\s\[]*?[^\s/.\[])\.\.\.?(?P<end>(?:[^\s/.]\S*)?)")
_DEEPEN = "Run `git fetch --unshallow`; in CI, check out the whole history."
_GIT_ERRORS = (KeyError, ValueError, OSError, pygit2.GitError)


class FilePair(NamedTuple):
    """None stands for a file that does not exist on that side."""

    path: str
    before: pygit2.Blob | None
    after: pygit2.Blob | None
    """Always None when the comparison ends at the files on disk."""


@dataclass(frozen=True)
class Comparison:
    title: str
    repository: pygit2.Repository
    start: pygit2.Commit | None
    end: pygit2.Commit | None
    """None for the files as they are."""

    def files(self) -> Iterator[FilePair]:
        try:
            paths = self._paths()
            for path in sorted(paths):
                yield FilePair(path, _blob(self.start, path), _blob(self.end, path))
        except (pygit2.GitError, OSError) as error:
            cause = f"git's state cannot be read ({error})."
            raise Refused(cause, "Name a symbol or a file.", reason="GIT_UNREADABLE") from error

    def _paths(self) -> set[str]:
        last = self.end or _head(self.repository)
        paths: set[str] = set()
        if last:
            diff = (
                last.tree.diff_to_tree(self.start.tree) if self.start else last.tree.diff_to_tree()
            )
            paths.update(delta.new_file.path for delta in diff.deltas)
        if self.end:
            return paths
        root = Path(self.repository.workdir)
        return (paths and paths - git_index.left_out(root)) | git_index.changed_paths(root)


def is_asked_for(view: View, symbol: str, base: str) -> bool:
    """Whether a request is about a change, and not about a symbol."""
    text = symbol.strip()
    is_name = len(text) > LONGEST_NAME or text in view.files
    is_range = not is_name and _RANGE.fullmatch(text) and not view.matches(text)
    return bool(base.strip() or not text or text.startswith(COMMIT) or is_range)


def comparison(view: View, symbol: str, base: str) -> Comparison:
    text, base = symbol.strip(), base.strip()
    if text and base:
        step = "Give `base` alone for all changes since that branch, or `symbol` alone."
        raise BadInput("`symbol` and `base` were both given.", step)
    repository = repository_at(view.root)
    if repository is None:
        if (view.root / ".git").exists():
            # This raises the reason, such as another owner.
            with opened(view.root):
                pass
        raise Refused(
            f"{view.root} is not a git repository, so it has no changes to compare.",
            "Name a symbol or a file.",
            reason="NOT_A_GIT_REPOSITORY",
        )
    if text.startswith(COMMIT):
        commit = _commit(repository, text.removeprefix(COMMIT))
        if not commit.parent_ids and repository.is_shallow:
            raise Refused("This shallow clone lacks that commit's parent.", _DEEPEN)
        parent = commit.parents[0] if commit.parent_ids else None
        return Comparison(f"Changes in commit {_short(commit)}", repository, parent, commit)
    if ranged := _RANGE.fullmatch((text or base)[:LONGEST_NAME]):
        end = _commit(repository, ranged["end"] or "HEAD")
        start = _merge_base(repository, ranged["start"], end)
        return Comparison(f"Changes in {_short(start)}..{_short(end)}", repository, start, end)
    if base:
        start = _merge_base(repository, base, _commit(repository, "HEAD"))
        return Comparison(f"Changes since {base} ({_short(start)})", repository, start, None)
    return Comparison("Uncommitted changes", repository, _head(repository), None)


def _head(repository: pygit2.Repository) -> pygit2.Commit | None:
    try:
        return repository.head.peel(pygit2.Commit)
    except _GIT_ERRORS:
        return None


def _commit(repository: pygit2.Repository, name: str) -> pygit2.Commit:
    """A checkout in CI often has a branch only as `origin/NAME`."""
    for spelling in (name, f"origin/{name}") if name and "\0" not in name else ():
        try:
            return repository.revparse_single(spelling).peel(pygit2.Commit)
        except _GIT_ERRORS:
            continue
    branches = ", ".join(sorted(repository.listall_branches())[:5]) or "none"
    step = f"Give a branch (here: {branches}), a tag or a commit, or fetch it."
    raise NotFound(f"git knows no commit {quoted(name)}.", step, reason=NO_SUCH_REVISION)


def _merge_base(repository: pygit2.Repository, name: str, end: pygit2.Commit) -> pygit2.Commit:
    shared = repository.merge_base(_commit(repository, name).id, end.id)
    if shared is None:
        step = _DEEPEN if repository.is_shallow else "Give a branch that this one started from."
        raise Refused(f"{quoted(name)} and {_short(end)} share no commit.", step)
    return repository[shared].peel(pygit2.Commit)


def _blob(commit: pygit2.Commit | None, path: str) -> pygit2.Blob | None:
    try:
        found = commit.tree[path] if commit else None
    except (KeyError, ValueError):
        return None
    return found if isinstance(found, pygit2.Blob) else None


def _short(commit: pygit2.Commit) -> str:
    return str(commit.id)[:SHORT_HASH]
