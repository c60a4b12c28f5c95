"""Reads a prelude, in which `a|b` stands for one declaration under each name."""

import re
from importlib.resources import files

_NAMES = re.compile(r"\w+(?:\|\w+)+")
# Up to a semicolon, a line's end, or the end of a block that begins on the line.
_DECLARATION = re.compile(r"[^;{}\n]*\w\|\w[^;{}\n]*(?:;|\{[^}]*\}\n|\n)")


def read(package: str) -> str:
    return _expanded(files(package).joinpath("prelude.txt").read_text(encoding="utf-8"))


def _expanded(source: str) -> str:
    def copies(declaration: re.Match[str]) -> str:
        names = _NAMES.findall(declaration[0])[0].split("|")
        return "".join(_expanded(_NAMES.sub(name, declaration[0], count=1)) for name in names)

    return _DECLARATION.sub(copies, source)


def member_names(prelude: str) -> frozenset[str]:
    """With those of some types and parameters, which do no harm."""
    return frozenset(re.findall(r"\w+(?=[(<;,:]| \{)", prelude))
