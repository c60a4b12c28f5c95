"""What tsconfig.json and package.json say about where an import leads."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from firsthand.text import jsonc

# A specifier with at most one `*`, and the paths that it stands for.
Patterns = dict[str, list[str]]

_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")


class Package(NamedTuple):
    folder: str
    exports: Patterns  # By subpath, such as `.` or `./client`.


def read(configs: Mapping[str, str]) -> tuple[dict[str, Patterns], dict[str, Package]]:
    """The path aliases that hold below each folder, and the repository's packages by name."""
    documents = {path: _load(text) for path, text in configs.items()}
    aliases: dict[str, Patterns] = {}
    packages: dict[str, Package] = {}
    # Of two packages with one name, the one nearer the root is the real one.
    for path in sorted(documents, key=lambda each: (each.count("/"), each)):
        folder, name = posixpath.split(path)
        document = documents[path]
        if name == "package.json":
            aliases[folder] = _patterns(folder, document.get("imports"))
            if isinstance(document.get("name"), str):
                packages.setdefault(document["name"], Package(folder, _exports(folder, document)))
    # A folder's tsconfig.json speaks first, then the others that it usually refers to.
    for path in sorted(documents, key=len):
        folder, name = posixpath.split(path)
        if name != "package.json":
            aliases[folder] = _paths(path, documents, packages) | aliases.get(folder, {})
    return {folder: patterns for folder, patterns in aliases.items() if patterns}, packages


def libraries(configs: Mapping[str, str]) -> frozenset[str]:
    manifests = (_load(text) for path, text in configs.items() if path.endswith("package.json"))
    fields = ("dependencies", "devDependencies", "peerDependencies")
    return frozenset(
        name
        for manifest in manifests
        for field in fields
        for name, version in _table(manifest.get(field)).items()
        if not str(version).startswith(("file:", "link:", "workspace:"))
    )


def expand(patterns: Patterns, specifier: str) -> list[str]:
    """The paths that a specifier may stand for; the pattern with the longest prefix is first."""
    matches = []
    for pattern, targets in patterns.items():
        prefix, star, suffix = pattern.partition("*")
        if specifier == pattern or (
            star and specifier.startswith(prefix) and specifier.endswith(suffix)
        ):
            middle = specifier[len(prefix) :].removesuffix(suffix)
            matches.append((-len(prefix), [target.replace("*", middle) for target in targets]))
    return [path for _, paths in sorted(matches) for path in paths]


def joined(folder: str, path: str) -> str:
    normal = posixpath.normpath(posixpath.join(folder, path))
    return "" if normal == "." else normal


def _load(text: str) -> dict[str, Any]:
    try:
        return _table(jsonc.get(text, ()))
    except (ValueError, RecursionError):
        return {}


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> Iterator[str]:
    """Every string in a value, such as the targets under all of an export's conditions."""
    pending = [value]
    while pending:
        each = pending.pop()
        if isinstance(each, str):
            yield each
        elif isinstance(each, dict | list):
            pending += reversed(each.values() if isinstance(each, dict) else each)


def _patterns(folder: str, table: Any) -> Patterns:
    return {
        key: [joined(folder, each) for each in _strings(value)]
        for key, value in _table(table).items()
    }


def _exports(folder: str, document: dict[str, Any]) -> Patterns:
    stated = document.get("exports")
    by_subpath = stated if any(key.startswith(".") for key in _table(stated)) else {".": stated}
    exports = _patterns(folder, by_subpath)
    entries = _strings([document.get(field) for field in _ENTRY_FIELDS])
    exports["."] = exports.get(".", []) + [joined(folder, each) for each in entries]
    return exports


def _paths(
    path: str, documents: dict[str, dict[str, Any]], packages: dict[str, Package]
) -> Patterns:
    """`paths` and `baseUrl`, each from the nearest file in the chain of `extends` that sets it."""
    found: dict[str, tuple[str, Any]] = {}
    chain = [path]
    for each in chain:
        folder = posixpath.dirname(each)
        for option, value in _table(documents[each].get("compilerOptions")).items():
            found.setdefault(option, (folder, value))
        for extended in reversed(list(_strings(documents[each].get("extends")))):
            name, subpath = split_package(extended)
            base = (
                joined(packages[name].folder, subpath)
                if name in packages
                else joined(folder, extended)
            )
            options = (base, f"{base}.json", joined(base, "tsconfig.json"))
            chain += [option for option in options if option in documents and option not in chain][
                :1
            ]
    folder, base_url = found.get("baseUrl", ("", None))
    paths_folder, paths = found.get("paths", ("", None))
    if not isinstance(base_url, str):
        return _patterns(paths_folder, paths)
    root = joined(folder, base_url)
    return {"*": [joined(root, "*")]} | _patterns(root, paths)


def split_package(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` as the package's name and the subpath `./a/b`."""
    pieces = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(pieces[:count]), "/".join([".", *pieces[count:]])
