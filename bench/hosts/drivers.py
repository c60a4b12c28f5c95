"""How each real host is started headless, pointed at the scripted model, with telemetry off."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.hosts.model import Json, Step


@dataclass(frozen=True)
class Driver:
    package: str
    """On npm, at the release that the manual names."""
    command: Sequence[str]
    """The prompt follows it."""
    env: Mapping[str, str]
    """Here and in `settings`, MODEL_ADDRESS stands for the model's address."""
    settings: Mapping[str, str]
    """The files of the user's home, before `firsthand setup`."""
    tool: Callable[[str, Json], Step]
    shell: Callable[[str], Step]
    create: Callable[[Path, str], Step]
    lists: Sequence[Step] = ()
    """How the model finds the tools, if the host does not show them unasked."""


CODEX_SETTINGS = """\
model = "gpt-6.2-sol"
model_provider = "scripted"
# The script calls a tool at once, before a person could have typed.
mcp_optional_startup_grace_ms = 30000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false }

[model_providers.scripted]
name = "scripted"
base_url = "MODEL_ADDRESS/v1"
"""
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False},
}
OPENCODE_SETTINGS = {
    "autoupdate": False,
    "share": "disabled",
    "model": "scripted/scripted",
    "provider": {
        "scripted": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": "MODEL_ADDRESS/v1"},
            "models": {"scripted": {}},
        }
    },
}


def _in_code(tool: str, given: Json | str) -> Step:
    """Codex's current models call every tool from JavaScript."""
    return Step(tool="exec", given=f"text(await tools.{tool}({json.dumps(given)}))")


DRIVERS = {
    "claude": Driver(
        "@anthropic-ai/claude-code@2.1.358",
        ("claude", "--allowedTools=Bash,Write,mcp__firsthand", "-p"),
        {
            "ANTHROPIC_BASE_URL": "MODEL_ADDRESS",
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        {},
        lambda name, given: Step(tool=f"mcp__firsthand__{name}", given=given),
        lambda command: Step(tool="Bash", given={"command": command}),
        lambda path, text: Step(tool="Write", given={"file_path": str(path), "content": text}),
    ),
    "codex": Driver(
        "@openai/codex@0.177.4",
        # The flag stands for the user's consent in `/hooks`, which needs a terminal.
        ("codex", "exec", "--sandbox=workspace-write", "--dangerously-bypass-hook-trust"),
        {},
        {".codex/config.toml": CODEX_SETTINGS},
        lambda name, given: _in_code(f"mcp__firsthand__{name}", given),
        lambda command: _in_code("exec_command", {"cmd": command}),
        lambda path, text: _in_code(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n"
        ),
        [Step(tool="exec", given="text(ALL_TOOLS.map(tool => tool.name))")],
    ),
    "gemini": Driver(
        "@google/gemini-cli@0.72.0",
        ("gemini", "--yolo", "--model=gemini-2.5-pro", "-p"),
        {
            "GOOGLE_GEMINI_BASE_URL": "MODEL_ADDRESS",
            "GEMINI_API_KEY": "none",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        },
        {".gemini/settings.json": json.dumps(GEMINI_SETTINGS)},
        lambda name, given: Step(tool=f"mcp_firsthand_{name}", given=given),
        lambda command: Step(tool="run_shell_command", given={"command": command}),
        lambda path, text: Step(tool="write_file", given={"file_path": str(path), "content": text}),
    ),
    "copilot": Driver(
        "@github/copilot@1.0.102",
        ("copilot", "--allow-all-tools", "--disable-client-telemetry", "--no-auto-update", "-p"),
        {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": "MODEL_ADDRESS/v1",
            "COPILOT_MODEL": "scripted",
        },
        {},
        lambda name, given: Step(tool=f"firsthand-{name}", given=given),
        lambda command: Step(tool="bash", given={"command": command, "description": "Run it"}),
        lambda path, text: Step(tool="create", given={"path": str(path), "file_text": text}),
    ),
    "opencode": Driver(
        "opencode-ai@1.19.5",
        ("opencode", "run"),
        {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"},
        {".config/opencode/opencode.json": json.dumps(OPENCODE_SETTINGS)},
        lambda name, given: Step(tool=f"firsthand_{name}", given=given),
        lambda command: Step(tool="bash", given={"command": command, "description": "Run it"}),
        lambda path, text: Step(tool="write", given={"filePath": str(path), "content": text}),
    ),
}
