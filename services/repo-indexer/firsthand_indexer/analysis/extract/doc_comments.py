"""The comment that stands directly above a definition, in languages that document that way."""

import re

_LINE_MARKS = (b"//", b"# ")
# Attributes and tool directives may stand between a comment and what it describes.
_IN_BETWEEN = (b"#[", b"//go:", b"//nolint", b"template")
_MARKUP = re.compile(r"^\s*(?:/\*+!?|//+!?|#+|\*+(?!/))|\*+/\s*$|</?(?:summary|p)>")
# A line is searched for its start only this far back, so one long line costs no more than another.
_LONGEST_LINE = 1000


def comment_above(source: bytes, start: int) -> str:
    """The whole comment that ends on the line before an offset, or on its own line."""
    end = start
    begin = _line_start(source, end)
    lines: list[bytes] = []
    while True:
        line = source[begin:end].strip()
        if line.endswith(b"*/") and not lines:
            close = source.rfind(b"*/", begin, end)
            opening = source.rfind(b"/*", 0, close)
            # One that follows code on an earlier line is about that code.
            trails = end != start and source[_line_start(source, opening) : opening].strip()
            return "" if trails else source[opening : close + 2].decode(errors="replace")
        if (end == start and not line) or line.startswith(_IN_BETWEEN):
            pass
        elif line.startswith(_LINE_MARKS) or line == b"#":
            lines.append(line)
        else:
            break
        if begin == 0:
            break
        end, begin = begin - 1, _line_start(source, begin - 1)
    return b"\n".join(reversed(lines)).decode(errors="replace")


def first_line(comment: str) -> str:
    """A comment's first line of prose."""
    for line in comment.splitlines():
        if text := _MARKUP.sub("", line).strip():
            return "" if text.startswith(("@", "<inheritdoc")) else text
    return ""


def _line_start(source: bytes, offset: int) -> int:
    floor = max(0, offset - _LONGEST_LINE)
    return max(floor, source.rfind(b"\n", floor, offset) + 1)
