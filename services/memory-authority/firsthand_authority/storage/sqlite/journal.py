"""A second copy of the writes since the last backup, for when the store's file is damaged.

A write is one line: its records as an export spells them, between tabs. The line `write N` follows
once the store has committed it. The first line is the number of the write that the rest follow.
"""

import mmap
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from firsthand.errors import FirsthandError
from firsthand.files import flush, publish
from firsthand_authority.model import export_format
from firsthand_authority.storage.sqlite.failures import file_errors

MARK = re.compile(rb"write (\d{1,18})\n")


class Journal:
    """`entering`, `size`, `last` and `replace_start` need the store's turn to write.

    The store's `copying` is held from taking a `size` until the `replace_start` that uses it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._draft = path.with_name(f".{path.name}.partial")

    @contextmanager
    def entering(self, number: int, records: Iterable[object]) -> Iterator[None]:
        """The records are on disk before the block commits them, and go again if it fails."""
        size = self.size()
        try:
            with file_errors(self.path):
                self._append((b"" if size else _mark(number - 1)) + _line(records))
                flush(self.path)
                if not size:
                    flush(self.path.parent)
            yield
        except BaseException:
            with suppress(OSError):
                os.truncate(self.path, size)
            raise
        with suppress(OSError):
            self._append(_mark(number))

    def size(self) -> int:
        """It first drops a last line that a crash cut short: nobody was answered for that."""
        with file_errors(self.path), suppress(FileNotFoundError), self.path.open("r+b") as file:
            size = file.seek(0, os.SEEK_END)
            if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                with mmap.mmap(file.fileno(), 0) as data:
                    size = data.rfind(b"\n") + 1
                file.truncate(size)
            return size
        return 0

    def first(self) -> int | None:
        """The write that it follows, unless the file is missing or damaged there."""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            if mark := MARK.match(file.readline()):
                return int(mark[1])
        return None

    def last(self) -> int:
        """The latest write that is known to have been committed."""
        if not self.size():
            return 0
        with (
            file_errors(self.path),
            self.path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            mark = MARK.match(data, data.rfind(b"\nwrite ") + 1)
            return int(mark[1]) if mark else 0

    def renewed_at(self) -> int:
        """In a journal that holds the whole record, the write that its first part leads up to."""
        with self.path.open("rb") as file:
            marks = (int(mark[1]) for line in file if (mark := MARK.fullmatch(line)))
            return max(islice(marks, 2), default=0)

    def writes(self) -> Iterator[list[Any] | None]:
        """The records of each. None stands for a damaged line."""
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            for line in file:
                if line.endswith(b"\n") and not MARK.fullmatch(line):
                    yield _records(line)

    def is_whole(self) -> bool:
        """Whether it holds all that the store did."""
        return self.first() == 0 and None not in self.writes()

    def draft(self, first: int, records: Iterable[object], last: int) -> None:
        """Prepares a new start: records that lead from one write to another."""
        with self._drafting(), self._draft.open("wb") as file:
            file.write(_mark(first))
            file.writelines(_line([record]) for record in records)
            file.write(_mark(last))
            file.flush()
            os.fsync(file.fileno())

    def replace_start(self, size: int) -> None:
        """Puts the draft in the place of so many bytes."""
        with self._drafting():
            self.path.touch()
            with self.path.open("rb") as old, self._draft.open("ab") as new:
                old.seek(size)
                shutil.copyfileobj(old, new)
            publish(self._draft, self.path)

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        try:
            with file_errors(self._draft):
                yield
        except BaseException:
            self._draft.unlink(missing_ok=True)
            raise

    def _append(self, data: bytes) -> None:
        with self.path.open("ab") as file:
            file.write(data)


def _mark(number: int) -> bytes:
    return b"write %d\n" % number


def _line(records: Iterable[object]) -> bytes:
    return "\t".join(map(export_format.line, records)).encode() + b"\n"


def _records(line: bytes) -> list[Any] | None:
    try:
        return [export_format.record(each) for each in line.decode().split("\t")]
    except (UnicodeError, FirsthandError):
        return None
