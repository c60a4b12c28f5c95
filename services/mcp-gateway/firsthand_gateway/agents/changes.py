"""A change to someone's settings file: planned and shown first, then written in one step."""

import difflib
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from firsthand.errors import Refused
from firsthand.files import write_atomically
from firsthand.text import decode
from firsthand.text.redaction import redact
from firsthand_gateway.wording import cut

LONGEST_SHOWN_LINE = 200


@dataclass(frozen=True)
class Change:
    path: Path
    before: str
    after: str | None
    """None deletes the file."""
    encoding: str
    newline: str

    def diff(self) -> str:
        """No context lines, and secrets masked: the file holds other servers' keys."""
        old, new = self.before.splitlines(), (self.after or "").splitlines()
        lines = list(difflib.unified_diff(old, new, lineterm="", n=0))[2:]
        return "\n".join(_shown(line) for line in lines)

    def write(self) -> None:
        if self.after is None:
            self.path.unlink()
            return
        # A link into a dotfiles repository stays a link.
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        spelt = self.after.replace("\n", self.newline)
        write_atomically(target, spelt.encode(self.encoding, "surrogateescape"))


def plan(path: Path, edit: Callable[[str], str | None]) -> Change | None:
    """What `edit` would do to the file, if anything. It raises ValueError for a broken one."""
    data = path.read_bytes() if path.exists() else b""
    encoding = "utf-8-sig" if data.startswith(BOM_UTF8) else decode.encoding_of(data, ["utf_8"])
    try:
        spelt = data.decode(encoding, "surrogateescape")
        newline = "\r\n" if "\r\n" in spelt else "\n"
        before = spelt.replace("\r\n", "\n")
        after = edit(before)
    except (ValueError, RecursionError) as error:
        raise Refused(
            f"{path} was left untouched: {str(error).rstrip('.')}.",
            "Correct it, and run this again.",
            reason="BAD_HOST_SETTINGS",
        ) from error
    return None if after == before else Change(path, before, after, encoding, newline)


def _shown(line: str) -> str:
    return cut(redact(line).encode(errors="replace").decode(), LONGEST_SHOWN_LINE)
