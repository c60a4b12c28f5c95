"""Which files hold rules, which paths each governs, and which hosts load it by themselves."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from firsthand_gateway.ingest import host_folders
from firsthand_gateway.ingest.notes import Note

COPILOT = ("vscode", "copilot")


@dataclass(frozen=True)
class Convention:
    pattern: str
    """Of the file's path, after the folder that it governs."""
    hosts: tuple[str, ...]
    globs: str = ""
    """The entry of front matter that names paths."""
    is_personal: bool = False


CONVENTIONS = (
    Convention(r"(?:\.claude/)?CLAUDE\.md", ("claude",)),
    Convention(r"(?:\.claude/)?CLAUDE\.local\.md", ("claude",), is_personal=True),
    Convention(r"\.claude/rules/.+\.md", ("claude",), "paths"),
    Convention(r"AGENTS\.md", ("codex", "cursor", "opencode", *COPILOT)),
    Convention(r"AGENTS\.override\.md", ("codex",), is_personal=True),
    Convention(r"GEMINI\.md", ("gemini",)),
    Convention(r"\.cursorrules", ("cursor",)),
    Convention(r"\.cursor/rules/.+\.mdc", ("cursor",), "globs"),
    Convention(r"\.cursor/rules/.+\.md", (), "globs"),
    Convention(r"\.github/copilot-instructions\.md", COPILOT),
    Convention(r"\.github/instructions/.+\.instructions\.md", COPILOT, "applyto"),
    Convention(r"\.windsurfrules|\.clinerules(?:/.+\.md)?|\.windsurf/rules/.+\.md", (), "globs"),
)
PATTERNS = [(re.compile(rf"(|.*?/)(?:{each.pattern})"), each) for each in CONVENTIONS]
# These are searched even when git ignores them.
HOST_FOLDERS = (".claude/", ".cursor/")
IMPORT = re.compile(r"(?<![\w`])@([\w./-]+\.md)\b")
# A skill is often someone else's, and is loaded for one task. Its files are read as docs.
IN_A_SKILL = re.compile(r"(?:^|/)\.\w+/skills/")
EVERYWHERE = {"*", "**", "**/*"}


@dataclass(frozen=True)
class Reach:
    """Where a file's rules hold, and when a host has read them without being told."""

    hosts: tuple[str, ...] = ()
    folder: str = ""
    globs: tuple[str, ...] = ()
    at_start: bool = False
    """Its hosts load it in any session that starts in its folder or below."""


def convention(name: str) -> tuple[str, Convention] | None:
    """The folder that a file governs, and the convention that it follows."""
    if IN_A_SKILL.search(name):
        return None
    matches = ((pattern.fullmatch(name), each) for pattern, each in PATTERNS)
    return next(((found[1], each) for found, each in matches if found), None)


def reach(note: Note, folder: str, followed: Convention) -> Reach:
    written = note.value(followed.globs).strip("[]")
    listed = (each.strip(" \"'") for each in re.split(r",(?![^{}]*\})", written))
    globs = [each.removeprefix("./") for each in listed if each]
    globs = [] if EVERYWHERE.intersection(globs) else globs
    at_start = {
        "globs": note.value("alwaysapply").lower() == "true",
        "applyto": bool(written) and not globs,
    }.get(followed.globs, not globs)
    if folder:
        globs = [f"{folder}{'**/' * ('/' not in it)}{it}" for it in globs] or [f"{folder}**"]
    return Reach(followed.hosts, folder, tuple(globs), at_start)


def imports(note: Note, name: str) -> list[str]:
    """The Markdown files that it pulls in with `@path`."""
    prose = "\n".join(note.prose)
    return [str(PurePosixPath(name).parent / each) for each in IMPORT.findall(prose)]


def auto_memory_folder(main_work_tree: Path) -> Path:
    """Where Claude Code keeps its own notes on a repository."""
    projects, slug = host_folders.claude() / "projects", host_folders.slug(str(main_work_tree))
    # A longer name is cut, and a hash is added.
    cut = sorted(projects.glob(f"{slug[:200]}-*")) if len(slug) > 200 else []
    return (cut[0] if len(cut) == 1 else projects / slug[:250]) / "memory"
