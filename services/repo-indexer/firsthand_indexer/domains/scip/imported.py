"""A SCIP index, checked against the files on disk and reduced to what the merge needs."""

from __future__ import annotations

import marshal
import posixpath
import re
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from firsthand.errors import Corrupt
from firsthand.files import write_atomically
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.domains.scip.reader import Document, Occurrence, documents, is_local
from firsthand_indexer.domains.scip.symbols import CONSTRUCTOR, Spelling, canonical, spelling
from firsthand_indexer.files.content import read_file
from firsthand_indexer.jobs.cache import digest
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES, decode

# Raise this when the stored form or its meaning changes. The index is then imported again.
VERSION = 2
# rust-analyzer also has occurrences on operators, the spaces around them, `Self` and `.0`.
_IMPLIED = re.compile(r"[-+*/%^&|!<>=?.\[\]]{1,3}| |Self|\d+")

# A file older than the index is trusted while this share of its names stand where the index says.
# Indexers' own slips stay well under the rest; one inserted line usually costs far more.
SHARE_IN_PLACE = 0.9

REFERENCE, CALL, IMPORT = range(3)

_NAME = re.compile(r"(?<![\w$])#?[\w$]+")
# After a called name: perhaps `?.`, `!` or type arguments, and then the parenthesis.
_CALLED = re.compile(r"(\?\.|!)?(::)?(<[^()]*>)?\(")
_BUILT = re.compile(r"(\bnew\s+|^\s*@|(?<![\w>])<)([\w$]+\.)*$")
_IMPORT_LINE = re.compile(r"^\s*(?:import|from|use|using|export \{)\b.*|.*\brequire\(.*")


class Target(NamedTuple):
    """What a symbol of the index stands for."""

    name: str
    owner: str
    path: str  # Empty when the index does not define it.
    lines: tuple[int, ...]
    dotted: str  # For one that it does not define.
    is_foreign: bool  # In a package of which the index defines nothing.


class FileEntry(NamedTuple):
    digest: str  # Of the content that the index describes.
    packed_sites: bytes
    implementations: tuple[tuple[int, int], ...]
    targets: tuple[int, ...]  # Each that the two above name, once.

    def sites(self) -> Iterator[tuple[int, int, int, int]]:
        """The line, column, target and use of each reference."""
        numbers = iter(array("I", self.packed_sites))
        return zip(numbers, numbers, numbers, numbers, strict=True)


@dataclass(frozen=True, eq=False)
class Imported:
    stamp: str  # What it was made from.
    targets: tuple[Target, ...]
    files: Mapping[str, FileEntry]
    described: int  # Source files in the index, with those that no longer match it.

    def save(self, file: Path) -> None:
        files = {path: tuple(entry) for path, entry in self.files.items()}
        targets = [tuple(each) for each in self.targets]
        write_atomically(file, marshal.dumps((VERSION, self.stamp, targets, files, self.described)))


def load(file: Path) -> Imported | None:
    """None when it is missing, damaged or of another version."""
    try:
        version, stamp, targets, files, described = marshal.loads(file.read_bytes())
        entries = {path: FileEntry(*entry) for path, entry in files.items()}
        imported = Imported(stamp, tuple(map(Target._make, targets)), entries, described)
    except (OSError, ValueError, EOFError, TypeError, AttributeError):
        return None
    return imported if version == VERSION else None


@dataclass(frozen=True)
class Job:
    """One index to import."""

    index: Path
    root: Path
    folder: str  # What its paths are relative to, within the root.
    stamp: str
    stored: Path
    digests: Mapping[str, str] | None = None  # The files as they were indexed, if that is known.


def run(job: Job) -> str:
    """In a worker: stores the import, or says why there is none."""
    reading = _Reading(job)
    try:
        for document in documents(job.index):
            reading.add(document)
    except Corrupt as error:
        return f"cannot be read: {error}"
    result = reading.finish()
    if not result.described:
        return "describes none of the repository's source files"
    result.save(job.stored)
    return ""


@dataclass
class _Fit:
    """Counts of a file's occurrences."""

    names: int = 0
    misplaced: int = 0  # No name stands in its range.
    respelt: int = 0  # Another name of the same length does, as after an edit.

    def count(self, name: str, written: str, covered: str) -> None:
        """A name of another length fills the range only if it always did: it is an alias, or one
        of scip-python's slips, as through a star import."""
        if _IMPLIED.fullmatch(covered):
            return
        self.names += 1
        if written != name and not _is_literal(covered):
            self.misplaced += not written or covered.partition(" as ")[0] != written
            self.respelt += len(written) == len(name)


