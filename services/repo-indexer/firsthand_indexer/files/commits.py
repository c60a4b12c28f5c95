"""Finds and reads single commits through libgit2."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pygit2
from pygit2.enums import RepositoryOpenFlag

from firsthand.errors import Refused
from firsthand.git import of_another_owner

HASH = re.compile(r"[0-9a-fA-F]{4,64}")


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
        if "not owned by" in str(error):
            raise of_another_owner(root) from error
        raise Refused(
            f"Its git repository cannot be read: {str(error).rstrip('.')}.",
            "Check that this clone is whole (`git fsck`).",
            reason="GIT_FAILED",
        ) from error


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
