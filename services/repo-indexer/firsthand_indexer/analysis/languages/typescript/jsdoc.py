"""The types that plain JavaScript states in JSDoc comments."""

from __future__ import annotations

import re

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import UNKNOWN

from .scope import ScriptScope, ScriptWalk, comment_of, dotted, is_typed

RESULT = "@returns"
VALUE = "@type"

_TAG = re.compile(r"@(param|returns?|type)\s+\{([^{}\n]{1,200})\}[ \t]*\[?([\w$.]*)")
# A name, perhaps of another module, with either one type argument or `[]`. No more is understood.
_TYPE = re.compile(
    r"""(?:import\(['"](?P<module>[^'"]+)['"]\)\.)?(?P<name>[\w$]+(?:\.[\w$]+)*)"""
    r"(?:\.?<(?P<argument>[^,|]*)>|(?P<array>\[\]))?"
)
_PLAIN = frozenset({"string", "number", "boolean"})
_NO_TYPE = frozenset(
    {"any", "unknown", "object", "Object", "null", "undefined", "void", "Function"}
)


def stated(walk: ScriptWalk, start: int, scope: ScriptScope) -> dict[str, int]:
    """The types in the comment above an offset: by parameter, and under RESULT or VALUE."""
    if is_typed(walk):
        return {}
    found = {}
    for tag, text, name in _TAG.findall(comment_of(walk, start, past_blanks=True)):
        slot = name if tag == "param" else VALUE if tag == "type" else RESULT
        found[slot] = walk.any_of([_type(walk, each, scope) for each in text.split("|")])
    return found


def _type(walk: ScriptWalk, text: str, scope: ScriptScope) -> int:
    match = _TYPE.fullmatch(text.strip(" ()?!="))
    if match is None or match["name"] in _NO_TYPE:
        return UNKNOWN
    name = match["name"]
    if name in _PLAIN:
        value = facts.OUTSIDE
    elif name == "this":
        value = scope.frame.this
    else:
        module = match["module"]
        of = (
            walk.member(walk.add(facts.MODULE, module), name)
            if module
            else dotted(walk, name, scope)
        )
        arguments = [_type(walk, match["argument"], scope)] if match["argument"] else []
        value = walk.derive(facts.INSTANCE, "", of, *arguments)
    return walk.add(facts.BUILTIN, "Array", value) if match["array"] else value
