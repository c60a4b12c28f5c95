"""PHP's types, declared or written in a docblock, as expressions for values of those types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from . import names
from .names import PhpScope, PhpWalk

# An array is a record with this one property, which holds its items.
ITEM = "[]"

_COLLECTIONS = frozenset(
    {"array", "list", "iterable", "non-empty-array", "non-empty-list"}
    | {"generator", "iterator", "traversable", "iteratoraggregate"}
)
_VAGUE = frozenset({"mixed", "object", "callable"})
_EMPTY = frozenset({"null", "false", "void", "never"})
_TAG = re.compile(
    r"@(?:phpstan-|psalm-)?"
    r"(param|return|var|template(?:-covariant)?|extends|mixin|property(?:-read)?)[ \t]+(.*)"
)
_NAMED = re.compile(r"([\w\\$-]+)(?:<(.*)>)?")
# Longer ones are array shapes and conditions, which say nothing of a receiver.
_LONGEST_TYPE = 200


def array_of(walk: PhpWalk, item: int, in_order: Sequence[int] = ()) -> int:
    """A short literal also has each item under its position, for `[$a, $b] = ...`."""
    labelled = [(ITEM, item), *((str(position), each) for position, each in enumerate(in_order))]
    return walk.add(facts.RECORD, "", *(walk.add(facts.LABELLED, *each) for each in labelled))


def collection_of(walk: PhpWalk, item: int) -> int:
    """A library's collection, such as Laravel's or Doctrine's."""
    getter = walk.add(facts.FUNCTION, "", item)
    getters = (walk.add(facts.LABELLED, name, getter) for name in ("first", "last", "get"))
    return walk.add(facts.RECORD, "", facts.OUTSIDE, array_of(walk, item), *getters)


def declared(walk: PhpWalk, node: Node | None, scope: PhpScope) -> int:
    if node is None:
        return facts.UNKNOWN
    if node.type == "primitive_type":
        word = walk.text(node).lower()
        return facts.UNKNOWN if word in _VAGUE | _EMPTY | _COLLECTIONS else facts.OUTSIDE
    if node.type not in names.NAME_NODES:
        return walk.any_of([declared(walk, each, scope) for each in parts(node)])
    if walk.text(node).lower() in _VAGUE:
        return facts.UNKNOWN
    if (own := names.relative(walk, walk.text(node), scope)) is not None:
        return own
    return walk.add(facts.INSTANCE, "", names.use(walk, names.CLASS, node, scope, facts.TYPE_SITE))


def tags(docblock: str, wanted: str) -> Iterator[tuple[str, list[str]]]:
    """The type, and the words after it, of each tag of one kind."""
    for match in _TAG.finditer(docblock):
        if match[1].startswith(wanted):
            first, *rest = _split(re.sub(r"\s*\|\s*", "|", match[2]), " ")
            yield first.removesuffix("*/"), [word.lstrip("&.") for word in rest if word]


def documented(walk: PhpWalk, docblock: str, tag: str, variable: str, scope: PhpScope) -> int:
    """The type that the last tag of a kind gives: to a variable, or with none, to the whole."""
    found = facts.UNKNOWN
    for written, words in tags(docblock, tag):
        named = words[0] if words and words[0].startswith("$") else ""
        if not variable or named == variable or (not named and tag == "var"):
            found = from_text(walk, written, scope) or found
    return found


def narrowed(walk: PhpWalk, stated: int, written: int) -> int:
    """A docblock may narrow a declared type, but one that names no known class is mistaken."""
    if not stated or not written:
        return stated or written
    return walk.add(facts.FIRST, "", written, stated)


def bind_templates(walk: PhpWalk, docblock: str, scope: PhpScope) -> list[int]:
    variables = []
    for name, words in tags(docblock, "template"):
        is_bounded = len(words) > 1 and words[0] in ("of", "as")
        bound = from_text(walk, words[1], scope) if is_bounded else facts.UNKNOWN
        scope.templates[name] = walk.add(facts.TYPE_VARIABLE, name, bound)
        variables.append(scope.templates[name])
    return variables


def from_text(walk: PhpWalk, written: str, scope: PhpScope) -> int:
    if len(written) > _LONGEST_TYPE:
        return facts.UNKNOWN
    written = written.strip().removeprefix("?")
    if len(options := _split(written, "|&")) > 1:
        return walk.any_of([from_text(walk, each, scope) for each in options])
    if written.endswith("[]"):
        return array_of(walk, from_text(walk, written[:-2], scope))
    if written.startswith("(") and written.endswith(")"):
        return from_text(walk, written[1:-1], scope)
    match = _NAMED.fullmatch(written)
    return _named(walk, match[1], match[2] or "", scope) if match else facts.UNKNOWN


def _named(walk: PhpWalk, name: str, listed: str, scope: PhpScope) -> int:
    word = name.lower().lstrip("\\")
    arguments = [from_text(walk, each, scope) for each in _split(listed, ",") if each]
    if name in scope.templates:
        return walk.add(facts.INSTANCE, "", scope.templates[name])
    if word in _COLLECTIONS:
        # With two or more arguments, the first is the key's type.
        return array_of(walk, arguments[:2][-1]) if arguments else facts.UNKNOWN
    if word == "class-string" and arguments:
        return walk.add(facts.CLASS_OF, "", arguments[0])
    if word in _VAGUE | _EMPTY:
        return facts.UNKNOWN
    if (own := names.relative(walk, name, scope)) is not None:
        return own
    named = walk.add(facts.INSTANCE, "", names.free(walk, names.CLASS, name, scope), *arguments)
    if arguments and word.endswith("collection"):
        return walk.add(facts.FIRST, "", named, collection_of(walk, arguments[-1]))
    return named


def _split(text: str, separators: str) -> list[str]:
    """Split, but not inside brackets."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "<({") - (character in ">)}")
        if character in separators and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return pieces
