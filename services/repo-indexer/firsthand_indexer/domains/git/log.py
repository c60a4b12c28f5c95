"""Reads commits from git, each of them once: what was read before is kept in a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from firsthand.git import git
from firsthand_indexer.domains.git.checkout import Checkout
from firsthand_indexer.snapshot.store.files import read_compressed, write_compressed

LOG_SECONDS = 1800
# The name changes with the shape of a record, so an older file is not read.
STORE = "commits-1.json.z"
# Of the commits that no longer lead to HEAD (other branches, and all that a rebase or an amendment
# left behind), the last that were read are kept for a switch back.
SPARE_COMMITS = 5000
HEADER = "%H%x00%an%x00%ae%x00%at%x00%s"
HEADER_FIELDS = 5
SHORTEST_HASH = 40
# The end of the year 9999. Git takes later dates; Python and protobuf do not.
LATEST_TIME = 253_402_300_799

ADDED, DELETED, RENAMED = "A", "D", "R"


class Record(NamedTuple):
    """A commit that is not a merge, with its author as they signed it."""

    sha: str
    name: str
    email: str
    time: int
    subject: str
    changes: Sequence[Sequence[str]]
    """Each is git's status letter, the path, and the path before a rename."""


class Log:
    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._store = folder / STORE
        self._known = {row[0]: Record(*row) for row in read_compressed(self._store) or ()}

    def read(self, checkout: Checkout, most: int) -> list[Record]:
        """The newest commits that lead to HEAD, no parent before its children."""
        order = ("--no-merges", "--date-order", f"--max-count={most}")
        hashes = git(self._root, "rev-list", *order, checkout.head, "--", seconds=LOG_SECONDS)
        wanted = hashes.split()
        missing = [sha for sha in wanted if sha not in self._known or sha in checkout.boundary]
        new = {record.sha: record for record in self._show(missing, checkout)}
        # A boundary commit's changes will be different once the clone is deepened.
        if lasting := new.keys() - checkout.boundary:
            self._known.update((sha, new[sha]) for sha in lasting)
            current = set(wanted)
            for sha in [sha for sha in self._known if sha not in current][:-SPARE_COMMITS]:
                del self._known[sha]
            write_compressed(self._store, [tuple(record) for record in self._known.values()])
        return [new.get(sha) or self._known[sha] for sha in wanted]

    def _show(self, hashes: Sequence[str], checkout: Checkout) -> Iterator[Record]:
        if not hashes:
            return iter(())
        # Only an exact rename can be seen without the files' contents.
        renames = "-M100%" if checkout.lacks_contents else "-M"
        options = ("--no-walk=unsorted", "--stdin", "-z", "--name-status", f"--format={HEADER}")
        stdin = "\n".join(hashes) + "\n"
        return parse(git(self._root, "log", *options, renames, seconds=LOG_SECONDS, stdin=stdin))


def parse(output: str) -> Iterator[Record]:
    """Fields are told apart by position, since a subject or a path can hold any other byte."""
    fields = output.split("\0")[:-1]
    at = 0
    while at < len(fields):
        sha, name, email, time, subject = fields[at : at + HEADER_FIELDS]
        at += HEADER_FIELDS
        changes = []
        while at < len(fields) and len(fields[at]) < SHORTEST_HASH:
            status = fields[at].lstrip()[0]
            if status == RENAMED:
                changes.append((status, fields[at + 2], fields[at + 1]))
                at += 3
            else:
                changes.append((status, fields[at + 1], ""))
                at += 2
        yield Record(sha, name, email, seconds_of(time), subject, changes)


def seconds_of(stamp: str) -> int:
    """Old imports hold commits with no date, or an impossible one."""
    return min(int(stamp), LATEST_TIME) if stamp.isdigit() else 0
