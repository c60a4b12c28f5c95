"""Splits a SQL script into statements, without parsing the data that a dump may hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The markers of goose, dbmate and sql-migrate, which keep both directions in one file.
_DOWN = re.compile(
    r"^--\s*(?:\+goose\s+|\+migrate\s+|migrate:)down\b.*?"
    r"(?=^--\s*(?:\+goose\s+|\+migrate\s+|migrate:)up\b|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
SNIFFED_CHARACTERS = 100_000
# What gives a dialect away. The first that is found decides.
_DIALECTS = {
    "clickhouse": r"MergeTree\b|\bLowCardinality\(",
    "sqlite": r"\bAUTOINCREMENT\b|\bWITHOUT\s+ROWID\b|^PRAGMA\b",
    "mysql": r"`\w+`|\bAUTO_INCREMENT\b|\bENGINE\s*=",
    "tsql": r"\[dbo\]|\bIDENTITY\s*\(\s*\d|^GO\s*$",
}
_LINE_COMMENT = re.compile(r"--[^\n]*")


def _tokens(mysql: bool) -> re.Pattern[str]:
    hash_comment = r"|\#[^\n]*" if mysql else ""
    string = r"'(?:[^'\\]|\\.)*+'" if mysql else r"\b[Ee]'(?:[^'\\]|\\.)*+'|'[^']*+'"
    # The alternative that starts at VALUES takes a dump's rows in one step.
    return re.compile(
        rf"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|^\\[a-z][^\n]*{hash_comment})
        |(?i:values)\ ?\((?:[^;'"`$/\#\-\nEe]++|{string}|[Ee]|-(?!-))*+
        |{string}|"[^"]*+"|`[^`]*+`
        |(?P<dollars>\$(?:[A-Za-z_]\w*)?\$).*?(?:(?P=dollars)|\Z)
        |(?P<end>(?i:from\ stdin);.*?(?:^\\\.[ \t]*$|\Z)
            |^(?i:delimiter)\ (?!;).*?(?:^(?i:delimiter)\ ;|\Z)
            |^(?i:go)[ \t]*$|;|\Z)""",
        re.VERBOSE | re.DOTALL | re.MULTILINE,
    )


_TOKENS = {True: _tokens(mysql=True), False: _tokens(mysql=False)}


class Statement(NamedTuple):
    text: str  # Without comments.
    line: int


def dialect_of(script: str) -> str:
    """The dialect to try first, in sqlglot's spelling."""
    script = _LINE_COMMENT.sub("", script[:SNIFFED_CHARACTERS])
    for dialect, signs in _DIALECTS.items():
        if re.search(signs, script, re.IGNORECASE | re.MULTILINE):
            return dialect
    return "postgres"


def split(script: str, dialect: str, first_line: int = 1) -> Iterator[Statement]:
    """The statements that migrate forwards. Stored routines and COPY data are left out."""
    script = _DOWN.sub(lambda found: _blank(found[0]), script)
    line, kept, position = first_line, [], 0
    for token in _TOKENS[dialect == "mysql"].finditer(script):
        if token["comment"] is None and token["end"] is None:
            continue
        kept.append(script[position : token.start()])
        position = token.end()
        if token["comment"]:
            kept.append(_blank(token[0]))
            continue
        whole = "".join(kept)
        if text := whole.lstrip():
            yield Statement(text.rstrip(), line + whole.count("\n") - text.count("\n"))
        line, kept = line + whole.count("\n") + token[0].count("\n"), []


def _blank(text: str) -> str:
    return "\n" * text.count("\n") or " "
