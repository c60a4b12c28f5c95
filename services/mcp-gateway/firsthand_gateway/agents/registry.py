"""The agents that Firsthand connects to. A new one is an entry in `HOSTS`.

Hooks import this, so it is only data.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from firsthand_gateway.ingest import host_folders, tool_calls

PROJECT_VARIABLE = "FIRSTHAND_PROJECT"
# Tells the MCP server which host started it.
HOST_VARIABLE = "FIRSTHAND_HOST"
# Set for the MCP server of a host whose hooks are sure to bring the orientation.
BY_HOOK = "FIRSTHAND_HOOKS"
# These hosts start a server in a folder of their own choosing, and fill this in.
IN_WORKSPACE = {PROJECT_VARIABLE: "${workspaceFolder}"}


class Moment(Enum):
    """What an event means to Firsthand, whatever its host calls it."""

    START = auto()
    PROMPT = auto()
    OWN_TOOL = auto()
    """The agent is about to call one of Firsthand's tools."""
    TOOL = auto()
    """It has edited a file or run a command."""
    COMPACTION = auto()
    END = auto()
    """Of the session, or of a turn where a session may never end."""


@dataclass(frozen=True)
class HostFile:
    """One of a host's files: the user's own, and a project's."""

    user: Callable[[], Path]
    project: str

    def path(self, project: Path | None) -> Path:
        return project / self.project if project else self.user()


def _claudes_answer(event: str, text: str) -> dict[str, object]:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _copilots_answer(event: str, text: str) -> dict[str, object]:
    """Copilot CLI and VS Code run each other's hooks, and each reads one of these."""
    return {"additionalContext": text, **_claudes_answer(event, text)}


@dataclass(frozen=True)
class Hooks:
    """How a host's hooks are written and answered. The defaults are Claude Code's ways."""

    file: HostFile
    events: Mapping[str, Moment]
    matchers: Mapping[str, str] = field(default_factory=dict)
    """For an event, the tools that it is run for."""
    flat: bool = False
    """The file has a version, and an event lists hooks instead of groups of them."""
    timeout_per_second: int = 1
    answer: Callable[[str, str], Mapping[str, object]] = _claudes_answer
    answers_prompts: bool = True
    """If not, what a prompt recalls is given with the next tool's result."""
    also_runs: tuple[str, ...] = ()
    """The other hosts whose hooks it runs."""
    is_caller: Callable[[Mapping[str, Any]], bool] = lambda _given: False
    """Tells by its input that it is this host which runs another's hook."""
    transcript: Callable[[str], Path | None] = lambda _session: None
    """A session's transcript, for events that do not name it."""
    exit_status: Callable[[str, str], int] = lambda _transcript, _call: 0
    """A command's status, if only the transcript has it."""


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    servers: HostFile
    """JSON, or TOML if it is named so."""
    section: str = "mcpServers"
    defaults: Mapping[str, object] = field(default_factory=dict)
    one_list: bool = False
    """`command` holds the arguments too."""
    env_key: str = "env"
    env: Mapping[str, str] = field(default_factory=dict)
    project_env: Mapping[str, str] = field(default_factory=dict)
    """Variables for a project's file, which would break the user's."""
    hooks: Hooks | None = None
    per_project: bool = False
    """Whether the project's file is the default."""
    check: str = ""
    consent: str = ""
    """What the user must still do in the host."""


