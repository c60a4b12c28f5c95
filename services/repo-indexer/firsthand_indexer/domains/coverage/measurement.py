"""What the reports say about one file as it is now, symbol by symbol."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from pathlib import Path

from firsthand.messages.history import LineCoverage
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.domains.coverage.lines import Lines, lines_of, numbers_in, ranges, span
from firsthand_indexer.domains.coverage.report import FileRun
from firsthand_indexer.domains.coverage.source import Drift, body_of, line_marks
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.symbols import Symbol

# Choices, not fitted values. After an edit a measurement is a guess: a better one when the lines
# could be followed through the edit than when the file was first seen already changed.
CURRENT, FOLLOWED, UNFOLLOWED = 1.0, 0.7, 0.5


@dataclass(frozen=True, eq=False)
class Run:
    """One report's part for one file."""

    report: str
    written_ns: int
    lines: FileRun
    marks: Sequence[int] | None
    """The file's `line_marks` when the report was written, if it was seen in that state."""


@dataclass(frozen=True)
class Hit:
    """A test that ran some lines."""

    test: str
    lines: Lines
    report: str
    confidence: float


class FileMeasurement:
    def __init__(
        self, file: Path, modified_ns: int, runs: Sequence[Run], symbols: Sequence[Symbol]
    ) -> None:
        self._file = file
        self._source = read_lines(file)
        self._functions = [symbol for symbol in symbols if symbol.kind in CALLABLE_KINDS]
        self._one_liners = lines_of(
            each.line for each in self._functions if each.line == each.end_line
        )
        placed = [self._placed(run, modified_ns) for run in runs]
        # A current report outranks older ones, but it may name no tests where an older one does.
        self._runs, self._line_confidence = _most_trusted(placed)
        self._test_runs, self._confidence = _most_trusted(
            [each for each in placed if each[0].lines.by_test]
        )

    @property
    def stale(self) -> bool:
        return min(self._line_confidence, self._confidence) < CURRENT

    def hits(self, symbol: Symbol) -> Iterator[Hit]:
        own = self._lines_of(symbol) if self._test_runs else 0
        for run in self._test_runs:
            called = own & ~(run.lines.uncalled & self._one_liners)
            for test, lines in run.lines.by_test.items():
                if ran := lines & called:
                    yield Hit(test, ran, run.report, self._confidence)

    def coverage(self, symbol: Symbol) -> LineCoverage:
        own = self._lines_of(symbol)
        runs = [run.lines for run in self._runs]
        covered = reduce(or_, (run.covered for run in runs))
        if symbol.parent:
            covered &= ~self._one_liners | _entered(runs)
        executable = reduce(or_, (run.executable for run in runs))
        if not executable and self._statements:
            executable = lines_of(set(self._statements.values()))
            covered = lines_of(self._statements.get(line, 0) for line in numbers_in(covered))
        return LineCoverage(
            covered=(covered & (executable or covered) & own).bit_count(),
            executable=(executable & own).bit_count() if executable else None,
            missing=tuple(ranges(executable & own & ~covered, own & ~executable)),
            reports=tuple(dict.fromkeys(run.report for run in self._runs + self._test_runs)),
            stale=self.stale,
        )

    def _lines_of(self, symbol: Symbol) -> Lines:
        """A function's body, the bodies of a class's methods, or else all of its lines."""
        whole = span(symbol.start_line, symbol.end_line)
        if not symbol.parent:
            return span(1, len(self._source))
        if symbol.kind in CALLABLE_KINDS:
            return body_of(symbol, self._source)
        methods = (each for each in self._functions if whole >> each.line & 1)
        return reduce(or_, (body_of(method, self._source) for method in methods), 0) or whole

    def _placed(self, run: Run, modified_ns: int) -> tuple[Run, float]:
        """The run with its lines where they are now, and how far it can be trusted."""
        lines = run.lines
        fits = (lines.executable | lines.covered).bit_length() <= len(self._source) + 1
        if modified_ns <= run.written_ns:
            # A report that was copied here is new by its date, whatever it was made from.
            return run, CURRENT if fits else UNFOLLOWED
        if run.marks is None:
            return run, UNFOLLOWED
        move = Drift(run.marks, line_marks(self._source)).forward
        by_test = {test: move(ran) for test, ran in lines.by_test.items()}
        moved = FileRun(move(lines.executable), move(lines.covered), move(lines.uncalled), by_test)
        return replace(run, lines=moved), FOLLOWED

    @cached_property
    def _statements(self) -> Mapping[int, int]:
        """coverage.py's data holds no executable lines, so its parser gives the first line of the
        statement that each line belongs to."""
        from coverage.exceptions import NotPython
        from coverage.parser import PythonParser

        if self._file.suffix != ".py" or not any(self._source):
            return {}
        parser = PythonParser("\n".join(self._source), exclude=r"#\s*pragma:?\s*no\s*cover")
        try:
            parser.parse_source()
        except (NotPython, ValueError, RecursionError):
            return {}
        firsts = {line: parser.first_line(line) for line in range(1, len(self._source) + 1)}
        return {line: first for line, first in firsts.items() if first in parser.statements}


def _most_trusted(placed: Sequence[tuple[Run, float]]) -> tuple[list[Run], float]:
    best = max((confidence for _, confidence in placed), default=CURRENT)
    return [run for run, confidence in placed if confidence == best], best


def _entered(runs: Sequence[FileRun]) -> Lines:
    """What ran, less the lines that ran only to define a function. Not every format can tell."""
    telling = [run for run in runs if run.uncalled] or runs
    return reduce(or_, (run.covered & ~run.uncalled for run in telling))
