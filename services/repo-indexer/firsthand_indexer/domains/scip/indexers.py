"""The SCIP indexers that can be configured, and how each is called.

Commands come only from the user's own config.toml, never from a repository's files.
"""

import json
import shlex
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from firsthand.errors import Refused, quoted
from firsthand_indexer.analysis.resolver.index import ancestors
from firsthand_indexer.snapshot.view import View


@dataclass(frozen=True)
class Settings:
    """`[scip]`. Each language's setting is its indexer's program; empty means none."""

    python: str = ""
    typescript: str = ""
    go: str = ""
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    quiet_seconds: float = 60.0
    timeout_seconds: float = 1800.0

    def __post_init__(self) -> None:
        if self.quiet_seconds < 0 or self.timeout_seconds <= 0:
            raise ValueError("scip.quiet_seconds must be 0 or more, and timeout_seconds above 0.")
        for language in self.options.keys() - INDEXERS.keys():
            raise ValueError(f"scip.options has {quoted(language)}; use {', '.join(INDEXERS)}.")


@dataclass(frozen=True)
class Indexer:
    install: str
    arguments: Callable[[View, Path], list[str]]  # Given a folder for files of its own.


def _python(view: View, scratch: Path) -> list[str]:
    # Without a version it asks git for one, and fails outside a repository.
    return ["index", ".", "--project-name", "firsthand-project", "--project-version", "0"]


def _typescript(view: View, scratch: Path) -> list[str]:
    configs = [path for path in view.files if path.rpartition("/")[2] == "tsconfig.json"]
    # Deepest first: a file is taken from the first project that holds it.
    projects = sorted(configs, key=lambda path: (-len(list(ancestors(path))), path))
    if projects:
        return ["index", "--no-progress-bar", *(f"./{path}" for path in projects)]
    # Its own --infer-tsconfig would write a file into the user's repository.
    scripts = [str(view.root / path) for path in sorted(files_of(view, "typescript"))]
    stand_in = scratch / "tsconfig.json"
    options = {"allowJs": True, "jsx": "preserve"}
    stand_in.write_text(json.dumps({"compilerOptions": options, "files": scripts}))
    return ["index", "--no-progress-bar", str(stand_in)]


INDEXERS = {
    "python": Indexer("npm install -g @sourcegraph/scip-python", _python),
    "typescript": Indexer("npm install -g @sourcegraph/scip-typescript", _typescript),
    "go": Indexer("go install github.com/scip-code/scip-go/cmd/scip-go@latest", lambda *_: []),
}


def files_of(view: View, language: str) -> dict[str, str]:
    """The digest of each file that is read as a language."""
    readings = ((path, each.reading) for path, each in view.snapshot.parsed.items())
    return {path: each.digest for path, each in readings if each.language == language}


def program(settings: Settings, language: str) -> list[str]:
    """The configured program by its full path, with any words that follow it."""
    given: str = getattr(settings, language)
    try:
        name, *rest = [given] if Path(given).is_file() else shlex.split(given)
    except (ValueError, OSError):
        name, rest = given, []
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    # A relative path would be looked for in whatever repository is being indexed.
    found = shutil.which(path) if path.is_absolute() or "/" not in name else None
    if found is None or not Path(found).is_absolute():
        raise Refused(
            f"The SCIP indexer for {language}, {quoted(name)}, was not found.",
            f"Install it ({INDEXERS[language].install}), or give its full path as "
            f"scip.{language} in config.toml.",
            reason="SCIP_INDEXER_MISSING",
        )
    return [found, *rest]
