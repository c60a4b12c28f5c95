"""Edges from a compiler's index, which overrule parsed ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from firsthand import config
from firsthand.errors import FirsthandError
from firsthand.messages.common import State
from firsthand_indexer.analysis.parsing import is_config, language_of
from firsthand_indexer.domains.protocol import Domain, DomainContext, Sources
from firsthand_indexer.domains.scip import imported, indexers
from firsthand_indexer.domains.scip.background import Background, Order, Outcome
from firsthand_indexer.domains.scip.imported import Job
from firsthand_indexer.domains.scip.indexers import INDEXERS, Settings
from firsthand_indexer.domains.scip.merge import Merger
from firsthand_indexer.jobs.cache import digest
from firsthand_indexer.model.symbols import Edge
from firsthand_indexer.snapshot.completeness import FILES_THAT_MATTER, SHARE_THAT_MATTERS
from firsthand_indexer.snapshot.contribution import Contribution

INDEX_NAME = "index.scip"


@dataclass
class _Layer:
    """One index: a file in the repository, or a configured indexer's."""

    stored: Path
    merger: Merger | None = None
    stamp: str = ""  # Of the last attempt, whatever came of it.
    failure: str = ""

    def reload(self) -> None:
        index = imported.load(self.stored)
        self.merger, self.stamp = (Merger(index), index.stamp) if index else (None, "")


class ScipDomain(Domain):
    name = "scip"
    background = True
    refines_code = True

    def __init__(self, context: DomainContext) -> None:
        super().__init__(context)
        self._layers: dict[str, _Layer] = {}
        self._runs = {
            name: Background(context.root, context.folder / name, context.changed)
            for name in INDEXERS
        }

    def wants(self, path: str) -> bool:
        return _is_index(path) or language_of(path) is not None or is_config(path)

    def refresh(self, sources: Sources) -> Contribution:
        paths = sorted(filter(_is_index, (*sources.files, *sources.ignored)))
        layers = {path: self._from_file(sources, path) for path in paths}
        layers.update(self._from_indexers(sources))
        self._layers = layers
        refined: dict[str, tuple[Edge, ...]] = {}
        described = 0
        for layer in layers.values():
            if layer.merger:
                refined |= layer.merger.edges(sources.view)
                described = max(described, layer.merger.index.described)
        if failures := [layer.failure for layer in layers.values() if layer.failure]:
            return Contribution(State.PARTIAL, " ".join(failures), refined=refined)
        if awaited := [name for name, layer in layers.items() if layer.merger is None]:
            cause = f"The indexer for {' and '.join(awaited)} is running."
            return Contribution(State.BUILDING, cause, refined=refined)
        if len(refined) < described:
            cause = f"It covers {len(refined):,} of {described:,} files; the rest changed since."
            return Contribution(State.STALE, cause, refined=refined)
        return Contribution(State.READY if layers else State.EMPTY, refined=refined)

    def close(self) -> None:
        for run in self._runs.values():
            run.close()

    def _layer(self, name: str) -> _Layer:
        layer = self._layers.get(name)
        if layer is None:
            layer = _Layer(
                self.context.folder / f"{digest(name.encode(errors='replace'))}.imported"
            )
            layer.reload()
        return layer

    def _from_file(self, sources: Sources, path: str) -> _Layer:
        layer, index = self._layer(path), self.context.root / path
        found = index.lstat()
        stamp = f"{found.st_size} {found.st_mtime_ns}"
        if stamp != layer.stamp:
            folder = path.rpartition("/")[0]
            problem = _import(
                sources, layer, Job(index, self.context.root, folder, stamp, layer.stored)
            )
            step = "Run its indexer again in that folder, or delete it."
            layer.failure = problem and f"{path} {problem}. {step}"
        return layer

    def _from_indexers(self, sources: Sources) -> Iterator[tuple[str, _Layer]]:
        settings = config.table(self.context.home, "scip", Settings)
        for language, run in self._runs.items():
            files = indexers.files_of(sources.view, language) if getattr(settings, language) else {}
            if not _matters(len(files), len(sources.view.sources)):
                run.order(None)
                continue
            layer = self._layer(language)
            if outcome := run.take():
                self._accept(sources, language, layer, outcome)
            try:
                order = self._order(sources, settings, language, files)
            except FirsthandError as error:
                layer.failure, layer.stamp = str(error), ""
                run.order(None)
            else:
                if not layer.stamp:
                    layer.failure = ""
                is_new_command = order.stamp.split()[:1] != layer.stamp.split()[:1]
                delay = 0 if is_new_command else settings.quiet_seconds
                run.order(None if order.stamp == layer.stamp else order, delay)
            yield language, layer

    def _order(
        self, sources: Sources, settings: Settings, language: str, files: dict[str, str]
    ) -> Order:
        folder = self.context.folder / language
        folder.mkdir(exist_ok=True)
        command = indexers.command(settings, language, sources.view, self._runs[language].output)
        configs = sorted(sources.view.snapshot.configs.items())
        parts = ((command, settings.timeout_seconds), (sorted(files.items()), configs))
        stamp = " ".join(digest(ascii(each).encode()) for each in parts)
        return Order(stamp, command, files, settings.timeout_seconds)

    def _accept(self, sources: Sources, language: str, layer: _Layer, outcome: Outcome) -> None:
        run, order = self._runs[language], outcome.order
        job = Job(run.output, self.context.root, "", order.stamp, layer.stored, order.digests)
        problem = outcome.failure
        if not problem and (unusable := _import(sources, layer, job)):
            problem = f"wrote an index that {unusable}"
        run.output.unlink(missing_ok=True)
        layer.stamp = order.stamp
        name = Path(order.command[0]).name
        layer.failure = (
            problem and f"The SCIP indexer {name} {problem}. Its output is in {run.log}."
        )


def _is_index(path: str) -> bool:
    return path.rpartition("/")[2] == INDEX_NAME


def _matters(files: int, of: int) -> bool:
    """A stray script in another language is not worth an indexer, nor its failure."""
    return files >= max(SHARE_THAT_MATTERS * of, 1) and (
        files >= FILES_THAT_MATTER or 2 * files >= of
    )


def _import(sources: Sources, layer: _Layer, job: Job) -> str:
    """Import an index into a layer, and say what is wrong with it, if anything is."""
    problem = sources.in_worker(imported.run, job)
    if problem:
        job.stored.unlink(missing_ok=True)
    layer.reload()
    layer.stamp = job.stamp
    return problem
