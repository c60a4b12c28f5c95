"""Where each host keeps this user's files."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit


def claude() -> Path:
    return _named("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_state() -> Path:
    """The file that holds user-wide MCP servers. Those in settings.json are ignored."""
    return (_named("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def codex() -> Path:
    return _named("CODEX_HOME") or Path.home() / ".codex"


def gemini() -> Path:
    return (_named("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def cursor() -> Path:
    return Path.home() / ".cursor"


def copilot() -> Path:
    return _named("COPILOT_HOME") or Path.home() / ".copilot"


def opencode() -> Path:
    return (_named("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"


def vscode() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Code/User"
    return (_named("XDG_CONFIG_HOME") or Path.home() / ".config") / "Code/User"


def copilot_transcript(session: str) -> Path | None:
    return copilot() / "session-state" / session / "events.jsonl" if _is_id(session) else None


def cursor_transcript(session: str) -> Path | None:
    pattern = f"projects/*/agent-transcripts/**/{session}.jsonl"
    return next(cursor().glob(pattern), None) if _is_id(session) else None


def vscode_workspace(transcript: Path) -> str:
    """The folder that VS Code keeps this storage for. A remote one, or several, is not told."""
    if transcript.parent.name == "transcripts":
        with suppress(OSError, ValueError, LookupError, TypeError):
            described = json.loads((transcript.parents[2] / "workspace.json").read_bytes())
            address = urlsplit(str(described["folder"]))
            return unquote(address.path) if address.scheme == "file" else ""
    return ""


def slug(path: str) -> str:
    """Claude Code and Cursor name a project's folder for its path, with a dash for each sign."""
    return re.sub(r"[^A-Za-z0-9]", "-", path)


def squeezed(slug: str) -> str:
    """Cursor writes one dash for a run of signs, and none at the end."""
    return re.sub("-+", "-", slug).rstrip("-")


def project_slug(path: Path) -> str:
    """The slug of the project that a host keeps this file for, as in `projects/SLUG/memory/`."""
    for folder in (path, *path.parents):
        if folder.parent.name == "projects":
            if folder.name.startswith("-"):
                return folder.name
            if folder.parent.parent.name == ".cursor":
                return f"-{folder.name}"
    return ""


def project_of(path: Path) -> Path | None:
    """The folder that the file's slug stands for, if exactly one on this machine fits."""
    named = project_slug(path)
    spell = (lambda name: squeezed(slug(name))) if ".cursor" in path.parts else slug
    found = list(_with_slug(Path("/"), spell(named), spell)) if named else []
    return found[0] if len(found) == 1 else None


def _with_slug(folder: Path, wanted: str, spell: Callable[[str], str]) -> Iterator[Path]:
    with suppress(OSError):
        for child in folder.iterdir():
            spelt = spell(str(child))
            if f"{wanted}-".startswith(f"{spelt}-") and child.is_dir():
                yield from [child] if spelt == wanted else []
                # A link whose name adds nothing to the slug could lead round in a circle.
                if spelt != spell(str(folder)) or not child.is_symlink():
                    yield from _with_slug(child, wanted, spell)


def _is_id(session: str) -> bool:
    return bool(re.fullmatch(r"[\w-]{1,100}", session))


def _named(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
