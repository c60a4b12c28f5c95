"""A definition's signature and doc line, in languages whose heading is one line of its source."""

from tree_sitter import Node

from .builder import Draft, FactsBuilder
from .doc_comments import comment_above, first_line

_HEAD_ENDS = ("return_type", "parameters", "declarator")


def describe(builder: FactsBuilder, draft: Draft, span: Node, name: Node) -> None:
    """The signature runs from the name's line to the end of the parameters' line, or the body."""
    body = span.child_by_field_name("body")
    head = next(filter(None, map(span.child_by_field_name, _HEAD_ENDS)), name)
    line_end = builder.source.find(b"\n", head.end_byte, span.end_byte)
    end = span.end_byte if line_end < 0 else line_end
    end = min(end, body.start_byte) if body else end
    start = max(span.start_byte, builder.source.rfind(b"\n", span.start_byte, draft.at) + 1)
    draft.signature = builder.signature(start, end).rstrip(" ;{")
    draft.doc = first_line(comment_above(builder.source, span.start_byte))
