"""Nameless functions that people know by a title: tests, and the handlers of routes.

Each becomes a definition, so that what it calls is its own and not the whole module's.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from tree_sitter import Node

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.extract.builder import Draft
from firsthand_indexer.analysis.extract.walk import parts

from .functions import FUNCTIONS
from .scope import ScriptScope, ScriptWalk, define, key_text

# The calls by which Jest, Vitest, Mocha, Playwright, Deno and Node declare a test or a suite.
_TEST_CALL = re.compile(rb"(?:Deno\.)?(it|test|describe|suite)(?:\.\w+)*[(`<]")
_ROUTE_METHODS = frozenset(
    {"get", "post", "put", "patch", "delete", "head", "options", "all", "any", "on"}
)
_PROCEDURES = ("query", "mutation", "subscription")  # tRPC's, each under its key in a router.
_ROUTE_CALL = re.compile(rb"\.route\(\s*['\"`]([^'\"`\n]*)")
_STRINGS = frozenset({"string", "template_string"})
_MAX_TITLE = 100


class Title(NamedTuple):
    name: str
    test: Node | None  # A test spans the whole call that declares it.


def title(walk: ScriptWalk, call: Node, method: str, arguments: list[Node]) -> Title | None:
    """What the functions among a call's arguments are known as, if anything."""
    source = walk.builder.source
    if method.lower() in _ROUTE_METHODS and arguments:
        words = [key_text(walk, each) for each in arguments[:2] if each.type in _STRINGS]
        if not words and (
            route := _ROUTE_CALL.search(source, call.start_byte, call.start_byte + 200)
        ):
            words = [route[1].decode(errors="replace")]
        if words and words[-1].startswith(("/", "*", ":")):
            return Title(_shortened(" ".join([method, *words])), None)
    elif method in _PROCEDURES and call.parent and (key := call.parent.child_by_field_name("key")):
        return Title(_shortened(f"{method} {key_text(walk, key)}"), None)
    elif len(arguments) > 1 and (opening := _TEST_CALL.match(source, call.start_byte)):
        text = "" if arguments[0].type in FUNCTIONS else _shortened(key_text(walk, arguments[0]))
        return Title(f'{opening[1].decode()}("{text}")', call)
    return None


def wrapped(argument: Node) -> Node | None:
    """The function inside an argument such as `asyncHandler(async () => ...)`."""
    inner: Node | None = argument
    while inner is not None and inner.type == "call_expression":
        inner = next(reversed(parts(inner.child_by_field_name("arguments"))), None)
    return inner if inner is not None and inner.type in FUNCTIONS else None


def declare(walk: ScriptWalk, known_as: Title, function: Node, scope: ScriptScope) -> Draft:
    span = known_as.test or function
    draft = define(walk, scope.owner, "function", span, span, known_as.name)
    draft.signature = draft.name
    draft.flags |= facts.LOCAL | (facts.TEST if known_as.test else 0)
    return draft


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_TITLE else line[: _MAX_TITLE - 1] + "…"
