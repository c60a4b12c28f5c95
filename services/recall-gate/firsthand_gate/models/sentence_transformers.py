"""The embedder, the reranker, the verifier and the reader, which run on this machine."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from firsthand.errors import Refused
from firsthand.messages.common import Progress
from firsthand_gate.models import calibration, download, network
from firsthand_gate.models.batching import Batcher
from firsthand_gate.models.network import Network, Role
from firsthand_gate.models.protocols import Inference, Models, Pair, Vector
from firsthand_gate.settings import Settings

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
    def __init__(
        self, name: str, model: Network, query_prefix: str | None, passage_prefix: str | None
    ) -> None:
        self._model, prompts = model, model.traits.prompts
        usual = (
            prompts.get("query") or "",
            prompts.get("document") or prompts.get("passage") or "",
        )
        usual = E5_PREFIXES if "e5-" in name and not any(usual) else usual
        self.query_prefix = usual[0] if query_prefix is None else query_prefix
        self.passage_prefix = usual[1] if passage_prefix is None else passage_prefix
        self.is_multilingual = model.vocabulary_size >= MULTILINGUAL_SIZE
        self._batched = Batcher(self._encode)
        probes = np.array(self.embed(UNRELATED))
        self.chance = float((probes @ probes.T)[np.triu_indices(len(probes), 1)].mean())

    def embed(self, texts: Sequence[str], *, as_query: bool = False) -> list[Vector]:
        prefix = self.query_prefix if as_query else self.passage_prefix
        return self._batched([prefix + text for text in texts])

    def _encode(self, texts: list[str]) -> list[Vector]:
        made = np.array(self._model.run(texts))
        vectors = made / np.linalg.norm(made, axis=1, keepdims=True)
        # Rounded as the cache rounds them, so that a restart changes no verdict.
        return list(vectors.astype(np.float16).astype(np.float32))


class LocalReranker:
    def __init__(self, model: Network) -> None:
        self._logits: Batcher[Pair, Vector] = Batcher(model.run)
        if len(model.traits.labels) != 1:
            raise ValueError("it does not give one score for a pair of texts")

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        return [row.item() for row in self._logits(pairs)]


class LocalVerifier:
    def __init__(self, model: Network) -> None:
        self._logits: Batcher[Pair, Vector] = Batcher(model.run)
        self._labels = {name: at for at, name in enumerate(model.traits.labels)}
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
    names = tuple(map(download.pinned, wanted.in_order))
    name = names[0]

    def opened(role: Role) -> Network:
        source = download.on_disk(name) or download.fetch(name, report)
        converting = Progress(activity=f"converting {name.partition('@')[0]}, which is done once")
        folder = network.converted(source, role, lambda: report(converting))
        report(Progress(activity="loading models"))
        return _network(folder, settings.threads)

    try:
        embedder = _embedder(name, opened("embedder"), wanted.query_prefix, wanted.passage_prefix)
        reranker = LocalReranker(opened("pairs")) if (name := names[1]) else None
        verifier = LocalVerifier(opened("pairs")) if (name := names[2]) else None
        reader = LocalReranker(opened("reader")) if (name := names[3]) else None
    # The hub, its HTTP client, the runtime and the tokenizers each fail in ways of their own.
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
        reader,
        space=f"{names[0]} {embedder.passage_prefix}".strip(),
        chance=embedder.chance,
        is_multilingual=embedder.is_multilingual or settings.multilingual,
        calibration=fitted,
        is_calibrated=are_same and not (wanted.query_prefix or wanted.passage_prefix),
    )


_network = lru_cache(maxsize=4)(Network)
_embedder = lru_cache(maxsize=1)(LocalEmbedder)
