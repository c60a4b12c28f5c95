"""Clover XML, from PHPUnit, Istanbul and OpenClover. It names no tests."""

from pathlib import Path

from firsthand_indexer.domains.coverage.lines import lines_of
from firsthand_indexer.domains.coverage.readers.markup import root_of
from firsthand_indexer.domains.coverage.report import Report


def read(path: Path) -> Report:
    report = Report()
    for file in root_of(path).iterfind(".//{*}file"):
        run = report.file(file.get("path") or file.attrib["name"])
        for line in file.iterfind("{*}line"):
            branches = float(line.get("truecount", 0)) + float(line.get("falsecount", 0))
            run.add(lines_of([int(line.attrib["num"])]), float(line.get("count", branches)))
    return report
