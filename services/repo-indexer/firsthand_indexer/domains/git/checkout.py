"""What a work tree has checked out, and how its owners ask for its history to be read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pygit2
from pygit2.enums import RepositoryOpenFlag

from firsthand.errors import Refused
from firsthand.text import decode
from firsthand_indexer.files.ignore import shared_folder

MAILMAP = ".mailmap"
IGNORE_REVS = ".git-blame-ignore-revs"
PROMISOR = re.compile(r"remote\..*\.promisor|extensions\.partialclone")
HASH = re.compile(r"[0-9a-fA-F]{4,64}")


@dataclass(frozen=True)
class Checkout:
    head: str
    """Empty before the first commit."""
    detached: bool
    boundary: frozenset[str]
    """A shallow clone's oldest commits, which seem to add every file."""
    lacks_contents: bool
    """Whether it is a partial clone."""
    mailmap: str
    ignored_commits: frozenset[str]
    ref_folders: tuple[Path, ...]
    """Where a change can move HEAD."""


@contextmanager
def opened(root: Path) -> Iterator[pygit2.Repository]:
    """A handle for one thread, since libgit2's cannot be shared."""
    try:
        repository = pygit2.Repository(str(root), RepositoryOpenFlag.NO_SEARCH)
        try:
            yield repository
        finally:
            repository.free()
    except pygit2.GitError as error:
        raise Refused(
            f"Its git repository cannot be read: {str(error).rstrip('.')}.",
            "Check that this clone is whole (`git fsck`).",
            reason="GIT_FAILED",
        ) from error


def read_checkout(root: Path) -> Checkout:
    with opened(root) as repository:
        own = Path(repository.path)
        shared = shared_folder(own)
        branch = Path(str(repository.references["HEAD"].target))
        ref_folders = [shared / folder for folder in branch.parents]
        return Checkout(
            head="" if repository.head_is_unborn else str(repository.head.target),
            detached=repository.head_is_detached,
            boundary=frozenset(_text(shared / "shallow").split()),
            lacks_contents=any(PROMISOR.fullmatch(each.name) for each in repository.config),
            mailmap=_with_configured(root, repository, MAILMAP, "mailmap.file"),
            ignored_commits=_ignored_commits(root, repository),
            ref_folders=tuple(dict.fromkeys(filter(Path.is_dir, (own, *ref_folders)))),
        )


def find_commit(repository: pygit2.Repository, revision: str) -> pygit2.Commit | None:
    """The commit that a hash, its unambiguous start, a tag or a branch names."""
    with suppress(KeyError, ValueError, pygit2.GitError):
        return repository.revparse_single(revision).peel(pygit2.Commit)
    return None


def message_of(commit: pygit2.Commit) -> str:
    try:
        return commit.raw_message.decode(commit.message_encoding or "utf-8", "replace")
    except LookupError:
        return commit.raw_message.decode(errors="replace")


def _ignored_commits(root: Path, repository: pygit2.Repository) -> frozenset[str]:
    """`git blame` gives up on a list with one short or unknown hash, so it is read here."""
    listed = _with_configured(root, repository, IGNORE_REVS, "blame.ignoreRevsFile")
    words = (line.partition("#")[0].strip() for line in listed.split("\n"))
    found = (find_commit(repository, word) for word in words if HASH.fullmatch(word))
    return frozenset(str(commit.id) for commit in found if commit is not None)


def _with_configured(root: Path, repository: pygit2.Repository, name: str, setting: str) -> str:
    names = dict.fromkeys((name, *filter(None, repository.config.get_multivar(setting))))
    return "\n".join(_text(root / Path(each).expanduser()) for each in names)


def _text(path: Path) -> str:
    try:
        return decode.decode(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""
