"""Finds the work tree that holds a path, and the identity that its clones share."""

import hashlib
import os
import re
import tempfile
from functools import lru_cache
from pathlib import Path

from firsthand import home as homes
from firsthand.errors import BadInput, FirsthandError, NotFound, quoted
from firsthand.git import git, git_folders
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
    r"(?:[a-z+]+://(?:[^/]*@)?(?P<host>[^/:@]+)(?::\d*)?/|(?:[^/]*@)?(?P<scp>[^/:@]+):(?!//))"
    r"(?P<path>[^?#]+)",
    re.IGNORECASE,
)
GIT_SECONDS = 20
LOCAL_CLONES_FOLLOWED = 4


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
    """What a checkout shows of its identity. Memory decides which repository that is."""
    origin, further, roots = _git_identity(root, _git_stamp(root))
    aliases = [f"remote:{origin}"] * bool(origin) + [f"root:{sha}" for sha in roots]
    return Repository(
        aliases=tuple(aliases or [path_alias(root, machine)]),
        name=origin.rpartition("/")[2] or root.name,
        further_remotes=tuple(f"remote:{remote}" for remote in further),
        checkout=_checkout_mark(root, machine),
    )


def same(one: Repository, other: Repository) -> bool:
    """Where both have an origin, it decides: two projects may share a root commit."""
    if one.checkout and one.checkout == other.checkout:
        return True
    ours, theirs = (
        {it for it in each.aliases if it.startswith("remote:")} for each in (one, other)
    )
    return bool(ours & theirs if ours and theirs else set(one.aliases) & set(other.aliases))


def is_indexed(home: Path, root: Path) -> bool:
    """False too where the graphs cannot be read, which must not stop a memory call."""
    return os.access(homes.graph_folder(home, root), os.F_OK)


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
        if is_indexed(home, path):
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
        own, common = git_folders(root)
        watched = (common / "config", common / "shallow", own / "HEAD", own / "logs/HEAD")
        return tuple(path.stat().st_mtime_ns for path in watched if path.exists())
    except (OSError, ValueError):
        return ()


def _checkout_mark(root: Path, machine: str) -> str:
    """Survives a move, but not a copy or a new clone: git writes `description` only once."""
    try:
        made = (git_folders(root)[1] / "description").stat()
    except (OSError, ValueError):
        return ""
    return hashlib.sha256(f"{machine} {made.st_ino} {made.st_ctime_ns}".encode()).hexdigest()[:16]


@lru_cache(maxsize=256)
def _git_identity(root: Path, stamp: tuple[int, ...]) -> tuple[str, list[str], list[str]]:
    """Its origin, its further remotes and its root commits."""
    if not stamp:
        return "", [], []
    # A shallow clone's oldest commit is only where the cut fell.
    is_shallow = _git(root, "rev-parse", "--is-shallow-repository") == ["true"]
    # First parents only: a merged-in subtree's root belongs to the project that it came from.
    listing = ("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
    roots = [] if is_shallow else _git(root, *listing)
    urls = _remote_urls(root)
    name = "origin" if "origin" in urls else _renamed_origin(root, urls, roots)
    origin = _hosted(root, urls[name]) if name else ""
    further = {normalise_remote(url) or origin for url in urls.values()} - {origin}
    return origin, sorted(further), roots


def _remote_urls(root: Path) -> dict[str, str]:
    """By name, in the order in which they were added."""
    urls: dict[str, str] = {}
    for line in _git(root, "config", "--local", "--get-regexp", r"^remote\..*\.url$"):
        key, _, url = line.partition(" ")
        urls.setdefault(key.removeprefix("remote.").removesuffix(".url"), url)
    return urls


def _renamed_origin(root: Path, urls: dict[str, str], roots: list[str]) -> str:
    """The first remote that is known to hold this history, and so was not added to cherry-pick."""
    for name in urls:
        holding = ("for-each-ref", "--count=1", f"--contains={roots[0]}") if roots else ()
        if not holding or _git(root, *holding, f"refs/remotes/{name}/"):
            return name
    return ""


def _hosted(root: Path, url: str) -> str:
    """A remote's normal form. A clone of a local checkout has that checkout's origin."""
    for _ in range(LOCAL_CLONES_FOLLOWED):
        if remote := normalise_remote(url):
            return remote
        root = root / url.removeprefix("file://")
        if not (_git_stamp(root) and (url := _remote_urls(root).get("origin", ""))):
            break
    return ""
