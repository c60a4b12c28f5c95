"""Lets through one Cypher statement that only reads the graph.

In Kuzu's grammar a statement that starts as a query can reach beyond the graph in two ways:
`LOAD FROM` reads a file, and `CALL` runs a table function. Every other way (COPY, EXPORT, ATTACH,
INSTALL and so on) is a statement of its own, with its own first word.
"""

import re

from firsthand.errors import BadInput, quoted
from firsthand_indexer.snapshot.store.kuzu_graph import SCHEMA

LONGEST_STATEMENT = 10_000
FIRST_WORDS = ("MATCH", "OPTIONAL", "UNWIND", "WITH", "RETURN")
MATCH = re.compile(r"\s*match\s*\(.*\breturn\b", re.DOTALL | re.IGNORECASE)
# Kuzu needs no space between a number and a word, so a digit does not hide one.
REFUSED_WORD = re.compile(
    r"(?<![a-z_])(load|call|create|merge|set|delete|detach)(?![a-z0-9_])", re.ASCII | re.IGNORECASE
)
TOKEN = re.compile(
    r"""(?P<text> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `[^`]*` )
      | (?P<comment> //[^\r\n]* | /\*.*?\*/ )
      | (?P<unclosed> ["'`] | /\* )
      | .""",
    re.VERBOSE | re.DOTALL,
)
ESCAPE = re.compile(r"""\\(?:[\\'"bfnrt]|x[0-9a-f]{2}|u[0-9a-f]{4})""", re.ASCII | re.IGNORECASE)


def read_only(cypher: str) -> str:
    """The statement to run. It has no comments, so Kuzu cannot take one to end somewhere else."""
    if len(cypher) > LONGEST_STATEMENT:
        raise _refused(f"is longer than {LONGEST_STATEMENT:,} characters", "Shorten it.")
    if "\0" in cypher:
        raise _refused("holds a NUL character", "Take it out.")
    kept, bare = [], []
    for token in TOKEN.finditer(cypher):
        if token["unclosed"]:
            raise _refused(f"does not close its {token[0]}", "Close it.")
        if token["text"] and token[0][0] != "`" and "\\" in ESCAPE.sub("", token[0]):
            raise _refused(f"has an unknown escape in {quoted(token[0])}", r"Write \\ for \.")
        kept.append(" " if token["comment"] else token[0])
        bare.append(" " if token["comment"] else "?" if token["text"] else token[0])
    _check_words("".join(bare).strip().removesuffix(";"))
    return "".join(kept).strip()


def _check_words(bare: str) -> None:
    if ";" in bare:
        raise _refused("is several statements", "Send one at a time.")
    if not bare.upper().startswith(FIRST_WORDS):
        raise _refused(
            "is not a read-only query",
            f"Start it with one of {', '.join(FIRST_WORDS)}. The graph is {SCHEMA}.",
        )
    if word := REFUSED_WORD.search(bare):
        raise _refused(
            f"uses {word[0].upper()}, and may only read the graph",
            f"If that is a name of your own, write it as `{word[0]}`, in backticks.",
        )


def _refused(problem: str, next_step: str) -> BadInput:
    return BadInput(f"The Cypher {problem}.", next_step, reason="CYPHER_REFUSED")
