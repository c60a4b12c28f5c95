"""Streams the objects of a JSON Lines file, in flat memory. A bad line costs only itself."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast

import orjson
import zstandard

from firsthand.errors import BadInput
from firsthand.text import decode
from firsthand_gateway.ingest.turns import Tally

Record = dict[str, Any]

# A pasted screenshot makes a line of a few megabytes.
LONGEST_LINE_BYTES = 64 * 2**20
BUFFER_BYTES = 2**17
PLAUSIBLE_YEARS = range(1990, 2200)
# As seconds, a Unix time above this is thousands of years away, so it is in milliseconds.
MILLISECOND_TIMES = 1e11
SURROGATE = re.compile("[\ud800-\udfff]")


def records(path: Path, tally: Tally) -> Iterator[tuple[int, Record]]:
    """Each object with its line number. A torn last line is left for the next pass."""
    if path.suffix == ".json" and path.stat().st_size <= LONGEST_LINE_BYTES:
        # One object over many lines, as Gemini CLI used to write.
        data = path.read_bytes()
        if isinstance(whole := _leniently(data), dict):
            tally.lines, tally.bytes_read = 1, len(data)
            yield 1, whole
            return
    for number, line in enumerate(_lines(path, tally), 1):
        tally.lines = number
        if line is None:
            tally.reject(number, f"is longer than {LONGEST_LINE_BYTES // 2**20} MB")
            continue
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = _leniently(line)
        if isinstance(record, dict):
            yield number, record
        elif line.startswith(b"{") and not line.endswith(b"\n"):
            tally.unfinished = True
        elif line.strip():
            tally.reject(number, "is not a JSON object")


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def table(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def embedded(value: object) -> Record:
    """An object, or JSON for one within a string, as tools' arguments and results may be."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(orjson.JSONDecodeError):
            return table(orjson.loads(value))
    return table(value)


def texts(content: object) -> list[str]:
    """The text parts of a message's content, which is a string, a block or a list of blocks."""
    parts = content if isinstance(content, list) else [content]
    found = (string(part.get("text") if isinstance(part, dict) else part) for part in parts)
    return [part for part in found if part]


def moment(value: object) -> datetime | None:
    """An ISO 8601 or Unix time."""
    try:
        if isinstance(value, str):
            found = datetime.fromisoformat(value)
        elif isinstance(value, int | float):
            found = datetime.fromtimestamp(value / (1000 if value > MILLISECOND_TIMES else 1), UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    if found.year not in PLAUSIBLE_YEARS:
        return None
    return found if found.tzinfo else found.replace(tzinfo=UTC)


def _leniently(line: bytes) -> object:
    """Takes what orjson does not: a BOM, Windows-1252, NaN, and half of a cut surrogate pair."""
    try:
        record = json.loads(decode.decode(line.lstrip(b"\0")), strict=False)
        return json.loads(SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    except (ValueError, RecursionError):
        return None


def _lines(path: Path, tally: Tally) -> Iterator[bytes | None]:
    """Lines end at `\\n` alone, since text may hold U+2028. None stands for one past the limit."""
    with path.open("rb", buffering=BUFFER_BYTES) as file:
        try:
            read = _line_reader(_decompressed(file) if path.suffix == ".zst" else file)
            while line := read(LONGEST_LINE_BYTES):
                tally.bytes_read += len(line)
                if len(line) < LONGEST_LINE_BYTES or line.endswith(b"\n"):
                    yield line
                    continue
                while line and not line.endswith(b"\n"):
                    line = read(BUFFER_BYTES)
                yield None
        except zstandard.ZstdError as error:
            raise BadInput(f"It is not sound zstd data ({error}).") from error


def _decompressed(file: Any) -> Any:
    reader: Any = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    return io.BufferedReader(reader, BUFFER_BYTES)


def _line_reader(stream: Any) -> Callable[[int], bytes]:
    start = stream.peek()
    encoding = json.detect_encoding(start)
    if encoding.startswith("utf-8") and b"}\r{" not in start:
        return cast(Callable[[int], bytes], stream.readline)
    decoded = io.TextIOWrapper(stream, encoding, errors="replace")
    return lambda limit: decoded.readline(limit).encode()
