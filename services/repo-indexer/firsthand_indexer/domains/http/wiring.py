"""Finds the files that declare routes, and traces how they wire an application up."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.outline.reading import Outline, outline
from firsthand_indexer.domains.protocol import Sources
from firsthand_indexer.model.generated import is_generated
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.snapshot.view import View
from firsthand_indexer.syntax.text import source_of

from .frameworks.listed import FRAMEWORKS
from .shapes.declarations import Groups
from .tracing.tracer import Tracer
from .tracing.values import Invocation, Parameter, Thing

# Raise this when outlines change, so that cached ones are thrown away.
VERSION = 5
# A larger JavaScript file is a library's copy or a bundle.
LARGEST_SCRIPT = 200_000
PATHS_REMEMBERED = 100_000
# A function that returns a path may give a router its prefix.
_RETURNS_PATH = rb"""(?:return |format!\(|=> )(?:\w+\.Sprintf\(|[f$])?["'`]/"""
_STAND_INS = re.compile(r"(?:^|/)_*(?:fixtures?|mocks?|fakes?|testdata|testutils?)_*/")

EXTENSIONS = tuple({extension for each in FRAMEWORKS for extension in each.extensions})
CONFIGS = re.compile("|".join(each.configs for each in FRAMEWORKS))


@dataclass(frozen=True)
class Wiring:
    """What routes are read from."""

    outlines: Mapping[str, Outline]
    texts: Mapping[str, Mapping[str, str]]  # Each framework's configuration files.
    placed: frozenset[str] = frozenset()  # Files that count because of where they are.


def extension_of(path: str) -> str:
    return "." + path.rpartition(".")[2]


def read_outline(path: str, content: bytes) -> Outline:
    return () if is_bundle(path, content) else outline(path, content, _marks(extension_of(path)))


def is_bundle(path: str, content: bytes) -> bool:
    return path.endswith(".js") and len(content) > LARGEST_SCRIPT


def own_code(sources: Sources) -> dict[str, list[str]]:
    """The parsed files by extension, without libraries' copies and protoc's output."""
    found: dict[str, list[str]] = {}
    for path in sources.files:
        if path in sources.view.sources and path.endswith(EXTENSIONS) and _is_own(path):
            found.setdefault(extension_of(path), []).append(path)
    return found


@lru_cache(maxsize=PATHS_REMEMBERED)
def is_config(path: str) -> bool:
    return CONFIGS.search(path) is not None


@lru_cache(maxsize=PATHS_REMEMBERED)
def _is_own(path: str) -> bool:
    return not (is_generated(path) or path.endswith(".min.js") or role_of(path) is Role.VENDORED)


def read_text(_path: str, content: bytes) -> str:
    return source_of(content).decode()


def gather(sources: Sources) -> Wiring:
    """Routes that tests declare for themselves are no part of the application."""
    view = sources.view
    configs = list(filter(is_config, sources.files))
    read = sources.extract(read_text, configs, version=VERSION)
    texts = {
        each.name: {path: text for path, text in read.items() if re.search(each.configs, path)}
        for each in FRAMEWORKS
    }
    outlines: dict[str, Outline] = {}
    for extension, code in own_code(sources).items():
        own = [path for path in code if not is_test_path(path) and not _is_stand_in(path, view)]
        signs = (
            e.signs for e in FRAMEWORKS if extension in e.extensions and isinstance(e.signs, bytes)
        )
        computed = (e.signs(texts[e.name]) for e in FRAMEWORKS if callable(e.signs))
        if pattern := b"|".join(filter(None, (*signs, *computed))):
            outlines |= sources.extract(read_outline, own, version=VERSION, containing=pattern)
    placed = {path for e in FRAMEWORKS if e.files for path in e.files(view, texts[e.name])}
    return Wiring(outlines, texts, frozenset(placed))


def _is_stand_in(path: str, view: View) -> bool:
    """A server that stands in for another in tests. A folder's name alone does not say so."""
    if not _STAND_INS.search(path):
        return False
    users = {edge.path for each in view.symbols_in(path) for edge in view.edges_in(each.id)}
    outside = [each for each in users if not _STAND_INS.search(each)]
    return bool(outside) and all(map(is_test_path, outside))


def trace(sources: Sources, wiring: Wiring) -> Tracer:
    def outlines(paths: Iterable[str]) -> Mapping[str, Outline]:
        own = [path for path in paths if path.endswith(EXTENSIONS) and path in sources.view.sources]
        return sources.extract(read_outline, own, version=VERSION)

    known = {**outlines(wiring.placed), **wiring.outlines}

    def outline_of(path: str) -> Outline:
        return known[path] if path in known else outlines([path]).get(path, ())

    tracer = _WiringTracer(sources.view, outline_of)
    for file in [tracer.file(path) for path in sorted(known)]:
        tracer.try_functions(file)
    # What a function does with unknown arguments is dropped where its real ones are known.
    tracer.calls = [
        call
        for call in tracer.calls
        if not (call.trial and id(call.trial.function) in tracer.called)
    ]
    return tracer


class _WiringTracer(Tracer):
    def follows(self, call: Invocation) -> bool:
        """A framework's own calls are not followed into its source, which may be here. But
        `handler.Mount(router)` and `router()` are the application's, whatever their names."""
        if call.name not in _own_calls(extension_of(call.path)):
            return True
        is_bare = not call.arguments and not call.keywords
        takes_router = any(isinstance(each, Invocation | Parameter) for each in call.arguments[:1])
        return call.path.endswith((".go", ".rs", ".cs")) and (is_bare or takes_router)

    def calls_back(self, call: Invocation, callback: Thing) -> bool:
        is_plugin = call.name in _own_calls(extension_of(call.path), Groups)
        return is_plugin or super().calls_back(call, callback)


@cache
def _own_calls(extension: str, kind: type = object) -> frozenset[str]:
    own = [each for each in FRAMEWORKS if extension in each.extensions]
    steps = (step for each in own if each.builder for step in each.builder.calls.items())
    others = (name for each in own for name in each.calls if kind is object)
    return frozenset({*(name for name, step in steps if isinstance(step, kind)), *others})


@cache
def _marks(extension: str) -> re.Pattern[bytes]:
    own = (each for each in FRAMEWORKS if extension in each.extensions)
    marks = (each.signs if each.marks is None else each.marks for each in own)
    stated = (each for each in marks if each and isinstance(each, bytes))
    return re.compile(b"|".join([*stated, _RETURNS_PATH]))
