"""Fingerprints that are taken after their memory was made, as when it had to wait for an index.

A file that has not been written since is as it was. Of one that has, git may hold the earlier form.
An edit that was uncommitted at the time is not known, so the doubt falls on the side of a warning.
"""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from functools import cached_property

import pygit2

from firsthand.messages.common import Fingerprint
from firsthand_indexer.answers.anchors import causes, targets
from firsthand_indexer.answers.anchors.checkout import Checkout, Found
from firsthand_indexer.answers.anchors.fingerprints import UNSEEN, Digest
from firsthand_indexer.files.listing import stamp_at
from firsthand_indexer.model.nodes import ENDPOINT, SCHEMA, TABLE


class Earlier:
    """A work tree as it was at one moment."""

    def __init__(self, checkout: Checkout, moment: datetime) -> None:
        self._checkout = checkout
        self._seconds = moment.timestamp()

    def fingerprint(self, found: Found) -> Fingerprint | None:
        """None when the target is as it was then."""
        prefix, key = targets.prefix_of(found.target), found.digest.key
        written = self._of_table(found) if prefix == TABLE else self._written([found.path])
        if all(self._committed(path, "") == self._present(path) for path in written):
            return None
        # A table, or an endpoint with several handlers, is more than a part of one file.
        is_in_file = prefix != TABLE and (prefix != ENDPOINT or key)
        if is_in_file and self._head and (digest := self._committed(found.path, key)):
            return Fingerprint(digest=str(digest), commit=str(self._head.id), path=found.path)
        return Fingerprint(digest=str(Digest(UNSEEN, key)), path=found.path)

    def _written(self, paths: list[str]) -> list[str]:
        """By the time of the inode's change, which a rename or a copy cannot set back."""
        stamps = ((path, stamp_at(self._checkout.root / path)) for path in paths if path)
        return [path for path, stamp in stamps if stamp and stamp[0] > self._seconds * 1e9]

    def _of_table(self, found: Found) -> list[str]:
        name = found.target.removeprefix(TABLE).rpartition(".")[2]
        files = causes.declaring(self._checkout.view(SCHEMA).files, [found.path])
        contents = ((path, self._checkout.content(path)) for path in self._written(files))
        return [path for path, content in contents if content and content.mentions(name)]

    def _present(self, path: str) -> Digest | None:
        content = self._checkout.content(path)
        return content.digest("") if content else None

    def _committed(self, path: str, key: str) -> Digest | None:
        content = self._checkout.committed(self._head, path) if self._head else None
        return content.digest(key) if content else None

    @cached_property
    def _head(self) -> pygit2.Commit | None:
        """What was checked out: by the reflog, or in a later clone by the commits' own dates."""
        # Git's times are whole seconds, so one in the same second may be of a later event.
        before = int(self._seconds)
        for seconds, sha in self._checkout.reflog():
            if seconds < before:
                return self._checkout.commit(sha)
        with suppress(KeyError, pygit2.GitError):  # A shallow clone lacks the older commits.
            commit = self._checkout.head
            while commit and commit.commit_time >= before:
                commit = next(iter(commit.parents), None)
            return commit
        return None
