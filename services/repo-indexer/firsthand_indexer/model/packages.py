"""A package that a repository publishes."""

import re
from typing import NamedTuple


class Package(NamedTuple):
    name: str
    extensions: tuple[str, ...]  # Of the files that it is written in, and that can import it.
    folder: str  # Of its manifest: empty, or with a final slash.


def spelling(name: str) -> str:
    """Registries take `my-lib`, `my_lib` and `My.Lib` for one name."""
    return re.sub(r"[-_.]+", "-", name).lower()
