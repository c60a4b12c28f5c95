"""Tells which repository something was said in, and whether the user has excluded it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from firsthand import config, repository
from firsthand.errors import FirsthandError
from firsthand.messages.common import Repository
from firsthand_gateway.ingest import host_folders
from firsthand_gateway.ingest.exchanges import Exchange
from firsthand_gateway.ingest.turns import Place

SCOPES = ("global", "user", "container")
# Claude Code cuts a longer one, and adds a hash.
LONGEST_SLUG = 200


@dataclass(frozen=True)
class Settings:
    """`[ingest]`."""

    exclude: tuple[str, ...] = ()
    scope: str = ""
    """Empty means global, and on a team the member's own."""

    def __post_init__(self) -> None:
        if self.scope not in ("", *SCOPES):
            raise ValueError(f"ingest.scope must be one of {', '.join(SCOPES)}.")
        for pattern in self.exclude:
            if not pattern or ("/" in pattern.rstrip("/") and pattern[0] not in "/~*"):
                raise ValueError("each of ingest.exclude must be a name or start with /, ~ or *.")


def settings(home: Path) -> Settings:
    return config.table(home, "ingest", Settings)


class Projects:
    def __init__(self, home: Path, exclude: Iterable[str]) -> None:
        self._home = home
        self.machine = config.identity(home).machine
        self._repositories: dict[tuple[str, str], Repository | None] = {}
        self._verdicts: dict[tuple[str, str], bool] = {}
        spelt = [Path(pattern).expanduser() for pattern in exclude]
        folders = [path.resolve() for path in spelt if path.is_absolute() and path.is_dir()]
        self.patterns = sorted({str(path).lower() for path in (*spelt, *folders)})
        # An excluded repository stays so in its other clones and work trees.
        roots = (folder for folder in folders if (folder / ".git").exists())
        self._aliases = {
            alias for root in roots for alias in repository.identify(root, self.machine).aliases
        }

    def repository(self, place: Place) -> Repository | None:
        key = (place.folder, place.remote)
        if key not in self._repositories:
            self._repositories[key] = self._identify(*key)
        return self._repositories[key]

    def excludes_path(self, path: Path) -> bool:
        forms = {path, *path.parents}
        names = {str(form).lower() for form in forms} | {form.name.lower() for form in forms}
        return any(
            name == pattern or fnmatchcase(name, pattern)
            for pattern in self.patterns
            for name in names
        )

    def sift(self, exchanges: Iterable[Exchange]) -> Iterator[tuple[Exchange, bool]]:
        """Pairs each exchange with whether it, or the start of its conversation, is excluded."""
        began: dict[str, Place] = {}
        for exchange in exchanges:
            place = exchange.request.place
            first = began.setdefault(place.conversation, place) if place.folder else place
            visited = {first, place, *(turn.place for turn in exchange.turns)}
            yield exchange, bool(self.patterns) and any(map(self.excludes, visited))

    def excludes(self, place: Place) -> bool:
        if place.unplaced:
            # It may be from an excluded project.
            return bool(self.patterns)
        key, folder = (place.folder, place.remote), Path(place.folder)
        if key not in self._verdicts:
            found = self.repository(place)
            self._verdicts[key] = (
                self.excludes_path(folder)
                or self._excludes_slug(host_folders.project_slug(folder).lower())
                or (_is_here(folder) and self.excludes_path(folder.resolve()))
                or bool(found and self._aliases.intersection(found.aliases))
            )
        return self._verdicts[key]

    def _excludes_slug(self, slug: str) -> bool:
        """For a host's notes on a deleted project. Slugs are lossy, so a likely match counts."""
        for pattern in self.patterns if slug else ():
            spelt = re.sub(r"[^a-z0-9*?]", "-", re.sub(r"\[.+?\]", "?", pattern))
            whole = spelt[:LONGEST_SLUG] if pattern[0] in "/*" else f"*-{spelt}"
            if fnmatchcase(f"{host_folders.squeezed(slug)}-", f"{host_folders.squeezed(whole)}-*"):
                return True
        return False

    def _identify(self, spelt: str, url: str) -> Repository | None:
        """A folder's repository. A deleted folder falls back on its parent, remote or path."""
        folder = Path(spelt)
        nearest = next(filter(_is_here, (folder, *folder.parents)), None)
        try:
            root = repository.project(self._home, str(nearest)) if nearest else None
        except (FirsthandError, OSError):
            root = None
        remote = repository.normalise_remote(url)
        if root and (nearest == folder or not remote):
            return repository.identify(root, self.machine)
        if remote:
            return Repository(aliases=(f"remote:{remote}",), name=remote.rpartition("/")[2])
        if nearest in (folder, None):
            return None
        return Repository(aliases=(repository.path_alias(folder, self.machine),), name=folder.name)


def _is_here(folder: Path) -> bool:
    try:
        return folder.is_absolute() and folder.is_dir()
    except OSError:
        return False
