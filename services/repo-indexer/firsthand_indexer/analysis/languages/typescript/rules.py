"""Where the imports of TypeScript and JavaScript lead."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from firsthand_indexer.analysis import facts
from firsthand_indexer.analysis.facts import Expression, FileFacts
from firsthand_indexer.analysis.resolver.evaluator import Evaluator
from firsthand_indexer.analysis.resolver.guesses import MAX_CANDIDATES
from firsthand_indexer.analysis.resolver.index import Reader, ancestors
from firsthand_indexer.analysis.resolver.language import Rules
from firsthand_indexer.analysis.resolver.values import EXTERNAL, Module, Named, Shape, Values

from . import auto_imports, configs, unions
from .components import component_tag
from .configs import PLATFORMS, Layout, joined
from .scope import WHOLE_MODULE
from .statements import SCRIPT_TAG, global_tag

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue")
_EXTENSION = re.compile(r"(\.d)?\.([cm]?[jt]sx?|vue|svelte|astro)$", re.IGNORECASE)
# An import may name what the compiler will write; the source beside it is meant.
_SOURCES = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
# A package's entry points lie where it is built to, which is seldom in the repository.
_BUILD_FOLDER = re.compile(r"^((dist|build|out|lib|esm?|cjs|types)(-\w+)?/)+")
# The packages of which the prelude declares a part.
_IN_PRELUDE = frozenset({"react", "preact/hooks", "preact/compat", "vue"})
# Globals that no project adds to, unlike `window`.
_PLATFORM = """
    Array Boolean Date Error JSON Map Math Number Object Promise Reflect RegExp Set String Symbol
    URL clearInterval clearTimeout console document fetch localStorage navigator parseFloat parseInt
    performance process setInterval setTimeout
