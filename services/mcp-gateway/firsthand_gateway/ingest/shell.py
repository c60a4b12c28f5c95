"""Picks, out of all the commands that an agent ran, those that explain a fix."""

import re
from dataclasses import dataclass

from firsthand.text.redaction import redact
from firsthand.text.terminal import printable
from firsthand_gateway.ingest import markup
from firsthand_gateway.ingest.turns import Speaker
from firsthand_gateway.wording import cut

# After a failure, the next few commands that change or test something are the repair.
REPAIR_COMMANDS = 4
LONGEST_COMMAND = 400
LONGEST_ERROR_LINE = 300
ERROR_LINES = 8
# A pipe into `tail` hides the exit status, but not the last lines.
INSPECTED_TAIL = 600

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


@dataclass
class Repair:
    """Keeps a failed command and the next few commands after it, which are likely the fix."""

    wanted: int = 0

    def explain(self, command: str, output: str, *, failed: bool) -> list[tuple[Speaker, str]]:
        command = command.strip()
        if not command or LOOKING.match(command) or OWN_COMMAND.search(command):
            return []
        if failed or FAILURE_LINE.search(output, max(len(output) - INSPECTED_TAIL, 0)):
            self.wanted = REPAIR_COMMANDS
            return [(Speaker.COMMAND, brief_command(command)), (Speaker.ERROR, brief_error(output))]
        if not self.wanted:
            return []
        self.wanted -= 1
        return [(Speaker.COMMAND, brief_command(command))]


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
