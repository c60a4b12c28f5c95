"""Runs a function over files: from the cache where it can, and in workers where that pays."""

import pickle
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from firsthand_indexer.store.cache import Cache, Key, digest
from firsthand_indexer.tree.files import read_file
from firsthand_indexer.tree.listing import COARSEST_TICK_NS, Stamp, stamp_at
from firsthand_indexer.view import View
from firsthand_indexer.workers import Workers, batches

Result = TypeVar("Result")
Packer = Callable[[str, bytes], bytes]

# About what is parsed in the time that a worker takes to start.
BYTES_FOR_A_WORKER = 400_000
FILES_IN_A_BATCH = 24


@dataclass(frozen=True)
class Extractor:
    cache: Cache
    workers: Workers

    def run(
        self,
        kind: str,
        function: Packer,
        contents: Mapping[Key, bytes],
        report: Callable[[int], None] = lambda done: None,
    ) -> dict[Key, bytes]:
        results = self.cache.get(kind, contents) if contents else {}
        missing = [(key, content) for key, content in contents.items() if key not in results]
        if not missing:
            return results
        count = min(sum(len(each) for _, each in missing) // BYTES_FOR_A_WORKER, self.workers.count)
        made = {} if count else _apply(function, missing)
        if count:
            with self.workers.pool(count) as pool:
                shares = batches(missing, FILES_IN_A_BATCH)
                for future in as_completed(pool.submit(_apply, function, each) for each in shares):
                    made.update(future.result())
                    report(len(results) + len(made))
        self.cache.put(kind, made)
        return results | made


@dataclass(frozen=True)
class _Known:
    digest: str
    stamp: Stamp | None  # None when it was too recent to be trusted.
    found: bool = False
    result: Any = None


class Memo(Generic[Result]):
    """One function's results for a domain's files, kept from one refresh to the next."""

    def __init__(
        self, function: Callable[[str, bytes], Result], version: int, containing: bytes
    ) -> None:
        self._function = function
        self._kind = f"{function.__module__}.{function.__qualname__} {version}"
        self._pattern = re.compile(containing)
        self._known: dict[str, _Known] = {}

    def results(self, extractor: Extractor, view: View, paths: Iterable[str]) -> dict[str, Result]:
        known: dict[str, _Known] = {}
        contents: dict[Key, bytes] = {}
        for path in paths:
            old = self._known.get(path)
            if old and _is_current(old, view, path):
                known[path] = old
            elif read := _read(view.root / path):
                content, new = read
                if old and old.digest == new.digest:
                    known[path] = _Known(new.digest, new.stamp, old.found, old.result)
                    continue
                known[path] = new
                if self._pattern.search(content):
                    contents[path, new.digest] = content
        made = extractor.run(self._kind, partial(_pickled, self._function), contents)
        for (path, content_digest), value in made.items():
            known[path] = _Known(content_digest, known[path].stamp, True, pickle.loads(value))
        self._known.update(known)
        return {path: each.result for path, each in known.items() if each.found}

    def forget_all_but(self, paths: Iterable[str]) -> None:
        self._known = {path: self._known[path] for path in self._known.keys() & paths}


def _is_current(known: _Known, view: View, path: str) -> bool:
    if path in view.sources:
        return known.digest == view.digest(path)
    return known.stamp == stamp_at(view.root / path)


def _read(file: Path) -> tuple[bytes, _Known] | None:
    stamp = stamp_at(file)
    try:
        content = read_file(file)
    except OSError:
        return None
    settled = stamp and stamp[0] + COARSEST_TICK_NS < time.time_ns()
    return content, _Known(digest(content), stamp if settled else None)


def _pickled(function: Callable[[str, bytes], Any], path: str, content: bytes) -> bytes:
    return pickle.dumps(function(path, content))


def _apply(function: Packer, files: Sequence[tuple[Key, bytes]]) -> dict[Key, bytes]:
    return {key: function(key[0], content) for key, content in files}
