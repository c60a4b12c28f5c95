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
    """By default only while no model extracts, or each lesson would come to review twice."""
    settings = read(home)
    if settings.patterns is not None:
        return settings.patterns
    return not (settings.enabled and config.table(home, "model", model_api.Settings).name)
