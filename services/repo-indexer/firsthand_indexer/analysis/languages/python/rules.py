"""Where Python's imports lead, without running anything or knowing `sys.path`."""

from __future__ import annotations

import builtins
import configparser
import posixpath
import sys
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver import calls
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_NAMESAKES
from firsthand_indexer.analysis.resolver.index import Reader, ancestors
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import (
    EXTERNAL,
    Instance,
    Module,
    Named,
    Value,
    Values,
)
from firsthand_indexer.model.symbols import Edge

from . import fixtures
from .imports import RESTRICTED, tag_of

# The standard modules of which the prelude declares a part.
_IN_PRELUDE = frozenset(
    {"asyncio", "builtins", "collections", "collections.abc", "contextlib", "contextvars", "copy"}
    | {"dataclasses", "functools", "itertools", "queue", "typing", "typing_extensions"}
)
_MODULE_FILES = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
# Where build tools and pytest are told of import roots, below `tool` in pyproject.toml.
_TOML_ROOTS = (
    ("setuptools", "packages", "find", "where"),
    ("setuptools", "package-dir", ""),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("pytest", "ini_options", "pythonpath"),
    ("pytest", "pythonpath"),
)
_INI_ROOTS = (
    ("options.packages.find", "where"),
    ("tool:pytest", "pythonpath"),
    ("pytest", "pythonpath"),
)


@dataclass(frozen=True)
class PythonRules(Rules):
    roots: tuple[str, ...] = ()  # Folders that the configuration puts on the import path.

    def module_name(self, reader: Reader, file: FileFacts) -> str:
        """From the outermost package, or from the import root above it if there is one."""
        folders = list(ancestors(file.path))[:-1]
        packages = [each for each in folders if _is_package(reader, each)]
        above = list(ancestors(packages[-1])) if packages else folders
        roots = (each for each in above if each in self.roots or posixpath.basename(each) == "src")
        root = next(roots, above[0] if packages else "")
        name = posixpath.splitext(file.path.removeprefix(root).lstrip("/"))[0]
        return name.removesuffix("/__init__").replace("/", ".")

    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        if specifier in _IN_PRELUDE and evaluator.prelude:
            return (Module(evaluator.prelude.path),)
        folder, _, name = file.path.rpartition("/")
        # The answer holds for the whole folder, but `import celery` in celery.py is not itself.
        importer = file.path if name.startswith(f"{specifier}.") else f"{folder}/".lstrip("/")
        return evaluator.reader.shared(
            ("python", importer, specifier), lambda reader: self._find(reader, importer, specifier)
        )

    def _find(self, reader: Reader, importer: str, specifier: str) -> Values:
        dotted = specifier.lstrip(".")
        relative = dotted.replace(".", "/")
        folders = list(ancestors(importer)) or [""]
        if level := len(specifier) - len(dotted):
            return _locate(reader, folders[level - 1 : level], relative)
        top = dotted.partition(".")[0]
        if top in sys.stdlib_module_names:
            # A file of that name beside a test shadows nothing; a top-level package does.
            found = _locate(reader, ("", "src", *self.roots), relative, importer)
            return found if _is_file(reader, found) else EXTERNAL
        roots = reader.shared(("python", importer), lambda r: self._search_path(r, folders))
        found = _locate(reader, roots, relative, importer)
        if _is_file(reader, found):
            return found
        return (
            _locate(reader, _other_root(reader, importer, top), relative, importer)
            or found
            or EXTERNAL
        )

    def _search_path(self, reader: Reader, folders: list[str]) -> list[str]:
        """What may be on `sys.path` for a file below these folders, nearest first."""
        roots = []
        for folder in folders:
            if not folder or not _is_package(reader, folder):
                roots.append(folder)
            if reader.is_folder(source := posixpath.join(folder, "src")):
                roots.append(source)
        return [*roots, *self.roots]

    def module_member(self, evaluator: Evaluator, module: Module, name: str) -> Values:
        if evaluator.prelude and module.path == evaluator.prelude.path:
            return (module,) if name == "abc" else evaluator.builtin(name)
        found = evaluator.exported(module.path, name)
        if found and found != EXTERNAL:
            return found
        folder, _, last = module.path.rpartition("/")
        if last.startswith("__init__."):
            return _locate(evaluator.reader, (folder,), name) or found
        if evaluator.reader.file(module.path):
            return found
        # A bare folder may only share its name with an installed package.
        return _locate(evaluator.reader, (module.path,), name) or EXTERNAL

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """A builtin, anything of the standard library, or what another library's module has."""
        if expression[0] == facts.FREE:
            return hasattr(builtins, expression[1]) and not evaluator.reader.wildcards(file)
        name, steps = expression[1], 0
        while expression[0] == facts.MEMBER:
            expression, steps = file.expressions[expression[2]], steps + 1
        if expression[0] != facts.MODULE or not steps:
            return False
        dotted = expression[1]
        if dotted.partition(".")[0] in sys.stdlib_module_names:
            return self.find_module(evaluator, file, dotted) == EXTERNAL
        # Further steps may lead back into the project, as those of Django's `settings` do.
        return steps == 1 and not _may_offer(evaluator, dotted, name)

    def passes_on(self, evaluator: Evaluator, module: Module, name: str) -> bool:
        file = evaluator.reader.file(module.path)
        if file and evaluator.reader.export(file, RESTRICTED + name) is not None:
            return True
        is_restricted = file and evaluator.reader.export(file, RESTRICTED) is not None
        return not is_restricted and not name.startswith("_")

    def free_name(self, evaluator: Evaluator, file: FileFacts, name: str) -> Values:
        found = evaluator.from_wildcards(file, name)
        return found if found and found != EXTERNAL else evaluator.builtin(name)

    def as_read(self, evaluator: Evaluator, named: Named, stored: Values) -> Values:
        """A class attribute that is a descriptor reads as what its `__get__` returns."""
        if named.definition.kind != "attribute" or not named.definition.flags & facts.STATIC:
            return stored
        read: list[Value] = []
        for value in stored:
            if type(value) is Instance and evaluator.inherited(value.of, "__get__"):
                overloads = evaluator.member((value,), "__get__")
                read += calls.last_result(evaluator, overloads, named.file)
            else:
                read.append(value)
        return tuple(read)

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        return fixtures.find(evaluator, file, expression)

    def more_edges(self, evaluator: Evaluator, file: FileFacts) -> Iterable[Edge]:
        return fixtures.implicit_uses(evaluator, file)


