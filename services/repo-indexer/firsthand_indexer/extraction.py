"""Runs a function over files: from the cache where it can, and in workers where that pays."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from typing import Any

from firsthand_indexer.store.cache import Cache, Key
from firsthand_indexer.workers import Workers, batches

Packer = Callable[[str, bytes], bytes]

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
        bytes_for_a_worker: int,
        report: Callable[[int], None] = lambda done: None,
    ) -> dict[Key, bytes]:
        results = self.cache.get(kind, contents) if contents else {}
        missing = [(key, content) for key, content in contents.items() if key not in results]
        if not missing:
            return results
        count = min(sum(len(each) for _, each in missing) // bytes_for_a_worker, self.workers.count)
        made = {} if count else _apply(function, missing)
        if count:
            with self.workers.pool(count) as pool:
                shares = batches(missing, FILES_IN_A_BATCH)
                for future in as_completed(pool.submit(_apply, function, each) for each in shares):
                    made.update(future.result())
                    report(len(results) + len(made))
        self.cache.put(kind, made)
        return results | made


def pickled(function: Callable[[str, bytes], Any], path: str, content: bytes) -> bytes:
    return pickle.dumps(function(path, content))


def _apply(function: Packer, files: Sequence[tuple[Key, bytes]]) -> dict[Key, bytes]:
    return {key: function(key[0], content) for key, content in files}
