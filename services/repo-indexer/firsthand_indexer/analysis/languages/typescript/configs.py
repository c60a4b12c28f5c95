"""What tsconfig.json, package.json and bundlers' settings say about where an import leads."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from firsthand.text import jsonc
from firsthand_indexer.analysis.resolver.index import ancestors

from .bundlers import CONFIG_NAMES, Settings

# A specifier with at most one `*`, and the paths that it stands for.
Patterns = dict[str, list[str]]
# Compiler options, each with the folder of the file that sets it.
Options = dict[str, tuple[str, Any]]

# React Native's bundler tries these before a file's plain name.
PLATFORMS = (".ios", ".android", ".native", ".web")

# No package can have such a name. Frameworks set them in a file that is generated and ignored, or
# by default, so they are tried last everywhere.
_USUAL_ALIASES = {
    "@/*": ["src/*", "*", "resources/js/*"],
    "~/*": ["src/*", "app/*", "*"],
    "$lib": "src/lib",
    "$lib/*": "src/lib/*",
    "@site/*": "*",
}
_NUXT_FOLDERS = ("composables", "utils", "stores", "server/utils", "shared/utils", "shared/types")
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")


class Package(NamedTuple):
    folder: str
    exports: Patterns  # By subpath, such as `.` or `./client`.


class Layout(NamedTuple):
    """What a repository's settings say. The first two hold below each folder that is a key."""

    aliases: dict[str, Patterns]
    suffixes: dict[str, list[str]]  # `./a` may be `a.ios.ts`.
    packages: dict[str, Package]  # The repository's own, by name.
    libraries: frozenset[str]  # The dependencies that some package.json declares.
    nuxt: dict[str, list[str]]  # By each application's folder, those that it imports unasked.


def read(configs: Mapping[str, str]) -> Layout:
    documents = {path: _load(text) for path, text in configs.items() if path.endswith(".json")}
    manifests = {
        posixpath.dirname(path): documents[path]
        # Of two packages with one name, the one nearer the root is the real one.
        for path in sorted(documents, key=lambda each: (each.count("/"), each))
        if posixpath.basename(path) == "package.json"
    }
    libraries = frozenset(name for each in manifests.values() for name in _dependencies(each))
    layout = Layout({}, {}, {}, libraries, {})
    for folder, manifest in manifests.items():
        _add(layout, folder, _patterns(folder, manifest.get("imports")))
        if isinstance(manifest.get("name"), str):
            layout.packages.setdefault(
                manifest["name"], Package(folder, _exports(folder, manifest))
            )
    # A folder's tsconfig.json speaks first, then the others that it usually refers to.
    for path in sorted(documents, key=len):
        folder, name = posixpath.split(path)
        if name.startswith(("tsconfig", "jsconfig")):
            options = _compiler_options(path, documents, layout.packages)
            _add(layout, folder, _paths(folder, options))
            if suffixes := list(_strings(options.get("moduleSuffixes", ("", None))[1])):
                layout.suffixes.setdefault(folder, suffixes)
    for path, text in configs.items():
        if any(fnmatchcase(posixpath.basename(path), each) for each in CONFIG_NAMES):
            home = next((each for each in ancestors(path) if each in manifests), None)
            _read_bundler(layout, path, home, Settings(text))
    for folder, manifest in ({"": {}} | manifests).items():
        _add(layout, folder, _patterns(folder, _USUAL_ALIASES))
        if "react-native" in _dependencies(manifest):
            layout.suffixes.setdefault(folder, [*PLATFORMS, ""])
    return layout


def _add(layout: Layout, folder: str, patterns: Patterns) -> None:
    """What was added earlier is tried first."""
    for pattern, paths in patterns.items():
        known = layout.aliases.setdefault(folder, {}).setdefault(pattern, [])
        known += [path for path in paths if path not in known]


def _read_bundler(layout: Layout, path: str, package: str | None, settings: Settings) -> None:
    """Settings in a folder such as `build/` hold for their package, and may start paths there."""
    folder, name = posixpath.split(path)
    home = package if package is not None and name.startswith("webpack") else folder
    if name.startswith("nuxt."):
        sources = [*settings.paths("srcDir"), "app", "."]
        inside = [f"{each}/*" for each in sources]
        stated = {"~/*": inside, "@/*": inside, "~~/*": "*", "@@/*": "*", "#shared/*": "shared/*"}
        _add(layout, home, _patterns(home, stated))
        unasked = [*_NUXT_FOLDERS, *settings.paths("dirs", within="imports")]
        layout.nuxt[home] = [joined(home, f"{top}/{each}") for top in sources for each in unasked]
    roots = settings.paths("modules", within="resolve") if name.startswith("webpack") else []
    roots += settings.paths("root") if "babel" in name else []
    for alias, target in [*settings.aliases(), *(("*", f"{root}/*") for root in roots)]:
        _add(layout, home, {alias: [joined(folder, target), joined(home, target)]})


def _dependencies(manifest: dict[str, Any]) -> list[str]:
    return [
        name
        for field in ("dependencies", "devDependencies", "peerDependencies")
        for name, version in _table(manifest.get(field)).items()
        if not str(version).startswith(("file:", "link:", "workspace:"))
    ]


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


def _compiler_options(
    path: str, documents: dict[str, dict[str, Any]], packages: dict[str, Package]
) -> Options:
    """Each from the nearest file in the chain of `extends` that sets it."""
    found: Options = {}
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
    return found


def _paths(home: str, options: Options) -> Patterns:
    """`paths` and `baseUrl`. `${configDir}` is `home`, whichever file says it."""

    def placed(folder: str, path: str) -> str:
        _, variable, rest = path.partition("${configDir}")
        return joined(home, f".{rest}") if variable else joined(folder, path)

    root, paths = options.get("paths", ("", None))
    folder, base_url = options.get("baseUrl", ("", None))
    found: Patterns = {}
    if isinstance(base_url, str):
        root = placed(folder, base_url)
        found["*"] = [joined(root, "*")]
    for key, value in _table(paths).items():
        found[key] = [placed(root, each) for each in _strings(value)]
    return found


def split_package(specifier: str) -> tuple[str, str]:
    """`@scope/name/a/b` as the package's name and the subpath `./a/b`."""
    pieces = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(pieces[:count]), "/".join([".", *pieces[count:]])
