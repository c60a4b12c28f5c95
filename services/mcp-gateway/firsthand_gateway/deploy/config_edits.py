"""Edits config.toml for the `setup` commands, and keeps the rest of it with its comments."""

from collections.abc import Collection, Mapping
from pathlib import Path

import tomlkit

from firsthand import config
from firsthand import home as homes
from firsthand_gateway.agents import changes


def configure(
    home: Path, tables: Mapping[str, Mapping[str, object]], *, drop: Collection[str] = ()
) -> list[changes.Change]:
    """Drops tables, and then sets keys. Returns the change, if it made one."""

    def edit(before: str) -> str:
        document = tomlkit.parse(before)
        for name in drop:
            document.pop(name, None)
        for name, values in tables.items():
            for key, value in values.items():
                if document.get(name, {}).get(key) != value:
                    document.setdefault(name, tomlkit.table())[key] = value
        return tomlkit.dumps(document)

    homes.folder(home)
    if change := changes.plan(config.path(home), edit):
        change.write()
    return [change] if change else []
