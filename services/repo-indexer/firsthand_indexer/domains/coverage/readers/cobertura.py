"""Cobertura XML. It names no tests."""

from pathlib import Path

from firsthand_indexer.domains.coverage.lines import lines_of
from firsthand_indexer.domains.coverage.readers.markup import root_of
from firsthand_indexer.domains.coverage.report import Report


def read(path: Path) -> Report:
    root = root_of(path)
    folders = (source.text or "" for source in root.iterfind(".//{*}source"))
    report = Report(source_folders=[folder.strip() for folder in folders if folder.strip()])
    for unit in root.iterfind(".//{*}class"):
        run = report.file(unit.attrib["filename"])
        for line in unit.iterfind("{*}lines/{*}line"):
            run.add(lines_of([int(line.attrib["number"])]), float(line.attrib["hits"]))
        # Only Istanbul counts a method's calls here.
        for method in unit.iterfind("{*}methods/{*}method[@hits='0']"):
            numbers = [int(line.attrib["number"]) for line in method.iterfind(".//{*}line")]
            run.uncalled |= lines_of(numbers[:1])
    return report
