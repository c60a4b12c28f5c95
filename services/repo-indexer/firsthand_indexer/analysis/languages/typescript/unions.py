"""Tells the members of a union apart: by a tag such as `kind: "circle"`, and by required keys.

These are SPECIAL expressions. The first word of the text is the operation.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.values import (
    Instance,
    Named,
    Shape,
    Value,
    Values,
    Variable,
)

from .scope import ScriptWalk

TAGGED = "tagged"  # The type of a property that has one of these tags: (its value)
WHERE = "where"  # The members of a union whose property may have one of these tags: (union)
UNLESS = "unless"  # Those whose property may have some other tag: (union)
ANY_PROPERTY = "any property"  # `T[keyof T]`: (T)
INTRINSIC = "intrinsic"  # The repository's own declarations of JSX's plain elements.
# The label in an object type that lists the keys which a value must have.
REQUIRED = "required keys"

_SEPARATOR = "\0"
_TAG = re.compile(r"""'([^'\n]*)'|"([^"\n]*)"|(true|false|(?:\w+\.)*[A-Z]\w*\.[A-Z]\w*)""")
_COMMENT = re.compile(r"\s//.*")
_LONGEST_TAGS = 600


def tags_in(walk: ScriptWalk, node: Node | None) -> list[str]:
    """A type or a value that consists of strings, booleans or members of an enum, as tags."""
    if node is None or node.end_byte - node.start_byte > _LONGEST_TAGS:
        return []
    options = _COMMENT.sub("", walk.text(node)).strip(":| \n").removesuffix(" as const").split("|")
    found = [_TAG.fullmatch(each.strip()) for each in options]
    tags = [each[3] or f'"{each[1] or each[2] or ""}' for each in found if each]
    return tags if len(tags) == len(options) else []


def tagged(walk: ScriptWalk, node: Node | None, value: int) -> int:
    tags = tags_in(walk, node)
    return walk.add(facts.SPECIAL, _SEPARATOR.join([TAGGED, *tags]), value) if tags else value


def filtered(
    walk: ScriptWalk, union: int, key: str, tags: Sequence[str], holds: bool = True
) -> int:
    text = _SEPARATOR.join([WHERE if holds else UNLESS, key, *tags])
    return walk.derive(facts.SPECIAL, text, union) if tags else union


def evaluate(evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
    operation, *words = expression[1].split(_SEPARATOR)
    if operation == TAGGED:
        return evaluator.meaning(file, expression[2])
    values = evaluator.values(file, expression[2])
    if operation == ANY_PROPERTY:
        owners = (each.of for each in values if type(each) is Instance)
        return evaluator.expand(
            tuple(m for of in owners for m in evaluator.reader.all_children(of))
        )
    key, *tags = words
    options = [each for v in values for each in (v.bound if type(v) is Variable else (v,))]
    if len(options) < 2:
        return values
    kept = tuple(each for each in options if _passes(evaluator, each, key, tags, operation))
    return kept if 0 < len(kept) < len(options) else values


def _passes(evaluator: Evaluator, value: Value, key: str, tags: list[str], operation: str) -> bool:
    members = evaluator.member((value,), key)
    if len(members) != 1 or type(member := members[0]) is not Named:
        return True
    stated = member.file.expressions[evaluator.reader.details(member).value]
    kind, *own = stated[1].split(_SEPARATOR)
    if stated[0] != facts.SPECIAL or kind != TAGGED:
        return True
    # `Kind.Circle` may be a type in a namespace, or the enum may go by another name here.
    if {each.rpartition(".")[0] for each in own if each[0] != '"'} - {
        each.rpartition(".")[0] for each in tags
    }:
        return True
    return not set(own).isdisjoint(tags) if operation == WHERE else not set(own).issubset(tags)


def lacks_a_key(evaluator: Evaluator, wanted: Values, given: Values) -> bool:
    """Whether an object that is passed lacks a key that the parameter's type requires."""
    for each in wanted:
        if type(each) is Shape and each.expression[0] == facts.RECORD and each.expression[2:]:
            _, label, *keys = each.file.expressions[each.expression[2]]
            required = each.file.expressions[keys[0]][1].split() if label == REQUIRED else ()
            if any(not _may_have(evaluator, given, key) for key in required):
                return True
    return False


def _may_have(evaluator: Evaluator, given: Values, key: str) -> bool:
    """A literal's key may be there though nothing is known of its value, and so may a spread's."""
    for each in given:
        if type(each) is Shape and each.expression[0] == facts.RECORD:
            labels = (each.file.expressions[part] for part in each.expression[2:])
            if any(label[0] != facts.LABELLED or label[1] == key for label in labels):
                return True
    return not given or bool(evaluator.member(given, key))
