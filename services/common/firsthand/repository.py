"""Finds the work tree that holds a path, and the identity that its clones share."""

import re
import tempfile
from functools import lru_cache
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import BadInput, FirsthandError, NotFound, quoted
from firsthand.git import git
from firsthand.messages.common import Repository

# Outside git, a folder with one of these is taken for the top of a project.
PROJECT_FILES = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "package.json",
    "go.mod",
    "go.work",
    "composer.json",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "Gemfile",
    "CMakeLists.txt",
)
REMOTE = re.compile(
    r"(?:[a-z+]+://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d*)?/|(?:[^/]*@)?(?P<scp>[^/:]+):(?!//))"
    r"(?P<path>[^?#]+)",
    re.IGNORECASE,
)
GIT_SECONDS = 20


def work_tree(home: Path, repo: str) -> Path:
    """The top of the work tree that holds `repo`. A folder of no project is its own."""
    folder = _folder(repo)
    root = _project(home, folder) or folder
    if _too_wide(root):
        raise BadInput(
            f"{root} is a home or root folder, which is too wide to index.",
            "Name a project's folder with `repo`.",
            reason="NOT_A_REPOSITORY",
        )
    return root


def project(home: Path, repo: str) -> Path | None:
    """As `work_tree`, but None for a folder that nothing marks as a project."""
    return _project(home, _folder(repo)) if repo else None


def identify(root: Path, machine: str) -> Repository:
    remotes, roots = _git_identity(root, _git_stamp(root))
    aliases = [f"remote:{remote}" for remote in remotes] + [f"root:{sha}" for sha in roots]
    name = remotes[0].rpartition("/")[2] if remotes else root.name
    return Repository(aliases=tuple(aliases or [path_alias(root, machine)]), name=name)


def path_alias(root: Path, machine: str) -> str:
    return f"path:{machine}:{root}"


def normalise_remote(url: str) -> str | None:
    """`host/owner/name`, whatever the protocol, and without credentials. None for a local path."""
    if not (match := REMOTE.match(url.strip())):
        return None
    path = match["path"].strip("/").removesuffix(".git")
    return f"{match['host'] or match['scp']}/{path}".lower()


def _folder(repo: str) -> Path:
    if not Path(repo).is_absolute():
        raise BadInput(
            f"`repo` is {quoted(repo)}, and the service has no working directory.",
            "Give an absolute path inside the repository.",
        )
    try:
        path = _as_spelt_on_disk(Path(repo)).resolve(strict=True)
    except (OSError, ValueError, RuntimeError) as error:
        raise NotFound(
            f"There is no folder or file {quoted(repo)}.",
            "Give a path inside the repository.",
            reason="NO_SUCH_FOLDER",
        ) from error
    return path if path.is_dir() else path.parent


def _as_spelt_on_disk(path: Path) -> Path:
    """Mends letter case, so that one work tree has one name on every file system."""
    if path.parent == path or (path.exists() and not _ignores_case(path)):
        return path
    parent = _as_spelt_on_disk(path.parent)
    names = [entry.name for entry in parent.iterdir() if entry.name.lower() == path.name.lower()]
    return parent / (names[0] if len(names) == 1 else path.name)


def _ignores_case(path: Path) -> bool:
    return Path(str(path).swapcase()).exists()


def _too_wide(folder: Path) -> bool:
    return folder in _wide_folders(Path.home()) or str(folder.parent) in ("/home", "/Users")


@lru_cache(maxsize=1)
def _wide_folders(user_home: Path) -> frozenset[Path]:
    places = [Path(each).resolve() for each in (user_home, tempfile.gettempdir(), "/tmp")]
    return frozenset((*places, *places[0].parents))


def _project(home: Path, folder: Path) -> Path | None:
    # A home folder that is itself a git repository (dotfiles) must not swallow what is below it.
    above = [path for path in (folder, *folder.parents) if not _too_wide(path)]
    for path in above:
        if (path / ".git").exists():
            return path
    for path in above:
        if homes.graph_folder(home, path).exists():
            return path
    marked = [path for path in above if any((path / name).is_file() for name in PROJECT_FILES)]
    return marked[-1] if marked else None


def _git(root: Path, *arguments: str) -> list[str]:
    """A git command's lines; none when it fails, as it does before the first commit."""
    try:
        return git(root, *arguments, seconds=GIT_SECONDS).splitlines()
    except FirsthandError:
        return []


def _git_stamp(root: Path) -> tuple[int, ...]:
    """Changes when the remotes or the history may have. Empty outside git."""
    try:
        git = root / ".git"
        if git.is_file():
            git = root / git.read_text().removeprefix("gitdir:").strip()
        shared = git / "commondir"
        common = git / shared.read_text().strip() if shared.exists() else git
        watched = (common / "config", common / "shallow", git / "HEAD", git / "logs/HEAD")
        return tuple(path.stat().st_mtime_ns for path in watched if path.exists())
    except (OSError, ValueError):
        return ()


@lru_cache(maxsize=256)
def _git_identity(root: Path, stamp: tuple[int, ...]) -> tuple[list[str], list[str]]:
    if not stamp:
        return [], []
    lines = _git(root, "config", "--local", "--get-regexp", r"^remote\..*\.url$")
    lines.sort(key=lambda line: not line.startswith("remote.origin."))
    urls = (normalise_remote(line.partition(" ")[2]) for line in lines)
    remotes = list(dict.fromkeys(url for url in urls if url))
    # A shallow clone's oldest commit is only where the cut fell.
    if _git(root, "rev-parse", "--is-shallow-repository") == ["true"]:
        return remotes, []
    # First parents only: a merged-in subtree's root belongs to the project that it came from.
    return remotes, _git(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
