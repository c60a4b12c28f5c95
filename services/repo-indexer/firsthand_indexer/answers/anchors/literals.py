"""Strings and numbers by their value, whichever way they are spelt."""

import re
from collections.abc import Iterator

from tree_sitter import Node

STRINGS = frozenset(
    {
        "string",
        "concatenated_string",
        "template_string",
        "encapsed_string",
        "interpreted_string_literal",
        "raw_string_literal",
    }
)
NUMBERS = frozenset(
    {"integer", "float", "number", "int_literal", "float_literal", "integer_literal"}
    | {"number_literal", "hex_integer_literal", "decimal_integer_literal", "real_literal"}
)

_TEXT_PARTS = re.compile(r"string_|escape_|.*_content$")
_OPENING = re.compile(rb"([A-Za-z]{0,2})(#*)('''|\"\"\"|['\"`])")
_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"\n": b""} | {
    bytes([each]): bytes([each]) for each in b"\\'\"`$"
}
# Languages in which single quotes keep a backslash as it is, but for `\\` and `\'`.
_PLAIN_SINGLE_QUOTES = frozenset({"php", "ruby"})


def number(text: bytes) -> bytes:
    text = text.lower().replace(b"_", b"")
    if re.fullmatch(rb"(\d+\.\d*|\.\d+)(e[+-]?\d+)?|\d+e[+-]?\d+", text):
        return repr(float(text)).encode()
    return text


def heredoc(text: bytes) -> bytes:
    """PHP takes the indentation of the closing word off every line."""
    opening, *lines, closing = text.split(b"\n") if b"\n" in text else (text, b"")
    indentation = closing.removesuffix(closing.lstrip())
    mark = b"'" if b"'" in opening else b'"'
    return mark + b"\n".join(line.removeprefix(indentation) for line in lines)


def string(node: Node, source: bytes, language: str) -> Iterator[bytes | Node]:
    """A string's text, between the nodes that are interpolated into it."""
    text = b""
    literals = node.named_children if node.type == "concatenated_string" else [node]
    for piece in (each for one in literals for each in _pieces(one, source, language)):
        if isinstance(piece, bytes):
            text += piece
        else:
            yield from (text, piece)
            text = b""
    yield text


def _pieces(node: Node, source: bytes, language: str) -> Iterator[bytes | Node]:
    if node.type == "comment":
        return
    opening = _OPENING.match(source, node.start_byte, node.end_byte)
    if opening is None:
        yield source[node.start_byte : node.end_byte]
        return
    prefix, hashes, quote = opening[1].lower(), opening[2], opening[3]
    if quote not in source[opening.end() : node.end_byte]:
        quote = quote[:1]
    is_raw = b"r" in prefix or node.type == "raw_string_literal"

    def value(text: bytes) -> bytes:
        if b"f" in prefix:
            text = text.replace(b"{{", b"{").replace(b"}}", b"}")
        if quote == b"'" and language in _PLAIN_SINGLE_QUOTES:
            return re.sub(rb"\\([\\'])", rb"\1", text)
        return text if is_raw else _ESCAPE.sub(_unescaped, text)

    if b"b" in prefix:
        yield b"\0b"
    position = opening.start(3) + len(quote)
    for child in node.named_children:
        if not _TEXT_PARTS.match(child.type):
            yield from (value(source[position : child.start_byte]), child)
            position = child.end_byte
    yield value(source[position : node.end_byte - len(quote) - len(hashes)])


def _unescaped(escape: re.Match[bytes]) -> bytes:
    letters = escape[1]
    if len(letters) > 1:
        return b"\0" + letters.lower()
    # The rarer escapes are marked and not decoded; before other letters a backslash is itself.
    return _ESCAPES.get(letters, b"\0" + letters if letters in b"abefvNu01234567" else escape[0])
