"""Runs `git` with the user's settings set aside. It reads bulk history faster than libgit2."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from firsthand.errors import Refused, TimedOut

# Settings that would change the output that is parsed, or start another program.
SETTINGS = (
    "color.ui=false",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "diff.ignoreSubmodules=none",
    "diff.relative=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
)
ENVIRONMENT = {
    # No protocol is allowed, so a partial clone never fetches on our behalf.
    "GIT_ALLOW_PROTOCOL": "",
    # Otherwise it writes to a pipe once for each commit.
    "GIT_FLUSH": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}


def git_folders(root: Path) -> tuple[Path, Path]:
    """The work tree's own git folder, and the one that it shares with linked work trees."""
    own = root / ".git"
    if own.is_file():
        own = root / own.read_text().removeprefix("gitdir:").strip()
    shared = own / "commondir"
    return own, own / shared.read_text().strip() if shared.exists() else own


def of_another_owner(root: Path) -> Refused:
    return Refused(
        f"{root} belongs to another user, so git does not read its history.",
        f"If you trust it, run: git config --global --add safe.directory {shlex.quote(str(root))}",
        reason="GIT_UNSAFE_DIRECTORY",
    )


def git(
    root: Path, *arguments: str, seconds: float, stdin: str = "", settings: Sequence[str] = ()
) -> str:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    options = [word for setting in (*SETTINGS, *settings) for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", str(root), *options, *arguments],
            input=stdin.encode(),
            capture_output=True,
            timeout=seconds,
            env=inherited | ENVIRONMENT,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise TimedOut(
            f"`git {arguments[0]}` took more than {seconds:.0f} s.",
            "`git commit-graph write --reachable --changed-paths` makes it faster.",
            reason="GIT_SLOW",
        ) from error
    except OSError as error:
        raise Refused(
            f"`git` cannot be run: {error.strerror}.", "Install it.", reason="NO_GIT"
        ) from error
    if done.returncode and b"safe.directory" in done.stderr:
        raise of_another_owner(root)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Refused(
            f"`git {arguments[0]}` failed: {complaint.removeprefix('fatal: ').rstrip('.')}.",
            "Check that this clone is whole (`git fsck`).",
            reason="GIT_FAILED",
        )
    return done.stdout.decode(errors="replace")
