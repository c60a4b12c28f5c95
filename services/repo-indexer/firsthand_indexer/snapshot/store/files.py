"""Small files that are written whole."""

import os
import zlib
from pathlib import Path
from typing import Any

import orjson


def replace_file(file: Path, content: bytes) -> None:
    """Readers find the old content or the new, whenever the writer dies."""
    partial = file.with_suffix(".partial")
    with partial.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)


def write_compressed(file: Path, value: object) -> None:
    """For what can be worked out again: a torn file fails zlib's checksum, and counts as none."""
    file.write_bytes(zlib.compress(orjson.dumps(value), level=1))


def read_compressed(file: Path) -> Any:
    """None when it is missing or damaged."""
    try:
        return orjson.loads(zlib.decompress(file.read_bytes()))
    except (OSError, zlib.error):
        return None
