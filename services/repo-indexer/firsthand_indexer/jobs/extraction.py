"""Runs a function over files: from the cache where it can, and in workers where that pays.

Parsers are native code, and a file can crash one. Such a file is found, noted and passed over.
"""

import pickle
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firsthand_indexer.jobs.cache import Cache, Key
from firsthand_indexer.jobs.workers import WorkerDied, Workers, batches

Packer = Callable[[str, bytes], bytes]
Files = Sequence[tuple[Key, bytes]]

FILES_IN_A_BATCH = 24


@dataclass(frozen=True)
class Job:
    kind: str
    """Names the function and its version in the cache."""
    function: Packer
    bytes_for_a_worker: int
    """About what the function reads in the time that its worker takes to start."""
    crashed: Callable[[str], bytes]
    """The result for a file that kills the process which reads it."""


@dataclass(frozen=True)
class Extractor:
    cache: Cache
    workers: Workers
    folder: Path

    def run(
        self,
        job: Job,
        contents: Mapping[Key, bytes],
        report: Callable[[int], None] = lambda done: None,
    ) -> dict[Key, bytes]:
        results = self.cache.get(job.kind, contents) if contents else {}
        missing = [(key, content) for key, content in contents.items() if key not in results]
        made: dict[Key, bytes] = {}
        if missing:
            for part in self._make(job, missing):
                made |= part
                report(len(results) + len(made))
            self.cache.put(job.kind, made)
        return results | made

    def _make(self, job: Job, files: Files) -> Iterator[dict[Key, bytes]]:
        # It exists while this process runs the function, so one found here tells of a crash.
        marker = self.folder / f"reading-{zlib.crc32(job.kind.encode()):x}"
        count = sum(len(content) for _, content in files) // job.bytes_for_a_worker
        if count or marker.exists():
            yield from self._in_workers(job, files, min(count or 1, self.workers.count))
            marker.unlink(missing_ok=True)
            return
        with suppress(OSError):
            marker.touch()
        try:
            made = _apply(job.function, files)
        finally:
            marker.unlink(missing_ok=True)
        yield made

    def _in_workers(self, job: Job, files: Files, count: int) -> Iterator[dict[Key, bytes]]:
        waiting = dict(files)
        with suppress(WorkerDied), self.workers.pool(count) as pool:
            shares = batches(files, FILES_IN_A_BATCH)
            for future in as_completed(pool.submit(_apply, job.function, each) for each in shares):
                yield (made := future.result())
                for key in made:
                    del waiting[key]
        while waiting:
            yield self._until_a_crash(job, waiting)

    def _until_a_crash(self, job: Job, waiting: dict[Key, bytes]) -> dict[Key, bytes]:
        """Takes files one at a time, so that a death names its cause."""
        made: dict[Key, bytes] = {}
        key = None
        try:
            with self.workers.pool(1) as pool:
                # A worker that cannot even start is no file's fault.
                pool.submit(_apply, job.function, []).result()
                while waiting:
                    key, content = waiting.popitem()
                    made[key] = pool.submit(job.function, key[0], content).result()
        except WorkerDied:
            if key is None or self.workers.closed:
                raise
            made[key] = job.crashed(key[0])
        return made


def pickled(function: Callable[[str, bytes], Any], path: str, content: bytes) -> bytes:
    return pickle.dumps(function(path, content))


def _apply(function: Packer, files: Files) -> dict[Key, bytes]:
    return {key: function(key[0], content) for key, content in files}
