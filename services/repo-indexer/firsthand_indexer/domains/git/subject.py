"""Works out whether a history request means lines, a symbol, a file or a folder."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from firsthand.errors import BadInput, quoted
from firsthand.messages.code import Location
from firsthand_indexer.files.content import read_file
from firsthand_indexer.model.nodes import FILE
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.navigation import results
from firsthand_indexer.snapshot.symbol_names import relative_path
from firsthand_indexer.snapshot.view import View

LINES = re.compile(r"(?P<path>.+?):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9})|:\d+)?")


@dataclass(frozen=True)
class Subject:
    location: Location
    lines: tuple[int, int] | None = None
    """The first and the last. None for a whole file or folder."""
    symbol: Symbol | None = None
    """The symbol that was named, or that holds the one line that was."""
    by_line: bool = False
    is_folder: bool = False

    @property
    def path(self) -> str:
        return self.location.path


def find_subject(view: View, text: str, past_files: Container[str] = ()) -> Sequence[Subject]:
    """Several when the text is ambiguous, and none while the first index is being built."""
    text = text.strip()
    if not text:
        raise BadInput("`symbol` is empty.", "Give a name, a file or path:line.")
    path = relative_path(view, text)
    if path in view.files or path in past_files:
        return [_whole(path)]
    if (span := LINES.fullmatch(path)) and span["path"] in view.files:
        return [_of_lines(view, span["path"], int(span["first"]), span["last"])]
    names_code = any(symbol.parent for symbol in view.matches(text))
    if not names_code and any(file.startswith(path + "/") for file in view.files):
        return [Subject(Location(symbol=path + "/", path=path, line=1), is_folder=True)]
    found = view.find(text)
    if span and len(found) == 1:
        return [_of_lines(view, found[0].path, int(span["first"]), span["last"])]
    return [of_symbol(symbol) for symbol in found]


def of_symbol(symbol: Symbol) -> Subject:
    if not symbol.parent:
        return _whole(symbol.path)
    return Subject(results.location(symbol), (symbol.start_line, symbol.end_line), symbol)


def line_count(path: Path) -> int:
    try:
        content = read_file(path)
    except OSError:
        return 0
    return content.count(b"\n") + (not content.endswith(b"\n") and bool(content))


def _whole(path: str) -> Subject:
    return Subject(Location(symbol=FILE + path, path=path, line=1))


def _of_lines(view: View, path: str, first: int, until: str | None) -> Subject:
    last = int(until) if until else first
    length = line_count(view.root / path)
    if not 1 <= first <= min(last, length):
        raise BadInput(
            f"{quoted(path)} has no line {first}{f' to {last}' if until else ''}.",
            f"Its lines run from 1 to {length}.",
            reason="NO_SUCH_LINE",
        )
    holder = view.symbol_at(path, first) if path in view.sources else None
    location = Location(symbol=holder.symbol if holder else FILE + path, path=path, line=first)
    inside = holder if holder and holder.parent and not until else None
    return Subject(location, (first, min(last, length)), inside, by_line=True)
