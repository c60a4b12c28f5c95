"""The start of a body as text, taken while the whole of it passes through."""

import io
import re
import zlib
from collections.abc import Callable

import brotli
import zstandard

from firsthand.text.decode import encoding_of

_CHARSET = re.compile(r"charset=[\"']?([\w-]+)", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_FILE_PART = re.compile(rb'(filename="[^\n]*\n(?:[^\r\n]+\r?\n)*\r?\n).*?(?=\r\n--|\Z)', re.DOTALL)


def _inflated(data: bytes, limit: int) -> bytes:
    try:
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, limit)
    except zlib.error:  # Some servers send `deflate` without its header.
        return zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, limit)


# Each stops at about the limit, so a small body cannot expand without bound.
_DECODERS: dict[str, Callable[[bytes, int], bytes]] = {
    "": lambda data, _limit: data,
    "identity": lambda data, _limit: data,
    "gzip": _inflated,
    "x-gzip": _inflated,
    "deflate": _inflated,
    "br": lambda data, limit: brotli.Decompressor().process(data, output_buffer_limit=limit),
    "zstd": lambda data, limit: (
        zstandard.ZstdDecompressor().stream_reader(io.BytesIO(data)).read(limit)
    ),
}


class Tap:
    """mitmproxy calls it with each chunk, and forwards what it returns."""

    def __init__(self, limit: int) -> None:
        self.size = 0
        self._limit = limit
        self._kept = bytearray()

    def __call__(self, chunk: bytes) -> bytes:
        self.size += len(chunk)
        self._kept += chunk[: self._limit - len(self._kept)]
        return chunk

    def text(self, content_type: str, content_encoding: str) -> tuple[str | None, bool]:
        """The text, or None if it is binary, and whether there was more."""
        if not self._kept:
            return "", False
        try:
            data = _DECODERS[content_encoding.strip().lower()](bytes(self._kept), self._limit + 1)
        except (KeyError, zlib.error, brotli.error, zstandard.ZstdError):
            return None, False
        is_cut = max(self.size, len(data)) > self._limit
        data = data[: self._limit]
        if content_type.lower().startswith("multipart/"):
            data = _FILE_PART.sub(rb"\1[file]", data)
        text = _decoded(data, content_type)
        return (None, False) if _CONTROL.search(text) else (text, is_cut)


def _decoded(data: bytes, content_type: str) -> str:
    stated = _CHARSET.search(content_type)
    try:
        encoding = encoding_of(data, [stated[1] if stated else "utf_8"])
        return data.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, ValueError):  # The stated charset does not exist.
        return data.decode(errors="replace")
