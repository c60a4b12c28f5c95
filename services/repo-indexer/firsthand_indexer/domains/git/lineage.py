"""The commits that changed a range of lines, through moves of the lines and of their file."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import pygit2

from firsthand.git import git
from firsthand_indexer.domains.git.blame import unquoted
from firsthand_indexer.domains.git.log import HEADER, HEADER_FIELDS, Record, seconds_of
from firsthand_indexer.files.commits import opened
from firsthand_indexer.model.symbols import Symbol

TRACE_SECONDS = 25
CACHED_RANGES = 128
MOST_MOVES = 5
MOST_FILES_IN_A_MOVE = 200
# As for git's renames: a thing has moved when more than half of it is the same.
MOVED_SHARE = 0.5
COMMIT_START = re.compile(r"^(?=[0-9a-f]{40,64}\0)", re.MULTILINE)


class Revision(NamedTuple):
    commit: Record
    path: str
    lines: tuple[str, ...]  # As that commit left them.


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


def symbol_revisions(root: Path, head: str, symbol: Symbol) -> tuple[Revision, ...]:
    """`git log -L` ends where a symbol was moved, so it is begun again at the old place."""
    found = revisions(root, head, symbol.path, symbol.start_line, symbol.end_line)
    for _ in range(MOST_MOVES):
        moved = introduction(found, symbol)
        if moved is None or (place := _moved_from(root, moved, symbol)) is None:
            break
        earlier = _trace(root, f"{moved.commit.sha}^", *place)
        found = found[: found.index(moved) + 1] + earlier
    return found


def introduction(traced: Sequence[Revision], symbol: Symbol) -> Revision | None:
    """The lines can be older than the symbol, which may have been written over something else."""
    return next((each for each in reversed(traced) if _naming_line(each, symbol)), None)


def _naming_line(revision: Revision, symbol: Symbol) -> str:
    name = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")
    return next((line.strip() for line in revision.lines if name.search(line)), "")


def _moved_from(root: Path, revision: Revision, symbol: Symbol) -> tuple[str, int, int] | None:
    """Where the same commit deleted the symbol's header together with most of its lines."""
    lines = [line.strip() for line in revision.lines]
    header, own = _naming_line(revision, symbol), set(lines) - {""}
    for path, deleted in _deletions(root, revision.commit.sha):
        for number in (number for number, line in deleted.items() if line == header):
            start = number - lines.index(header)
            same = [at for at in range(start, start + len(lines)) if deleted.get(at) in own]
            if len(same) > MOVED_SHARE * len(own):
                return path, same[0], same[-1]
    return None


def _deletions(root: Path, sha: str) -> list[tuple[str, dict[int, str]]]:
    """The lines that a commit took out of each file, by their numbers before it."""
    with opened(root) as repository:
        commit = repository.revparse_single(sha).peel(pygit2.Commit)
        if not commit.parents:
            return []
        diff = commit.parents[0].tree.diff_to_tree(commit.tree, context_lines=0)
        patches = filter(None, diff) if len(diff) <= MOST_FILES_IN_A_MOVE else ()
        return [(patch.delta.old_file.path, _deleted_lines(patch)) for patch in patches]


def _deleted_lines(patch: pygit2.Patch) -> dict[int, str]:
    lines = (line for hunk in patch.hunks for line in hunk.lines if line.origin == "-")
    return {line.old_lineno: line.raw_content.decode(errors="replace").strip() for line in lines}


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
    body = dropwhile(lambda line: not line.startswith("@@"), patch)
    lines = tuple(line[1:] for line in body if line.startswith(("+", " ")))
    commit = Record(sha, name, email, seconds_of(time), subject, ())
    return Revision(commit, unquoted(named).removeprefix("b/"), lines)
