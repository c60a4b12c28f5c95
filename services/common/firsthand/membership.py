"""What a machine that has joined a team keeps: its token, and how it knows the server."""

import json
import ssl
from dataclasses import asdict, dataclass, field
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import Unauthenticated
from firsthand.files import write_atomically


@dataclass(frozen=True)
class Card:
    address: str
    name: str
    """The name that the server's certificate must bear."""
    pinned: str = ""
    """That certificate, in PEM. Empty means any that this machine's authorities signed."""
    member: str = ""
    token: str = field(default="", repr=False)

    def trusted(self) -> str:
        roots = ssl.get_default_verify_paths().cafile
        return self.pinned or (Path(roots).read_text() if roots else "")


def read(home: Path) -> Card:
    path = homes.membership_file(home)
    try:
        return Card(**json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError) as error:
        raise Unauthenticated(
            f"This machine's token, in {path}, is missing or damaged.",
            "Ask an admin for an invitation, and run `firsthand join` with it.",
            reason="TOKEN_LOST",
        ) from error


def save(home: Path, card: Card) -> None:
    path = homes.membership_file(home)
    homes.folder(home, path.parent.name)
    write_atomically(path, json.dumps(asdict(card)).encode())
