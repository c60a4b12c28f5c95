"""Removes host-injected tags, `<private>` text, diffs and long code from a message."""

import re
from collections.abc import Iterator, Sequence

from firsthand.text.private import without_private
from firsthand.text.terminal import printable

# Wraps what Firsthand tells an agent unasked, so that it is never ingested as new.
OWN_TAG = "firsthand-memory"
# What hosts, IDEs and Firsthand itself put into messages.
INJECTED_TAGS = (
    OWN_TAG,
    "system-reminder",
    "task-notification",
    "teammate-message",
    "session-start-hook",
    "user-prompt-submit-hook",
    "command-name",
    "command-message",
    "command-args",
    "command-contents",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "environment_context",
    "user_instructions",
    "user_shell_command",
    "user_action",
    "turn_aborted",
    "subagent_notification",
    "hook_prompt",
    "hook_context",
    "session_context",
    "system_notification",
    "system_reminder",
    "in-app-browser-context",
    "goal_context",
    "codex_internal_context",
    "recommended_plugins",
    "oai-mem-citation",
    "skill",
    "INSTRUCTIONS",
)
TAGS = re.compile(rf"<(/?)({'|'.join(INJECTED_TAGS)})(?:\s[^<>]{{0,500}})?>")

# A few lines are usually the command or the setting that was the fix; more are a file.
LONGEST_SNIPPET_LINES = 12
LONGEST_SESSION_LINES = 30
LONGEST_SNIPPET = 1500
SESSION_LANGUAGES = {"bash", "sh", "shell", "zsh", "console", "terminal", "powershell"}
LOG_LANGUAGES = {"", "text", "txt", "log", "plain", "plaintext", "output", "pytb"}
FENCE = re.compile(r"^[ \t]*(`{3,}+|~{3,}+)[ \t]*+([^\s`]*+)[^\n`]*+$", re.MULTILINE)
DIFF = re.compile(
    r"^(?:diff --git |--- \S[^\n]*+\n\+\+\+ \S|@@ -\d[^\n]*? @@|\*\*\* Begin Patch)[^\n]*+"
    r"(?:\n(?:(?:[-+ \\]|@@|\*\*\* |diff --git |index \w|(?:new|deleted) file |(?:old|new) mode "
    r"|similarity index |rename (?:from|to) )[^\n]*+|(?=\n(?:[ +]|-\S|-  |@@))))*+",
    re.MULTILINE,
)
DIFF_SIGNS = ("@@ -", "diff --git ", "\n+++ ", "*** Begin Patch")
# A file as `cat -n` and agents' read tools print it.
LISTING = re.compile(r"(?:^ {0,6}\d{1,6}[→\t][^\n]*+(?:\n|\Z)){5,}+", re.MULTILINE)
TROUBLE = re.compile("error|exception|traceback|fatal|fail|panic|denied|refused|not found|cannot")


def troubled(lines: Sequence[str]) -> list[str]:
    # Much faster than a pattern that ignores case.
    return [line for line in lines if TROUBLE.search(line.lower())]


def without_tagged(text: str, *, keep_lines: bool = False) -> str:
    """Drops injected and `<private>` spans. An unclosed one runs to the end of the message."""
    if "<" not in text:
        return text
    kept, position, inside, depth = [], 0, "", 0
    for tag in TAGS.finditer(text):
        closes, name = bool(tag[1]), tag[2]
        if not inside and not closes and _opens_span(text, tag):
            kept.append(text[position : tag.start()])
            position, inside, depth = tag.start(), name, 1
        elif name == inside:
            depth += -1 if closes else 1
            if not depth:
                kept.append("\n" * text.count("\n", position, tag.end()) if keep_lines else "")
                inside, position = "", tag.end()
    rest = "".join(kept if inside else [*kept, text[position:]])
    return without_private(rest, keep_lines=keep_lines)


def spoken(text: str) -> str:
    """A message without tagged spans, diffs and long code. A mark stands where code was."""
    text = without_tagged(printable(text))
    if "```" in text or "~~~" in text:
        text = "".join(_with_short_fences(text))
    return without_files(text).strip()


def without_files(text: str) -> str:
    if any(sign in text for sign in DIFF_SIGNS):
        text = DIFF.sub("[diff left out]", text)
    if "\t" in text or "→" in text:
        text = LISTING.sub("[listing left out]\n", text)
    return text


def _opens_span(text: str, tag: re.Match[str]) -> bool:
    """False for a mere mention: a tag in backticks, or an unclosed host tag in mid-sentence."""
    before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 1]
    if before == after == "`":
        return False
    return before in ("", "\n") or f"</{tag[2]}>" in text


def _with_short_fences(text: str) -> Iterator[str]:
    position, opening = 0, None
    for fence in FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2]:
            if mark := _stand_in(opening[2].lower(), text[opening.end() + 1 : fence.start()]):
                yield text[position : opening.start()] + mark
                position = fence.end()
            opening = None
    yield text[position:]


def _stand_in(language: str, body: str) -> str:
    """What replaces a fenced block; empty for one that stays."""
    if language in ("diff", "patch") or DIFF.match(body):
        return "[diff left out]"
    lines = body.splitlines()
    session = language in SESSION_LANGUAGES
    longest = LONGEST_SESSION_LINES if session else LONGEST_SNIPPET_LINES
    if len(lines) <= longest and len(body) <= LONGEST_SNIPPET:
        return ""
    # A long pasted log still names the error that the conversation is about.
    errors = [line for line in troubled(lines) if len(line) < LONGEST_SNIPPET / 4]
    kept = errors[:1] + errors[1:][-3:] if session or language in LOG_LANGUAGES else []
    return "\n".join([f"[{len(lines) - len(kept)} lines left out]", *kept])
