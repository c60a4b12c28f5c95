"""An index of the words in every text file that nothing in the graph explains.

A word is explained when it is a definition's name, has a resolved edge, or is known to be a local
variable's or a library's. All others are kept, so a name that is not here is nowhere else.
"""

from __future__ import annotations

import re
import threading
import time
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Set
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.symbols import OPEN, STATUS_BITS
from firsthand_indexer.snapshot.store.segment import Segment
from firsthand_indexer.syntax.text import decode

# How long an answer waits for the files to be read, as it may just after a first index.
PATIENCE_SECONDS = 5.0
# A larger file is mostly data. It would fill the index, so it is searched at each question.
LARGEST_INDEXED = 4 * 1024 * 1024
# Searching this much takes about 20 ms. Past it, the answer names the files that were left out.
MOST_BYTES_SEARCHED = 32 * 1024 * 1024

# An entry is 64 bits: the word's hash (32), the file's place in its block, the line and the form.
# Of 100,000 different words, about two share a hash. Each then also gets the other's lines.
_FILE_BITS, _LINE_BITS, _FORM_BITS = 7, 22, 3
_PLACE_BITS = _LINE_BITS + _FORM_BITS
_FILES_IN_A_BLOCK = 1 << _FILE_BITS
_HASH = 0xFFFFFFFF
_SNIFFED_BYTES = 16 * 1024

Entries = NDArray[numpy.uint64]
_NO_ENTRIES: Entries = numpy.empty(0, numpy.uint64)


class Form(IntEnum):
    """How a word stands on its line, from the likeliest use of a symbol to the least likely."""

    CALL_IN_CODE = 0
    USE_IN_CODE = 1
    LIKE_A_CALL = 2  # Before a bracket, where no parser saw a use.
    LIKE_A_NAME = 3  # After a dot or a colon, or alone in quotes.
    PLAIN = 5


class Spellings(NamedTuple):
    """Where a word stands: for each line, an index into `paths`, its number and its best form."""

    paths: list[str]
    files: NDArray[numpy.int64]
    lines: NDArray[numpy.int64]
    forms: NDArray[numpy.int64]

    @staticmethod
    def at(places: Iterable[tuple[str, int]]) -> Spellings:
        """Places in code that are known in some other way."""
        paths, lines = tuple(zip(*places, strict=True)) or ((), ())
        forms = numpy.full(len(lines), Form.USE_IN_CODE)
        return Spellings(list(paths), numpy.arange(len(paths)), numpy.array(lines), forms)

    def places(self) -> Iterator[tuple[str, int]]:
        paths = map(self.paths.__getitem__, self.files.tolist())
        return zip(paths, self.lines.tolist(), strict=True)


