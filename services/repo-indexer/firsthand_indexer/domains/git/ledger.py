"""The commits that lead to HEAD, arranged by file and by author."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import pygit2

from firsthand.messages.history import Commit
from firsthand_indexer.domains.git.checkout import Checkout
from firsthand_indexer.domains.git.log import ADDED, DELETED, RENAMED, Record

# The commits that changed a file, newest first, and the name that it had in each.
Touches = dict[str, str]
SHORT_HASH = 10


class Person(NamedTuple):
    name: str
    email: str


class Ledger:
    """It never changes. A file is known by its latest name, and a person by their mapped name."""

    def __init__(self, checkout: Checkout, records: Sequence[Record], bulk_files: int) -> None:
        self.checkout = checkout
        self.commits = {record.sha: record for record in records}
        """Newest first."""
        self.touches, self.deleted = _follow_renames(records)
        large = {record.sha for record in records if len(record.changes) > bulk_files}
        self.bulk = large | checkout.ignored_commits | checkout.boundary
        """Commits that say nothing about which files belong together."""
        self._mailmap = pygit2.Mailmap.from_buffer(checkout.mailmap + "\n")
        self._people: dict[tuple[str, str], Person] = {}

    def person(self, name: str, email: str) -> Person:
        if (name, email) not in self._people:
            mapped, address = self._mailmap.resolve(name, email)
            self._people[name, email] = Person(mapped or address, address)
        return self._people[name, email]

    def author(self, record: Record) -> Person:
        return self.person(record.name, record.email)

    def shown(self, record: Record, path: str = "") -> Commit:
        author = self.author(record)
        return Commit(
            sha=record.sha,
            author=author.name,
            email=author.email,
            authored_at=moment(record.time),
            subject=record.subject,
            path=path,
        )

    def commits_of(self, path: str) -> list[Record]:
        return [self.commits[sha] for sha in self.touches.get(path, ())]

    @cached_property
    def files_by_commit(self) -> Mapping[str, Sequence[str]]:
        """The files of each commit that still exist."""
        files: dict[str, list[str]] = {}
        for path in sorted(self.touches.keys() - self.deleted):
            for sha in self.touches[path]:
                files.setdefault(sha, []).append(path)
        return files

    @cached_property
    def commits_by_author(self) -> Mapping[str, Sequence[Record]]:
        return self.by_author(self.commits.values())

    def by_author(self, records: Iterable[Record]) -> dict[str, list[Record]]:
        """The busiest first."""
        groups: dict[str, list[Record]] = {}
        for record in records:
            groups.setdefault(self.author(record).name, []).append(record)
        return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _follow_renames(records: Sequence[Record]) -> tuple[dict[str, Touches], set[str]]:
    touches: defaultdict[str, Touches] = defaultdict(dict)
    deleted: set[str] = set()
    # A branch that began before a rename goes on using the old name.
    renamed: dict[str, str] = {}

    def latest(path: str) -> str:
        while path in renamed:
            path = renamed[path]
        return path

    for record in reversed(records):
        # Old names are given up first: one commit can rename a file and reuse its name.
        for _, path, old in record.changes:
            if old:
                name = latest(old)
                earlier = touches.pop(name, {})
                touches[path] = earlier if path in deleted else touches[path] | earlier
                renamed[name] = path
                renamed.pop(path, None)
        for status, path, _ in record.changes:
            if status in (ADDED, RENAMED):
                renamed.pop(path, None)
                deleted.discard(path)
            elif status == DELETED and path not in renamed:
                deleted.add(path)
            touches[latest(path)][record.sha] = path

    position = {record.sha: index for index, record in enumerate(records)}
    ordered = {
        path: {sha: names[sha] for sha in sorted(names, key=position.__getitem__)}
        for path, names in touches.items()
    }
    return ordered, deleted
