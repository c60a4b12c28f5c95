"""All the reports of a work tree, joined to its symbols."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.domains.coverage.lines import numbers_in
from firsthand_indexer.domains.coverage.measurement import CURRENT, FileMeasurement, Hit, Run
from firsthand_indexer.domains.coverage.shelf import modified_ns
from firsthand_indexer.domains.coverage.test_names import find_test
from firsthand_indexer.model.nodes import COVERAGE, COVERS, Link
from firsthand_indexer.model.symbols import Symbol
from firsthand_indexer.snapshot.view import View


class Measured:
    """The reports never change in it. A source file is measured again when it has."""

    def __init__(self, root: Path, runs: Mapping[str, Sequence[Run]]) -> None:
        self.runs = runs
        self._root = root
        self.tests = {name for each in runs.values() for run in each for name in run.lines.by_test}
        self._files: dict[str, tuple[object, FileMeasurement]] = {}

    def file(self, view: View, path: str) -> FileMeasurement | None:
        if path not in self.runs or path not in view.sources:
            return None
        modified = modified_ns(self._root / path)
        stamp = (modified, view.digest(path))
        known = self._files.get(path)
        if known is None or known[0] != stamp:
            symbols = view.symbols_in(path)
            measurement = FileMeasurement(self._root / path, modified, self.runs[path], symbols)
            known = self._files[path] = (stamp, measurement)
        return known[1]

    def stale_files(self) -> list[str]:
        return [
            path
            for path, runs in self.runs.items()
            if modified_ns(self._root / path) > max(run.written_ns for run in runs)
        ]

    def covering(self, view: View, symbol: Symbol) -> Iterator[Link]:
        """An edge from each test that ran the symbol. One that is not in the graph has its name."""
        file = self.file(view, symbol.path)
        hits = list(file.hits(symbol)) if file else []
        return links_to(symbol, hits, {hit.test: find_test(view, hit.test) for hit in hits})


def links_to(
    symbol: Symbol, hits: Iterable[Hit], tests: Mapping[str, Symbol | None]
) -> Iterator[Link]:
    seen = {symbol.id}
    for hit in hits:
        test = tests[hit.test]
        source = test.id if test else hit.test
        if source not in seen:
            seen.add(source)
            derivation = "measured" if hit.confidence == CURRENT else "measured_stale"
            place = (symbol.path, symbol.line)
            detail = _evidence(hit)
            yield Link(
                source, symbol.id, COVERS, COVERAGE, derivation, hit.confidence, *place, detail
            )


def functions_in(view: View, path: str) -> list[Symbol]:
    return [symbol for symbol in view.symbols_in(path) if symbol.kind in CALLABLE_KINDS]


def _evidence(hit: Hit) -> str:
    first, last = next(numbers_in(hit.lines)), hit.lines.bit_length() - 1
    ran = f"line {first}" if first == last else f"{hit.lines.bit_count()} lines in {first}-{last}"
    return f"ran {ran}, by {hit.report}"
