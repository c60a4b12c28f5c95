"""Reads and writes HOST:PORT, and the invitations that carry one."""

import base64
import json
import re
from dataclasses import astuple, dataclass, field

from firsthand.errors import BadInput, quoted

ADDRESS = re.compile(
    r"(?:\[([0-9A-Fa-f:.]+)\]|((?:[\w-]{1,63}\.)*[\w-]{1,63}\.?)):(\d{1,5})", re.ASCII
)
PREFIX = "fhi_"


def split(address: str) -> tuple[str, int]:
    found = ADDRESS.fullmatch(address)
    if not (found and 0 < int(found[3]) < 2**16):
        raise BadInput(
            f"{quoted(address)} is not a host and a port.",
            "Write it as memory.example.org:7443, 0.0.0.0:7443 or [::]:7443.",
            reason="BAD_ADDRESS",
        )
    return found[1] or found[2], int(found[3])


@dataclass(frozen=True)
class Invitation:
    address: str
    pin: str
    """The SHA-256 of the server's certificate."""
    secret: str = field(repr=False)

    def text(self) -> str:
        """One word, which a shell and a chat leave alone."""
        packed = json.dumps(astuple(self), separators=(",", ":")).encode()
        return PREFIX + base64.urlsafe_b64encode(packed).decode().rstrip("=")


def invitation(text: str) -> Invitation:
    """Mail may have broken it into lines."""
    word = "".join(text.split())
    try:
        parts = json.loads(base64.urlsafe_b64decode(word.removeprefix(PREFIX) + "=="))
        if word.startswith(PREFIX) and type(parts) is list and set(map(type, parts)) == {str}:
            return Invitation(*parts)
    except (ValueError, TypeError, RecursionError):
        pass
    raise BadInput(
        "That is not an invitation, or not the whole of one.",
        f"Copy all of the word that starts with {PREFIX}, as `firsthand member add` printed it.",
        reason="BAD_INVITATION",
    )
