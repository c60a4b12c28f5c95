"""Reads a work tree's files safely, even one that has since become a link or a pipe."""

import errno
import os
import stat
from pathlib import Path

from firsthand_indexer.syntax.text import decode

# Above every reader's own limit, so that each can tell that a file is too large for it.
LARGEST_READ = 64 * 1024 * 1024


def read_file(file: Path | str, limit: int = LARGEST_READ) -> bytes:
    """At most `limit` + 1 bytes of a regular file. It never follows a link or waits on a pipe."""
    descriptor = os.open(file, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW | os.O_CLOEXEC)
    try:
        found = os.fstat(descriptor)
        if not stat.S_ISREG(found.st_mode):
            raise OSError(errno.EINVAL, "Not a regular file")
        return os.read(descriptor, min(found.st_size, limit) + 1)
    finally:
        os.close(descriptor)


def read_lines(file: Path) -> list[str]:
    """A source file's lines as the code graph counts them; none if it cannot be read."""
    try:
        return (decode(read_file(file)) or "").split("\n")
    except OSError:
        return []
