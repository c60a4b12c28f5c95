"""Code that was put together from pieces of a file, and where each piece came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable


class Excerpt:
    """`code` is a program for `grammar`. Offsets count bytes, in it and in the file's `source`."""

    def __init__(self, source: bytes, grammar: str) -> None:
        self.source = source
        self.grammar = grammar
        self.code = bytearray(b"\n")  # It stands for the start of the file.
        self.template_start: int | None = None  # Where a component's markup begins in `code`.
        # For each piece: where it starts in `code`, and its start and length in `source`.
        self._starts = [0]
        self._pieces = [(0, 0)]

    def copy(self, start: int, end: int) -> None:
        self.respell(start, end, self.source[start:end])

    def respell(self, start: int, end: int, code: bytes) -> None:
        """Adds code that stands for a piece of the file, as `MyButton` does for `my-button`."""
        self._starts.append(len(self.code))
        self._pieces.append((start, end - start))
        self.code += code

    def write(self, *parts: bytes | tuple[int, int]) -> None:
        """Adds spans of the file, and words between them that the file only implies."""
        for part in parts:
            if isinstance(part, bytes):
                self.code += part
            else:
                self.copy(*part)

    def finish(self) -> bytes:
        """The code, with a last line that stands for the end of the file."""
        end = len(self.source)
        self.respell(max(0, end - 1), end, b"\n")
        return bytes(self.code)

    def in_place(self) -> bytes:
        """The file with all but a component's scripts blanked out, so that positions are kept."""
        kept = bytearray(re.sub(rb"[^\n]", b" ", self.source))
        for at, (start, length) in zip(self._starts, self._pieces, strict=True):
            if self.template_start is None or at < self.template_start:
                kept[start : start + length] = self.source[start : start + length]
        return bytes(kept)

    def origins(self, offsets: Iterable[int]) -> list[int]:
        """Offsets in `code` as offsets in the file. Added words lie at the end of a piece."""
        found = []
        for offset in offsets:
            number = bisect_right(self._starts, offset) - 1
            start, length = self._pieces[number]
            found.append(start + min(offset - self._starts[number], length))
        return found
