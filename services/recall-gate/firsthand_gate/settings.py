"""The `[gate]` table of config.toml."""

from dataclasses import dataclass
from pathlib import Path

from firsthand import config
from firsthand.messages.recall import Stakes

EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
QUICK_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
VERIFIER = "cross-encoder/nli-deberta-v3-xsmall"


@dataclass(frozen=True)
class Thresholds:
    strong: float
    """The least support for STRONG."""
    relevant: float
    """The least relevance for a lead."""

    def __post_init__(self) -> None:
        if not (0 <= self.strong <= 1 and 0 <= self.relevant <= 1):
            raise ValueError("gate's `strong` and `relevant` thresholds must be from 0 to 1.")


# Both were chosen on the sets that `python -m bench.gate_fit` fits on.
@dataclass(frozen=True)
class Change(Thresholds):
    strong: float = 0.76
    relevant: float = 0.365


@dataclass(frozen=True)
class Research(Thresholds):
    strong: float = 0.50
    relevant: float = 0.30


@dataclass(frozen=True)
class Settings:
    embedder: str = EMBEDDER
    quick_embedder: str = ""
    verifier: str = VERIFIER
    threads: int = 1
    change: Change = Change()
    research: Research = Research()

    def __post_init__(self) -> None:
        if self.threads < 1:
            raise ValueError("gate.threads must be 1 or more.")

    def thresholds(self, stakes: Stakes) -> Thresholds:
        return self.research if stakes is Stakes.RESEARCH else self.change

    @property
    def model_names(self) -> tuple[str, str, str]:
        """Quick embedder, embedder, verifier. With no embedder there are no models at all."""
        if not self.embedder:
            return "", "", ""
        # An English first stage would hide from a multilingual embedder what it could find.
        fitting = QUICK_EMBEDDER if self.embedder == EMBEDDER else self.embedder
        return self.quick_embedder or fitting, self.embedder, self.verifier


def read(home: Path) -> Settings:
    return config.table(home, "gate", Settings)
