"""Commits and authors as nodes. Their edges are computed when asked for, and never stored."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from firsthand.errors import NotFound, quoted
from firsthand_indexer.domains.git.blame import blame
from firsthand_indexer.domains.git.ledger import SHORT_HASH, Ledger, moment
from firsthand_indexer.domains.git.lineage import committed_name
from firsthand_indexer.domains.git.log import Record
from firsthand_indexer.files.commits import find_commit, opened
from firsthand_indexer.model.nodes import (
    AUTHOR,
    AUTHORED_BY,
    CHANGED,
    COMMIT,
    FILE,
    GIT,
    MERGED,
    Link,
)
from firsthand_indexer.model.symbols import Symbol


class Authorship:
    """Made for one question."""

    def __init__(self, root: Path, ledger: Ledger) -> None:
        self._root = root
        self._ledger = ledger
        self._merges: dict[str, list[Link]] = {}

    @property
    def authors(self) -> list[str]:
        return [AUTHOR + name for name in self._ledger.commits_by_author]

    @property
    def commits(self) -> list[str]:
        return [COMMIT + sha for sha in self._ledger.commits]

    def find_author(self, text: str) -> list[str]:
        """By a whole name or address, as signed or as mapped; failing that, by part of a name."""
        wanted = text.casefold()
        names = self._ledger.commits_by_author
        if text in names:
            return [AUTHOR + text]
        found = [name for name in names if wanted in self._spellings[name]]
        found = found or [name for name in names if wanted in name.casefold().split()]
        if not found:
            near = difflib.get_close_matches(text, names, n=3)
            raise NotFound(
                f"No commit here is by {quoted(text)}.",
                f"Did you mean {', '.join(near)}?" if near else "`history` lists the contributors.",
                reason="NO_SUCH_NODE",
            )
        return [AUTHOR + name for name in found]

    def find_commit(self, text: str) -> list[str]:
        with opened(self._root) as repository:
            commit = find_commit(repository, text)
            sha = str(commit.id) if commit else ""
            if commit and len(commit.parent_ids) > 1:
                first, *others = commit.parent_ids
                walk = repository.walk(others[0])
                walk.hide(first)
                self._join_merge(sha, [str(merged.id) for merged in walk])
        if sha in self._ledger.commits or sha in self._merges:
            return [COMMIT + sha]
        raise NotFound(
            f"No commit {quoted(text)} leads to HEAD.",
            "Give more of its hash, or check out a branch that holds it.",
            reason="NO_SUCH_NODE",
        )

    def links(self, node: str) -> Iterator[Link]:
        """The edges among files, commits and authors."""
        if node.startswith(FILE):
            path = node.removeprefix(FILE)
            records = self._ledger.commits_of(path)
            yield from (_changed(record, path) for record in records)
            for name, own in self._ledger.by_author(records).items():
                yield self._file_author(path, name, len(own))
        elif node.startswith(COMMIT):
            yield from self._merges.get(node.removeprefix(COMMIT), ())
            for record in self._records(node):
                yield self._commit_author(record)
                paths = self._ledger.files_by_commit.get(record.sha, ())
                yield from (_changed(record, path) for path in paths)
        elif node.startswith(AUTHOR):
            records = list(self._records(node))
            files = self._ledger.files_by_commit
            counts = Counter(path for record in records for path in files.get(record.sha, ()))
            for path, count in counts.items():
                yield self._file_author(path, node.removeprefix(AUTHOR), count)
            yield from map(self._commit_author, records)

    def blamed(self, symbol: Symbol) -> Iterator[Link]:
        """The commits and the authors that wrote a symbol's lines as they are now."""
        if not committed_name(self._root, symbol.path):
            return
        checkout = self._ledger.checkout
        length = symbol.end_line - symbol.start_line + 1
        lines: Counter[Record] = Counter()
        for hunk in blame(self._root, checkout, symbol.path, symbol.start_line, symbol.end_line):
            if hunk.commit:
                lines[hunk.commit] += hunk.last - hunk.first + 1
        place = (symbol.path, symbol.line)
        for record, count in lines.items():
            detail = f"{count} of {length} lines, {_described(record)}"
            yield Link(COMMIT + record.sha, symbol.id, CHANGED, GIT, "blame", 1, *place, detail)
        for name, records in self._ledger.by_author(lines).items():
            count = sum(lines[record] for record in records)
            share, detail = _share(count, length), f"{count} of {length} lines"
            yield Link(symbol.id, AUTHOR + name, AUTHORED_BY, GIT, "blame", share, *place, detail)

    @cached_property
    def _spellings(self) -> dict[str, set[str]]:
        return {
            name: {
                spelling.casefold()
                for record in records
                for spelling in (record.name, record.email, *self._ledger.author(record))
            }
            for name, records in self._ledger.commits_by_author.items()
        }

    def _join_merge(self, sha: str, merged: Sequence[str]) -> None:
        """A merge changes no file itself, so it is joined to the commits that it brought in."""
        for other in filter(self._ledger.commits.__contains__, merged):
            detail = _described(self._ledger.commits[other])
            link = Link(COMMIT + sha, COMMIT + other, MERGED, GIT, "commit", 1, detail=detail)
            for end in (sha, other):
                self._merges.setdefault(end, []).append(link)

    def _records(self, node: str) -> Sequence[Record]:
        if node.startswith(AUTHOR):
            return self._ledger.commits_by_author.get(node.removeprefix(AUTHOR), ())
        record = self._ledger.commits.get(node.removeprefix(COMMIT))
        return [record] if record else []

    def _commit_author(self, record: Record) -> Link:
        author = AUTHOR + self._ledger.author(record).name
        detail = _described(record)
        return Link(COMMIT + record.sha, author, AUTHORED_BY, GIT, "commit", 1, detail=detail)

    def _file_author(self, path: str, name: str, count: int) -> Link:
        total = len(self._ledger.touches[path])
        share, detail = _share(count, total), f"{count} of {total} commits"
        return Link(FILE + path, AUTHOR + name, AUTHORED_BY, GIT, "log", share, path, 0, detail)


def _changed(record: Record, path: str) -> Link:
    detail = _described(record)
    return Link(COMMIT + record.sha, FILE + path, CHANGED, GIT, "commit", 1, path, 0, detail)


def _described(record: Record) -> str:
    return f"{record.sha[:SHORT_HASH]} {moment(record.time).date()} {record.subject}"


def _share(part: int, whole: int) -> float:
    return max(round(part / whole, 2), 0.01)
