"""The `[extraction]` table."""

from dataclasses import dataclass
from pathlib import Path

from firsthand import config, model_api


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    daily_tokens: int = model_api.DAILY_TOKENS
    prompt: str = "full"
    patterns: bool | None = None

    def __post_init__(self) -> None:
        if self.daily_tokens < 0:
            raise ValueError("extraction.daily_tokens must be 0 or more.")
        if self.prompt not in ("full", "short"):
            raise ValueError('extraction.prompt must be "full" or "short".')


def read(home: Path) -> Settings:
    return config.table(home, "extraction", Settings)


def uses_patterns(home: Path) -> bool:
    """By default they give way to a capable model. A small one misses much of what they find."""
    settings = read(home)
    if settings.patterns is not None:
        return settings.patterns
    has_model = settings.enabled and config.table(home, "model", model_api.Settings).name
    return not has_model or settings.prompt == "short"
