"""LCOV tracefiles, as geninfo(1) describes them. `TN` names the test, when it is set."""

from pathlib import Path

from firsthand.text import decode
from firsthand_indexer.domains.coverage.lines import lines_of
from firsthand_indexer.domains.coverage.report import FileRun, Report


def read(path: Path) -> Report:
    report = Report()
    test = ""
    run: FileRun | None = None
    starts: dict[str, int] = {}
    functions: dict[str, dict[int, float]] = {}
    hits: dict[int, float] = {}
    for number, line in enumerate(decode.decode(path.read_bytes()).split("\n"), 1):
        key, _, value = line.strip().partition(":")
        first, _, rest = value.partition(",")
        try:
            if key == "TN":
                test = value.strip()
            elif key == "SF":
                run, starts = report.file(value.strip()), {}
                hits = functions.setdefault(value.strip(), {})
            elif key == "end_of_record":
                run = None
            elif run and key == "DA":
                run.add(lines_of([int(first)]), float(rest.partition(",")[0]), test)
            elif run and key == "FN":
                # Since LCOV 2 the function's last line may stand before its name.
                last, _, name = rest.partition(",")
                starts[name if name and last.isdigit() else rest] = int(first)
            elif run and key == "FNDA" and rest in starts:
                hits[starts[rest]] = hits.get(starts[rest], 0) + float(first)
            elif run and key == "FNL":
                # Since LCOV 2.2 a function has a number, and an FNA record for each of its names.
                starts[first] = int(rest.partition(",")[0])
            elif run and key == "FNA" and first in starts:
                hits[starts[first]] = hits.get(starts[first], 0) + float(rest.partition(",")[0])
        except ValueError as error:
            raise ValueError(f"line {number} is not a valid {key} record") from error
    if run:
        raise ValueError("it ends in the middle of a record")
    for source, counts in functions.items():
        report.file(source).uncalled = lines_of(at for at, count in counts.items() if not count)
    return report
