"""Parses and resolves changed files, so that the result equals a fresh index."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from concurrent.futures import Future
from pathlib import Path

from firsthand import __version__
from firsthand.messages.common import Progress
from firsthand_indexer.analysis.facts import FACTS_VERSION, FileFacts
from firsthand_indexer.analysis.parsing import is_config, language_of, may_be_config, may_be_source
from firsthand_indexer.analysis.project import Project
from firsthand_indexer.files.content import read_file
from firsthand_indexer.jobs.cache import Key, digest
from firsthand_indexer.jobs.extraction import Extractor, Job
from firsthand_indexer.jobs.workers import batches
from firsthand_indexer.snapshot.store.segment import Segment
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES
from firsthand_indexer.workspace import code_jobs

# Whatever differs in one of these makes other facts, or packs them in another way.
FACTS_KIND = f"facts {FACTS_VERSION} {__version__} {sys.implementation.cache_tag}"
# About what is parsed in the time that a worker takes to start.
BYTES_FOR_A_WORKER = 400_000
# A worker must first load every file's facts, which takes about as long as resolving a tenth.
SHARE_FOR_A_WORKER = 0.2
FILES_FOR_A_WORKER = 150
# Each holds the whole project, so this bounds the memory of an index.
MOST_RESOLVING_WORKERS = 3
FILES_IN_A_BATCH = 16
# When more than this share of the files change, finding their dependants saves nothing.
SHARE_FOR_A_FRESH_START = 0.5

Report = Callable[[Progress], None]


class CodeIndex:
    """Used by one thread. `segments` and `configs` are replaced, never changed in place."""

    def __init__(self, root: Path, extractor: Extractor, report: Report) -> None:
        self._root = root
        self._shared_facts = extractor.folder / "facts"
        self._shared_facts.unlink(missing_ok=True)  # A killed index leaves it.
        self._extractor = extractor
        self._report = report
        self._project: Project | None = None
        self.segments: Mapping[str, Segment] = {}
        self.configs: Mapping[str, bytes] = {}
        self.unreadable: Mapping[str, str] = {}

    def update(self, paths: Set[str], files: Set[str]) -> None:
        """Reads again those of `paths` that are among `files`, and drops the others."""
        self.unreadable = {key: why for key, why in self.unreadable.items() if key not in paths}
        sources = {path for path in paths if may_be_source(path)}
        contents = self._read(sources & files)
        removed = (sources & self.segments.keys()) - {path for path, _ in contents}
        contents = {key: content for key, content in contents.items() if not self._has(key)}
        configs = self._changed_configs(paths, files)
        if not (contents or removed or configs):
            return
        try:
            self._apply(contents, removed, configs)
        except BaseException:
            # It may hold files that the segments do not.
            self._project = None
            raise

    def warm(self) -> None:
        """Loads the facts behind the segments, if the cache has them all, ready for an edit."""
        if self._project is None and self.segments:
            keys = [(path, segment.reading.digest) for path, segment in self.segments.items()]
            facts = self._extractor.cache.get(FACTS_KIND, keys)
            if len(facts) == len(keys):
                self._project = code_jobs.load_project(facts.values(), self.configs)

    def _has(self, key: Key) -> bool:
        segment = self.segments.get(key[0])
        return segment is not None and segment.reading.digest == key[1]

    def _read(
        self, paths: Iterable[str], is_wanted: Callable[[str, bytes], object] = language_of
    ) -> dict[Key, bytes]:
        contents, unreadable = {}, dict(self.unreadable)
        for path in sorted(paths):
            try:
                content = read_file(f"{self._root}/{path}", MAX_SOURCE_BYTES)
            except FileNotFoundError:
                continue
            except OSError as error:
                if is_wanted(path, b""):
                    unreadable[path] = f"unreadable ({error.strerror})"
            else:
                if is_wanted(path, content):
                    contents[path, digest(content)] = content
        self.unreadable = unreadable
        return contents

    def _changed_configs(self, paths: Set[str], files: Set[str]) -> dict[str, bytes | None]:
        named = set(filter(may_be_config, paths))
        found = {
            path: content for (path, _), content in self._read(named & files, is_config).items()
        }
        return {
            path: found.get(path) for path in named if found.get(path) != self.configs.get(path)
        }

    def _apply(
        self, contents: dict[Key, bytes], removed: Set[str], changes: Mapping[str, bytes | None]
    ) -> None:
        merged = {**self.configs, **changes}
        configs = {path: content for path, content in merged.items() if content is not None}
        kept = {path: each for path, each in self.segments.items() if path not in removed}
        if len(contents) > max(SHARE_FOR_A_FRESH_START * len(kept), FILES_FOR_A_WORKER):
            self._project = None
        else:
            self.warm()
        if self._project is None:
            contents |= self._read(kept.keys() - {path for path, _ in contents})
            self.segments = self._start_afresh(contents, configs)
        else:
            edits: dict[str, FileFacts | None] = dict.fromkeys(removed)
            edits |= {key[0]: FileFacts.from_bytes(each) for key, each in self._parse(contents)}
            change = self._project.update(edits, changes)
            files = {
                path: segment.reading.digest
                for path, segment in kept.items()
                if change.questions and change.affects(path, segment.reads)
            }
            files.update(contents.keys())
            self.segments = kept | self._resolve_again(self._project, list(files.items()), configs)
        self.configs = configs

    def _parse(self, contents: dict[Key, bytes]) -> list[tuple[Key, bytes]]:
        total = len(contents)

        def report(done: int) -> None:
            self._report(Progress(activity="Parsing", done=done, total=total, unit="files"))

        report(0)
        job = Job(FACTS_KIND, code_jobs.packed_facts, BYTES_FOR_A_WORKER, code_jobs.crashed_facts)
        return sorted(self._extractor.run(job, contents, report).items())

    def _start_afresh(
        self, contents: dict[Key, bytes], configs: Mapping[str, bytes]
    ) -> dict[str, Segment]:
        facts = dict(self._parse(contents))
        contents.clear()
        return self._resolve(list(facts), facts.values(), configs, len(facts))

    def _resolve_again(
        self, project: Project, files: Sequence[Key], configs: Mapping[str, bytes]
    ) -> dict[str, Segment]:
        facts = (each.to_bytes() for each in project.files.values())
        return self._resolve(files, facts, configs, len(project.files))

    def _resolve(
        self,
        files: Sequence[Key],
        facts: Iterable[bytes],
        configs: Mapping[str, bytes],
        project_size: int,
    ) -> dict[str, Segment]:
        """This thread needs the project anyway, so it takes a share beside the workers."""
        workers = self._extractor.workers
        worthwhile = len(files) // int(max(FILES_FOR_A_WORKER, SHARE_FOR_A_WORKER * project_size))
        count = min(workers.count - 1, worthwhile - 1, MOST_RESOLVING_WORKERS)
        shares = batches(files, FILES_IN_A_BATCH)
        if count < 1:
            return self._gather(shares, [], facts, configs)
        shared = self._shared_facts
        try:
            code_jobs.share_project(shared, facts, configs)
            with workers.pool(count) as pool:
                futures = [pool.submit(code_jobs.segments_from_shared, shared, s) for s in shares]
                return self._gather(shares, futures, facts, configs)
        finally:
            shared.unlink(missing_ok=True)

    def _gather(
        self,
        shares: Sequence[Sequence[Key]],
        futures: Sequence[Future[list[Segment]]],
        facts: Iterable[bytes],
        configs: Mapping[str, bytes],
    ) -> dict[str, Segment]:
        """Workers take shares from the front; from the back, this takes those not yet begun."""
        total = sum(map(len, shares))
        self._report(Progress(activity="Resolving", total=total, unit="files"))
        self._project = self._project or code_jobs.load_project(facts, configs)
        segments: list[Segment] = []
        for number in reversed(range(len(shares))):
            if futures and not futures[number].cancel():
                segments += futures[number].result()
            else:
                segments += code_jobs.segments_of(self._project, shares[number])
            by_workers = sum(future.done() for future in futures[:number]) * FILES_IN_A_BATCH
            done = len(segments) + by_workers
            self._report(Progress(activity="Resolving", done=done, total=total, unit="files"))
        return {segment.path: segment for segment in segments}
