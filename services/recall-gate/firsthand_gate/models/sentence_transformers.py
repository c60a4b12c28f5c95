"""The embedders and the verifier. Only this module imports torch, and only when it loads them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import regex

from firsthand.errors import Refused
from firsthand.messages.common import Progress
from firsthand_gate.models import download
from firsthand_gate.models.protocols import Vector
from firsthand_gate.models.vocabulary import Vocabulary
from firsthand_gate.settings import Settings

# The cost of a pass grows with its length, and a passage seldom needs more.
MOST_TOKENS = 256
BATCH = 16
LATIN = regex.compile(r"\p{Latin}")
OTHER_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
# An English model reads other scripts as unknown signs, so all such texts look alike to it.
MOST_UNREAD_SHARE = 0.2


class Embedder:
    def __init__(self, name: str, folder: Path) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = name
        self._model = SentenceTransformer(str(folder), device="cpu").eval()
        self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        _speed_up(self._model)
        self.vocabulary = Vocabulary(self._model.tokenizer.get_vocab())
        # A tokenizer serves one thread at a time.
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        with self._lock:
            vectors = self._model.encode(
                list(texts), batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False
            )
        # Rounded as the cache rounds them, so that a restart changes no verdict.
        return list(vectors.astype(np.float16).astype(np.float32))

    def reads(self, text: str) -> bool:
        if text.isascii():
            return True
        other, latin = len(OTHER_LETTER.findall(text)), len(LATIN.findall(text))
        return self.vocabulary.is_multilingual or other <= MOST_UNREAD_SHARE * (other + latin)


@dataclass(frozen=True)
class Inference:
    """Log-odds against the two texts being merely compatible."""

    entailment: float
    contradiction: float


class Verifier:
    def __init__(self, folder: Path) -> None:
        from sentence_transformers import CrossEncoder

        self._model: Any = CrossEncoder(str(folder), device="cpu", max_length=MOST_TOKENS).eval()
        _speed_up(self._model)
        self._labels = {name.lower(): at for at, name in self._model.config.id2label.items()}
        if not self._labels.keys() >= {"entailment", "contradiction", "neutral"}:
            raise ValueError("it does not answer entailment, contradiction or neutral")
        self._lock = threading.Lock()

    def infer(self, premise: str, hypothesis: str) -> Inference:
        with self._lock:
            [logits] = self._model.predict([(premise, hypothesis)], show_progress_bar=False)
        score = {name: float(logits[at]) for name, at in self._labels.items()}
        return Inference(
            entailment=score["entailment"] - score["neutral"],
            contradiction=score["contradiction"] - score["neutral"],
        )


@dataclass(frozen=True)
class Models:
    quick: Embedder
    """Embeds everything, and finds the pool."""
    careful: Embedder
    """Reranks the shortlist."""
    verifier: Verifier | None


def load(settings: Settings, report: Callable[[Progress], None] = lambda _: None) -> Models:
    quick, careful, verifier = settings.model_names
    name = quick
    try:
        folders = {}
        for name in filter(None, settings.model_names):
            folders[name] = download.on_disk(name) or download.fetch(name, report)
        report(Progress(activity="loading models"))
        _start_torch(settings.threads)
        embedders = {}
        for name in (quick, careful):
            embedders[name] = _embedder(name, folders[name])
        name = verifier
        return Models(
            embedders[quick], embedders[careful], _verifier(folders[name]) if name else None
        )
    # The hub, its HTTP client, torch and the tokenizers each fail in ways of their own.
    except Exception as error:
        said = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
        raise Refused(
            f"The model {name} cannot be loaded ({said}).",
            "Check the network and [gate] in config.toml.",
            reason="MODEL_UNAVAILABLE",
        ) from error


def _speed_up(model: Any) -> None:
    """Changes how linear layers compute, and not what."""
    import torch

    def multiply(layer: Any, given: Any) -> Any:
        # With a query's few tokens, (W xᵀ)ᵀ is a quarter faster than x Wᵀ.
        product = layer.weight @ given.reshape(-1, layer.in_features).T
        return (product.T + layer.bias).contiguous().view(*given.shape[:-1], layer.out_features)

    def forward(layer: Any, last: list[Any], given: Any) -> Any:
        if given.dim() < 3 or given.shape[1] <= MOST_TOKENS:
            return multiply(layer, given)
        # Longer than any text: DeBERTa's table of positions, which it projects on every call.
        if not (last and torch.equal(given, last[0])):
            last[:] = given, multiply(layer, given)
        return last[1]

    for layer in model.modules():
        if type(layer) is torch.nn.Linear and layer.bias is not None:
            layer.forward = partial(forward, layer, [])


def _start_torch(threads: int) -> None:
    import torch
    from transformers.utils import logging

    torch.set_num_threads(threads)
    logging.disable_progress_bar()
    logging.set_verbosity_error()


_embedder = lru_cache(maxsize=2)(Embedder)
_verifier = lru_cache(maxsize=1)(Verifier)
