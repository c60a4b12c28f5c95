"""What `instanceof` and type guards prove about a local name."""

from __future__ import annotations

import re

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.walk import parts

from .scope import PROVEN, ScriptScope, ScriptWalk, dotted

_MAY_NARROW = re.compile(rb"instanceof|\bis[A-Z]")
_GUARD_NAME = re.compile(r"([\w$]+\.)*is[A-Z][\w$]*")
_DOTTED_NAME = re.compile(r"[\w$]+(\.[\w$]+)*")
# Only so much of a condition is searched, which keeps a long chain of `&&` linear.
_MAX_CONDITION_BYTES = 600


def narrowed(walk: ScriptWalk, test: Node | None, scope: ScriptScope, holds: bool) -> ScriptScope:
    """The scope in which a test is known to have held, or to have failed."""
    proven = proofs(walk, test, scope, holds)
    if proven:
        scope = scope.block()
        scope.names.update(proven)
    return scope


def proofs(
    walk: ScriptWalk, test: Node | None, scope: ScriptScope, holds: bool
) -> dict[str, tuple[int, bool]]:
    proven: dict[str, tuple[int, bool]] = {}
    if test is None or test.end_byte - test.start_byte > _MAX_CONDITION_BYTES:
        return proven
    pending = (
        [(test, holds)]
        if _MAY_NARROW.search(walk.builder.source, test.start_byte, test.end_byte)
        else []
    )
    while pending:
        node, is_true = pending.pop()
        operator = walk.field_text(node, "operator")
        if node.type == "parenthesized_expression" or operator == ("&&" if is_true else "||"):
            pending += [(each, is_true) for each in parts(node)]
        elif operator == "!":
            pending += [(each, not is_true) for each in parts(node)]
        elif is_true:
            name, proof = _proof(walk, node, scope, operator)
            before = scope.find(name)
            if before and not before[1]:
                proven[name] = (walk.add(facts.FIRST, "", proof, before[0]), False)
    return proven


def _proof(walk: ScriptWalk, node: Node, scope: ScriptScope, operator: str) -> tuple[str, int]:
    if operator == "instanceof" and _DOTTED_NAME.fullmatch(walk.field_text(node, "right")):
        of = dotted(walk, walk.field_text(node, "right"), scope)
        return walk.field_text(node, "left"), walk.derive(facts.INSTANCE, "", of)
    if node.type == "call_expression" and _GUARD_NAME.fullmatch(walk.field_text(node, "function")):
        guard = walk.field_text(node, "function")
        result = walk.derive(facts.CALL, "", dotted(walk, guard, scope))
        arguments = parts(node.child_by_field_name("arguments"))
        subject = walk.text(arguments[0]) if arguments else guard.rpartition(".")[0]
        return subject, walk.derive(facts.MEMBER, PROVEN, result)
    return "", facts.UNKNOWN
