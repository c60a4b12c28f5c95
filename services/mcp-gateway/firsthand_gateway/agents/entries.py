"""Firsthand's server in a host's file. Each function takes the file's text and returns it edited.

An existing entry is updated key by key, so that what the user added to it stays.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomlkit

from firsthand.text import jsonc

NAME = "firsthand"
# Hosts strip the environment, and without these a service would fetch its models again.
PASSED_ON = ("HF_HOME", "HF_HUB_CACHE", "HF_ENDPOINT", "XDG_CACHE_HOME", "SSL_CERT_FILE")


@dataclass(frozen=True)
class Server:
    """How a host starts `firsthand mcp`."""

    command: str
    env: Mapping[str, str]
    defaults: Mapping[str, object]
    unwanted_env: Mapping[str, str]
    """Variables that an earlier release wrote, and that must go."""
    profile: str = ""
    """The tools to offer. If none is given, an existing entry keeps its own."""
    one_list: bool = False
    env_key: str = "env"

    def arguments(self, present: object = None) -> list[str]:
        words = [*map(str, present)] if isinstance(present, list) else []
        if words[:1] != ["mcp"]:
            words = ["mcp"]
        if not self.profile:
            return words
        others = [
            word
            for earlier, word in pairwise(["", *words])
            if earlier != "--profile" and word.partition("=")[0] != "--profile"
        ]
        return others if self.profile == "all" else [*others, "--profile", self.profile]

    def entry(self) -> dict[str, object]:
        env = {self.env_key: self.env} if self.env else {}
        return {**self.defaults, **self._start({}), **env}

    def missing_from(self, entry: Mapping[str, Any]) -> Iterator[tuple[tuple[str, ...], object]]:
        yield from (((key,), value) for key, value in self.defaults.items() if key not in entry)
        start = self._start(entry).items()
        yield from (((key,), value) for key, value in start if entry.get(key) != value)
        known = entry.get(self.env_key)
        for name, value in self.env.items():
            if not isinstance(known, Mapping) or known.get(name) != value:
                yield (self.env_key, name), value

    def _start(self, entry: Mapping[str, Any]) -> dict[str, object]:
        if not self.one_list:
            return {"command": self.command, "args": self.arguments(entry.get("args"))}
        words = entry.get("command")
        return {"command": [self.command, *self.arguments(isinstance(words, list) and words[1:])]}


def executable() -> str:
    """An absolute path: a host started from a desktop has another PATH than a shell."""
    beside = Path(sys.executable).with_name(NAME)
    return str(beside if beside.exists() else Path(shutil.which(sys.argv[0]) or NAME).absolute())


def environment(home: Path) -> dict[str, str]:
    usual = home == (Path.home() / ".firsthand").resolve()
    passed = {name: os.environ[name] for name in PASSED_ON if os.environ.get(name)}
    return passed if usual else {"FIRSTHAND_HOME": str(home), **passed}


def json_server(text: str, section: str, server: Server | None) -> str:
    if server is None:
        return without(text, [(section, NAME)])
    text = jsonc.with_object(text)
    entry = jsonc.get(text, (section, NAME))
    if not isinstance(entry, dict):
        return jsonc.put(text, (section, NAME), server.entry())
    for address, value in server.missing_from(entry):
        text = jsonc.put(text, (section, NAME, *address), value)
    for name, value in server.unwanted_env.items():
        if jsonc.get(text, address := (section, NAME, "env", name)) == value:
            text = jsonc.delete(text, address)
    return text


def toml_server(text: str, section: str, server: Server | None) -> str:
    document: Any = tomlkit.parse(text)
    servers = document.get(section, {})
    if not isinstance(servers, MutableMapping) or not isinstance(servers.get(NAME, {}), Mapping):
        raise ValueError(f"{section} is not a table of tables")
    if server is None:
        return _toml_without(text, section) if NAME in servers else text
    if not (missing := list(server.missing_from(servers.get(NAME, {})))):
        return text
    if section not in document:
        document[section] = tomlkit.table(is_super_table=True)
    entry = document[section].setdefault(NAME, {})
    for (key, *inner), value in missing:
        if inner:
            if not isinstance(entry.setdefault(key, tomlkit.inline_table()), Mapping):
                raise ValueError(f"{section}.{NAME}.{key} is not a table")
            entry[key][inner[0]] = value
        else:
            entry[key] = value
    return tomlkit.dumps(document)


def _toml_without(text: str, section: str) -> str:
    """Deletes our table's lines, since tomlkit would also delete the next table's comments."""
    header = rf"^[ \t]*\[{section}\.\"?{NAME}\"?(?:\.[\w.\"-]+)?\][^\n]*"
    body = r"(?:(?:\n[ \t]*(?:#[^\n]*)?)*\n[ \t]*[^\[#\s][^\n]*)*\n?"
    document: Any = tomlkit.parse(text)
    del document[section][NAME]
    expected = tomlkit.dumps(document)
    by_lines = re.sub(rf"(?:^\n)?{header}{body}", "", text, flags=re.MULTILINE)
    try:
        return by_lines if tomlkit.parse(by_lines) == tomlkit.parse(expected) else expected
    except ValueError:
        return expected


def without(text: str, addresses: list[jsonc.Address]) -> str:
    if jsonc.with_object(text) == text:
        for address in reversed(addresses):
            text = jsonc.delete(text, address)
    return text
