"""Keeps each report as it was read, and reads it again only when its file changes."""

import os
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from firsthand_indexer.domains.coverage.readers import READERS, reader_for
from firsthand_indexer.domains.coverage.report import Report
from firsthand_indexer.domains.coverage.source import line_marks
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.jobs.cache import digest
from firsthand_indexer.snapshot.store.files import read_compressed, write_compressed

LARGEST_REPORT_BYTES = 512 << 20
# Past this, reading takes long enough to slow the queries that share the interpreter.
WORKER_BYTES = 256 << 10
# coverage.py rewrites its data after each test. Resting between readings leaves the run its cores.
REST_PER_READING_SECOND = 2
LONGEST_REST_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Reading:
    written_ns: int
    size: int
    report: Report = field(default_factory=Report)
    problem: str = ""
    recognised: bool = True


class Shelf:
    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._folder = folder
        self._readings: dict[Path, Reading] = {}
        self._rested = 0.0

    def read(self, paths: Collection[Path], in_worker: Callable[..., Any]) -> dict[Path, Reading]:
        time.sleep(max(self._rested - time.monotonic(), 0))
        readings = {}
        for path in paths:
            try:
                found = path.stat()
            except OSError:
                continue
            stamp = (found.st_mtime_ns, found.st_size)
            known = self._readings.get(path)
            if known and (known.written_ns, known.size) == stamp:
                readings[path] = known
            elif found.st_size > WORKER_BYTES:
                started = time.monotonic()
                readings[path] = in_worker(read_report, path, *stamp)
                if known:
                    rest = REST_PER_READING_SECOND * (time.monotonic() - started)
                    self._rested = time.monotonic() + min(rest, LONGEST_REST_SECONDS)
            else:
                readings[path] = read_report(path, *stamp)
        for gone in set(self._folder.iterdir()) - set(map(self._marks_file, readings)):
            gone.unlink()
        self._readings = readings
        return readings

    def marks(self, path: Path, sources: Collection[str]) -> Mapping[str, Sequence[int]]:
        """The lines of the sources as the report measured them, for those seen before an edit.

        They are kept on disk, since an edit may come at any time after that, or after a restart.
        """
        written_ns = self._readings[path].written_ns
        kept_for, marks = read_compressed(self._marks_file(path)) or (None, {})
        known: dict[str, Sequence[int]] = marks if kept_for == written_ns else {}
        unseen = (self._root / source for source in sources if source not in known)
        unchanged = [file for file in unseen if modified_ns(file) <= written_ns]
        for file in unchanged:
            known[file.relative_to(self._root).as_posix()] = line_marks(read_lines(file))
        if unchanged:
            write_compressed(self._marks_file(path), (written_ns, known))
        return known

    def _marks_file(self, path: Path) -> Path:
        return self._folder / f"{digest(os.fsencode(path))[:16]}.json.z"


def modified_ns(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return 0


def read_report(path: Path, written_ns: int, size: int) -> Reading:
    if size > LARGEST_REPORT_BYTES:
        return Reading(written_ns, size, problem=f"it is over {LARGEST_REPORT_BYTES >> 20} MB")
    try:
        if reader := reader_for(path):
            return Reading(written_ns, size, reader.read(path))
    except OSError as error:
        return Reading(written_ns, size, problem=str(error.strerror))
    except ValueError as error:
        return Reading(written_ns, size, problem=str(error))
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        return Reading(written_ns, size, problem=f"a field is missing or wrong ({error})")
    formats = ", ".join(reader.name for reader in READERS)
    problem = f"it is in none of the formats {formats}" if size else "it is empty"
    return Reading(written_ns, size, problem=problem, recognised=False)
