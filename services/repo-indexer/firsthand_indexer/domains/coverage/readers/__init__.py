"""The coverage formats. A file is told by its content, never by its name."""

import re
from pathlib import Path

from firsthand.text import decode
from firsthand_indexer.domains.coverage.readers import (
    clover,
    cobertura,
    coverage_py,
    go,
    istanbul,
    lcov,
)
from firsthand_indexer.domains.coverage.report import Reader

SNIFFED_BYTES = 8192

READERS = (
    Reader("coverage.py", r"\ASQLite format 3\x00", coverage_py.read_data),
    Reader("coverage.py JSON", r'"executed_lines"\s*:', coverage_py.read_json),
    Reader("Istanbul", r'"statementMap"\s*:', istanbul.read),
    Reader("Clover", r"(?s)<coverage\b.*<project\b", clover.read),
    Reader("Cobertura", r"<coverage\b", cobertura.read),
    Reader("LCOV", r"(?m)^\s*SF:", lcov.read),
    Reader("Go", r"(?m)^\s*mode: ?(set|count|atomic)\b", go.read),
)


def reader_for(path: Path) -> Reader | None:
    with path.open("rb") as file:
        start = decode.decode(file.read(SNIFFED_BYTES))
    return next((reader for reader in READERS if re.search(reader.signature, start)), None)
