"""coverage.py's data file and its JSON report. A context names the test that ran a line."""

import re
import shutil
import sqlite3
import tempfile
from functools import lru_cache
from pathlib import Path

import orjson

from firsthand.text import decode
from firsthand_indexer.domains.coverage.lines import lines_of, span
from firsthand_indexer.domains.coverage.report import Report

# pytest-cov ends a context with the test's parameters and its phase.
VARIANT = re.compile(r"(\[.*)?\|(setup|run|teardown)\Z", re.DOTALL)
CACHED_CONTEXTS = 1 << 16


def read_data(path: Path) -> Report:
    from coverage import CoverageData, CoverageException

    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        # A copy, because coverage.py writes its tables into a database that lacks them.
        data = CoverageData(shutil.copyfile(path, Path(folder, "data")))
        try:
            data.read()
            for measured in data.measured_files():
                run = report.file(measured)
                for number, contexts in data.contexts_by_lineno(measured).items():
                    line = span(number, number)
                    for context in contexts:
                        run.ran(line, _test_of(context))
        except (CoverageException, sqlite3.Error) as error:
            raise ValueError(str(error).rpartition("': ")[2]) from error
        finally:
            data.close()
    return report


def read_json(path: Path) -> Report:
    report = Report()
    for measured, file in orjson.loads(decode.decode(path.read_bytes()))["files"].items():
        run = report.file(measured)
        run.add(lines_of(file["executed_lines"]), 1)
        run.add(lines_of(file["missing_lines"]), 0)
        for number, contexts in file.get("contexts", {}).items():
            for context in contexts:
                run.ran(lines_of([int(number)]), _test_of(context))
    return report


@lru_cache(maxsize=CACHED_CONTEXTS)
def _test_of(context: str) -> str:
    """A static context, which names the run, stands before the test's and a `|`."""
    return VARIANT.sub("", context).rpartition("|")[2]
