"""Reads a work tree's HEAD, its mailmap and the commits that blame should ignore."""

import re
from dataclasses import dataclass
from pathlib import Path

import pygit2

from firsthand.text import decode
from firsthand_indexer.files.commits import HASH, find_commit, opened
from firsthand_indexer.files.ignore import shared_folder

MAILMAP = ".mailmap"
IGNORE_REVS = ".git-blame-ignore-revs"
PROMISOR = re.compile(r"remote\..*\.promisor|extensions\.partialclone")


@dataclass(frozen=True)
class Checkout:
    head: str
    """Empty before the first commit."""
    detached: bool
    boundary: frozenset[str]
    """A shallow clone's oldest commits, which seem to add every file."""
    lacks_contents: bool
    """Whether it is a partial clone."""
    mailmap: str
    ignored_commits: frozenset[str]
    ref_folders: tuple[Path, ...]
    """Where a change can move HEAD."""


def read_checkout(root: Path) -> Checkout:
    with opened(root) as repository:
        own = Path(repository.path)
        shared = shared_folder(own)
        branch = Path(str(repository.references["HEAD"].target))
        ref_folders = [shared / folder for folder in branch.parents]
        return Checkout(
            head="" if repository.head_is_unborn else str(repository.head.target),
            detached=repository.head_is_detached,
            boundary=frozenset(_text(shared / "shallow").split()),
            lacks_contents=any(PROMISOR.fullmatch(each.name) for each in repository.config),
            mailmap=_with_configured(root, repository, MAILMAP, "mailmap.file"),
            ignored_commits=_ignored_commits(root, repository),
            ref_folders=tuple(dict.fromkeys(filter(Path.is_dir, (own, *ref_folders)))),
        )


def _ignored_commits(root: Path, repository: pygit2.Repository) -> frozenset[str]:
    """`git blame` gives up on a list with one short or unknown hash, so it is read here."""
    listed = _with_configured(root, repository, IGNORE_REVS, "blame.ignoreRevsFile")
    words = (line.partition("#")[0].strip() for line in listed.split("\n"))
    found = (find_commit(repository, word) for word in words if HASH.fullmatch(word))
    return frozenset(str(commit.id) for commit in found if commit is not None)


def _with_configured(root: Path, repository: pygit2.Repository, name: str, setting: str) -> str:
    names = dict.fromkeys((name, *filter(None, repository.config.get_multivar(setting))))
    return "\n".join(_text(root / Path(each).expanduser()) for each in names)


def _text(path: Path) -> str:
    try:
        return decode.decode(path.read_bytes()) if path.is_file() else ""
    except OSError:
        return ""
