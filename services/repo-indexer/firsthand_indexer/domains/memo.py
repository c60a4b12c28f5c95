"""What a domain has extracted from its files, kept from one refresh to the next."""

import pickle
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from firsthand import __version__
from firsthand_indexer.domains.protocol import Signs
from firsthand_indexer.files.content import read_file
from firsthand_indexer.files.listing import COARSEST_TICK_NS, Stamp, stamp_at
from firsthand_indexer.jobs.cache import Key, digest
from firsthand_indexer.jobs.extraction import Extractor, Job, pickled
from firsthand_indexer.snapshot.view import View

Result = TypeVar("Result")

# A domain parses about a MB a second, and its worker takes about a second to import what it needs.
BYTES_FOR_A_WORKER = 1_000_000
# No pattern of bytes matches UTF-16, which shows itself by a NUL this early.
SNIFFED_BYTES = 200


@dataclass(frozen=True)
class _Known:
    digest: str
    stamp: Stamp | None  # None when it was too recent to be trusted.
    found: bool = False
    result: Any = None


class Memo(Generic[Result]):
    """One function's results, by path."""

    def __init__(
        self, function: Callable[[str, bytes], Result], version: int, containing: Signs
    ) -> None:
        kind = f"{function.__module__}.{function.__qualname__} {version} {__version__}"
        self._job = Job(kind, partial(pickled, function), BYTES_FOR_A_WORKER, lambda path: b"")
        self._holds: Callable[[bytes], object]
        if isinstance(containing, bytes):
            self._holds = re.compile(containing).search
        else:
            self._holds = lambda content: any(word in content for word in containing)
        self._known: dict[str, _Known] = {}

    def results(self, extractor: Extractor, view: View, paths: Iterable[str]) -> dict[str, Result]:
        known: dict[str, _Known] = {}
        contents: dict[Key, bytes] = {}
        for path in paths:
            old = self._known.get(path)
            if old and _is_current(old, view, path):
                known[path] = old
            elif read := _read(f"{view.root}/{path}", is_parsed=path in view.sources):
                content, new = read
                if old and old.digest == new.digest:
                    known[path] = _Known(new.digest, new.stamp, old.found, old.result)
                    continue
                known[path] = new
                if self._holds(content) or b"\0" in content[:SNIFFED_BYTES]:
                    contents[path, new.digest] = content
        for (path, _), value in extractor.run(self._job, contents).items():
            if value:
                known[path] = replace(known[path], found=True, result=pickle.loads(value))
        self._known.update(known)
        return {path: each.result for path, each in known.items() if each.found}

    def forget_all_but(self, paths: Iterable[str]) -> None:
        self._known = {path: self._known[path] for path in self._known.keys() & paths}


def _is_current(known: _Known, view: View, path: str) -> bool:
    if path in view.sources:
        return known.digest == view.digest(path)
    return known.stamp == stamp_at(f"{view.root}/{path}")


def _read(file: str, *, is_parsed: bool) -> tuple[bytes, _Known] | None:
    """A parsed file is known to be current by its digest, and needs no stamp."""
    stamp = None if is_parsed else stamp_at(file)
    try:
        content = read_file(file)
    except OSError:
        return None
    settled = stamp and stamp[0] + COARSEST_TICK_NS < time.time_ns()
    return content, _Known(digest(content), stamp if settled else None)
