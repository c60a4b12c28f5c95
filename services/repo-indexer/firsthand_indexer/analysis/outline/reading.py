"""From a file's path and bytes to its outline."""

import re

from firsthand_indexer.syntax.grammars import language_name
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import parse_file

from . import go, php, python, script
from .lowering import Lowering
from .terms import Term

Outline = tuple[Term, ...]

_RULES = {
    "python": python.RULES,
    "javascript": script.RULES,
    "typescript": script.RULES,
    "go": go.RULES,
    "php": php.RULES,
}


def outline(path: str, content: bytes, marks: re.Pattern[bytes] | None = None) -> Outline:
    """The file's statements. A function keeps its body only if `marks` is found in it."""
    rules = _RULES.get(language_name(path))
    if rules is None:
        return ()
    source = source_of(content)
    offsets = [found.start() for found in marks.finditer(source)] if marks else []
    try:
        return Lowering(source, rules, offsets).statements(parse_file(path, source))
    except RecursionError:  # Only generated code nests so deeply.
        return ()
