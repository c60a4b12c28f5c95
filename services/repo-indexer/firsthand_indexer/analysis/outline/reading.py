"""From a file's path and bytes to its outline."""

import re

from firsthand_indexer.syntax.grammars import language_name
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import parse_file

from . import csharp, go, java, kotlin, php, python, ruby, rust, script
from .lowering import Lowering, flattened
from .terms import Term

Outline = tuple[Term, ...]

_RULES = {
    "python": python.RULES,
    "javascript": script.RULES,
    "typescript": script.RULES,
    "go": go.RULES,
    "php": php.RULES,
    "java": java.RULES,
    "kotlin": kotlin.RULES,
    "c_sharp": csharp.RULES,
    "ruby": ruby.RULES,
    "rust": rust.RULES,
}


def outline(path: str, content: bytes, marks: re.Pattern[bytes] | None = None) -> Outline:
    """The file's statements. With `marks`, a function keeps its body only if that is in it."""
    rules = _RULES.get(language_name(path))
    if rules is None:
        return ()
    source = source_of(content)
    offsets = [found.start() for found in marks.finditer(source)] if marks else None
    try:
        return flattened([Lowering(source, rules, offsets).term(parse_file(path, source))])
    except RecursionError:  # Only generated code nests so deeply.
        return ()
