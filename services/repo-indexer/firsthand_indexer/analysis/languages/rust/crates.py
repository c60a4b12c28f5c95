"""The packages of a repository, and the crates that each can name, from its Cargo.toml files."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping
from posixpath import commonpath, dirname, join, normpath
from typing import Any

from firsthand_indexer.analysis.resolver.index import ancestors

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


# The root file of each crate that a package can name; empty for one outside the repository.
Crates = dict[str, str]


def packages(configs: Mapping[str, str]) -> dict[str, Crates]:
    """By folder."""
    manifests = {dirname(path): _parsed(text) for path, text in configs.items()}
    libraries: dict[str, list[tuple[str, str]]] = {}
    own = {}
    for folder, manifest in manifests.items():
        if name := _text(_table(manifest, "package"), "name"):
            library = _table(manifest, "lib")
            root = normpath(join(folder, _text(library, "path") or "src/lib.rs"))
            own[folder] = ((_text(library, "name") or name).replace("-", "_"), root)
            libraries.setdefault(name, []).append(own[folder])
    found = {}
    for folder, library_of_its_own in own.items():
        crates = dict([library_of_its_own])
        for key, package in _dependencies(folder, manifests):
            options = libraries.get(package, [(key.replace("-", "_"), "")])
            name, root = max(options, key=lambda each: len(_shared(each[1], folder)))
            crates[name if key == package else key.replace("-", "_")] = root
        found[folder] = crates
    return found


def _shared(path: str, folder: str) -> str:
    return "" if path.startswith("/") else commonpath([path, folder])


def _dependencies(folder: str, manifests: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The name of each dependency in the manifest, and that of its package."""
    manifest, targets = manifests[folder], _table(manifests[folder], "target")
    spaces = (_table(manifests.get(each), "workspace") for each in ancestors(join(folder, "_")))
    inherited = _table(next(filter(None, spaces), None), "dependencies")
    for section in (manifest, *targets.values()):
        for kind in _DEPENDENCIES:
            for key, entry in _table(section, kind).items():
                yield key, _text(entry, "package") or _text(inherited.get(key), "package") or key


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}


def _table(holder: Any, key: str) -> dict[str, Any]:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}


def _text(holder: Any, key: str) -> str:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, str) else ""
