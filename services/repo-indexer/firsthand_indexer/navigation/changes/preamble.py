"""Imports and comments: lines outside a definition that change no behaviour by being added."""

import re
from collections.abc import Iterator

_IMPORT = re.compile(
    r"""^[ \t]*(?:
        (?:from[ \t]+\S+[ \t]+)?import[ \t]*\([^)]*\).*                        # Python, Go
      | import\b[^;'"\n{]*\{[^}]*\}\s*from\b.*                                 # JavaScript
      | (?:const|let|var)\s+(?:\w+|\{[^}]*\})\s*=\s*require\(.*
      | (?:pub(?:\(\w+\))?[ \t]+)?use[ \t][\w\s\\:{},*]*;                       # Rust, PHP
      | using[ \t][\w.= ]+;                                                    # C#
      | (?:from[ \t]+\S+[ \t]+import|import|require|require_relative|\#include)[ \t].*
    )""",
    re.MULTILINE | re.VERBOSE,
)
_HASH_COMMENT = re.compile(
    r"""^[ \t]*\#.*|\A(?:\s|\#[^\n]*\n)*+r?(\"\"\"|''')(?s:.*?)\1""", re.MULTILINE
)
_SLASH_COMMENT = re.compile(r"^[ \t]*(?://.*|/\*(?s:.*?)(?:\*/|\Z))", re.MULTILINE)
_HASH_COMMENTED = (".py", ".pyi", ".rb", ".rake")
_ORIGIN = re.compile(r"""\bfrom\s+(\S+)|\brequire\(([^)]*)|\buse\s+([\w:\\]+)(?:::|\\)""")
_WORD = re.compile(r"[\w$]+")
_KEYWORDS = frozenset(
    "as const from import include let pub require self static type use using var".split()  # noqa: SIM905
)


def import_lines(text: str) -> set[int]:
    return set(_lines_of(_IMPORT, text))


def comment_lines(path: str, text: str) -> set[int]:
    return set(_lines_of(_HASH_COMMENT if path.endswith(_HASH_COMMENTED) else _SLASH_COMMENT, text))


def bindings(text: str) -> set[tuple[str, str]]:
    """Each word that an import may bind, with where it comes from."""
    found = set()
    for statement in _IMPORT.findall(text):
        if origin := _ORIGIN.search(statement):
            source = "".join(origin.groups("")).strip("'\";")
            found |= {(word, source) for word in _WORD.findall(statement.replace(origin[0], " "))}
        else:
            for line in statement.split("\n"):
                words = [word for word in _WORD.findall(line) if word not in _KEYWORDS]
                found |= {(word, " ".join(words)) for word in words[-1:]}
    return {each for each in found if each[0] not in _KEYWORDS}


def _lines_of(pattern: re.Pattern[str], text: str) -> Iterator[int]:
    line, counted = 1, 0
    for found in pattern.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield from range(line, line + found[0].count("\n") + 1)
