"""Works out the changes that connect a host to Firsthand, or disconnect it."""

from collections.abc import Callable
from pathlib import Path

from firsthand_gateway.agents import changes, entries, hook_entries
from firsthand_gateway.agents.registry import BY_HOOK, HOST_VARIABLE, Host


def plan(
    host: Host, home: Path, project: Path | None, *, remove: bool, profile: str = ""
) -> list[changes.Change]:
    command, passed_on = entries.executable(), entries.environment(home)
    wanted, unwanted = (host.project_env, {}) if project else ({}, host.project_env)
    named = {} if BY_HOOK in host.env else {HOST_VARIABLE: host.name}
    env = {**passed_on, **named, **host.env, **wanted}
    server = entries.Server(
        command, env, host.defaults, unwanted, profile, host.one_list, host.env_key
    )
    variables = [f"{name}={value}" for name, value in passed_on.items()]
    program = [*["env"] * bool(variables), *variables, command]
    path = host.servers.path(project)
    edit = entries.toml_server if path.suffix == ".toml" else entries.json_server

    def with_server(text: str) -> str:
        return edit(text, host.section, None if remove else server)

    def with_hooks(text: str) -> str | None:
        if remove:
            return hook_entries.removed(text, host.name)
        return hook_entries.installed(text, host.name, program)

    edits: dict[Path, Callable[[str], str | None]] = {path: with_server}
    if host.hooks and host.hooks.file.path(project) == path:
        edits[path] = lambda text: with_hooks(with_server(text))
    elif host.hooks:
        edits[host.hooks.file.path(project)] = with_hooks
    return list(filter(None, (changes.plan(*each) for each in edits.items())))
