"""The name that a manifest publishes, and the names that it may depend on."""

import re
from typing import NamedTuple

from firsthand_indexer.model.packages import Package, spelling
from firsthand_indexer.syntax.text import source_of

_SCRIPTS = ".ts .tsx .js .jsx .mts .cts .mjs .cjs .vue .svelte"
_IN_TABLE = r"""(?ms)^\[(?:project|tool\.poetry|package)\](?:(?!^\[).)*?^name\s*=\s*["']([^"']+)"""
_JSON_NAME = r'(?s)\A\s*\{(?:[^{}]|\{[^{}]*\})*?"name"\s*:\s*"([^"]+)"'
# A pattern for the file's name, one for the published name in its text, and its code's extensions.
# Without a pattern for the name, the file only lists dependencies.
_MANIFESTS = (
    (r"package\.json", _JSON_NAME, _SCRIPTS),
    (r"composer\.json", _JSON_NAME, ".php"),
    (r"pyproject\.toml", _IN_TABLE, ".py"),
    (r"setup\.(?:py|cfg)", r"""(?m)(?:^|[(,])\s*name\s*=\s*["']?([\w.-]+)""", ".py"),
    (r"Cargo\.toml", _IN_TABLE, ".rs"),
    (r"go\.mod", r"(?m)^module\s+(\S+)", ".go"),
    (r".*\.gemspec", r"""\.name\s*=\s*["']([^"']+)""", ".rb"),
    (
        r"pom\.xml",
        r"(?s)(?:<parent>.*?</parent>.*?|\A(?:(?!<parent>).)*?)<artifactId>([^<]+)",
        ".java .kt",
    ),
    (r"settings\.gradle(?:\.kts)?", r"""rootProject\.name\s*=\s*["']([^"']+)""", ".java .kt"),
    (r".*\.csproj", r"<PackageId>([^<]+)|$", ".cs"),
    (
        r"requirements[^/]*\.(?:txt|in)|Pipfile|Gemfile|build\.gradle(?:\.kts)?|libs\.versions\.toml",
        "",
        "",
    ),
)
PATHS = re.compile(rf"(?:^|/)(?:{'|'.join(each[0] for each in _MANIFESTS)})$")


class Manifest(NamedTuple):
    published: Package | None
    words: frozenset[str]
    """Every word that could be a dependency's name. Imports show whether it is used."""


def read(path: str, content: bytes) -> Manifest:
    text, name = source_of(content).decode(), path.rpartition("/")[2]
    _, pattern, extensions = next(each for each in _MANIFESTS if re.fullmatch(each[0], name))
    published = None
    if pattern and (found := re.search(pattern, text)):
        own = found[1] or name.rpartition(".")[0]
        published = Package(own, tuple(extensions.split()), path.removesuffix(name))
    return Manifest(published, frozenset(map(spelling, re.findall(r"[@\w][\w./-]*", text))))
