"""What `instanceof`, a type guard or a test of a tag proves about a name or a path like `a.b`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.scopes import Binding
from firsthand_indexer.analysis.extract.walk import parts

from . import unions
from .scope import PROVEN, ScriptScope, ScriptWalk, dotted, path_of

_FLAG = r"is[A-Z]\w*|ok|success|done|valid"
_MAY_NARROW = re.compile(
    rb"""instanceof|[=!]= *(?:['"A-Z]|true|false)|\b(?:%b)\b""" % _FLAG.encode()
)
_FLAG_NAME = re.compile(rf"[\w$.#]+\.(?:{_FLAG})")
_GUARD_NAME = re.compile(r"([\w$]+\.)*is[A-Z][\w$]*")
_DOTTED_NAME = re.compile(r"[\w$]+(\.#?[\w$]+)*")
# Only so much of a condition is searched, which keeps a long chain of `&&` linear.
_MAX_CONDITION_BYTES = 600


def narrowed(walk: ScriptWalk, test: Node | None, scope: ScriptScope, holds: bool) -> ScriptScope:
    """The scope in which a test is known to have held, or to have failed."""
    return _with(scope, proofs(walk, test, scope, holds))


def in_case(
    walk: ScriptWalk, subject: Node | None, tags: list[str], scope: ScriptScope, holds: bool
) -> ScriptScope:
    """The scope in which the subject of a `switch` has one of some tags, or none of them."""
    owner, _, key = path_of(walk, subject).strip("()").rpartition(".")
    if not tags or (before := _narrowable(walk, owner, scope)) is None:
        return scope
    return _with(scope, {owner: (unions.filtered(walk, before, key, tags, holds), False)})


def _with(scope: ScriptScope, proven: dict[str, Binding]) -> ScriptScope:
    if proven:
        scope = scope.block()
        scope.names.update(proven)
    return scope


def proofs(
    walk: ScriptWalk, test: Node | None, scope: ScriptScope, holds: bool
) -> dict[str, Binding]:
    if test is None or test.end_byte - test.start_byte > _MAX_CONDITION_BYTES:
        return {}
    if not _MAY_NARROW.search(walk.builder.source, test.start_byte, test.end_byte):
        return {}
    scope = scope.block()  # Each proof builds on those before it.
    for node, is_true in _conditions(walk, test, holds):
        if proof := _by_tag(walk, node, scope, is_true) or (
            is_true and _by_type(walk, node, scope)
        ):
            scope.names[proof[0]] = (proof[1], False)
    return scope.names


def _conditions(walk: ScriptWalk, test: Node, holds: bool) -> Iterator[tuple[Node, bool]]:
    """The parts of a test whose outcome follows from that of the whole."""
    pending = [(test, holds)]
    while pending:
        node, is_true = pending.pop()
        operator = walk.field_text(node, "operator")
        if node.type == "parenthesized_expression" or operator == ("&&" if is_true else "||"):
            pending += [(each, is_true) for each in reversed(parts(node))]
        elif operator == "!":
            pending += [(each, not is_true) for each in parts(node)]
        else:
            yield node, is_true


def _narrowable(walk: ScriptWalk, path: str, scope: ScriptScope) -> int | None:
    """What a local name or a path stands for so far. A symbol keeps its one type."""
    binding = scope.find(path)
    if binding is not None:
        return None if binding[1] else binding[0]
    if "." not in path or not _DOTTED_NAME.fullmatch(path):
        return None
    scope.paths.add(path.rpartition(".")[2])
    return dotted(walk, path, scope)


def _by_tag(
    walk: ScriptWalk, node: Node, scope: ScriptScope, holds: bool
) -> tuple[str, int] | None:
    operator = walk.field_text(node, "operator")
    if operator in ("===", "==", "!==", "!="):
        path = path_of(walk, node.child_by_field_name("left"))
        tags = unions.tags_in(walk, node.child_by_field_name("right"))
        holds = holds == (operator[0] == "=")
    elif node.type == "member_expression" and _FLAG_NAME.fullmatch(path := path_of(walk, node)):
        tags = ["true"]
    else:
        return None
    owner, _, key = path.rpartition(".")
    before = _narrowable(walk, owner, scope) if tags else None
    return None if before is None else (owner, unions.filtered(walk, before, key, tags, holds))


def _by_type(walk: ScriptWalk, node: Node, scope: ScriptScope) -> tuple[str, int] | None:
    field = node.child_by_field_name
    if walk.field_text(node, "operator") == "instanceof":
        subject, of = path_of(walk, field("left")), path_of(walk, field("right"))
        if not _DOTTED_NAME.fullmatch(of):
            return None
        proof = walk.derive(facts.INSTANCE, "", dotted(walk, of, scope))
    elif node.type == "call_expression" and _GUARD_NAME.fullmatch(
        guard := path_of(walk, field("function"))
    ):
        arguments = parts(field("arguments"))
        subject = path_of(walk, arguments[0]) if arguments else guard.rpartition(".")[0]
        result = walk.derive(facts.CALL, "", dotted(walk, guard, scope))
        proof = walk.derive(facts.MEMBER, PROVEN, result)
    else:
        return None
    before = _narrowable(walk, subject, scope)
    return None if before is None else (subject, walk.add(facts.FIRST, "", proof, before))
