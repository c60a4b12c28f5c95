"""Compressed JSON files, for what can be worked out again."""

import zlib
from pathlib import Path
from typing import Any

import orjson


def write_compressed(file: Path, value: object) -> None:
    """A torn file fails zlib's checksum, and counts as none."""
    file.write_bytes(zlib.compress(orjson.dumps(value), level=1))


def read_compressed(file: Path) -> Any:
    """None when it is missing or damaged."""
    try:
        return orjson.loads(zlib.decompress(file.read_bytes()))
    except (OSError, zlib.error):
        return None
