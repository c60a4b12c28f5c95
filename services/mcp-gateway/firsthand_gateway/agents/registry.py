"""The agents that `firsthand setup` connects. A new one is an entry in `HOSTS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from firsthand_gateway.agents import changes, entries, hooks
from firsthand_gateway.agents.orientation import PROJECT_VARIABLE
from firsthand_gateway.ingest import host_folders

# These hosts start a server in a folder of their own choosing, and fill this in.
IN_WORKSPACE = {PROJECT_VARIABLE: "${workspaceFolder}"}


@dataclass(frozen=True)
class HostFile:
    """One of a host's files: the user's own, and a project's."""

    user: Callable[[], Path]
    project: str

    def path(self, project: Path | None) -> Path:
        return project / self.project if project else self.user()


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    servers: HostFile
    section: str = "mcpServers"
    edit: Callable[[str, str, entries.Server | None], str] = entries.json_server
    defaults: Mapping[str, object] = field(default_factory=dict)
    env: Mapping[str, str] = field(default_factory=dict)
    project_env: Mapping[str, str] = field(default_factory=dict)
    """Variables for a project's file, which would break the user's."""
    hooks: HostFile | None = None
    per_project: bool = False
    """Whether the project's file is the default."""
    check: str = ""

    def plan(
        self, home: Path, project: Path | None, *, remove: bool, profile: str = ""
    ) -> list[changes.Change]:
        wanted, unwanted = (self.project_env, {}) if project else ({}, self.project_env)
        env = {**entries.environment(home), **self.env, **wanted}
        entry = entries.Server(entries.executable(), env, self.defaults, unwanted, profile)
        server = None if remove else entry
        planned = [
            changes.plan(
                self.servers.path(project), lambda text: self.edit(text, self.section, server)
            )
        ]
        if self.hooks:
            edit = partial(entries.claude_hooks, server=server)
            planned.append(changes.plan(self.hooks.path(project), edit))
        return [change for change in planned if change]


HOSTS = (
    Host(
        "claude",
        "Claude Code",
        HostFile(host_folders.claude_state, ".mcp.json"),
        defaults={"type": "stdio"},
        env={hooks.BY_HOOK: "1"},
        hooks=HostFile(
            lambda: host_folders.claude() / "settings.json", ".claude/settings.local.json"
        ),
        check="claude mcp list",
    ),
    Host(
        "codex",
        "Codex",
        HostFile(lambda: host_folders.codex() / "config.toml", ".codex/config.toml"),
        section="mcp_servers",
        edit=entries.toml_server,
        # Its default of 10 s can run out on a cold disk.
        defaults={"startup_timeout_sec": 30},
        check="codex mcp list",
    ),
    Host(
        "cursor",
        "Cursor",
        HostFile(lambda: Path.home() / ".cursor/mcp.json", ".cursor/mcp.json"),
        defaults={"type": "stdio"},
        env=IN_WORKSPACE,
    ),
    Host(
        "vscode",
        "VS Code",
        HostFile(lambda: host_folders.vscode() / "mcp.json", ".vscode/mcp.json"),
        section="servers",
        defaults={"type": "stdio"},
        # With no folder open, VS Code refuses to start a server that names the placeholder.
        project_env=IN_WORKSPACE,
        # The user's file moves with the profile, the edition and the remote.
        per_project=True,
    ),
    Host(
        "gemini",
        "Gemini CLI",
        HostFile(lambda: host_folders.gemini() / "settings.json", ".gemini/settings.json"),
        check="gemini mcp list",
    ),
)
