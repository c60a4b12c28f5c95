"""Rewrites valid syntax that a grammar does not know. No repair moves a position."""

from __future__ import annotations

import re
from collections.abc import Callable

from . import kotlin

# A grammar takes `class EXPORT Name {` for a function, so the macro is blanked out.
_CLASS_MACRO = re.compile(rb"\b(class|struct)( +[A-Z][A-Z0-9_]+)(?= +\w+\s*(?:final\s*)?[:{])")
# The same goes for annotations such as `GUARDED_BY(lock)` after a member's declarator.
TRAILING_MACRO = re.compile(
    rb"(\)(?: const)?|[a-z]_)(\s+[A-Z]+_[A-Z_]+\([\w&*>., -]*\))(?=\s*[;{=])"
)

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
# `import("a")` at the start of a call's type arguments. The group becomes one name.
_IMPORT_TYPE = re.compile(rb"[\w$]<\s*(?:typeof\s+)?(import\([ \t]*['\"][^'\"\n]*['\"][ \t]*\))")


def _script(source: bytes) -> bytes:
    text = bytearray(source)
    for pattern in _UNKNOWN_WORDS:
        for match in pattern.finditer(source):
            text[match.start(1) : match.end(1)] = b" " * len(match[1])
    for match in _UNPARTED_SIGNATURE.finditer(source):
        text[match.start(1)] = ord(";")
    for match in _IMPORT_TYPE.finditer(source):
        text[match.start(1) : match.end(1)] = b"_" * len(match[1])
    return bytes(text)


def without_macros(source: bytes) -> bytes:
    """For C and C++, before the first try: their grammars misread these without an error."""

    def blank(match: re.Match[bytes]) -> bytes:
        return match[1] + re.sub(rb"\S", b" ", match[2])

    return TRAILING_MACRO.sub(blank, _CLASS_MACRO.sub(blank, source))


# By grammar. Each is tried only on source that has a syntax error.
REPAIRS: dict[str, Callable[[bytes], bytes]] = dict.fromkeys(
    ("javascript", "typescript", "tsx"), _script
) | {"kotlin": kotlin.accepted}
