"""Maps a report's line numbers to a file's present ones, after the file was edited."""

import difflib
import zlib
from collections.abc import Sequence

from firsthand_indexer.domains.coverage.lines import Lines, span
from firsthand_indexer.model.symbols import Symbol

OPENING, CLOSING = "([", ")]"
LONGEST_HEADER = 200


def line_marks(lines: Sequence[str]) -> list[int]:
    """Enough to recognise each line after an edit, without keeping the source."""
    return [zlib.crc32(line.strip().encode(errors="replace")) for line in lines]


def body_of(function: Symbol, lines: Sequence[str]) -> Lines:
    """The lines that run only when it is called: its header also runs when it is defined."""
    depth = 0
    last = min(function.end_line, function.line + LONGEST_HEADER, len(lines))
    for number in range(function.line, last + 1):
        line = lines[number - 1]
        depth += sum(map(line.count, OPENING)) - sum(map(line.count, CLOSING))
        if depth <= 0:
            if number < function.end_line:
                return span(number + 1, function.end_line)
            break
    return span(min(function.line + 1, function.end_line), function.end_line)


class Drift:
    """How a file's lines have moved."""

    def __init__(self, then: Sequence[int], now: Sequence[int]) -> None:
        self._blocks = difflib.SequenceMatcher(None, then, now).get_opcodes()

    def forward(self, lines: Lines) -> Lines:
        """Where they stand now. Lines that were rewritten keep their places in order."""
        moved = 0
        for _, old_start, old_end, new_start, new_end in self._blocks:
            kept = min(old_end - old_start, new_end - new_start)
            moved |= (lines & span(old_start + 1, old_start + kept)) >> old_start << new_start
        return moved
