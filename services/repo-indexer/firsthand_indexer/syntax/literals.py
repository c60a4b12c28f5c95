"""The text of syntax nodes, and of the string literals of any grammar."""

import re
from collections.abc import Iterator

from tree_sitter import Node

_CONTENT = re.compile(r".*(_content|_fragment)|nowdoc_string|escape_sequence")
_DELIMITER = re.compile(r".*(_start|_end|_beginning|_quote|_brace|_delimiter)|comment")
_WRAPPER = re.compile(r".*string.*|(here|now)doc.*")
_ESCAPE = re.compile(r"\\(['\"`\\ntr\n])")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\n", "\n": ""}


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
