"""What the hosts' tools for running commands and editing files are called, take and give.

Readers and hooks share this, so it loads nothing but the standard library.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Names are in lower case.
SHELL_TOOLS = {"bash", "powershell", "shell", "run_shell_command", "run_in_terminal"}
EDIT_TOOLS = {
    *("edit", "multiedit", "write", "notebookedit"),  # Claude Code
    "apply_patch",  # Codex, and its models in other hosts
    *("replace", "write_file"),  # Gemini CLI
    *("strreplace", "editnotebook", "applypatch"),  # Cursor
    *("create", "str_replace_editor"),  # Copilot CLI
    *("create_file", "replace_string_in_file", "multi_replace_string_in_file"),  # VS Code
    *("insert_edit_into_file", "edit_notebook_file", "editfiles"),
}
PATH_FIELDS = ("file_path", "filePath", "path", "notebook_path", "target_notebook")
PATCH_FIELDS = ("command", "input", "patch")
PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)

# Their output is the content of files, and their failure teaches nothing.
LOOKING = re.compile(
    r"(?:cd \S+ *(?:&&|;) *)?(?:\w+=\S* )*(?:uv run |\S*/)?(?:cat|bat|head|tail|less|nl|sed -n|awk"
    r"|ls|tree|pwd|wc|find|fd|grep|egrep|rg|ag|diff|which|stat|file|jq"
    r"|git (?:-C \S+ |--no-pager )*(?:diff|log|show|status|blame|grep|ls-files))(?:\s|$)"
)
# What Firsthand answered must not come back in as new.
OWN_COMMAND = re.compile(r"firsthand (?:--json )?[a-z]")
FAILURE_LINE = re.compile(
    r"^(?:Traceback \(most|[\w.]*(?:Error|Exception): |(?:error|fatal|panic)(?:\[\w+\])?: "
    r"|ERROR[: ]|FAILED |npm ERR!)",
    re.MULTILINE,
)
# A pipe into `tail` hides the exit status, but not the last lines.
INSPECTED_TAIL = 600

# Gemini CLI labels the output and puts fields under it. Hooks' words follow the closing tag.
GEMINI_START = re.compile(r"\A(?:<untrusted_context>\n)?(?:Command: .*?\n)?Output: ", re.DOTALL)
GEMINI_END = re.compile(
    r"(?:\nExit Code: (?:(-?\d+)|\(none\)))?(?:\n(?:Signal|Background PIDs): [^\n]*+)*+"
    r"\nProcess Group PGID: [^\n]*+|\nExit Code: (-?\d+)|\n</untrusted_context>"
)
# The line that Copilot CLI and VS Code put under the output.
COPILOT_END = re.compile(
    r"^(?:<[^<>\n]{0,200}with exit code (-?\d+)>|Command exited with code (-?\d+))$", re.MULTILINE
)
# A rollout's record of a command holds its output, which Codex cuts at 1 MB.
ROLLOUT_END_BYTES = 2**22
CODEX_STATUS = re.compile(rb'"exit_code": ?(-?\d{1,9})')


def command_of(tool: str, given: object) -> str:
    """The command that a call runs, if the tool is a shell."""
    command = given.get("command") if isinstance(given, dict) else None
    return command if tool.lower() in SHELL_TOOLS and isinstance(command, str) else ""


def edited_by(tool: str, given: object) -> list[str]:
    """The files that a call changes, spelt as the agent spelt them."""
    only_views = isinstance(given, dict) and given.get("command") == "view"
    if tool.lower() not in EDIT_TOOLS or only_views:
        return []
    return list(dict.fromkeys(filter(None, (path.strip() for path in _paths(given)))))


def teaches(command: str) -> bool:
    """Whether a failure of the command would be worth knowing about."""
    return bool(command) and not (LOOKING.match(command) or OWN_COMMAND.search(command))


def looks_failed(output: str) -> bool:
    return bool(FAILURE_LINE.search(output, max(len(output) - INSPECTED_TAIL, 0)))


def gemini_outcome(result: str) -> tuple[str, int]:
    """A command's own output and its exit status. The status is left out when it is 0."""
    result = GEMINI_START.sub("", result, count=1)
    if not (end := GEMINI_END.search(result)):
        return result, 0
    output = result[: end.start()].removesuffix("\nError: (none)")
    return "" if output == "(empty)" else output, int((end[1] or end[2] or "0")[:9])


def copilot_outcome(result: str) -> tuple[str, int]:
    if not (ends := list(COPILOT_END.finditer(result))):
        return result, 0
    return result[: ends[-1].start()], int((ends[-1][1] or ends[-1][2])[:9])


def codex_status(rollout: str, call: str) -> int:
    """Codex tells a hook no exit status, but has written it to the rollout by then."""
    with suppress(OSError, ValueError), Path(rollout).open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - ROLLOUT_END_BYTES, 0))
        for line in file:
            if f'"{call}"'.encode() in line and (status := CODEX_STATUS.search(line)):
                return int(status[1])
    return 0


def _paths(given: object) -> Iterator[str]:
    if isinstance(given, str):
        yield from PATCHED.findall(given)
    elif isinstance(given, dict):
        yield from (given[name] for name in PATH_FIELDS if isinstance(given.get(name), str))
        for name in PATCH_FIELDS:
            yield from _paths(given[name]) if isinstance(given.get(name), str) else ()
        for name in ("replacements", "files"):
            for each in given[name] if isinstance(given.get(name), list) else ():
                yield from [each] if isinstance(each, str) else _paths(each)
