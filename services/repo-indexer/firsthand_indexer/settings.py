"""`[index]` in config.toml."""

import os
from dataclasses import dataclass
from pathlib import Path

from firsthand import config

# Each worker that resolves holds every file's facts, so more cost memory and gain little.
MOST_DEFAULT_WORKERS = 8


@dataclass(frozen=True)
class Settings:
    exclude: tuple[str, ...] = ()
    """Patterns, as in .gitignore, that leave out even tracked files."""
    workers: int = 0
    """0 means one for each core."""
    watch: str = "events"
    """`scan` looks at every file before each answer, for file systems that send no events."""
    quiet_seconds: float = 2.0
    idle_minutes: float = 60.0
    keep_days: float = 30.0

    def __post_init__(self) -> None:
        if self.watch not in ("events", "scan"):
            raise ValueError('index.watch must be "events" or "scan".')
        if self.workers < 0 or self.quiet_seconds < 0:
            raise ValueError("index.workers and index.quiet_seconds must not be negative.")
        if self.idle_minutes <= 0 or self.keep_days <= 0:
            raise ValueError("index.idle_minutes and index.keep_days must be above 0.")

    @property
    def worker_count(self) -> int:
        return self.workers or min(_cores(), MOST_DEFAULT_WORKERS)


def read(home: Path) -> Settings:
    return config.table(home, "index", Settings)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
