"""Commit messages that explain something, each with the files that it changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from firsthand.git import git
from firsthand.text.terminal import printable
from firsthand_gateway.adopt.texts import Passage, shortened
from firsthand_gateway.ingest import markup

MOST_COMMITS = 10_000
GIT_SECONDS = 120
LONGEST_MESSAGE = 5_000
FILES_NAMED = 12
FEWEST_WORDS = 6
REVERTS = re.compile(r"^This reverts commit ([0-9a-f]{7,64})\b[^\n]*", re.MULTILINE)
TRAILER = re.compile(
    r"^(?:[A-Za-z]+(?:-[A-Za-z]+)+: .*|(?:Refs?|Fixes|Closes|Resolves|Cc|Bug):? +\S+"
    r"|\(cherry picked from .*|git-svn-id: .*|.*Generated with \[.*|-{5,})$\n?",
    re.MULTILINE | re.IGNORECASE,
)
GIVES_REASON = re.compile(
    r"\b(?:because|since|so that|otherwise|due to|to (?:avoid|prevent)|work ?around)\b", re.I
)
# A squashed pull request lists its commits' subjects.
LISTED_SUBJECT = re.compile(r"^\* [^\n]*(?:\n\n|\Z)", re.MULTILINE)
RELEASE = re.compile(r"(?:version|release|^)\W*v?\d+\.\d+\.\d+", re.IGNORECASE)
BOT = re.compile(r"\[bot\]|^(?:dependabot|renovate)", re.IGNORECASE)


@dataclass(frozen=True)
class Commit:
    sha: str
    date: datetime
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def log(root: Path) -> list[Commit]:
    """Newest first."""
    listing = ("log", "-z", f"--max-count={MOST_COMMITS}", "--format=%H %at %an%n%B", "HEAD", "--")
    commits = []
    for entry in filter(None, git(root, *listing, seconds=GIT_SECONDS).split("\0")):
        header, _, message = entry.partition("\n")
        sha, seconds, author = header.split(" ", 2)
        date = datetime.fromtimestamp(min(int(seconds or 0), 2**33), UTC)
        commits.append(Commit(sha, date, author, printable(message).strip()))
    return commits


def changed_files(
    root: Path, shas: Sequence[str], seconds: float = GIT_SECONDS
) -> dict[str, list[str]]:
    if not shas:
        return {}
    options = ("--no-walk=unsorted", "--stdin", "--name-only", "--no-renames", "-z")
    listing = ("log", *options, "--diff-merges=first-parent", "--format=%x01%H")
    found = git(root, *listing, stdin="\n".join(shas), seconds=seconds)
    entries = (entry.split("\0") for entry in found.split("\x01")[1:])
    return {sha: [name.lstrip("\n") for name in names if name.strip()] for sha, *names in entries}


def explaining(commits: Sequence[Commit]) -> Iterator[tuple[Commit, str]]:
    """The commits worth keeping, each with its message and a line on any revert."""
    by_start = {each.sha[:7]: each for each in commits}
    undone: dict[str, Commit] = {}
    for commit in commits:
        message = TRAILER.sub("", markup.spoken(commit.message)).strip()
        remarks = []
        if revert := undone.get(commit.sha):
            remarks.append(f"Reverted on {revert.date:%Y-%m-%d}, by commit {revert.sha[:10]}.")
        is_revert = bool(re.match(r"(?i)revert\b", message))
        for sha in REVERTS.findall(message):
            earlier = by_start.get(sha[:7])
            # A squashed pull request may have made and reverted a commit that never landed.
            if not (earlier or is_revert):
                continue
            is_revert = True
            remarks.append(
                f"Reverts commit {sha[:10]}{f' ({earlier.subject})' if earlier else ''}."
            )
            # A revert that was itself reverted undoes nothing.
            if earlier and not revert:
                undone.setdefault(earlier.sha, commit)
        if is_revert or (_explains(message) and not BOT.search(commit.author)):
            said = shortened(REVERTS.sub("", message).strip(), LONGEST_MESSAGE)
            yield commit, "\n".join((*remarks[:FILES_NAMED], re.sub(r"\n{3,}", "\n\n", said)))


def passage(commit: Commit, message: str, files: Sequence[str]) -> Passage:
    more = f" and {len(files) - FILES_NAMED:,} more" if len(files) > FILES_NAMED else ""
    changed = f"\n\nChanged: {', '.join(files[:FILES_NAMED])}{more}" if files else ""
    return Passage(
        source="commit",
        path=f"commit:{commit.sha}",
        heading=message.partition("\n")[0],
        excerpt=message + changed,
        date=commit.date,
    )


def _explains(message: str) -> bool:
    """It has a body of its own, or a reason in its subject. Release notes only list changes."""
    subject, _, body = REVERTS.sub("", message).partition("\n")
    if RELEASE.search(subject) and len(re.findall(r"(?m)^ *[-*] ", body)) > 2:
        return False
    if re.match(r"Merge (?:pull request|(?:remote-tracking )?branch)", subject):
        body = body.strip().partition("\n")[2].partition("Conflicts:")[0]
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"https?://\S+", "", LISTED_SUBJECT.sub("", body)))
    # Some scripts put no spaces between words.
    length = sum(1 if word.isascii() else 1 + len(word) // 4 for word in words)
    return length >= FEWEST_WORDS or bool(GIVES_REASON.search(subject))