def _is_package(reader: Reader, folder: str) -> bool:
    return any(reader.file(folder + each) for each in ("/__init__.py", "/__init__.pyi"))


def _may_offer(evaluator: Evaluator, dotted: str, name: str) -> bool:
    """Whether a file that is named like a module has a name. `sys.path` may make it that module."""
    paths = evaluator.reader.providers(tag_of(dotted.rpartition(".")[2]))
    found = (evaluator.rules.module_member(evaluator, Module(path), name) for path in paths)
    return len(paths) > MAX_NAMESAKES or any(each and each != EXTERNAL for each in found)


def _is_file(reader: Reader, found: Values) -> bool:
    return any(type(each) is Module and reader.file(each.path) for each in found)


def _locate(reader: Reader, roots: Iterable[str], relative: str, importer: str = "") -> Values:
    """The first module at a path below any root, or else each part of a namespace package."""
    folders: list[Value] = []
    for root in roots:
        base = f"{root}/{relative}".strip("/")
        for ending in _MODULE_FILES if relative else _MODULE_FILES[::2]:
            path = (base + ending).lstrip("/")
            if reader.file(path) and (path != importer or ending.startswith("/")):
                return (Module(path),)
        if reader.is_folder(base):
            folders.append(Module(base))
    return tuple(dict.fromkeys(folders))


def _other_root(reader: Reader, importer: str, top: str) -> list[str]:
    """The folder elsewhere in the repository that holds a top-level package, if one is nearest."""
    nearness: dict[str, int] = {}
    for path in reader.providers(tag_of(top)):
        is_package = posixpath.basename(path).startswith("__init__.")
        root = posixpath.dirname(posixpath.dirname(path) if is_package else path)
        shared = posixpath.commonpath([root, importer])
        # A lone file, or a package kept for tests, is found only from within its own subtree.
        is_private = not is_package or facts.is_test_path(path)
        if (shared or not is_private) and not any(_is_package(reader, f) for f in [root] if f):
            nearness[root] = len(shared)
    nearest = [root for root in nearness if nearness[root] == max(nearness.values())]
    return nearest if len(nearest) == 1 else []


def configure(configs: Mapping[str, str]) -> PythonRules:
    roots = []
    for path, text in configs.items():
        stated = _toml_roots(text) if path.endswith(".toml") else _ini_roots(text)
        roots += [
            posixpath.normpath(posixpath.join(posixpath.dirname(path), each)) for each in stated
        ]
    return PythonRules(tuple(dict.fromkeys(root for root in roots if root != ".")))


def _toml_roots(text: str) -> list[str]:
    try:
        tools = tomllib.loads(text).get("tool")
    except (tomllib.TOMLDecodeError, RecursionError):
        return []
    return [root for keys in _TOML_ROOTS for root in _strings_at(tools, keys)]


def _strings_at(value: Any, keys: tuple[str, ...]) -> list[str]:
    if isinstance(value, list):
        return [found for each in value for found in _strings_at(each, keys)]
    if keys:
        return _strings_at(value.get(keys[0]), keys[1:]) if isinstance(value, dict) else []
    return [value] if isinstance(value, str) else []


def _ini_roots(text: str) -> list[str]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return []
    roots = [root for at in _INI_ROOTS for root in parser.get(*at, fallback="").split()]
    mapped = parser.get("options", "package_dir", fallback="").splitlines()
    return roots + [line.strip(" =") for line in mapped if line.strip().startswith("=")]
