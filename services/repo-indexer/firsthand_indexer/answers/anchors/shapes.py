"""Hashes code by its tokens and their nesting, leaving out all that a formatter may change.

Memories keep these hashes for ever. Nothing here, or in `literals`, may change what a given piece
of code hashes to: a different hash is a new `VERSION`, computed beside this one. Node types only
choose rules and are never hashed, so that a grammar's renaming of one costs little.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from hashlib import blake2b

from tree_sitter import Node

from firsthand_indexer.answers.anchors import literals

VERSION = "1"

_UNSEEN = frozenset(
    {"comment", "line_comment", "block_comment", "documentation_comment", "html_comment"}
    | {"line_continuation", "empty_statement"}
)
_TUPLES = frozenset({"tuple", "tuple_pattern", "pattern_list", "expression_list"})
# Nodes whose own brackets say nothing that their place in the tree does not.
_OPTIONAL_BRACKETS = dict.fromkeys(
    (
        *_TUPLES,
        "parenthesized_expression",
        "parenthesized_type",
        "parenthesized_pattern",
        "parenthesized_statements",
        "parenthesized_list_splat",
        "formal_parameters",
        "method_parameters",
        "with_clause",
        "import_from_statement",
    ),
    ("(", ")"),
)
_RUBY_BRACKETS = {"argument_list": ("(", ")"), "block": ("{", "}"), "do_block": ("do", "end")}
# In these a comma or a semicolon is more than a separator: `[a, , b]`, `for (; a;)`.
_COUNTED_COMMAS = frozenset({"array", "array_pattern", "token_tree"})
_COUNTED_SEMICOLONS = frozenset({"for_statement", "for_clause"})
_OPTIONAL_ARGUMENTS = frozenset(
    {"new_expression", "object_creation_expression", "class_definition"}
)
_LISTED_TYPES = frozenset({"union_type", "intersection_type"})
_KEYED = frozenset({"pair", "property_signature"})
# Their order among their siblings does not matter.
_MOVABLE = frozenset(
    {"function_definition", "decorated_definition", "function_declaration", "function_item"}
    | {"method_definition", "method_declaration", "method"}
)
_RUST_JUMPS = frozenset({"return_expression", "break_expression", "continue_expression"})
_WRAPPABLE_TEXT = frozenset({"jsx_text", "preproc_arg"})

Part = bytes | Node


def digest(*pieces: bytes) -> bytes:
    hasher = blake2b(digest_size=12)
    for piece in pieces:
        hasher.update(len(piece).to_bytes(4) + piece)
    return hasher.digest()


@dataclass(slots=True)
class _Frame:
    """A node that is being hashed."""

    waiting: list[Part]  # Last first.
    is_movable: bool = False
    fixed: list[bytes] = field(default_factory=list)
    movable: list[bytes] = field(default_factory=list)


class Shapes:
    """The hashes of one file's nodes. A node of no substance has the empty hash."""

    def __init__(self, source: bytes, language: str) -> None:
        self._source = source
        self._language = language
        self._brackets = _OPTIONAL_BRACKETS | (_RUBY_BRACKETS if language == "ruby" else {})

    def of(self, root: Node) -> bytes:
        # A loop, since a tree can be deeper than Python's stack.
        stack = [top := _Frame([root])]
        while stack:
            frame = stack[-1]
            if not frame.waiting:
                stack.pop()
                if stack and (inner := frame.fixed + sorted(frame.movable)):
                    # A node that only wraps another is that other.
                    own = inner[0] if len(inner) == 1 else digest(b"node", *inner)
                    (stack[-1].movable if frame.is_movable else stack[-1].fixed).append(own)
            elif isinstance(part := frame.waiting.pop(), bytes):
                frame.fixed.append(part)
            else:
                stack.append(_Frame(self._parts(part)[::-1], part.type in _MOVABLE))
        hashes = top.fixed + top.movable
        return digest(*hashes) if hashes else b""

    def _text(self, node: Node) -> bytes:
        return self._source[node.start_byte : node.end_byte]

    def _parts(self, node: Node) -> list[Part]:
        kind = node.type
        if kind in literals.STRINGS and node.is_named:
            pieces = literals.string(node, self._source, self._language)
            return [b'"' + each if isinstance(each, bytes) else each for each in pieces]
        if kind in _WRAPPABLE_TEXT:
            return list(self._text(node).replace(b"\\\n", b" ").split())
        if kind in ("heredoc", "nowdoc"):
            return [literals.heredoc(self._text(node))]
        if kind == "type" and self._language == "python":
            return self._annotation(node)
        if kind == "string_content" and self._language == "kotlin":
            return [b'"' + self._text(node)]
        if node.child_count == 0:
            text = self._text(node)
            return (
                [literals.number(text) if kind in literals.NUMBERS else text]
                if text.strip()
                else []
            )
        children = self._significant(node, kind)
        if kind in _KEYED and children and isinstance(key := children[0], Node):
            children[0] = self._text(key).strip(b"'\"") if key.type == "string" else key
        if kind in _TUPLES and self._language == "python":
            # The grammar also takes the `(a)` of `(a) = 1` for a tuple.
            is_tuple = len(children) != 1 or any(each.type == "," for each in node.children)
            return [b"tuple", *children] if is_tuple else children
        if kind == "jsx_element":  # Wrapping splits and joins the text between its children.
            return [each for child in children for each in self._words(child)]
        return children

    def _annotation(self, node: Node) -> list[Part]:
        """Its tokens alone: the grammar nests an annotation differently inside parentheses."""
        tokens: list[Part] = []
        waiting = node.children[::-1]
        while waiting:
            each = waiting.pop()
            if each.child_count and each.type not in literals.STRINGS:
                is_wrapper = each.type == "parenthesized_expression"
                waiting += reversed(each.children[1:-1] if is_wrapper else each.children)
            elif each.type not in _UNSEEN and each.type != ",":
                tokens.append(each)
        return tokens

    def _words(self, part: Part) -> list[Part]:
        return self._parts(part) if isinstance(part, Node) and part.type == "jsx_text" else [part]

    def _significant(self, node: Node, kind: str) -> list[Part]:
        parts: list[Part] = []
        position, optional = node.start_byte, self._brackets.get(kind, ())
        for child in node.children:
            # A grammar may hide a token, such as the `.2f` of a format, between two children.
            if hidden := self._source[position : child.start_byte].strip(b" \t\n\f\\"):
                parts.append(hidden)
            position = child.end_byte
            if child.type == "empty_statement" and kind in _COUNTED_SEMICOLONS:
                parts.append(b";")
            elif child.type not in optional and not self._is_incidental(child, node, kind):
                parts.append(child)
        if hidden := self._source[position : node.end_byte].strip(b" \t\n\f\\"):
            parts.append(hidden)
        return self._without_trimmings(node, kind, parts)

    def _is_incidental(self, child: Node, parent: Node, kind: str) -> bool:
        match child.type:
            case ",":
                return kind not in _COUNTED_COMMAS and kind != "subscript"
            case ";" if self._language == "rust":
                return parent.children[0].type in _RUST_JUMPS
            case ";":
                return kind not in _COUNTED_SEMICOLONS
            case "|" | "&":  # A long union may begin with its operator.
                return kind in _LISTED_TYPES and child.start_byte == parent.start_byte
            case "arguments" | "argument_list":
                return kind in _OPTIONAL_ARGUMENTS and child.child_count == 2
            case "jsx_expression":  # `{" "}` keeps a space at a line's end; `{/* */}` is a comment.
                inner = [each for each in child.named_children if each.type not in _UNSEEN]
                return all(self._text(each) in (b'" "', b"' '") for each in inner)
            case "expression_statement" if self._language == "python":
                return _is_docstring(child, self._source)
            case other:
                return other in _UNSEEN

    def _without_trimmings(self, node: Node, kind: str, parts: list[Part]) -> list[Part]:
        kinds = [each.type if isinstance(each, Node) else "" for each in parts]
        # In Python's `a[b,]` the only comma makes a tuple.
        if kinds[-2:-1] == [","] and (kind != "subscript" or kinds.count(",") > 1):
            return [*parts[:-2], parts[-1]]
        # rustfmt puts braces around an arm or a closure that no longer fits its line.
        is_lone = self._language == "rust" and kind == "block" and len(parts) == 3
        if is_lone and node.parent and node.parent.type in ("match_arm", "closure_expression"):
            return parts[1:2]
        return parts


def _is_docstring(statement: Node, source: bytes) -> bool:
    """A string that stands alone documents, unless it is an f-string that runs something."""
    inner = statement.children
    if len(inner) != 1 or inner[0].type not in literals.STRINGS:
        return False
    return all(isinstance(each, bytes) for each in literals.string(inner[0], source, "python"))
