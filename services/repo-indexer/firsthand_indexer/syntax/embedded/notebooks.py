"""The code cells of a Jupyter notebook, as one Python module. Its lines are those of the JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from firsthand_indexer.syntax.trees import Unparsable

from .excerpt import Excerpt

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_STRINGS = re.compile(_STRING)
# Every other string is matched too, so that a key is never found inside one.
_SOURCE = re.compile(
    rb'"source"\s*:\s*(?P<value>%b|\[(?:\s*%b\s*,?)*+\s*\])|%b' % (_STRING, _STRING, _STRING)
)
_PIECE = re.compile(rb"[^\\]+|(?:\\u[0-9a-fA-F]{4})+|\\.")
# IPython's own syntax. After these magics comes Python, and after any other something else.
_RUNS_PYTHON = rb"(?:time|timeit|prun|capture)\b"
_FOREIGN_CELL = re.compile(rb"\s*%%(?!" + _RUNS_PYTHON + rb")")
_TIMED = re.compile(rb"^([ \t]*)(%(?:time|timeit|prun)(?: +-\w(?: ?\d+)?)* +)(?=\S)", re.MULTILINE)
_COMMAND = re.compile(
    rb"^[ \t]*(?:[\w, ]+= *)?([!?]|%%?[a-zA-Z])(?:.*\\\n)*.*|^([\w.]+\?\??) *$", re.MULTILINE
)


def notebook(source: bytes) -> Excerpt:
    try:
        document = json.loads(source)
        code_cells = [cell["source"] for cell in document["cells"] if cell["cell_type"] == "code"]
        language = _language(document.get("metadata", {}))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unparsable("not a notebook of format 4") from error
    if not language.startswith(("python", "ipython")):
        raise Unparsable(f"a notebook in {language}, which is not parsed")
    excerpt = Excerpt(source, "python")
    waiting = code_cells[::-1]
    for found in _SOURCE.finditer(source):
        if waiting and found["value"] and json.loads(found["value"]) == waiting[-1]:
            waiting.pop()
            _add_cell(excerpt, *found.span("value"))
    return excerpt


def _language(metadata: dict[str, Any]) -> str:
    stated = metadata.get("kernelspec", {}).get("language")
    return str(stated or metadata.get("language_info", {}).get("name") or "python").lower()


def _pieces(source: bytes, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
    """Each run of plain text or escape in the strings of a span, with what it stands for."""
    for string in _STRINGS.finditer(source, start, end):
        for piece in _PIECE.finditer(source, string.start() + 1, string.end() - 1):
            text = piece[0]
            if text.startswith(b"\\"):
                text = json.loads(b'"%b"' % text).replace("\r", "").encode(errors="replace")
            yield *piece.span(), text


def _add_cell(excerpt: Excerpt, start: int, end: int) -> None:
    pieces = list(_pieces(excerpt.source, start, end))
    cell = b"".join(text for _, _, text in pieces)
    if _FOREIGN_CELL.match(cell):
        return
    first = len(excerpt.code)
    for piece in pieces:
        excerpt.respell(*piece)
    # Each replacement is as long as what it replaces, so the pieces stay where they are.
    cell = _TIMED.sub(lambda found: found[1] + b"0;".ljust(len(found[2])), cell)
    excerpt.code[first:] = _COMMAND.sub(_as_a_statement, cell) + b"\n"


def _as_a_statement(found: re.Match[bytes]) -> bytes:
    """A shell command or a magic may be all that a block holds, so it cannot just be dropped."""
    indent = len(found[0]) - len(found[0].lstrip())
    return (found[0][:indent] + b"0").ljust(len(found[0]))
