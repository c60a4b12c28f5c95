"""The profiles of `go test -coverprofile`. They name no tests."""

import re
from pathlib import Path

from firsthand.text import decode
from firsthand_indexer.domains.coverage.lines import span
from firsthand_indexer.domains.coverage.report import Report

BLOCK = re.compile(
    r"(?P<file>.+):(?P<first>\d+)\.\d+,(?P<last>\d+)\.\d+ (?P<statements>\d+) (?P<hits>\d+)"
)


def read(path: Path) -> Report:
    report = Report()
    for number, line in enumerate(decode.decode(path.read_bytes()).split("\n"), 1):
        # Profiles that were joined with `cat` repeat the mode.
        if not line.strip() or line.strip().startswith("mode:"):
            continue
        if not (block := BLOCK.fullmatch(line.strip())):
            raise ValueError(f"line {number} is not a block")
        lines = span(int(block["first"]), int(block["last"]))
        report.file(block["file"]).add(lines, int(block["hits"]))
    return report
