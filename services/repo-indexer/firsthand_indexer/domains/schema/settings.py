"""`[schema]` in config.toml."""

from dataclasses import dataclass, field
from pathlib import Path

from firsthand import config

MAX_TIMEOUT_SECONDS = 25


@dataclass(frozen=True)
class Database:
    url: str = field(repr=False)
    repo: str = ""
    """The folder whose every `schema` request reads it. Without one, it is read when named."""


@dataclass(frozen=True)
class Settings:
    databases: dict[str, Database] = field(default_factory=dict)
    timeout_seconds: int = 5
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= self.timeout_seconds <= MAX_TIMEOUT_SECONDS:
            raise ValueError(f"schema.timeout_seconds must be from 1 to {MAX_TIMEOUT_SECONDS}.")

    def databases_of(self, root: Path) -> list[str]:
        return [
            name
            for name, database in self.databases.items()
            if database.repo and Path(database.repo).expanduser().resolve().is_relative_to(root)
        ]


def load(home: Path) -> Settings:
    return config.table(home, "schema", Settings)
