"""Picks, out of all the commands that an agent ran, those that explain a fix."""

import re
from dataclasses import dataclass, field

from firsthand.text.redaction import redact
from firsthand.text.terminal import printable
from firsthand_gateway.ingest import markup, tool_calls
from firsthand_gateway.ingest.turns import Speaker
from firsthand_gateway.wording import cut

# After a failure, the next few commands that change or test something are the repair.
REPAIR_COMMANDS = 4
LONGEST_COMMAND = 400
LONGEST_ERROR_LINE = 300
ERROR_LINES = 8
# Lines that a host, or the shortening, has added to a command's output.
ADDED_LINE = re.compile(r"^(?:Exit code -?\d+|\[\d+ lines left out\])$\n?", re.MULTILINE)


@dataclass
class Repair:
    """Keeps a failed command, and the edits and few commands after it, which are likely the fix."""

    wanted: int = 0
    failing: set[str] = field(default_factory=set)
    """The commands that failed. The run in which one passes is kept, however late it comes."""
    edited: set[str] = field(default_factory=set)
    """The files named since the last command that was kept."""

    def explain(self, command: str, output: str, *, failed: bool) -> list[tuple[Speaker, str]]:
        command = command.strip()
        if not tool_calls.teaches(command):
            return []
        if failed or tool_calls.looks_failed(output):
            self.wanted, self.edited = REPAIR_COMMANDS, set()
            self.failing.add(command)
            return [(Speaker.COMMAND, brief_command(command)), (Speaker.ERROR, brief_error(output))]
        if not self.wanted and command not in self.failing:
            return []
        self.wanted, self.edited = max(self.wanted - 1, 0), set()
        self.failing.discard(command)
        return [(Speaker.COMMAND, brief_command(command))]

    def explain_edit(self, path: str) -> list[tuple[Speaker, str]]:
        """Names the file, and keeps nothing of what is in it."""
        if not self.wanted or path in self.edited:
            return []
        self.edited.add(path)
        return [(Speaker.COMMAND, f"[edited {brief_command(' '.join(path.split()))}]")]


def brief_command(command: str) -> str:
    # Secrets go before anything is cut: half of one would no longer be recognised.
    command = redact(markup.without_tagged(printable(command)))
    heredoc = command.find("<<")
    end = command.find("\n", heredoc) if heredoc >= 0 else -1
    return cut(command if end < 0 else f"{command[:end]} [text left out]", LONGEST_COMMAND)


def brief_error(output: str) -> str:
    """Shortens a command's output to the lines that name an error, and the last three."""
    output = markup.without_files(redact(markup.without_tagged(printable(output))))
    lines = [line.rstrip() for line in output.splitlines() if line.strip()]
    if len(lines) > ERROR_LINES:
        named = markup.troubled(lines[:-3])
        kept = named[:2] + named[2:][-2:] or lines[:2]
        lines = [*kept, f"[{len(lines) - len(kept) - 3} lines left out]", *lines[-3:]]
    return "\n".join(cut(line, LONGEST_ERROR_LINE) for line in lines)


def error_to_recall(output: str) -> str:
    return ADDED_LINE.sub("", brief_error(output)).strip()
