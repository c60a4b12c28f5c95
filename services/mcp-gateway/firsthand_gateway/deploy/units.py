"""The systemd units of each role, with this installation's paths in them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from firsthand import home as homes
from firsthand.process import systemd
from firsthand_gateway.agents import entries

PACKAGED = Path(__file__).with_name("systemd")
IN_CHECKOUT = Path(__file__).parents[4] / "deploy/systemd"
# What the services may need from the shell that set them up. None is a secret.
CARRIED_VARIABLES = (*entries.PASSED_ON, "CLAUDE_CONFIG_DIR", "CODEX_HOME")


@dataclass(frozen=True)
class Role:
    name: str
    services: tuple[str, ...]
    jobs: tuple[str, ...]

    @property
    def enabled(self) -> list[str]:
        return [*map(systemd.unit, self.services), *(systemd.unit(j, "timer") for j in self.jobs)]

    @property
    def files(self) -> list[str]:
        return [*self.enabled, *map(systemd.unit, self.jobs)]


SERVER = Role("server", (homes.AUTHORITY, homes.GATE), ("backup",))
TEAM = Role("team", (*SERVER.services, homes.PORT), SERVER.jobs)
LAPTOP = Role("laptop", (homes.INDEXER, homes.GATEWAY, homes.TUNNEL), ("ingest",))


def folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user"


def installed(role: Role, home: Path) -> list[str]:
    """The role's unit files that are there, unless they serve another home."""
    first = folder() / role.files[0]
    if not first.exists() or f"={_word(f'FIRSTHAND_HOME={home}')}\n" not in first.read_text():
        return []
    return [name for name in role.files if (folder() / name).exists()]


def render(name: str, home: Path) -> str:
    text = ((PACKAGED if PACKAGED.is_dir() else IN_CHECKOUT) / name).read_text()
    carried = {key: os.environ[key] for key in ("PATH", *CARRIED_VARIABLES) if key in os.environ}
    variables = {"FIRSTHAND_HOME": home, **carried}
    environment = "".join(f"Environment={_word(f'{k}={v}')}\n" for k, v in variables.items())
    program = _word(entries.executable())
    text = re.sub(r"(?:^Environment=.*\n)+", lambda _: environment, text, flags=re.MULTILINE)
    return text.replace("/usr/bin/env firsthand", program)


def _word(text: str) -> str:
    """One word of a unit file, as systemd.syntax(7) quotes it."""
    if re.fullmatch(r"[\w./:=+-]+", text):
        return text
    escaped = re.sub(r'(["\\])', r"\\\1", text).replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped}"'
