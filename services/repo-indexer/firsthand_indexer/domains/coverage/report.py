"""What every coverage reader gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from firsthand_indexer.domains.coverage.lines import Lines


@dataclass
class FileRun:
    """What a report says about one source file."""

    executable: Lines = 0
    """Empty when the format lists only the lines that ran."""
    covered: Lines = 0
    uncalled: Lines = 0
    """The first lines of functions that were never entered, though defining them ran that line."""
    by_test: dict[str, Lines] = field(default_factory=dict)

    def add(self, lines: Lines, hits: float, test: str = "") -> None:
        self.executable |= lines
        if hits > 0:
            self.ran(lines, test)

    def ran(self, lines: Lines, test: str = "") -> None:
        self.covered |= lines
        if test:
            self.by_test[test] = self.by_test.get(test, 0) | lines


@dataclass
class Report:
    files: dict[str, FileRun] = field(default_factory=dict)
    """By path, as the machine that ran the tests spelt it."""
    source_folders: list[str] = field(default_factory=list)
    """What relative paths may be relative to."""

    def file(self, path: str) -> FileRun:
        if not isinstance(path, str):
            raise TypeError("a file's path is not text")
        return self.files.setdefault(path, FileRun())


@dataclass(frozen=True)
class Reader:
    name: str
    signature: str
    """A regular expression that is found in the start of this format's files, and no other's."""
    read: Callable[[Path], Report]
    """Raises ValueError, LookupError or TypeError for a damaged file."""
