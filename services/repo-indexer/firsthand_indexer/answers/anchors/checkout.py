"""A work tree and its commits, as one request about anchors reads them."""

from __future__ import annotations

import posixpath
import time
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import pygit2

from firsthand import repository
from firsthand.errors import FirsthandError
from firsthand.git import git
from firsthand.messages.common import State
from firsthand_indexer.answers.anchors import fingerprints
from firsthand_indexer.answers.anchors.fingerprints import Content, Digest
from firsthand_indexer.files.commits import HASH, find_commit
from firsthand_indexer.files.content import read_file
from firsthand_indexer.files.ignore import repository_at
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.workspace.registry import WorkTrees

# The part of what is left of a budget that may go on waiting for the index.
SHARE_FOR_WAITING = 0.8
SHORT_WAIT_SECONDS = 0.2


class NotReady(FirsthandError):
    """The answer needs more time than the request has, or something that cannot be read now."""


class Found(NamedTuple):
    """A target as it is now."""

    target: str
    digest: Digest
    path: str = ""
    line: int = 0


class Checkout:
    def __init__(self, trees: WorkTrees, repo: str, seconds: float) -> None:
        self.root = repository.work_tree(trees.home, repo)
        self._trees = trees
        self._deadline = time.monotonic() + seconds
        self._views: dict[str, View] = {}

    def remaining(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def view(self, domain: str = "") -> View:
        """The graph, with its code and the named domain current. It is waited for only once."""
        if domain not in self._views:
            seconds = self.remaining() * SHARE_FOR_WAITING
            self._views[domain] = self._trees.view(
                str(self.root), [domain] if domain else (), seconds
            )
        view = self._views[domain]
        states = {view.state, view.contribution(domain).state}
        if states & {State.BUILDING, State.STALE}:
            raise NotReady("the repository is still being indexed")
        return view

    @cached_property
    def is_cold(self) -> bool:
        """Whether the first index is still running, after a short wait for it."""
        seconds = min(self.remaining(), SHORT_WAIT_SECONDS)
        return self._trees.view(str(self.root), seconds=seconds).state == State.BUILDING

    def content(self, path: str) -> Content | None:
        """A file as it is on disk. The path may come from a memory, so it is not trusted."""
        if posixpath.normpath(f"/{path}") != f"/{path}" or path.startswith("/"):
            return None
        try:
            return fingerprints.read(path, read_file(self.root / path))
        except PermissionError as error:
            raise NotReady(f"{path} cannot be read") from error
        except (OSError, ValueError):
            return None

    @cached_property
    def _repository(self) -> pygit2.Repository | None:
        return repository_at(self.root)

    @cached_property
    def head(self) -> pygit2.Commit | None:
        return self.revision("HEAD")

    def revision(self, name: str) -> pygit2.Commit | None:
        return find_commit(self._repository, name) if self._repository and name else None

    def commit(self, sha: str) -> pygit2.Commit | None:
        """By its hash alone, as a fingerprint holds it."""
        return self.revision(sha) if HASH.fullmatch(sha) else None

    def reflog(self) -> list[tuple[int, str]]:
        """When HEAD moved, and to which commit, newest first."""
        with suppress(KeyError, ValueError, pygit2.GitError):
            entries = self._repository.lookup_reference("HEAD").log() if self._repository else ()
            return [(entry.committer.time, str(entry.oid_new)) for entry in entries]
        return []

    def committed(self, commit: pygit2.Commit, path: str) -> Content | None:
        with suppress(KeyError, ValueError, pygit2.GitError):
            if isinstance(blob := commit.tree[path], pygit2.Blob):
                return fingerprints.read(path, blob.data)
        return None

    def git(self, *arguments: str) -> list[str]:
        """The fields that a command with `-z` prints; none if it fails or takes too long."""
        with suppress(FirsthandError, ValueError):
            return list(
                filter(None, git(self.root, *arguments, seconds=self.remaining()).split("\0"))
            )
        return []
