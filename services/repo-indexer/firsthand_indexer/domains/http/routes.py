"""The routes that a work tree declares, each with all of its prefixes."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.outline.reading import Outline, outline
from firsthand_indexer.domains.protocol import Sources
from firsthand_indexer.model.symbols import symbol_id
from firsthand_indexer.snapshot.view import View

from . import handlers, paths
from .frameworks.declarations import ANY, Declaration, Framework, Mount, OwnPrefix, Route
from .frameworks.listed import FRAMEWORKS
from .tracing import Trace, trace
from .values import UNKNOWN

# Raise this when outlines change, so that cached ones are thrown away.
VERSION = 1

# The handler is the file that declares the route, because nothing narrower is known.
NO_HANDLER = 0.5
# Part of the path is computed, so the route may be wrong.
COMPUTED_PATH = 0.6
MAX_MOUNTS = 64

EXTENSIONS = tuple({extension for each in FRAMEWORKS for extension in each.extensions})


@dataclass(frozen=True)
class DeclaredRoute:
    method: str
    pattern: str
    framework: str
    handler: str  # An id.
    confidence: float
    path: str
    line: int
    doubt: str = ""


@dataclass(frozen=True)
class Declared:
    routes: Sequence[DeclaredRoute] = ()
    revisions: Mapping[str, int] = field(default_factory=dict)
    """Of each file that the routes depend on."""


@cache
def _signs(extension: str) -> bytes:
    return b"|".join(each.signs for each in FRAMEWORKS if extension in each.extensions)


def _extension(path: str) -> str:
    return "." + path.rpartition(".")[2]


def read_outline(path: str, content: bytes) -> Outline:
    return outline(path, content, re.compile(_signs(_extension(path))))


def declared(sources: Sources, last: Declared) -> Declared:
    """Routes that tests declare for themselves are no part of the application."""
    view = sources.view
    code = [path for path in sources.files if not is_test_path(path) and path in view.sources]
    wiring: dict[str, Outline] = {}
    for extension in sorted(set(map(_extension, code))):
        own = (path for path in code if path.endswith(extension))
        wiring |= sources.extract(read_outline, own, version=VERSION, containing=_signs(extension))
    now = {path: view.revision(path) for path in {*wiring, *last.revisions} & view.sources}
    if now == last.revisions:
        return last

    def outline_of(path: str) -> Outline:
        if path in wiring or not path.endswith(EXTENSIONS):
            return wiring.get(path, ())
        return sources.extract(read_outline, [path], version=VERSION).get(path, ())

    traced = trace(view, sorted(wiring), outline_of, {n for each in FRAMEWORKS for n in each.calls})
    found = [
        (framework, declaration)
        for framework in FRAMEWORKS
        for declaration in framework.read(_share(traced, framework), view)
    ]
    routes = list(dict.fromkeys(_routes(found, view)))
    read = {*traced.scopes, *(route.handler.partition("::")[0] for route in routes)}
    return Declared(routes, {path: view.revision(path) for path in read & view.sources})


def _share(traced: Trace, framework: Framework) -> Trace:
    own = framework.extensions
    return Trace(
        [call for call in traced.calls if call.path.endswith(own)],
        {path: scope for path, scope in traced.scopes.items() if path.endswith(own)},
    )


def _routes(found: list[tuple[Framework, Declaration]], view: View) -> Iterator[DeclaredRoute]:
    own = {each.router: each.prefix for _, each in found if isinstance(each, OwnPrefix)}
    mounts: dict[Hashable, list[Mount]] = {}
    for _, each in found:
        if isinstance(each, Mount):
            mounts.setdefault(each.router, []).append(each)
    for framework, route in found:
        if isinstance(route, Route) and _says_something(route.pattern):
            for prefix in _prefixes(route.router, own, mounts, ()):
                yield _declared(route, prefix, framework, view)


def _says_something(pattern: str) -> bool:
    """Of a computed path, only parameters may be left, and those would match any request."""
    return UNKNOWN not in pattern or bool(re.search(r"\w", paths.shape(pattern)))


def _prefixes(
    router: Hashable,
    own: Mapping[Hashable, str],
    mounts: Mapping[Hashable, Iterable[Mount]],
    below: tuple[Hashable, ...],
) -> list[str]:
    found = [
        paths.join(
            paths.join(outer, mount.prefix), "" if mount.replaces_own else own.get(router, "")
        )
        for mount in mounts.get(router, ())
        if mount.parent not in (router, *below)
        for outer in _prefixes(mount.parent, own, mounts, (router, *below))
    ]
    return list(dict.fromkeys(found))[:MAX_MOUNTS] or [own.get(router, "")]


def _declared(route: Route, prefix: str, framework: Framework, view: View) -> DeclaredRoute:
    is_root = route.pattern == "/" and not framework.keeps_slash
    pattern = paths.join(prefix, "" if is_root else route.pattern)
    at = route.at
    if found := handlers.resolve(route.handler, view):
        handler, confidence, doubt = found.symbol.id, found.confidence, ""
    else:
        holder = view.symbol_at(at.path, at.line)
        handler = holder.id if holder else symbol_id(at.path)
        confidence, doubt = NO_HANDLER, "the handler is not a function of this project"
    if UNKNOWN in pattern:
        confidence, doubt = min(confidence, COMPUTED_PATH), "part of the path is computed"
    return DeclaredRoute(
        route.method if route.method.isalpha() else ANY,
        paths.whole(pattern),
        framework.name,
        handler,
        confidence,
        at.path,
        at.line,
        doubt,
    )
