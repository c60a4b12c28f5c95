"""Gives reStructuredText and AsciiDoc Markdown's headings and fences, line for line.

That is enough to cut them into sections. The rest of their markup stays as it was written.
"""

import re

RST_TITLE = re.compile(
    r"^(?:(?P<over>([=\-~^\"'`#*+])\2{2,})\n *)?"
    r"(?P<title>\S[^\n]*)\n(?P<under>[=\-~^\"'`#*+])(?P=under){2,} *$",
    re.MULTILINE,
)
RST_FIELD = re.compile(r"^:(\w[\w -]*):(?= )", re.MULTILINE)
RST_LABEL = re.compile(r"^\.\. _[^\n]*:[^\n]*$", re.MULTILINE)
ADOC_TITLE = re.compile(r"^(={1,6}) +(?=\S)", re.MULTILINE)
ADOC_FENCE = re.compile(r"^(?:-{4,}|\.{4,}) *$", re.MULTILINE)


def from_rst(document: str) -> str:
    styles: list[tuple[bool, str]] = []

    def heading(found: re.Match[str]) -> str:
        # A style's level is the order in which it was first used.
        if (style := (bool(found["over"]), found["under"])) not in styles:
            styles.append(style)
        marks = "#" * min(styles.index(style) + 1, 6)
        return "\n" * bool(found["over"]) + f"{marks} {found['title']}\n"

    return RST_FIELD.sub(r"\1:", RST_LABEL.sub("", RST_TITLE.sub(heading, document)))


def from_asciidoc(document: str) -> str:
    fenced = RST_FIELD.sub(r"\1:", ADOC_FENCE.sub("```", document))
    return ADOC_TITLE.sub(lambda found: f"{'#' * len(found[1])} ", fenced)


AS_MARKDOWN = {".rst": from_rst, ".adoc": from_asciidoc, ".asciidoc": from_asciidoc}
