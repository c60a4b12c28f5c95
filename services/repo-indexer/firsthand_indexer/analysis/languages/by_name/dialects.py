"""What differs between the languages that are matched by name."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from importlib import resources

from tree_sitter import Query

from firsthand_indexer.syntax.grammars import grammar


@dataclass(frozen=True)
class Dialect:
    name: str
    extensions: tuple[str, ...]
    grammar: str  # Its name in `syntax.grammars`.
    queries: tuple[str, ...]  # Files beside this one.
    family: str  # Languages of one family call each other.
    # Whether a bare call may mean a method of the class that it stands in.
    implicit_self: bool = True
    overloads: bool = True  # Whether methods of one name differ in their parameters.
    mixins: bool = False  # Whether a namespace's functions are methods that a class can include.
    # The standard library's commonest methods: on an unknown receiver they say nothing.
    common_methods: frozenset[str] = frozenset()


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


C = Dialect("c", (".c", ".h"), "c", ("c.scm",), "c")
CPP = Dialect(
    "cpp",
    (".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".ipp"),
    "cpp",
    ("c.scm", "cpp.scm"),
    "c",
    common_methods=_words(
        "append at back begin c_str clear count data empty end erase find front get insert "
        "push_back reserve reset resize size swap"
    ),
)
DIALECTS = (
    C,
    CPP,
)

_ONLY_CPP = re.compile(rb"^\s*(class|namespace|template)\b[^\n=]*[{<\n]|\bstd::", re.MULTILINE)


def dialect_of(stated: Dialect, path: str, source: bytes) -> Dialect:
    """A `.h` file may be either C or C++, and only its text tells."""
    return CPP if path.endswith(".h") and _ONLY_CPP.search(source) else stated


@cache
def query(dialect: Dialect) -> Query:
    folder = resources.files(__package__)
    text = "\n".join((folder / name).read_text(encoding="utf-8") for name in dialect.queries)
    return Query(grammar(dialect.grammar), text)
