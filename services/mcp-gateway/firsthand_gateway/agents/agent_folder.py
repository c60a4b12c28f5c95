"""Lets a host's hooks tell its MCP server which work tree the agent is in.

Claude Code starts the server once, with the main checkout as its project. When the agent enters
another work tree, only the `cwd` of its hooks says so. Both are children of one host process, so
a file named for that process carries the folder from one to the other.
"""

import os
from contextlib import suppress
from pathlib import Path

from firsthand import home as homes
from firsthand.git import git_folders

# Programs that may stand between a host and what it starts.
LAUNCHERS = {"sh", "bash", "dash", "zsh", "fish", "env", "uv", "uvx"}


def record(home: Path, cwd: str) -> None:
    if cwd:
        _file(home).write_bytes(os.fsencode(cwd))


def follow(home: Path, project: str) -> str | None:
    """The agent's work tree, if it is another work tree of the project's repository."""
    with suppress(OSError, ValueError):
        entered = _work_tree(os.fsdecode(_file(home).read_bytes()))
        started = _work_tree(project)
        if entered and started and entered != started and _git(entered) == _git(started):
            return str(entered)
    return None


def _file(home: Path) -> Path:
    host = os.getppid()
    # Without /proc this is macOS, whose shell replaces itself with the command that it is given.
    with suppress(OSError):
        while True:
            name, _, rest = Path(f"/proc/{host}/stat").read_bytes().rpartition(b") ")
            if os.fsdecode(name.partition(b"(")[2]) not in LAUNCHERS:
                break
            host = int(rest.split()[1])
    return homes.folder(home, "sessions") / f"host-{host}"


def _work_tree(folder: str) -> Path | None:
    path = Path(folder).resolve(strict=True)
    return next((each for each in (path, *path.parents) if (each / ".git").exists()), None)


def _git(work_tree: Path) -> Path:
    """The git folder that all work trees of a repository share."""
    return git_folders(work_tree)[1].resolve()
