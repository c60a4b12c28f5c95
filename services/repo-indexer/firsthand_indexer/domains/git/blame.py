"""Who wrote each line of a file as it is now."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from firsthand.git import git
from firsthand_indexer.domains.git.checkout import Checkout
from firsthand_indexer.domains.git.log import Record, seconds_of

BLAME_SECONDS = 25
CACHED_FILES = 128
HUNK = re.compile(r"(?P<sha>[0-9a-f]{40,64}) (?P<original>\d+) (?P<first>\d+) (?P<count>\d+)")


class Hunk(NamedTuple):
    first: int
    last: int
    commit: Record | None = None  # None for lines that are not committed.
    original_path: str = ""
    original_line: int = 0


def blame(root: Path, checkout: Checkout, path: str, first: int, last: int) -> list[Hunk]:
    """The hunks of some lines of a tracked file, cut to those lines."""
    found = (root / path).lstat()
    hunks = _whole_file(root, checkout, path, (found.st_mtime_ns, found.st_size))
    return [
        hunk._replace(
            first=max(hunk.first, first),
            last=min(hunk.last, last),
            original_line=hunk.original_line + max(first - hunk.first, 0),
        )
        for hunk in hunks
        if hunk.first <= last and hunk.last >= first
    ]


@lru_cache(maxsize=CACHED_FILES)
def _whole_file(root: Path, checkout: Checkout, path: str, _stamp: object) -> Sequence[Hunk]:
    ignored = [f"--ignore-rev={sha}" for sha in sorted(checkout.ignored_commits)]
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file", *ignored)
    output = git(root, "blame", *options, "--", path, seconds=BLAME_SECONDS)
    return sorted(_parse(output), key=lambda hunk: hunk.first)


def _parse(output: str) -> list[Hunk]:
    """An entry is a hunk's line, its commit's fields the first time, and last a `filename`."""
    hunks = []
    commits: dict[str, dict[str, str]] = {}
    lines = iter(output.split("\n"))
    for header in filter(None, map(HUNK.fullmatch, lines)):
        fields = commits.setdefault(header["sha"], {})
        for line in lines:
            key, _, fields[key] = line.partition(" ")
            if key == "filename":
                break
        first = int(header["first"])
        last = first + int(header["count"]) - 1
        if header["sha"].strip("0"):
            commit = _record(header["sha"], fields)
            path = unquoted(fields["filename"])
            hunks.append(Hunk(first, last, commit, path, int(header["original"])))
        else:
            hunks.append(Hunk(first, last))
    return hunks


def _record(sha: str, fields: dict[str, str]) -> Record:
    email = fields["author-mail"].removeprefix("<").removesuffix(">")
    time = seconds_of(fields["author-time"])
    return Record(sha, fields["author"], email, time, fields["summary"], ())


def unquoted(path: str) -> str:
    """Git writes a path with a quote, a backslash or a control character as a C string."""
    if not path.startswith('"'):
        return path
    return codecs.decode(path[1:-1].encode(), "unicode_escape").encode("latin-1").decode()
