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

# In a configured command, where the index must be written. Such a command is run as it stands.
OUTPUT = "{output}"


@dataclass(frozen=True)
class Settings:
    """`[scip]`. Each language's setting is its indexer's program; empty means none."""

    python: str = ""
    typescript: str = ""
    go: str = ""
    rust: str = ""
    java: str = ""  # Kotlin too.
    csharp: str = ""
    ruby: str = ""
    c: str = ""  # C++ too.
    php: str = ""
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
    # Fixed, or worked out from the work tree and a folder for files of its own.
    arguments: tuple[str, ...] | Callable[[View, Path], list[str]] = ()
    output_option: str = "--output"  # Empty if it has none, so that its command must say where.
    also_reads: tuple[str, ...] = ()  # Other languages.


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


def _ruby(view: View, scratch: Path) -> list[str]:
    # Sorbet's configuration names the folders itself.
    folders = [] if "sorbet/config" in view.files else ["."]
    return ["--gem-metadata", "firsthand-project@0", *folders]


INDEXERS = {
    "python": Indexer("npm install -g @sourcegraph/scip-python", _python),
    "typescript": Indexer("npm install -g @sourcegraph/scip-typescript", _typescript),
    "go": Indexer("go install github.com/scip-code/scip-go/cmd/scip-go@latest"),
    "rust": Indexer("rustup component add rust-analyzer", ("scip", ".")),
    "java": Indexer("scip-java, from its releases", ("index",), also_reads=("kotlin",)),
    "csharp": Indexer("dotnet tool install --global scip-dotnet", ("index",)),
    "ruby": Indexer("scip-ruby, from its releases", _ruby, "--index-file"),
    "c": Indexer(
        "scip-clang, from its releases",
        ("--compdb-path", "compile_commands.json"),
        "--index-output-path",
        also_reads=("cpp",),
    ),
    "php": Indexer("composer require --dev davidrjenni/scip-php", output_option=""),
}


def files_of(view: View, language: str) -> dict[str, str]:
    """The digest of each file that a language's indexer reads."""
    languages = (language, *INDEXERS[language].also_reads)
    readings = ((path, each.reading) for path, each in view.snapshot.parsed.items())
    return {path: each.digest for path, each in readings if each.language in languages}


def command(settings: Settings, language: str, view: View, output: Path) -> list[str]:
    """The whole command that writes a language's index to a path."""
    indexer, program = INDEXERS[language], _program(settings, language)
    options = settings.options.get(language, ())
    if any(OUTPUT in word for word in (*program, *options)):
        return [word.replace(OUTPUT, str(output)) for word in (*program, *options)]
    if not indexer.output_option:
        raise Refused(
            f"scip.{language} does not say where its index is to be written.",
            f"Give a command with {OUTPUT} in place of that path.",
            reason="SCIP_OUTPUT_MISSING",
        )
    arguments = indexer.arguments
    own = arguments(view, output.parent) if callable(arguments) else arguments
    return [*program, *own, *options, indexer.output_option, str(output)]


def _program(settings: Settings, language: str) -> list[str]:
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
