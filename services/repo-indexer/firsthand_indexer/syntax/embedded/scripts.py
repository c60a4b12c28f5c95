"""Scripts whose language only their first line tells, as `#!/usr/bin/env python3` does."""

import re

from firsthand_indexer.syntax.grammars import grammar_name

from .excerpt import Excerpt

# An extension that each interpreter's files have, when they have one.
_INTERPRETERS = {
    b"python": ".py",
    b"pypy": ".py",
    b"uv": ".py",
    b"node": ".js",
    b"nodejs": ".js",
    b"zx": ".js",
    b"bun": ".ts",
    b"deno": ".ts",
    b"ts-node": ".ts",
    b"tsx": ".ts",
    b"ruby": ".rb",
    b"php": ".php",
}
_SHEBANG = re.compile(
    rb"(?:\xef\xbb\xbf)?#![ \t]*(?:\S*/)?(?:env(?:[ \t]+(?:-\S+|\w+=\S*|npx))*[ \t]+)?"
    rb"([a-z-]+)[\d.]*(?!\S)"
)


def has_no_extension(path: str) -> bool:
    return "." not in path.rpartition("/")[2]


def extension_of(path: str, content: bytes) -> str:
    """A file's extension with its dot, or the one that its interpreter's files have."""
    if not has_no_extension(path):
        return "." + path.rpartition(".")[2].lower()
    found = _SHEBANG.match(content)
    return _INTERPRETERS.get(found[1], "") if found else ""


def script(path: str, source: bytes) -> Excerpt:
    excerpt = Excerpt(source, grammar_name(extension_of(path, source)))
    excerpt.copy(0, len(source))
    return excerpt
