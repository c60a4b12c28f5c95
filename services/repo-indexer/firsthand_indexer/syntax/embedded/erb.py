"""The Ruby of an ERB template."""

import re

from .excerpt import Excerpt

# `<%#` begins a comment, and `<%%` is a literal `<%`.
_TAG = re.compile(rb"<%(?![#%])(?:==?|-)?(.*?)(?:-?%>|\Z)", re.DOTALL)


def erb(source: bytes) -> Excerpt:
    excerpt = Excerpt(source, "ruby")
    for found in _TAG.finditer(source):
        excerpt.write(found.span(1), b"\n")
    return excerpt
