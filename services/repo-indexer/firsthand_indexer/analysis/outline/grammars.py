"""Syntax trees, and the text of the string literals in them."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser

from firsthand_indexer.analysis.parsing import MAX_SOURCE_BYTES
from firsthand_indexer.syntax.text import decode

# The package `tree_sitter_*`, its function, and the extensions that it reads.
_GRAMMARS = (
    ("python", "language", "py pyw"),
    ("javascript", "language", "js jsx mjs cjs"),
    ("typescript", "language_typescript", "ts mts cts"),
    ("typescript", "language_tsx", "tsx"),
    ("go", "language", "go"),
    ("php", "language_php", "php"),
    ("java", "language", "java"),
    ("c_sharp", "language", "cs"),
    ("ruby", "language", "rb"),
    ("rust", "language", "rs"),
    ("c", "language", "c"),
    ("cpp", "language", "cc cpp cxx h hpp"),
)
_BY_EXTENSION = {
    extension: (package, function)
    for package, function, extensions in _GRAMMARS
    for extension in extensions.split()
}

_CONTENT = re.compile(r".*(_content|_fragment)|nowdoc_string|escape_sequence")
_DELIMITER = re.compile(r".*(_start|_end|_beginning|_quote|_brace|_delimiter)|comment")
_WRAPPER = re.compile(r".*string.*|(here|now)doc.*")
_ESCAPE = re.compile(r"\\(['\"`\\ntr\n])")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\n", "\n": ""}


def language_name(path: str) -> str:
    return _BY_EXTENSION.get(_extension(path), ("",))[0]


def source_of(content: bytes) -> bytes:
    """UTF-8 with the lines that the code graph counts; empty for a file that it skips."""
    if len(content) > MAX_SOURCE_BYTES:
        return b""
    return (decode(content) or "").encode(errors="replace")


def parse(path: str, source: bytes) -> Node:
    return Parser(_language(*_BY_EXTENSION[_extension(path)])).parse(source).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def is_string(node: Node) -> bool:
    is_part = _CONTENT.fullmatch(node.type) or _DELIMITER.fullmatch(node.type)
    return bool(_WRAPPER.fullmatch(node.type)) and not is_part


def pieces(string: Node) -> Iterator[str | Node]:
    """A string literal's runs of text, and between them the nodes that it interpolates."""
    if not string.named_children:
        yield text(string).lstrip("@")[1:-1]
    raw = "raw" in string.type or text(string)[:1] in "rR"
    for child in string.named_children:
        if _CONTENT.fullmatch(child.type):
            # PHP gives a heredoc's lines without their ends.
            ending = "\n" if "doc" in string.type and _ends_line(child) else ""
            yield (text(child) if raw else _unescaped(text(child))) + ending
        elif is_string(child):
            yield from pieces(child)
        elif not _DELIMITER.fullmatch(child.type):
            yield child


def _ends_line(node: Node) -> bool:
    following = node.next_named_sibling
    return following is None or following.start_point.row > node.end_point.row


def _unescaped(spelt: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), spelt)


def _extension(path: str) -> str:
    return path.rpartition(".")[2].lower()


@cache
def _language(package: str, function: str) -> Language:
    return Language(getattr(import_module(f"tree_sitter_{package}"), function)())
