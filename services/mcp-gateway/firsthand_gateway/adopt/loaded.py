"""Tells hooks which adopted rules govern a file, and which a host has loaded by itself."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from firsthand import repository
from firsthand.errors import FirsthandError
from firsthand_gateway.adopt import state


def by_host(home: Path, repo: str, host: str, path: str = "") -> set[str]:
    """The ids of the rules that a host has read in a session in the folder `repo`.

    With `path`, also of those that it reads when it opens that file.
    """
    loaded = set()
    for root, reach in _reaches(home, repo):
        started_below = Path(repo).resolve().is_relative_to(root / reach["folder"])
        at_start = reach["at_start"] and started_below
        # Codex and OpenCode look only at the folders above the one that they start in.
        on_opening = path and host not in ("codex", "opencode") and _governs(root, reach, path)
        if host in reach["hosts"] and (at_start or on_opening):
            loaded.update(reach["ids"])
    return loaded


def governing(home: Path, path: str) -> list[str]:
    """The ids of the rules whose globs match a file. Those for every file are not among them."""
    folder = next((str(each) for each in Path(path).parents if each.is_dir()), "")
    found = (reach["ids"] for root, reach in _reaches(home, folder) if _governs(root, reach, path))
    return list(dict.fromkeys(each for ids in found for each in ids))


def _reaches(home: Path, repo: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    with suppress(FirsthandError, OSError, ValueError):
        if (home / state.FOLDER).exists() and (root := repository.project(home, repo)):
            listed = json.loads(state.reach_path(state.path_of(home, root)).read_bytes())
            yield from ((root, each) for each in listed)


def _governs(root: Path, reach: dict[str, Any], path: str) -> bool:
    from wcmatch import glob

    file, flags = Path(path).resolve(), glob.GLOBSTAR | glob.BRACE | glob.MATCHBASE | glob.DOTGLOB
    globs = [f"{each}**" if each.endswith("/") else each for each in reach["globs"]]
    return file.is_relative_to(root) and glob.globmatch(file.relative_to(root), globs, flags=flags)
