"""Parses source. Nothing else makes a parser, so nothing can skip a guard or a repair."""

import re

from tree_sitter import Node, Parser, Range

from . import kotlin
from .grammars import grammar, grammar_name
from .repairs import REPAIRS

# Python's scanner overruns its buffer, and kills the process, from 384 open blocks on.
# Python itself allows 100. A file with no wide indent cannot have so many, even with tabs.
_MAX_INDENTS = 300
_INDENT = re.compile(rb"\n(?:[ \t]|\\\n)+")
_WIDE_INDENT = re.compile(rb"\n[ \t\\\n]{36}")
# For what a grammar misreads without an error. Mending one annotation can shift the fault to the
# one before it, so that is tried again.
_REREADINGS = {"kotlin": (kotlin.with_classes, *[kotlin.unambiguous] * 2, kotlin.with_classes)}


class Unparsable(Exception):
    """The source must not be given to its grammar. The message says why."""


def parse(name: str, source: bytes) -> Node:
    """The root of the tree that the named grammar makes. Source with a syntax error is tried again
    after the grammar's repair, and the tree whose first error comes later is kept."""
    root = _parsed(name, source)
    repair = REPAIRS.get(name)
    if root.has_error and repair and (repaired := repair(source)) != source:
        second = _parsed(name, repaired)
        if not second.has_error or first_error(second).start_byte > first_error(root).start_byte:
            root, source = second, repaired
    tried: dict[object, bytes] = {}
    for reread in _REREADINGS.get(name, ()):
        if tried.get(reread) is source:
            continue
        tried[reread] = source
        if (repaired := reread(source, root)) != source:
            second = _parsed(name, repaired)
            if root.has_error or not second.has_error:
                root, source = second, repaired
    return root


def parse_file(path: str, source: bytes) -> Node:
    """By the grammar of the file's extension. The tree of an unparsable file is empty, and the
    code index is what reports that file."""
    try:
        return parse(grammar_name(path), source)
    except Unparsable:
        return parse(grammar_name(path), b"")


def parse_inside(name: str, source: bytes, node: Node) -> Node:
    """Parses one node's text, such as a quoted type, where it stands in a source that parsed."""
    span = Range(node.start_point, node.end_point, node.start_byte, node.end_byte)
    return Parser(grammar(name), included_ranges=[span]).parse(source).root_node


def first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _parsed(name: str, source: bytes) -> Node:
    is_wide = name == "python" and _WIDE_INDENT.search(source)
    if is_wide and len(set(_INDENT.findall(source))) > _MAX_INDENTS:
        raise Unparsable("nested too deeply")
    return Parser(grammar(name)).parse(source).root_node
