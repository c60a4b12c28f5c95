"""The local models. Only this module imports torch, and only when it loads them."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from firsthand.errors import Refused
from firsthand.messages.common import Progress
from firsthand_gate.models import calibration, download
from firsthand_gate.models.batching import Batcher
from firsthand_gate.models.protocols import Inference, Models, Pair, Vector
from firsthand_gate.settings import Settings

# The cost of a pass grows with its length, and a passage seldom needs more.
MOST_TOKENS = 256
BATCH = 8
# torch compiles a kernel for each size of input, and keeps it. Padding makes the sizes few.
PADDING = {"text": {"pad_to_multiple_of": 16}}
# English word lists have 30,000 to 50,000 entries, and multilingual ones over 100,000.
MULTILINGUAL_SIZE = 100_000
# The E5 family needs these, and unlike later models does not declare them.
E5_PREFIXES = ("query: ", "passage: ")
# Their mean cosine is what the embedder gives by chance.
UNRELATED = (
    "The build fails when the cache folder is missing.",
    "Customers in Norway are invoiced every quarter.",
    "Why does the search page load so slowly?",
    "Rotate the signing key before the certificate expires.",
    "Our designer prefers rounded buttons.",
    "The sensor reports its temperature twice a minute.",
    "TypeError: cannot unpack a value of type None",
    "Standup has moved to half past nine.",
)


class LocalEmbedder:
    def __init__(self, folder: Path, query_prefix: str | None, passage_prefix: str | None) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(str(folder), **_options()).eval()
        self._model.max_seq_length = min(self._model.max_seq_length or MOST_TOKENS, MOST_TOKENS)
        prompts = self._model.prompts
        usual = (
            prompts.get("query") or "",
            prompts.get("document") or prompts.get("passage") or "",
        )
        usual = E5_PREFIXES if "e5-" in str(folder) and not any(usual) else usual
        self.query_prefix = usual[0] if query_prefix is None else query_prefix
        self.passage_prefix = usual[1] if passage_prefix is None else passage_prefix
        self.is_multilingual = len(self._model.tokenizer) >= MULTILINGUAL_SIZE
        self._batched = Batcher(self._encode)
        probes = np.array(self.embed(UNRELATED))
        self.chance = float((probes @ probes.T)[np.triu_indices(len(probes), 1)].mean())

    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> list[Vector]:
        prefix = self.query_prefix if as_query else self.passage_prefix
        return self._batched([prefix + text for text in texts])

    def _encode(self, texts: list[str]) -> list[Vector]:
        made = np.array(_run(self._model, texts, "sentence_embedding"))
        vectors = made / np.linalg.norm(made, axis=1, keepdims=True)
        # Rounded as the cache rounds them, so that a restart changes no verdict.
        return list(vectors.astype(np.float16).astype(np.float32))


class _PairModel:
    def __init__(self, folder: Path) -> None:
        from sentence_transformers import CrossEncoder

        self._model: Any = CrossEncoder(str(folder), max_length=MOST_TOKENS, **_options()).eval()
        _keep_position_tables(self._model)
        self._logits: Batcher[Pair, Vector] = Batcher(partial(_run, self._model, output="scores"))


class LocalReranker(_PairModel):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        if self._model.config.num_labels != 1:
            raise ValueError("it does not give one score for a pair of texts")

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [row.item() for row in self._logits(pairs)]


class LocalVerifier(_PairModel):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._labels = {name.lower(): at for at, name in self._model.config.id2label.items()}
        if not self._labels.keys() >= {"entailment", "contradiction", "neutral"}:
            raise ValueError("it does not answer entailment, contradiction or neutral")

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        yes, no, neutral = (self._labels[n] for n in ("entailment", "contradiction", "neutral"))
        return [
            Inference(float(row[yes] - row[neutral]), float(row[no] - row[neutral]))
            for row in self._logits(pairs)
        ]


def load(settings: Settings, report: Callable[[Progress], None] = lambda _: None) -> Models:
    wanted = settings.model_names
    names = tuple(map(download.pinned, (wanted.embedder, wanted.reranker, wanted.verifier)))
    name = names[0]
    try:
        folders = {}
        for name in filter(None, names):
            folders[name] = download.on_disk(name) or download.fetch(name, report)
        report(Progress(activity="loading models"))
        _start_torch(settings.threads)
        embedder = _embedder(folders[name := names[0]], wanted.query_prefix, wanted.passage_prefix)
        reranker = _reranker(folders[name]) if (name := names[1]) else None
        verifier = _verifier(folders[name]) if (name := names[2]) else None
    # The hub, its HTTP client, torch and the tokenizers each fail in ways of their own.
    except Exception as error:
        said = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
        raise Refused(
            f"The model {name} cannot be loaded ({said}).",
            "Check the network and [gate] in config.toml.",
            reason="MODEL_UNAVAILABLE",
        ) from error
    fitted = calibration.nearest(names)
    are_same = all(ours in ("", theirs) for ours, theirs in zip(names, fitted.models, strict=True))
    return Models(
        embedder,
        reranker,
        verifier,
        space=f"{names[0]} {embedder.passage_prefix}".strip(),
        chance=embedder.chance,
        is_multilingual=embedder.is_multilingual or settings.multilingual,
        calibration=fitted,
        is_calibrated=are_same and not (wanted.query_prefix or wanted.passage_prefix),
    )


def _run(model: Any, inputs: Sequence[str | Pair], output: str) -> list[Vector]:
    """As `encode` and `predict` do, without their walk over every layer on each call."""
    import torch

    order = sorted(range(len(inputs)), key=lambda at: len("".join(inputs[at])))
    results: dict[int, Vector] = {}
    with torch.inference_mode():
        for start in range(0, len(order), BATCH):
            batch = order[start : start + BATCH]
            features = model.preprocess([inputs[at] for at in batch], processing_kwargs=PADDING)
            results.update(zip(batch, model(features)[output].float().numpy(), strict=True))
    return [results[at] for at in range(len(inputs))]


def _keep_position_tables(model: Any) -> None:
    """DeBERTa projects its whole table of positions on every call, which is half of its time."""
    import torch

    def forward(project: Any, last: list[Any], given: Any) -> Any:
        if given.shape[1] <= MOST_TOKENS:
            return project(given)
        # Longer than any text, so it is the table.
        if not (last and torch.equal(given[0, :2], last[0])):
            last[:] = given[0, :2].clone(), project(given)
        return last[1]

    for name, layer in model.named_modules():
        if name.endswith(("query_proj", "key_proj")):
            layer.forward = partial(forward, layer.forward, [])


def _options() -> dict[str, Any]:
    """bfloat16 is over twice as fast where the processor has it, and far slower elsewhere."""
    import torch

    has = torch.cpu.get_capabilities()
    is_native = has.get("avx512_bf16") or has.get("amx_bf16")
    return {"device": "cpu", "model_kwargs": {"dtype": "bfloat16" if is_native else "float32"}}


def _start_torch(threads: int) -> None:
    import torch
    from transformers.utils import logging

    torch.set_num_threads(threads)
    logging.disable_progress_bar()
    logging.set_verbosity_error()


_embedder = lru_cache(maxsize=1)(LocalEmbedder)
_reranker = lru_cache(maxsize=1)(LocalReranker)
_verifier = lru_cache(maxsize=1)(LocalVerifier)
