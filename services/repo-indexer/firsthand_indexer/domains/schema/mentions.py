"""Table names that merely appear in a file."""

import re
import string
from collections.abc import Iterator, Mapping

from firsthand_indexer.model.nodes import MENTION

from .accesses import Access

# Shorter names are every other loop's variable.
SHORTEST_NAME = 3

_SEPARATORS = string.punctuation.replace("_", "").encode()
_SPACED = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_STRING = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")


def by_word(tables: Iterator[str]) -> dict[bytes, str]:
    words = {table.rpartition(".")[2]: table for table in tables}
    return {word.encode(): table for word, table in words.items() if len(word) >= SHORTEST_NAME}


def mentions(source: bytes, tables: Mapping[bytes, str]) -> Iterator[Access]:
    """Case counts, and a method's name does not: `POST` and `.post(` are not the table `post`."""
    present = tables.keys() & source.translate(_SPACED).split()
    if not present:
        return
    words = "|".join(re.escape(word.decode()) for word in sorted(present))
    pattern = re.compile(rf"\b(?:{words})\b(?!\()")
    for number, line in enumerate(source.decode().split("\n"), 1):
        for found in pattern.finditer(line):
            is_docstring = line.lstrip().startswith('"""')
            quoted = not is_docstring and any(
                s.start() < found.start() < s.end() for s in _STRING.finditer(line)
            )
            derivation = "name_in_string" if quoted else "name"
            yield Access(tables[found[0].encode()], MENTION, derivation, number)
