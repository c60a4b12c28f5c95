"""Istanbul's `coverage-final.json`, from nyc, c8, Jest and Vitest. It names no tests."""

from pathlib import Path

import orjson

from firsthand.text import decode
from firsthand_indexer.domains.coverage.lines import lines_of
from firsthand_indexer.domains.coverage.report import Report


def read(path: Path) -> Report:
    report = Report()
    for key, entry in orjson.loads(decode.decode(path.read_bytes())).items():
        # Some versions of Jest wrap each entry.
        file = entry.get("data", entry)
        run = report.file(file.get("path") or key)
        for number, statement in file["statementMap"].items():
            run.add(lines_of([statement["start"]["line"]]), file["s"].get(number) or 0)
        called: dict[int, bool] = {}
        for number, function in file.get("fnMap", {}).items():
            line = (function.get("decl") or function["loc"])["start"]["line"]
            called[line] = called.get(line, False) or bool(file["f"].get(number))
        run.uncalled = lines_of(line for line, entered in called.items() if not entered)
    return report
