"""The digest of a file's content, and of each definition in it."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis.extract.builder import Draft, FactsBuilder
from firsthand_indexer.analysis.facts import SECONDARY
from firsthand_indexer.analysis.parsing import builder_of, language_of
from firsthand_indexer.answers.anchors import shapes
from firsthand_indexer.answers.anchors.shapes import VERSION, Shapes
from firsthand_indexer.model import overloads
from firsthand_indexer.syntax.text import MAX_SOURCE_BYTES, decode

# In place of the hash of code that was edited before it could be fingerprinted. It matches nothing.
UNSEEN = "unseen"

_REPEAT_MARK = re.compile(r"#\d+")
# Go's `const X = 1` is the same definition when it joins others in `const (...)`.
_GROUPS = frozenset({"const_declaration", "var_declaration", "var_spec_list", "type_declaration"})
# A syntax tree takes some fifty times the memory of its text, so few large files are kept.
_LARGE_BYTES = 64 * 1024
_SMALL_FILES_KEPT, _LARGE_FILES_KEPT = 32, 4


class Digest(NamedTuple):
    """Stored as `VERSION:HASH:KEY`. The key finds a definition again in a file of another name."""

    hash: str
    key: str = ""  # The dotted name within its file.

    def __str__(self) -> str:
        return f"{VERSION}:{self.hash}:{self.key}"

    @staticmethod
    def read(stored: str) -> Digest | None:
        """None for one that a later release wrote."""
        version, *rest = stored.split(":", 2)
        return Digest(*rest) if version == VERSION and len(rest) == 2 else None


def of_text(text: str) -> Digest:
    return Digest(shapes.digest(text.encode(errors="replace")).hex())


def key_of(symbol_key: str) -> str:
    """Overloads, a setter and its getter, and alternatives under conditions are one anchor."""
    return _REPEAT_MARK.sub("", symbol_key)


def of_overload(key: str, signature: str) -> str:
    """The key of one overload alone, such as `Cart.add#(int, String)`."""
    return f"{key}#{overloads.spelt(key.rpartition('.')[2], signature)}"


def of_all_overloads(key: str) -> str:
    return key.partition("#(")[0]


class Content:
    """One version of a file. The empty key stands for all of it."""

    def __init__(self, path: str, content: bytes) -> None:
        self._content = content
        self._text = decode(content)
        self._language = language_of(path, content)
        self._builder: FactsBuilder | None = None
        self._drafts: dict[str, list[Draft]] = {}
        self._digests: dict[str, Digest] = {}
        if self._language and self._text is not None and len(content) <= MAX_SOURCE_BYTES:
            with suppress(Exception):  # As in `parse`: an odd tree is a file without definitions.
                builder = builder_of(path, self._language, self._text)
                self._language.extract(builder)
                self._builder = builder
                for draft in builder.drafts.values():
                    self._drafts.setdefault(key_of(draft.key), []).append(draft)

    def digest(self, key: str) -> Digest | None:
        """None when there is no such definition."""
        if key and not self._definitions(key):
            return None
        if key not in self._digests:
            self._digests[key] = Digest(self._hash(key).hex(), key)
        return self._digests[key]

    def line(self, key: str) -> int:
        if not key or self._builder is None:
            return 0
        return self._builder.line_of(self._definitions(key)[0].at)

    def keys(self) -> list[str]:
        return list(filter(None, self._drafts))

    def lines(self, key: str) -> dict[int, str]:
        """The source of a definition, or with no key of the file, by line number."""
        lines = (self._text or "").removesuffix("\n").split("\n")
        if not key or (builder := self._builder) is None:
            return {} if key else dict(enumerate(lines, 1))
        spans = (
            (builder.line_of(e.start), builder.line_of(e.end - 1)) for e in self._definitions(key)
        )
        return {
            n: line
            for first, last in spans
            for n, line in enumerate(lines[first - 1 : last], first)
        }

    def may_hide(self, key: str) -> bool:
        """Whether a definition that is not found may only be lost in a syntax error."""
        is_whole = self._builder is not None and not self._builder.notes
        return not is_whole and self.mentions(of_all_overloads(key).rpartition(".")[2])

    def mentions(self, name: str) -> bool:
        return name.lower() in (self._text or "").lower()

    def _definitions(self, key: str) -> list[Draft]:
        """An overload whose types have changed is among the others, and so is changed, not gone."""
        if key in self._drafts:
            return self._drafts[key]
        drafts = self._drafts.get(name := of_all_overloads(key), [])
        return [each for each in drafts if of_overload(name, each.signature) == key] or drafts

    def _hash(self, key: str) -> bytes:
        builder = self._builder
        if builder is None or builder.root is None or self._language is None:
            return shapes.digest(self._plain())
        # A component's markup and styles count too, and Kotlin files were first hashed as text.
        if not key and (builder.excerpt or self._language.name == "kotlin"):
            return shapes.digest(self._plain())
        hasher, root = Shapes(builder.source, self._language.name), builder.root
        if not key:
            return shapes.digest(hasher.of(root))
        drafts = self._definitions(key)
        drafts = [each for each in drafts if not each.flags & SECONDARY] or drafts
        forms = (map(hasher.of, _nodes(root, draft, self._language.name)) for draft in drafts)
        return shapes.digest(*sorted(shapes.digest(*filter(None, form)) for form in forms))

    def _plain(self) -> bytes:
        """In a file that is not parsed, only blank lines and line ends are sure not to count."""
        if self._text is None:
            return self._content
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(self._text)).encode()
        lines = filter(None, map(str.rstrip, self._text.split("\n")))
        return "\n".join(lines).encode(errors="replace")


_small = lru_cache(_SMALL_FILES_KEPT)(Content)
_large = lru_cache(_LARGE_FILES_KEPT)(Content)


def read(path: str, content: bytes) -> Content:
    return (_large if len(content) > _LARGE_BYTES else _small)(path, content)


def _nodes(root: Node, draft: Draft, language: str) -> list[Node]:
    """The nodes that make up a definition."""
    node = root.descendant_for_byte_range(draft.start, draft.end) or root
    if (node.start_byte, node.end_byte) != (draft.start, draft.end):
        inside = (each for each in node.children if draft.start <= each.start_byte < draft.end)
        return [each for each in inside if not each.is_extra and each.type not in (",", ";")]
    while node.type in _GROUPS and language == "go":
        node = next(each for each in node.children if each.end_byte > draft.at)
    nodes, before = [node], node.prev_named_sibling
    # Rust's attributes stand beside what they are about.
    while before and before.type in ("attribute_item", "line_comment", "block_comment"):
        nodes.append(before)
        before = before.prev_named_sibling
    return [each for each in nodes if not each.type.endswith("comment")]
