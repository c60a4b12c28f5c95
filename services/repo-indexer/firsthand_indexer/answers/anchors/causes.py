"""Which commit, or uncommitted edit, made a target differ from its fingerprints."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import pygit2

from firsthand_indexer.answers.anchors.checkout import Checkout
from firsthand_indexer.answers.anchors.fingerprints import Digest

# Without the fingerprint's own commit, as in a shallow clone, this many are looked at.
MOST_COMMITS = 500
# Among this few the search goes back one at a time, and so is not misled by a revert.
FEW_COMMITS = 8


@dataclass(frozen=True)
class Cause:
    """With neither field set, the cause is not known."""

    commit: pygit2.Commit | None = None
    uncommitted: bool = False


def of_code(
    checkout: Checkout,
    paths: Sequence[str],
    key: str,
    then: pygit2.Commit | None,
    known: Collection[Digest],
    now: Digest | None,
) -> Cause:
    def digest_at(commit: pygit2.Commit) -> Digest | None:
        contents = (checkout.committed(commit, path) for path in paths)
        return next(filter(None, (each.digest(key) for each in contents if each)), None)

    if checkout.head is None:
        return Cause()
    # A fingerprint may be of an edit that was never committed; what it was made on counts too.
    as_before = {*known, digest_at(then)} if then else set(known)
    if (committed := digest_at(checkout.head)) in as_before:
        if committed != now:
            return Cause(uncommitted=True)
        as_before = set(known)
    commits = _touching(checkout, paths, then)
    good, bad = -1, len(commits) - 1
    while bad - good > 1:
        if not checkout.remaining():
            return Cause()
        middle = bad - 1 if bad - good <= FEW_COMMITS else (good + bad) // 2
        good, bad = (middle, bad) if digest_at(commits[middle]) in as_before else (good, middle)
    # On another branch, no commit here need have changed it at all.
    if commits and any(digest_at(each) != digest_at(commits[bad]) for each in commits[bad].parents):
        return Cause(commits[bad])
    return Cause(uncommitted=committed != now)


def of_table(
    checkout: Checkout, name: str, paths: Sequence[str], then: pygit2.Commit | None
) -> Cause:
    """Many files make up a table, so this is the last edit to one that names it."""
    if then is None:
        return Cause()

    def naming(files: list[str]) -> list[str]:
        versions = ((checkout.content(each), checkout.committed(then, each)) for each in files)
        named = (any(one and one.mentions(name) for one in pair) for pair in versions)
        return [each for each, is_named in zip(files, named, strict=True) if is_named]

    changed = ("diff", "-z", "--name-only", "--no-renames")
    untracked = checkout.git("ls-files", "-z", "--others", "--exclude-standard")
    if naming(declaring(checkout.git(*changed, "HEAD") + untracked, paths)):
        return Cause(uncommitted=True)
    files = naming(declaring(checkout.git(*changed, str(then.id), "HEAD"), paths))
    commits = _touching(checkout, files, then) if files else []
    return Cause(commits[-1]) if commits else Cause()


def declaring(files: Iterable[str], known: Collection[str]) -> list[str]:
    """The files that may hold a part of a table, besides those that are known to."""
    return [each for each in files if each in known or each.endswith(".sql") or "migrat" in each]


def _touching(
    checkout: Checkout, paths: Sequence[str], since: pygit2.Commit | None
) -> list[pygit2.Commit]:
    """Oldest first."""
    span = [f"{since.id}..HEAD"] if since else [f"--max-count={MOST_COMMITS}", "HEAD"]
    hashes = checkout.git("log", "-z", "--format=%H", "--topo-order", *span, "--", *paths)
    return [commit for sha in reversed(hashes) if (commit := checkout.commit(sha))]
