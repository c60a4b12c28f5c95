"""`[proxy]` in config.toml."""

from dataclasses import dataclass
from pathlib import Path

from firsthand import config

MAX_BODY_BYTES = 1024 * 1024
MAX_KEEP_MINUTES = 24 * 60


@dataclass(frozen=True)
class Settings:
    keep_minutes: float = 30.0
    body_bytes: int = 64 * 1024
    secret_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.keep_minutes <= MAX_KEEP_MINUTES:
            raise ValueError(f"proxy.keep_minutes must be above 0 and at most {MAX_KEEP_MINUTES}.")
        if not 0 <= self.body_bytes <= MAX_BODY_BYTES:
            raise ValueError(f"proxy.body_bytes must be from 0 to {MAX_BODY_BYTES}.")


def load(home: Path) -> Settings:
    return config.table(home, "proxy", Settings)
