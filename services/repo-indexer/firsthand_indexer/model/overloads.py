"""Tells the overloads of Java, Kotlin and C# apart by the parameter types in their signatures."""

from __future__ import annotations

import re

_SUFFIXES = (".java", ".kt", ".kts", ".cs")
_TOKEN = re.compile(r""""[^"]*"|'[^']*'|->|=>|[\w$]+|\S""")
_DEPTHS = dict.fromkeys("(<[{", 1) | dict.fromkeys(")>]}", -1)
# Annotations, attributes and modifiers, which stand before a type.
_TRIMMINGS = re.compile(r"@[\w.:]+(?:\([^()]*\))?|^\s*\[[^\]]*\]|\b(?:final|this|params|scoped) ")
_PACKAGE = re.compile(r"\b(?:\w+\.)+(?=\w)")
_SPACE = re.compile(r"\B\s+|\s+\B")
_NAME_AT_THE_END = re.compile(r"\s*@?[\w$]+\s*(?=(?:\[\])*$)")


def has_overloads(path: str) -> bool:
    return path.endswith(_SUFFIXES)


def split(listed: str) -> list[str]:
    """The items of a list that may be followed by its `)`, without their defaults."""
    items, start, end, depth = [], 0, None, 0
    for token in _TOKEN.finditer(f"{listed})"):
        if depth == 0 and token[0] == "=":
            end = end or token.start()
        if depth == 0 and token[0] in ",)":
            items.append(listed[start : end or token.start()].strip())
            start, end = token.end(), None
            if token[0] == ")":
                break
        # In a default, `<` and `>` may compare.
        depth += 0 if end and token[0] in "<>" else _DEPTHS.get(token[0], 0)
    return [each for each in items if each]


def plain(written: str) -> str:
    """A type without packages, and with spaces only between words."""
    return " ".join(_SPACE.sub("", _PACKAGE.sub("", written)).split())


def parameter_types(name: str, signature: str) -> list[str]:
    opening = re.search(
        rf"(?:(?<![@\w]){re.escape(name)}`?|constructor)\s*(?:<[^(]*>)?\(", signature
    )
    found = []
    for each in split(signature[opening.end() :]) if opening else ():
        each = _TRIMMINGS.sub("", each)
        _, colon, stated = each.replace("::", ".").partition(":")
        found.append(plain(stated if colon else _NAME_AT_THE_END.sub("", each, count=1)))
    return found


def spelt(name: str, signature: str) -> str:
    """Such as `(int, List<String>)`."""
    return f"({', '.join(parameter_types(name, signature))})"


def closeness(asked: list[str], stated: list[str]) -> int:
    """2 for the same types, 1 if they lack only type arguments or `?`, and otherwise 0."""
    asked = [plain(each) for each in asked]
    return 2 if asked == stated else int(list(map(_raw, asked)) == list(map(_raw, stated)))


def _raw(written: str) -> str:
    return re.sub(r"<.*>|\?", "", written).replace("...", "[]")