HOSTS = (
    Host(
        "claude",
        "Claude Code",
        HostFile(host_folders.claude_state, ".mcp.json"),
        defaults={"type": "stdio"},
        env={BY_HOOK: "1"},
        hooks=Hooks(
            HostFile(
                lambda: host_folders.claude() / "settings.json", ".claude/settings.local.json"
            ),
            {
                "SessionStart": Moment.START,
                "UserPromptSubmit": Moment.PROMPT,
                "PreToolUse": Moment.OWN_TOOL,
                "PostToolUse": Moment.TOOL,
                "PostToolUseFailure": Moment.TOOL,
                "PreCompact": Moment.COMPACTION,
                "SessionEnd": Moment.END,
            },
            {
                "PreToolUse": "mcp__firsthand__.*",
                "PostToolUse": "Bash|Edit|MultiEdit|NotebookEdit|Write",
                "PostToolUseFailure": "Bash",
            },
        ),
        check="claude mcp list",
    ),
    Host(
        "codex",
        "Codex",
        HostFile(lambda: host_folders.codex() / "config.toml", ".codex/config.toml"),
        section="mcp_servers",
        # Its default of 10 s can run out on a cold disk.
        defaults={"startup_timeout_sec": 30},
        hooks=Hooks(
            HostFile(lambda: host_folders.codex() / "hooks.json", ".codex/hooks.json"),
            {
                "SessionStart": Moment.START,
                "UserPromptSubmit": Moment.PROMPT,
                "PostToolUse": Moment.TOOL,
                "PreCompact": Moment.COMPACTION,
                "SessionEnd": Moment.END,
            },
            {"PostToolUse": "Bash|apply_patch"},
            exit_status=tool_calls.codex_status,
        ),
        check="codex mcp list",
        consent="Codex skips new or changed hooks until you trust them: type /hooks in it.",
    ),
    Host(
        "cursor",
        "Cursor",
        HostFile(lambda: host_folders.cursor() / "mcp.json", ".cursor/mcp.json"),
        defaults={"type": "stdio"},
        env=IN_WORKSPACE,
        hooks=Hooks(
            HostFile(lambda: host_folders.cursor() / "hooks.json", ".cursor/hooks.json"),
            {
                "sessionStart": Moment.START,
                "beforeSubmitPrompt": Moment.PROMPT,
                "postToolUse": Moment.TOOL,
                "preCompact": Moment.COMPACTION,
                "stop": Moment.END,
                "sessionEnd": Moment.END,
            },
            flat=True,
            answer=lambda _event, text: {"additional_context": text},
            answers_prompts=False,
            also_runs=("claude",),
            is_caller=lambda given: "cursor_version" in given,
            transcript=host_folders.cursor_transcript,
        ),
    ),
    Host(
        "vscode",
        "VS Code",
        HostFile(lambda: host_folders.vscode() / "mcp.json", ".vscode/mcp.json"),
        section="servers",
        defaults={"type": "stdio"},
        # With no folder open, VS Code refuses to start a server that names the placeholder.
        project_env=IN_WORKSPACE,
        hooks=Hooks(
            HostFile(
                lambda: Path.home() / ".copilot/hooks/firsthand-vscode.json",
                ".github/hooks/firsthand-vscode.json",
            ),
            {
                "SessionStart": Moment.START,
                "UserPromptSubmit": Moment.PROMPT,
                "PostToolUse": Moment.TOOL,
                "PreCompact": Moment.COMPACTION,
                "Stop": Moment.END,
            },
            flat=True,
            answer=_copilots_answer,
            also_runs=("claude", "copilot"),
            is_caller=lambda given: "copilot-chat" in str(given.get("transcript_path")),
        ),
        # The user's file moves with the profile, the edition and the remote.
        per_project=True,
    ),
    Host(
        "gemini",
        "Gemini CLI",
        HostFile(lambda: host_folders.gemini() / "settings.json", ".gemini/settings.json"),
        hooks=Hooks(
            HostFile(lambda: host_folders.gemini() / "settings.json", ".gemini/settings.json"),
            # Its PreCompress comes before every turn, whether or not anything is compressed.
            {
                "SessionStart": Moment.START,
                "BeforeAgent": Moment.PROMPT,
                "AfterTool": Moment.TOOL,
                "SessionEnd": Moment.END,
            },
            {"AfterTool": "^(run_shell_command|replace|write_file)$"},
            timeout_per_second=1000,
        ),
        check="gemini mcp list",
        consent="Gemini CLI starts the server only in a folder that you have trusted.",
    ),
    Host(
        "copilot",
        "Copilot CLI",
        HostFile(lambda: host_folders.copilot() / "mcp-config.json", ".github/mcp.json"),
        defaults={"type": "stdio", "tools": ["*"]},
        hooks=Hooks(
            HostFile(
                lambda: host_folders.copilot() / "hooks/firsthand.json",
                ".github/hooks/firsthand.json",
            ),
            {
                "SessionStart": Moment.START,
                "UserPromptSubmit": Moment.PROMPT,
                "PostToolUse": Moment.TOOL,
                "PreCompact": Moment.COMPACTION,
                "Stop": Moment.END,
            },
            {"PostToolUse": "Bash|Edit|Write|bash|edit|create|apply_patch"},
            flat=True,
            answer=_copilots_answer,
            also_runs=("claude", "vscode"),
            # The variable alone is not enough: an agent that Copilot CLI starts inherits it.
            is_caller=lambda given: "COPILOT_CLI" in os.environ and "timestamp" in given,
            transcript=host_folders.copilot_transcript,
        ),
        check="copilot mcp list",
    ),
    Host(
        "opencode",
        "OpenCode",
        HostFile(lambda: host_folders.opencode() / "opencode.json", "opencode.json"),
        section="mcp",
        defaults={"type": "local"},
        one_list=True,
        env_key="environment",
        check="opencode mcp list",
    ),
)
HOOKS = {host.name: host.hooks for host in HOSTS if host.hooks}
# A hook that names no host is this one's, as those of release 0.2.0 are.
FIRST_HOST = "claude"
