"""Maps a report's paths, which may be another machine's or a container's, to the repository's."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

# What lies below one of these is installed, and is ours only if its whole path there matches.
INSTALLED = re.compile(r".*(?:^|/)(?:site-packages|dist-packages|node_modules|vendor|pkg/mod)/")


class _Move(NamedTuple):
    """What a report has under `there` stands under `here`. Each is empty or ends in `/`."""

    there: str
    here: str


class PathMap:
    def __init__(self, root: Path, files: Set[str], configured: Mapping[str, str]) -> None:
        self._files = files
        self._root = f"{root.as_posix()}/"
        moves = [_Move(_folder(there), _folder(here)) for there, here in configured.items()]
        self._given = [*sorted(moves, reverse=True), _Move(self._root, "")]
        self._by_name: dict[str, list[str]] = {}
        for path in sorted(files):
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def place(self, paths: Collection[str], folders: Sequence[str], report: str) -> dict[str, str]:
        """The repository's name for each path that has one.

        `folders` are the report's own source folders, and `report` is where it lies.
        """
        spellings = {path: _spellings(path, folders) for path in paths}
        placed, foreign = {}, {}
        for path, spelt in spellings.items():
            if local := next(self._certain(spelt, report), None):
                placed[path] = local
            elif not spelt[0].startswith(self._root) or INSTALLED.match(spelt[0]):
                foreign[path] = spelt
        moves = self._likely_moves([each for spelt in foreign.values() for each in spelt], report)
        taken = set(placed.values())
        for path, spelt in foreign.items():
            local = next(self._moved(spelt, moves), None)
            if local and local not in taken:
                placed[path] = local
        return placed

    def _certain(self, spellings: Sequence[str], report: str) -> Iterator[str]:
        yield from self._moved(spellings, self._given)
        # A relative path starts where the tests were run, which is at or above the report.
        above = [_Move("", _folder(str(folder))) for folder in Path(report).parents]
        yield from self._moved([each for each in spellings if not each.startswith("/")], above)

    def _moved(self, spellings: Sequence[str], moves: Sequence[_Move]) -> Iterator[str]:
        for there, here in moves:
            for path in spellings:
                local = posixpath.normpath(here + path.removeprefix(there))
                if path.startswith(there) and local in self._files:
                    yield local

    def _likely_moves(self, paths: Sequence[str], report: str) -> list[_Move]:
        """The moves that explain the most paths, so that a common name follows its neighbours."""
        votes = Counter(move for path in paths for move in self._possible_moves(path))

        def merit(move: _Move) -> tuple[int, int, bool]:
            return votes[move], -move.there.count("/"), report.startswith(move.here)

        rivals = Counter((move.there, merit(move)) for move in votes)
        chosen: list[_Move] = []
        for move in sorted(votes, key=merit, reverse=True):
            # A file in a folder that is already placed, but missing here, was deleted.
            inside = any(_is_within(move.there, other.there) for other in chosen)
            if not inside and rivals[move.there, merit(move)] == 1:
                chosen.append(move)
        return chosen

    def _possible_moves(self, path: str) -> Iterator[_Move]:
        installed = INSTALLED.match(path)
        parts = path.split("/")
        for local in self._by_name.get(parts[-1], ()):
            own = local.split("/")
            shared = len(posixpath.commonprefix([parts[::-1], own[::-1]]))
            there = "".join(f"{part}/" for part in parts[:-shared])
            if not installed or len(there) <= installed.end():
                yield _Move(there, "".join(f"{part}/" for part in own[:-shared]))


def _is_within(folder: str, outer: str) -> bool:
    return folder.startswith(outer) and not INSTALLED.match(folder.removeprefix(outer))


def _spellings(path: str, folders: Sequence[str]) -> list[str]:
    plain = _plain(path)
    joined = [] if plain.startswith("/") else [_folder(folder) + plain for folder in folders]
    return [*map(posixpath.normpath, joined), plain]


def _plain(path: str) -> str:
    """With `/`, and with a Windows drive as a folder."""
    path = path.removeprefix("file://").replace("\\", "/")
    return posixpath.normpath(re.sub(r"^(?=[A-Za-z]:/)", "/", path))


def _folder(path: str) -> str:
    plain = _plain(path).rstrip("/")
    return "" if plain == "." else f"{plain}/"
