"""The commits that changed a range of lines, through moves of the lines and of their file."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pygit2

from firsthand_indexer.domains.git.blame import unquoted
from firsthand_indexer.domains.git.checkout import opened
from firsthand_indexer.domains.git.command import git
from firsthand_indexer.domains.git.log import HEADER, HEADER_FIELDS, Record, seconds_of

TRACE_SECONDS = 25
CACHED_RANGES = 128
COMMIT_START = re.compile(r"^(?=[0-9a-f]{40,64}\0)", re.MULTILINE)


class Revision(NamedTuple):
    commit: Record
    path: str
    text: str  # The lines as that commit left them.


def committed_name(root: Path, path: str) -> str | None:
    """The file's name at HEAD, which differs after a staged rename. None if it is not there."""
    with opened(root) as repository:
        if repository.head_is_unborn:
            return None
        tree = repository.head.peel(pygit2.Tree)
        if path in tree:
            return path
    staged = ("diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "HEAD")
    fields = git(root, *staged, "--", seconds=TRACE_SECONDS).split("\0")
    return dict(zip(fields[2::3], fields[1::3], strict=False)).get(path)


def revisions(root: Path, head: str, path: str, first: int, last: int) -> tuple[Revision, ...]:
    """Newest first. The lines are those of the working file, which may have been edited."""
    name = committed_name(root, path)
    if name is None:
        return ()
    with opened(root) as repository:
        committed = repository[head].peel(pygit2.Tree)[name].peel(pygit2.Blob).data
    lines = list(_committed_lines(committed, (root / path).read_bytes(), first, last))
    return _trace(root, head, name, min(lines), max(lines)) if lines else ()


def _committed_lines(committed: bytes, working: bytes, first: int, last: int) -> Iterator[int]:
    """The lines of the committed file that became these lines of the working one."""
    before, after = (_with_plain_line_ends(content) for content in (committed, working))
    hunks = pygit2.Patch.create_from(before, after, context_lines=0).hunks
    for line in range(first, min(last, after.count(b"\n")) + 1):
        shift = 0
        for hunk in hunks:
            # A hunk that only deletes names the line before it.
            start = hunk.new_start + (not hunk.new_lines)
            if line >= start + hunk.new_lines:
                shift += hunk.old_lines - hunk.new_lines
            elif line >= start:
                if line - start < hunk.old_lines:
                    yield hunk.old_start + line - start
                break
        else:
            yield line + shift


def _with_plain_line_ends(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"


@lru_cache(maxsize=CACHED_RANGES)
def _trace(root: Path, head: str, path: str, first: int, last: int) -> tuple[Revision, ...]:
    options = ("--no-textconv", "--no-ext-diff", "--no-merges", "-M", f"--format={HEADER}")
    prefixes = ("--src-prefix=a/", "--dst-prefix=b/")
    span = f"-L{first},{last}:{path}"
    output = git(root, "log", *options, *prefixes, span, head, seconds=TRACE_SECONDS)
    return tuple(_revision(entry) for entry in COMMIT_START.split(output) if entry)


def _revision(entry: str) -> Revision:
    header, *patch = entry.split("\n")
    sha, name, email, time, subject = header.split("\0", HEADER_FIELDS - 1)
    named = next((line[4:].rstrip("\t") for line in patch if line.startswith("+++ ")), "")
    body = patch[next((at for at, line in enumerate(patch) if line.startswith("@@")), 0) :]
    return Revision(
        Record(sha, name, email, seconds_of(time), subject, ()),
        unquoted(named).removeprefix("b/"),
        "\n".join(line[1:] for line in body if line.startswith(("+", " "))),
    )
