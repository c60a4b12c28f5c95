"""From a file's path and bytes to its outline."""

import re

from firsthand_indexer.syntax.embedded.listed import excerpt_of
from firsthand_indexer.syntax.grammars import grammar_name
from firsthand_indexer.syntax.text import source_of
from firsthand_indexer.syntax.trees import Unparsable, parse

from . import csharp, go, java, kotlin, php, python, ruby, rust, script
from .lowering import Lowering, flattened
from .terms import Term

Outline = tuple[Term, ...]

COMPONENTS = (".vue", ".svelte", ".astro")

_RULES = {
    "python": python.RULES,
    "javascript": script.RULES,
    "typescript": script.RULES,
    "tsx": script.RULES,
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
    source, grammar = source_of(content), grammar_name(path)
    try:
        if path.endswith(COMPONENTS) and (excerpt := excerpt_of(path, source)):
            source, grammar = excerpt.in_place(), excerpt.grammar
        rules = _RULES.get(grammar)
        if rules is None:
            return ()
        offsets = [found.start() for found in marks.finditer(source)] if marks else None
        return flattened([Lowering(source, rules, offsets).term(parse(grammar, source))])
    except (RecursionError, Unparsable):  # Only generated code nests so deeply.
        return ()
