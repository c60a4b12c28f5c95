"""The grammars, and valid syntax that they do not know yet."""

from __future__ import annotations

import re

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from firsthand_indexer.analysis.extract.builder import FactsBuilder

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_TYPESCRIPT = Language(tree_sitter_typescript.language_typescript())
_TSX = Language(tree_sitter_typescript.language_tsx())
GRAMMARS = {
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    ".tsx": _TSX,
}

# Each pattern's group is overwritten with as many spaces, so that every position stays.
_UNKNOWN_WORDS = (
    re.compile(rb"\bexport (type) \*"),
    re.compile(rb"\bimport (defer) \*"),
    # Variance, as in `<in out T>`, perhaps after a comment.
    re.compile(
        rb"(?:[<,]|\*/|^)\s*((?:in out|in|out)) [A-Z]\w*(?: extends| =|,|>|$)", re.MULTILINE
    ),
    re.compile(rb"\bfrom ['\"][^'\"\n]+['\"] ((?:with|assert) \{[^}\n]*\})"),
)
# A generic call signature on a line of its own is read as type arguments of the line above,
# unless a semicolon parts them. The group is the space that becomes one.
_UNPARTED_SIGNATURE = re.compile(
    rb"[\w\]>)}'\"][ \t]*\n(?:[ \t]*(?://[^\n]*|/\*[^\n]*|\*[^\n]*)?\n)*[ \t]*([ \t])"
    rb"<(?:\n|(?:const )?[A-Z]\w*(?: extends| =|,|>\())"
)


def syntax_tree(builder: FactsBuilder) -> Node:
    grammar = GRAMMARS["." + builder.path.rpartition(".")[2].lower()]
    # Flow's annotations are near enough to TypeScript's.
    is_flow = grammar is _JAVASCRIPT and b"@flow" in builder.source[:1000]
    return builder.parse(Parser(_TSX if is_flow else grammar), respelled)


def respelled(source: bytes) -> bytes:
    """The same program at the same positions, in words that the grammar knows."""
    text = bytearray(source)
    for pattern in _UNKNOWN_WORDS:
        for match in pattern.finditer(source):
            text[match.start(1) : match.end(1)] = b" " * len(match[1])
    for match in _UNPARTED_SIGNATURE.finditer(source):
        text[match.start(1)] = ord(";")
    return bytes(text)