class Words:
    """One work tree's index. It is told which files changed, and reads them when it is asked."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._touching = threading.Lock()
        self._touched: set[str] = set()
        self._stale: set[str] = set()
        self._files: Set[str] = frozenset()
        self._segments: Mapping[str, Segment] = {}
        self._numbers: dict[str, int] = {}
        self._paths: list[str] = []
        self._blocks: list[Entries] = []
        self._large: dict[str, int] = {}  # With each one's size.
        self._unreadable: set[str] = set()
        self.findings: dict[str, list[str]] = {}
        """For what others work out from the index. It is replaced when the index changes."""

    def touch(self, paths: Iterable[str]) -> None:
        """Says that files may have changed. It never waits for a reader."""
        with self._touching:
            self._touched.update(paths)

    def catch_up(self, files: Set[str], segments: Mapping[str, Segment], seconds: float) -> int:
        """Reads changed files for about so long, and returns how many are still to be read."""
        deadline = time.monotonic() + seconds
        with self._lock:
            self._compare(files, segments)
            by_block: dict[int, list[str]] = {}
            for path in sorted(self._stale):
                by_block.setdefault(self._number(path) >> _FILE_BITS, []).append(path)
            for block, paths in by_block.items():
                self._rewrite(block, paths)
                self._stale.difference_update(paths)
                self.findings = {}
                if time.monotonic() > deadline:
                    break
            return len(self._stale)

    def find(self, name: str, *, in_large_files: bool = True) -> Spellings:
        """The lines on which each word of a name, such as `my-button`, stands unexplained."""
        first, *others = sorted(re.findall(r"\w+", name), key=len, reverse=True)
        places = self._places(first, in_large_files)
        for word in others:
            if len(places):
                lines = self._places(word, in_large_files) >> _FORM_BITS
                places = places[numpy.isin(places >> _FORM_BITS, lines)]
        if not len(places):
            return Spellings([], places, places, places)
        # A line's entries are adjacent, with its best form first.
        places = places[numpy.diff(places >> _FORM_BITS, prepend=-1) != 0]
        numbers, files = numpy.unique(places >> _PLACE_BITS, return_inverse=True)
        lines = (places >> _FORM_BITS) & ((1 << _LINE_BITS) - 1)
        forms = places & ((1 << _FORM_BITS) - 1)
        return Spellings([self._paths[each] for each in numbers.tolist()], files, lines, forms)

    def left_out(self) -> list[str]:
        """The files that `find` does not look in, since they are too large or unreadable."""
        with self._lock:
            return sorted(self._unreadable | (self._large.keys() - self._searchable()))

    def _places(self, word: str, in_large_files: bool) -> NDArray[numpy.int64]:
        """A word's entries, each with its block's number in place of the hash."""
        wanted, found = hash(word) & _HASH, [numpy.empty(0, numpy.int64)]
        with self._lock:
            for number, block in enumerate(self._blocks):
                entries = block.data
                start = bisect_left(entries, wanted << 32)
                if start < len(entries) and entries[start] >> 32 == wanted:
                    end = bisect_left(entries, wanted + 1 << 32, start)
                    found.append((block[start:end] & _HASH).view(numpy.int64) + (number << 32))
            large = [(path, self._numbers[path]) for path in self._searchable() if in_large_files]
        for path, number in large:
            places = [number << _PLACE_BITS | each for each in self._search(path, word)]
            found.append(numpy.array(places, numpy.int64))
        return numpy.concatenate(found)

    def _searchable(self) -> Iterator[str]:
        total = 0
        for path, size in sorted(self._large.items(), key=lambda item: item[::-1]):
            if (total := total + size) <= MOST_BYTES_SEARCHED:
                yield path

    def _search(self, path: str, word: str) -> Iterator[int]:
        try:
            content = read_file(self._root / path, MOST_BYTES_SEARCHED)
        except OSError:
            return
        if word.isascii() and word.encode() not in content.replace(b"\0", b""):
            return
        text, line, counted = decode(content) or "", 1, 0
        for found in re.finditer(rf"{word}(?<!\w{word})(?!\w).*", text):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            yield min(line, (1 << _LINE_BITS) - 1) << _FORM_BITS | Form.PLAIN

    def _compare(self, files: Set[str], segments: Mapping[str, Segment]) -> None:
        with self._touching:
            touched, self._touched = self._touched, set()
        if files is not self._files:
            self._stale |= set(files).symmetric_difference(self._files)
        self._stale.update(path for path in touched if path in files)
        if segments is not self._segments:
            self._stale.update(
                path
                for path, new in segments.items()
                if (old := self._segments.get(path)) is not new
                and (old is None or old.marks != new.marks)
            )
        self._files, self._segments = files, segments

    def _number(self, path: str) -> int:
        """A path keeps its number while the work tree is open, even after it is deleted."""
        if path not in self._numbers:
            self._numbers[path] = len(self._paths)
            self._paths.append(path)
            if len(self._paths) > len(self._blocks) * _FILES_IN_A_BLOCK:
                self._blocks.append(_NO_ENTRIES)
        return self._numbers[path]

    def _rewrite(self, number: int, paths: list[str]) -> None:
        block, places = self._blocks[number], [self._numbers[p] % _FILES_IN_A_BLOCK for p in paths]
        is_kept = numpy.ones(_FILES_IN_A_BLOCK, bool)
        is_kept[places] = False
        parts = [block[is_kept[(block >> _PLACE_BITS) % _FILES_IN_A_BLOCK]]]
        for path, place in zip(paths, places, strict=True):
            parts.append(self._read(path) | numpy.uint64(place << _PLACE_BITS))
        self._blocks[number] = numpy.sort(numpy.concatenate(parts))

    def _read(self, path: str) -> Entries:
        self._large.pop(path, None)
        self._unreadable.discard(path)
        if path not in self._files:
            return _NO_ENTRIES
        try:
            content = read_file(f"{self._root}/{path}", LARGEST_INDEXED)
            if len(content) > LARGEST_INDEXED:
                if decode(content[:_SNIFFED_BYTES]) is not None:
                    self._large[path] = (self._root / path).stat().st_size
                return _NO_ENTRIES
        except FileNotFoundError:
            return _NO_ENTRIES
        except OSError:
            self._unreadable.add(path)
            return _NO_ENTRIES
        segment = self._segments.get(path)
        text = decode(content) or ""
        if path.endswith(".ipynb"):  # Its line breaks are escapes, which end in a letter.
            text = text.replace("\\n", "  ").replace("\\t", "  ")
        return _entries(text, segment.marks if segment else b"")


@cache
def _word_characters() -> NDArray[numpy.bool_]:
    """Whether `\\w` matches each character. The last, which it does not, stands for all higher."""
    return numpy.array([chr(code).isalnum() or code == ord("_") for code in range(0x10000)])


def _among(characters: str) -> NDArray[numpy.bool_]:
    return numpy.isin(numpy.arange(129), list(characters.encode()))


_QUALIFIERS, _QUOTES, _SIGILS = _among(".:<>|@"), _among("'\"`"), _among("$#@*:'\"`")


def _entries(text: str, packed_marks: bytes) -> Entries:
    """A file's unexplained words. NumPy does the work: a loop would take ten times as long."""
    if not text:
        return _NO_ENTRIES
    codes = numpy.frombuffer(f"\n{text}\n".encode("utf-32-le", "replace"), numpy.uint32)
    is_word = _word_characters().take(codes, mode="clip")
    borders = numpy.flatnonzero(is_word[1:] != is_word[:-1]) + 1
    starts, ends = borders[::2], borders[1::2]
    words = numpy.where(is_word, codes, ord(" ")).tobytes().decode("utf-32-le").split()
    hashes = numpy.fromiter(map(hash, words), numpy.int64, len(words))
    breaks = numpy.flatnonzero(codes == ord("\n"))
    lines = breaks.searchsorted(starts)
    before, after = numpy.minimum(codes[starts - 1], 128), numpy.minimum(codes[ends], 128)
    is_called = after == ord("(")
    is_like_a_name = _QUALIFIERS[before] | (_QUOTES[before] & (before == after))
    forms = numpy.where(is_like_a_name, Form.LIKE_A_NAME, Form.PLAIN)
    forms[is_called] = Form.LIKE_A_CALL
    is_kept = (codes[starts] < ord("0")) | (codes[starts] > ord("9"))
    if packed_marks:
        marks = numpy.frombuffer(packed_marks, numpy.int64)
        places = lines << 30 | (starts - breaks[lines - 1] - 1)
        # The mark of `$name` or of `"name"` is one character before the word.
        for wanted, applies in ((places, True), (places - 1, _SIGILS[before])):
            nearest = marks.take(marks.searchsorted(wanted << 2), mode="clip")
            is_marked = (nearest >> 2 == wanted) & applies
            is_open = is_marked & (nearest & STATUS_BITS == OPEN)
            is_kept &= is_open | ~is_marked
            forms[is_open] = numpy.where(is_called, Form.CALL_IN_CODE, Form.USE_IN_CODE)[is_open]
    entries: NDArray[numpy.int64] = hashes << 32 | lines << _FORM_BITS | forms
    return entries[is_kept].view(numpy.uint64)
