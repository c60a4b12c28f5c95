"""Where each host keeps this user's files."""

import os
import sys
from pathlib import Path


def claude() -> Path:
    return _named("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_state() -> Path:
    """The file that holds user-wide MCP servers. Those in settings.json are ignored."""
    return (_named("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def codex() -> Path:
    return _named("CODEX_HOME") or Path.home() / ".codex"


def gemini() -> Path:
    return (_named("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def vscode() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Code/User"
    return (_named("XDG_CONFIG_HOME") or Path.home() / ".config") / "Code/User"


def _named(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
