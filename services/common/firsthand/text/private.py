"""Removes what a person has marked `<private>`."""

import re

# A tag alone in backticks is only being talked about.
TAG = re.compile(r"<(?!(?<=`<)/?private>`)(/?)private(?:\s[^<>]{0,500})?>", re.IGNORECASE)


def without_private(text: str, *, keep_lines: bool = False) -> str:
    """Spans may nest, and an unclosed one runs to the end. `keep_lines` keeps line numbers."""
    kept, position, depth = [], 0, 0
    for tag in TAG.finditer(text):
        if not tag[1]:
            if not depth:
                kept.append(text[position : tag.start()])
                position = tag.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            kept.append("\n" * text.count("\n", position, tag.end()) if keep_lines else "")
            position = tag.end()
    return "".join(kept if depth else [*kept, text[position:]])
