"""Keeps the models' outputs in a file, so that fitting again costs no model passes."""

import hashlib
import json
import sqlite3
from dataclasses import astuple
from functools import cached_property
from types import SimpleNamespace

import numpy as np

from firsthand_gate.models import calibration, download, sentence_transformers
from firsthand_gate.models.protocols import Inference, Models


class Memo:
    """Stands in for the models, which it loads only when it lacks an output."""

    def __init__(self, settings, path):
        self._settings, self._names = settings, settings.model_names
        self._file = sqlite3.connect(path, timeout=60)
        self._file.execute("PRAGMA journal_mode = WAL")
        self._file.execute("PRAGMA synchronous = OFF")
        self._file.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB)")

    @cached_property
    def _real(self):
        return sentence_transformers.load(self._settings)

    def models(self) -> Models:
        embedder, reranker, verifier, reader = self._names.in_order
        [(chance, is_multilingual)] = self._outputs(
            f"{embedder} traits", [""], lambda _: [(self._real.chance, self._real.is_multilingual)]
        )
        return Models(
            self,
            self._scorer("reranker") if reranker else None,
            self if verifier else None,
            self._scorer("reader") if reader else None,
            space=embedder,
            chance=float(chance),
            is_multilingual=bool(is_multilingual),
            calibration=calibration.nearest((download.pinned(embedder),)),
            is_calibrated=True,
        )

    def embed(self, texts, *, as_query=False):
        def run(missing):
            return self._real.embedder.embed(missing, as_query=as_query)

        return self._outputs(self._names.embedder + " query" * as_query, texts, run)

    def _scorer(self, job):
        def run(missing):
            return getattr(self._real, job).score(missing)

        def score(pairs):
            return [row.item() for row in self._outputs(getattr(self._names, job), pairs, run)]

        return SimpleNamespace(score=score)

    def infer(self, pairs):
        def run(missing):
            return list(map(astuple, self._real.verifier.infer(missing)))

        return [Inference(*row.tolist()) for row in self._outputs(self._names.verifier, pairs, run)]

    def _outputs(self, model, inputs, run):
        def key(given):
            return hashlib.blake2b(json.dumps([model, given]).encode(), digest_size=16).digest()

        def kept(given):
            query = "SELECT value FROM outputs WHERE key = ?"
            return self._file.execute(query, (key(given),)).fetchone()

        if missing := [each for each in inputs if not kept(each)]:
            made = [np.asarray(each, np.float32).tobytes() for each in run(missing)]
            with self._file:
                rows = zip(map(key, missing), made, strict=True)
                self._file.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", rows)
        return [np.frombuffer(kept(each)[0], np.float32) for each in inputs]