class _Reading:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._numbers: dict[str, int] = {}
        self._spellings: list[Spelling | None] = []
        self._local_names: dict[int, str] = {}
        self._places: dict[int, list[tuple[str, int]]] = {}
        self._files: dict[str, FileEntry] = {}
        self._described = 0

    def add(self, document: Document) -> None:
        path = posixpath.normpath(posixpath.join(self._job.folder, document.path))
        if path.startswith(("../", "/")) or language_of(path) is None:
            return
        try:
            content = read_file(self._job.root / path, MAX_SOURCE_BYTES)
        except (OSError, ValueError):
            return
        self._described += 1
        text = decode(content) or ""
        sites, fit = self._sites(path, document, text)
        if self._is_unchanged(path, content, fit):
            related = document.implementations
            pairs = tuple((self._number(path, a), self._number(path, b)) for a, b in related)
            used = {*sites[2::4], *(number for pair in pairs for number in pair)}
            self._files[path] = FileEntry(digest(content), sites.tobytes(), pairs, tuple(used))

    def finish(self) -> Imported:
        own = {each.package for n in self._places if (each := self._spellings[n])}
        targets = []
        for number, spelt in enumerate(self._spellings):
            places = self._places.get(number, [])
            path = places[0][0] if places else ""
            lines = tuple(line for where, line in places if where == path)
            if spelt is None:
                name = self._local_names.get(number, "")
                targets.append(Target(name, "", path, lines, "", False))
            else:
                outside = (".".join(spelt.names), spelt.package not in own)
                targets.append(Target(spelt.names[-1], spelt.owner, path, lines, *outside))
        return Imported(self._job.stamp, tuple(targets), self._files, self._described)

    def _number(self, path: str, symbol: str) -> int:
        key = f"{path} {symbol}" if is_local(symbol) else canonical(symbol)
        if key not in self._numbers:
            self._numbers[key] = len(self._spellings)
            self._spellings.append(None if is_local(symbol) else spelling(key))
        return self._numbers[key]

    def _sites(self, path: str, document: Document, text: str) -> tuple[array[int], _Fit]:
        """A file's references, and how well its text fits the index."""
        lines = text.split("\n")
        sites, fit = array("I"), _Fit()
        for each in document.occurrences:
            number = self._number(path, each.symbol)
            spelt = self._spellings[number]
            line = lines[each.line - 1] if each.line <= len(lines) else ""
            column, end = _in_characters(line, each, document.column_encoding)
            written = found[0] if (found := _NAME.match(line, column)) else ""
            if each.is_definition and not each.symbol.endswith(CONSTRUCTOR):
                self._places.setdefault(number, []).append((path, each.line))
            if spelt:
                name = spelt.names[-1]
                fit.count(name, written, line[column:end])
            elif each.is_definition and is_local(each.symbol):
                name = self._local_names[number] = written
            else:
                name = self._local_names.get(number, "")
            # The text must spell the name, or the index does not overrule the parser there.
            is_closing_tag = line.endswith("</", 0, column)
            if written and written == name and not each.is_definition and not is_closing_tag:
                sites.extend((each.line, column, number, _use(path, line, column, written)))
        return sites, fit

    def _is_unchanged(self, path: str, content: bytes, fit: _Fit) -> bool:
        job = self._job
        if job.digests is not None:
            return job.digests.get(path) == digest(content)
        # A checkout or a copy renews a file's time without changing it, so time alone cannot say.
        is_older = (job.root / path).stat().st_mtime_ns <= job.index.stat().st_mtime_ns
        if is_older:
            return fit.misplaced <= (1 - SHARE_IN_PLACE) * fit.names
        return not fit.misplaced and not fit.respelt


def _in_characters(line: str, at: Occurrence, encoding: str) -> tuple[int, int]:
    if line.isascii():
        return at.column, at.end_column
    units, width = line.encode(encoding, "replace"), len("a".encode(encoding))
    start, end = (units[: each * width] for each in (at.column, at.end_column))
    return len(start.decode(encoding, "ignore")), len(end.decode(encoding, "ignore"))


def _is_literal(text: str) -> bool:
    """A quoted or computed key, as in `{"a-b": 1}`."""
    return len(text) > 1 and text[0] + text[-1] in ("''", '""', "``", "[]")


def _use(path: str, line: str, column: int, name: str) -> int:
    """SCIP has references only. A call is one in callee position."""
    if _CALLED.match(line, column + len(name)):
        return CALL
    built = _BUILT.search(line, max(0, column - 80), column)
    if built and (built[1] != "<" or (path.endswith("sx") and not name.islower())):
        return CALL
    return IMPORT if _IMPORT_LINE.match(line) else REFERENCE
