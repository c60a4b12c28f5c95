"""The coverage domain: it reads reports when they change, and says which tests ran what."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from firsthand import config
from firsthand.messages.common import State
from firsthand_indexer.analysis.parsing import language_of
from firsthand_indexer.domains.coverage import discovery
from firsthand_indexer.domains.coverage.mapping import PathMap
from firsthand_indexer.domains.coverage.measured import Measured, functions_in, links_to
from firsthand_indexer.domains.coverage.measurement import FileMeasurement, Run
from firsthand_indexer.domains.coverage.shelf import Reading, Shelf
from firsthand_indexer.domains.coverage.test_names import find_test
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.model.nodes import COVERAGE, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import View

# A large suite has millions. `tests` and `impact` read the reports, and so have no such limit.
MOST_EDGES = 200_000
FILES_NAMED = 3
NO_REPORT = (
    "No coverage report was found, so nothing is measured. Run the tests with coverage, or name "
    "the report in [coverage] of config.toml."
)


@dataclass(frozen=True)
class CoverageSettings:
    """`[coverage]` in config.toml."""

    reports: tuple[str, ...] = ()
    paths: dict[str, str] = field(default_factory=dict)


class CoverageDomain(Domain):
    name = COVERAGE
    background = True

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self._shelf = Shelf(context.root, context.folder)
        self._made_from: object = None
        self._measured = Measured(context.root, {})
        self._problems: list[str] = []
        self._tests: Mapping[str, Symbol | None] = {}
        self._links: dict[FileMeasurement, list[Link]] = {}

    def wants(self, path: str) -> bool:
        is_measurable = bool(self._measured.runs) and language_of(path) is not None
        return is_measurable or discovery.may_be_report(posixpath.basename(path))

    def refresh(self, sources: Sources) -> Contribution:
        root, view = self.context.root, sources.view
        settings = config.table(self.context.home, COVERAGE, CoverageSettings)
        folders = discovery.report_folders(root, view.files, sources.ignored)
        named = list(discovery.configured(root, settings.reports))
        paths = dict.fromkeys(map(Path.resolve, (*named, *discovery.found_in(folders))))
        watch = {*folders, *discovery.configured_folders(root, settings.reports)}
        readings = {
            path: reading
            for path, reading in self._shelf.read(paths, sources.in_worker).items()
            if reading.recognised or path in named or discovery.CERTAIN.fullmatch(path.name)
        }
        if not readings:
            return Contribution(State.EMPTY, NO_REPORT, watch=watch)
        if (readings, settings, view.files) != self._made_from:
            self._join(readings, PathMap(root, view.files, settings.paths))
            self._made_from = (readings, settings, view.files)
        links, problems = self._edges(view), list(self._problems)
        if len(links) > MOST_EDGES:
            problems.append(
                f"Only {MOST_EDGES:,} `covers` edges are in the graph; `tests` knows them all."
            )
        stale = self._measured.stale_files()
        state = State.PARTIAL if problems else State.STALE if stale else State.READY
        cause = " ".join((*problems, *_staleness(stale)))
        return Contribution(
            state, cause, links=links[:MOST_EDGES], facts=self._measured, watch=watch
        )

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterator[Link]:
        if measured := measured_of(view):
            for symbol in changed:
                yield from measured.covering(view, symbol)

    def _join(self, readings: Mapping[Path, Reading], paths: PathMap) -> None:
        runs: dict[str, list[Run]] = {}
        self._problems = []
        for path, reading in readings.items():
            name = path.as_posix().removeprefix(f"{self.context.root.as_posix()}/")
            report = reading.report
            placed = paths.place(report.files, report.source_folders, name)
            marks = self._shelf.marks(path, placed.values())
            for there, here in placed.items():
                run = Run(name, reading.written_ns, report.files[there], marks.get(here))
                runs.setdefault(here, []).append(run)
            if reading.problem:
                self._problems.append(
                    f"{name} cannot be read: {reading.problem}. Run the tests again, or delete it."
                )
            elif report.files and not placed:
                self._problems.append(
                    f"No file in {name}, such as {next(iter(report.files))}, is in this "
                    "repository. Map its folder with `paths` in [coverage] of config.toml."
                )
        self._measured = Measured(self.context.root, runs)

    def _edges(self, view: View) -> list[Link]:
        """From each test in the graph to each function that it ran, until there are too many."""
        tests = {name: self._test_named(view, name) for name in self._measured.tests}
        earlier = self._links if _ids(tests) == _ids(self._tests) else {}
        self._tests, self._links = tests, {}
        links: list[Link] = []
        for path in sorted(self._measured.runs) if any(tests.values()) else ():
            if len(links) <= MOST_EDGES and (file := self._measured.file(view, path)):
                own = earlier[file] if file in earlier else list(self._edges_into(view, file, path))
                self._links[file] = own
                links += own
        return links

    def _test_named(self, view: View, name: str) -> Symbol | None:
        """This runs after every save, so a test that is still where it was is not searched for."""
        known = self._tests.get(name)
        return (known and view.symbol(known.id)) or find_test(view, name)

    def _edges_into(self, view: View, file: FileMeasurement, path: str) -> Iterator[Link]:
        for function in functions_in(view, path):
            hits = (hit for hit in file.hits(function) if self._tests[hit.test])
            yield from links_to(function, hits, self._tests)


def measured_of(view: View) -> Measured | None:
    measured: Measured | None = view.contribution(COVERAGE).facts
    return measured


def _ids(tests: Mapping[str, Symbol | None]) -> dict[str, str]:
    return {name: symbol.id for name, symbol in tests.items() if symbol}


def _staleness(stale: Sequence[str]) -> Iterator[str]:
    if stale:
        rest = f" and {len(stale) - FILES_NAMED:,} more" if len(stale) > FILES_NAMED else ""
        named = ", ".join(sorted(stale)[:FILES_NAMED])
        yield f"The coverage is older than {named}{rest}. Run the tests again."
