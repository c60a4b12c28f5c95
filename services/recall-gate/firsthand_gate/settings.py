"""The `[gate]` table of config.toml."""

from dataclasses import dataclass
from pathlib import Path

from firsthand import config
from firsthand.messages.recall import Stakes

EMBEDDER = "ibm-granite/granite-embedding-small-english-r2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_EMBEDDER = "ibm-granite/granite-embedding-97m-multilingual-r2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
VERIFIER = "cross-encoder/nli-deberta-v3-xsmall"
READER = "deepset/tinyroberta-squad2"


@dataclass(frozen=True)
class Thresholds:
    strong: float
    """The least support for STRONG."""
    relevant: float
    """The least relevance for a lead."""

    def __post_init__(self) -> None:
        if not (0 <= self.strong <= 1 and 0 <= self.relevant <= 1):
            raise ValueError("gate's `strong` and `relevant` thresholds must be from 0 to 1.")


# `python -m bench.gate_fit` shifts each calibration so that it works best at these values.
@dataclass(frozen=True)
class Change(Thresholds):
    strong: float = 0.76
    relevant: float = 0.365


@dataclass(frozen=True)
class Research(Thresholds):
    strong: float = 0.50
    relevant: float = 0.30


@dataclass(frozen=True)
class ModelNames:
    """Each is a Hugging Face name, with `@REVISION` if wanted, or a folder. Empty means none."""

    embedder: str = ""
    reranker: str = ""
    verifier: str = ""
    reader: str = ""
    query_prefix: str | None = None
    passage_prefix: str | None = None

    @property
    def in_order(self) -> tuple[str, ...]:
        """As a calibration lists them."""
        return self.embedder, self.reranker, self.verifier, self.reader


@dataclass(frozen=True)
class Settings:
    multilingual: bool = False
    embedder: str | None = None
    quick_embedder: str = ""
    """From when there were two embedders. It stands for `embedder` if that is left out."""
    reranker: str | None = None
    verifier: str = VERIFIER
    reader: str = READER
    query_prefix: str | None = None
    passage_prefix: str | None = None
    judge: bool = False
    threads: int = 1
    change: Change = Change()
    research: Research = Research()

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise ValueError("gate.threads must be 1 or more.")

    def thresholds(self, stakes: Stakes) -> Thresholds:
        return self.research if stakes is Stakes.RESEARCH else self.change

    @property
    def model_names(self) -> ModelNames:
        """With no embedder there are no models at all."""
        if self.embedder == "":
            return ModelNames()
        usual = MULTILINGUAL_EMBEDDER if self.multilingual else EMBEDDER
        embedder = self.embedder or self.quick_embedder or usual
        is_multilingual = self.multilingual or "multilingual" in embedder.lower()
        reranker = MULTILINGUAL_RERANKER if is_multilingual else RERANKER
        return ModelNames(
            embedder,
            reranker if self.reranker is None else self.reranker,
            self.verifier,
            self.reader,
            self.query_prefix,
            self.passage_prefix,
        )


def read(home: Path) -> Settings:
    return config.table(home, "gate", Settings)