"""
_PLATFORM_NAMES = frozenset(_PLATFORM.split())
# As in `library.function`. Further steps may lead back into the project.
_STEPS_INTO_A_LIBRARY = 2


@dataclass(frozen=True)
class ScriptRules(Rules):
    layout: Layout

    def module_name(self, reader: Reader, file: FileFacts) -> str:
        return _EXTENSION.sub("", file.path).removesuffix("/index").replace("/", ".")

    def find_module(self, evaluator: Evaluator, file: FileFacts, specifier: str) -> Values:
        folder = posixpath.dirname(file.path)
        key = ("typescript", folder, specifier)
        if paths := evaluator.reader.shared(
            key, lambda reader: self._find(reader, folder, specifier)
        ):
            return tuple(map(Module, paths))
        if specifier in _IN_PRELUDE and evaluator.prelude:
            return (Module(evaluator.prelude.path),)
        return EXTERNAL

    def _find(self, reader: Reader, folder: str, specifier: str) -> list[str]:
        """The file that is meant, or one for each platform."""
        known = self.layout.suffixes
        stated = next((known[each] for each in (folder, *ancestors(folder)) if each in known), [""])
        bases = list(self._candidates(folder, specifier.partition("?")[0]))
        for suffixes in (stated, PLATFORMS):
            for base in bases:
                found = (next(filter(reader.file, _files(base, each)), "") for each in suffixes)
                if paths := list(dict.fromkeys(filter(None, found))):
                    return paths
        return []

    def _candidates(self, home: str, specifier: str) -> Iterator[str]:
        if specifier.partition("/")[0] in (".", ".."):
            yield joined(home, specifier)
            return
        for folder in (home, *ancestors(home)):
            for path in configs.expand(self.layout.aliases.get(folder, {}), specifier):
                yield from _unbuilt(folder, path)
        name, subpath = configs.split_package(specifier)
        if package := self.layout.packages.get(name):
            for path in configs.expand(package.exports, subpath):
                yield from _unbuilt(package.folder, path)
            yield joined(package.folder, f"src/{subpath}")
            yield from _unbuilt(package.folder, joined(package.folder, subpath))

    def module_member(self, evaluator: Evaluator, module: Module, name: str) -> Values:
        if evaluator.prelude and module.path == evaluator.prelude.path:
            return (module,) if name == "default" else evaluator.builtin(name)
        found = evaluator.exported(module.path, name)
        if found or name == WHOLE_MODULE:
            return found
        whole = evaluator.exported(module.path, WHOLE_MODULE)
        if name == "default":
            return whole or (module,)
        return evaluator.nested_member(evaluator.expand(whole), name)

    def special(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> Values:
        if expression[1] != unions.INTRINSIC:
            return unions.evaluate(evaluator, file, expression)
        declared = evaluator.reader.named(file.language, "IntrinsicElements", MAX_CANDIDATES)
        return evaluator.instances(tuple(declared)) or EXTERNAL

    def rejects(self, evaluator: Evaluator, wanted: Values, file: FileFacts, argument: int) -> bool:
        is_an_object = any(type(each) is Shape for each in wanted)
        return is_an_object and unions.lacks_a_key(
            evaluator, wanted, evaluator.values(file, argument)
        )

    def is_outside(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> bool:
        """One of the platform's globals, a declared dependency's export, or a member of either."""
        for _ in range(_STEPS_INTO_A_LIBRARY):
            # A namespace import is a union that ends in the module.
            if expression[0] in (facts.MEMBER, facts.UNION) and expression[2:]:
                expression = file.expressions[expression[-1]]
        if expression[:2] == (facts.SPECIAL, unions.INTRINSIC):
            return True
        if expression[0] == facts.FREE:
            return expression[1] in _PLATFORM_NAMES
        specifier = expression[1] if expression[0] == facts.MODULE else ""
        package = configs.split_package(specifier)[0]
        is_library = specifier.startswith("node:") or package in self.layout.libraries
        return is_library and package not in self.layout.packages

    def passes_on(self, evaluator: Evaluator, module: Module, name: str) -> bool:
        return name not in ("default", WHOLE_MODULE)

    def free_name(self, evaluator: Evaluator, file: FileFacts, name: str) -> Values:
        """A global: the platform's, or one that a single script or declaration file provides."""
        found = evaluator.builtin(name)
        nuxt = self.layout.nuxt
        if nuxt and (unasked := auto_imports.find(evaluator, nuxt, file, name)):
            return unasked
        if found == EXTERNAL and file.path.endswith(".vue") and self._registered(evaluator, name):
            return ()
        providers = evaluator.reader.providers(global_tag(name)) if found == EXTERNAL else []
        if len(providers) != 1 or not (provider := evaluator.reader.file(providers[0])):
            return found
        # A module sees what is declared global, and not the names of some stray script.
        is_stray = SCRIPT_TAG in evaluator.reader.tags(provider) and not provider.path.endswith(
            ".d.ts"
        )
        if is_stray and SCRIPT_TAG not in evaluator.reader.tags(file):
            return found
        return evaluator.exported(provider.path, name)

    def guesses(self, evaluator: Evaluator, file: FileFacts, expression: Expression) -> list[Named]:
        """Markup may name a component that was registered for the whole application."""
        if expression[0] == facts.FREE and file.path.endswith(".vue"):
            return self._registered(evaluator, expression[1])
        return super().guesses(evaluator, file, expression)

    def _registered(self, evaluator: Evaluator, name: str) -> list[Named]:
        paths = evaluator.reader.providers(component_tag(name))
        exports = (each for path in paths for each in evaluator.exported(path, "default"))
        return [each for each in exports if type(each) is Named] * (len(paths) <= MAX_CANDIDATES)


def configure(texts: Mapping[str, str]) -> ScriptRules:
    return ScriptRules(configs.read(texts))


def _unbuilt(folder: str, path: str) -> Iterator[str]:
    """A path, after the source that it would be built from."""
    inside = path.removeprefix(folder).lstrip("/")
    if _BUILD_FOLDER.match(inside):
        yield joined(folder, _EXTENSION.sub("", _BUILD_FOLDER.sub("src/", inside)))
    yield path


def _files(base: str, suffix: str) -> Iterator[str]:
    stem, extension = posixpath.splitext(base)
    yield from (stem + suffix + each for each in _SOURCES.get(extension, ()))
    yield stem + suffix + extension
    yield from (base + suffix + each for each in _ENDINGS)
    yield from (posixpath.join(base, f"index{suffix}{each}") for each in _ENDINGS)
    if extension in _SOURCES:
        yield f"{stem}.d{_SOURCES[extension][0]}"
