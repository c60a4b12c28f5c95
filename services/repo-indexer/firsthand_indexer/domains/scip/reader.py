"""Reads a SCIP index into plain documents."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from firsthand.errors import Corrupt
from firsthand_indexer.domains.scip.schema import message
from firsthand_indexer.files.content import read_file

# The whole file is held in memory twice while it is read.
MAX_INDEX_BYTES = 1024**3

DEFINITION_ROLE = 0x1

# What a column counts, by `Document.position_encoding`.
_COLUMN_ENCODINGS = {1: "utf-8", 2: "utf-16-le", 3: "utf-32-le"}
# An indexer that does not say counts as the strings of its own language do.
_BYTE_COUNTING_TOOLS = frozenset({"scip-go", "scip-clang", "scip-ruby", "rust-analyzer"})

_LAST_DESCRIPTOR = re.compile(
    r"(?:`(?P<escaped>(?:[^`]|``)+)`|(?P<simple>[\w+$-]+))(?:\([\w+$-]*\)\.|[/#.:!])$"
)


class Occurrence(NamedTuple):
    """A name in a file. Lines count from 1, and columns from 0 in the document's encoding."""

    line: int
    column: int
    end_column: int
    symbol: str
    roles: int

    @property
    def is_definition(self) -> bool:
        return bool(self.roles & DEFINITION_ROLE)


@dataclass(frozen=True)
class Document:
    path: str  # Relative to the folder that was indexed.
    column_encoding: str  # The codec whose code units the columns count.
    occurrences: tuple[Occurrence, ...]  # In source order.
    implementations: tuple[tuple[str, str], ...]  # A symbol defined here, and one it implements.


def documents(index: Path) -> Iterator[Document]:
    """Each file of an index once. Raises `Corrupt`, with a clause that says why, for a bad one."""
    try:
        whole = message("Index").FromString(_content(index))
        counts_bytes = whole.metadata.tool_info.name in _BYTE_COUNTING_TOOLS
        seen = set()
        for data in whole.documents:
            document = message("Document").FromString(data)
            path = posixpath.normpath(document.relative_path.replace("\\", "/"))
            # scip-typescript repeats a file for each tsconfig that includes it.
            if path not in seen and document.occurrences:
                seen.add(path)
                yield _document(path, document, "utf-8" if counts_bytes else "utf-16-le")
    except DecodeError as error:
        raise Corrupt("it is cut short or is not in the SCIP format") from error


def is_local(symbol: str) -> bool:
    """Whether a symbol means something only inside the document that holds it."""
    return symbol.startswith("local ")


def name_of(symbol: str) -> str:
    """A symbol's own name. A local, a parameter or a type parameter has none here."""
    match = None if is_local(symbol) else _LAST_DESCRIPTOR.search(symbol)
    if match is None:
        return ""
    return match["simple"] or match["escaped"].replace("``", "`")


def _content(index: Path) -> bytes:
    try:
        if index.stat().st_size > MAX_INDEX_BYTES:
            raise Corrupt(f"it is larger than {MAX_INDEX_BYTES >> 30} GB")
        return read_file(index, MAX_INDEX_BYTES)
    except OSError as error:
        raise Corrupt(str(error.strerror).lower()) from error


def _document(path: str, document: Any, default_encoding: str) -> Document:
    occurrences = {
        Occurrence(place[0] + 1, place[1], place[2], intern(each.symbol), each.symbol_roles)
        for each in document.occurrences
        if (place := _place(each)) and each.symbol
    }
    implementations = (
        (symbol.symbol, related.symbol)
        for symbol in document.symbols
        for related in symbol.relationships
        if related.is_implementation
    )
    return Document(
        path,
        _COLUMN_ENCODINGS.get(document.position_encoding, default_encoding),
        tuple(sorted(occurrences)),
        tuple(implementations),
    )


def _place(occurrence: Any) -> tuple[int, int, int] | None:
    """The line, start and end of an occurrence; None unless it is a sound range on one line."""
    if occurrence.HasField("single_line_range"):
        single = occurrence.single_line_range
        numbers = [single.line, single.start_character, single.end_character]
    elif occurrence.HasField("multi_line_range"):
        multi = occurrence.multi_line_range
        numbers = [multi.start_line, multi.start_character, multi.end_line, multi.end_character]
    else:
        numbers = occurrence.range[:]
    match numbers:
        case [line, start, end]:
            pass
        case [line, start, end_line, end] if line == end_line:
            pass
        case _:
            return None
    return (line, start, end) if line >= 0 and 0 <= start <= end else None
