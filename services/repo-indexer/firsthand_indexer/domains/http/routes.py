"""The routes that a work tree declares, each with all of its prefixes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from firsthand_indexer.domains.protocol import Sources
from firsthand_indexer.model.nodes import FILE
from firsthand_indexer.snapshot.view import View

from . import handlers, paths, wiring
from .frameworks.listed import FRAMEWORKS
from .prefixes import Prefixes
from .shapes import builders
from .shapes.declarations import ANY, RPC, Declaration, Framework, Route, Trace, Unread
from .tracing.tracer import Tracer
from .tracing.values import UNKNOWN
from .wiring import Wiring

# The handler is the file that declares the route, because nothing narrower is known.
NO_HANDLER = 0.5
# Part of the path is computed, so the route may be wrong.
COMPUTED_PATH = 0.6


@dataclass(frozen=True)
class DeclaredRoute:
    method: str
    pattern: str
    framework: str
    handler: str  # An id; empty for an RPC that nothing here implements.
    confidence: float
    path: str
    line: int
    doubt: str = ""
    is_whole: bool = True  # False when its path may lack a part.
    name: str = ""


@dataclass(frozen=True)
class Declared:
    routes: Sequence[DeclaredRoute] = ()
    unread: Sequence[str] = ()
    """The places that add routes which are not among these."""
    revisions: Mapping[str, int] = field(default_factory=dict)
    """Of each file that the routes depend on."""
    surroundings: object = None


def declared(sources: Sources, last: Declared) -> Declared:
    view, wired = sources.view, wiring.gather(sources)
    now = {path: view.revision(path) for path in {*wired.outlines, *last.revisions} & view.sources}
    if (now, (wired.texts, wired.placed)) == (last.revisions, last.surroundings):
        return last
    traced = wiring.trace(sources, wired)
    routes: list[DeclaredRoute] = []
    unread: list[Unread] = []
    for extensions in dict.fromkeys(each.extensions for each in FRAMEWORKS):
        found = list(_declarations(extensions, traced, wired))
        prefixes = Prefixes([each for _, each in found])
        for framework, each in found:
            if isinstance(each, Unread):
                unread.append(each)
            elif isinstance(each, Route) and not _says_something(each.pattern):
                unread.append(Unread(each.at, "its path is computed"))
            elif isinstance(each, Route):
                routes += (_declared(each, p, framework, view) for p in prefixes.of(each.router))
    read = {*traced.files, *(route.handler.partition("::")[0] for route in routes)}
    return Declared(
        list(dict.fromkeys(routes)),
        list(dict.fromkeys(f"{each.at.path}:{each.at.line} ({each.why})" for each in unread)),
        {path: view.revision(path) for path in read & view.sources},
        (wired.texts, wired.placed),
    )


def _declarations(
    extensions: tuple[str, ...], traced: Tracer, wired: Wiring
) -> Iterator[tuple[Framework, Declaration]]:
    frameworks = [each for each in FRAMEWORKS if each.extensions == extensions]
    trace = Trace(
        traced.view,
        [call for call in traced.calls if call.path.endswith(extensions)],
        [each for each in traced.types if each.path.endswith(extensions)],
        {path: file for path, file in traced.files.items() if path.endswith(extensions)},
        {},
    )
    yield from builders.read(frameworks, trace)
    for framework in frameworks:
        if framework.read:
            found = framework.read(replace(trace, texts=wired.texts[framework.name]))
            yield from ((framework, each) for each in found)


def _says_something(pattern: str) -> bool:
    """Of a computed path, only parameters may be left, and those would match any request."""
    return UNKNOWN not in pattern or bool(re.search(r"\w", paths.shape(pattern)))


def _declared(route: Route, prefix: str, framework: Framework, view: View) -> DeclaredRoute:
    is_root = route.pattern == "/" and not framework.keeps_slash
    pattern = paths.join(prefix, "" if is_root else route.pattern)
    if not (framework.adds_slash or route.pattern.startswith("/")):
        pattern = prefix + route.pattern
    at = route.at
    if found := handlers.resolve(route.handler, view):
        handler, confidence, doubt = found.symbol.id, found.confidence, ""
    elif route.method == RPC:
        handler, confidence, doubt = "", 1.0, ""
    else:
        holder = view.symbol_at(at.path, at.line)
        handler = holder.id if holder else FILE + at.path
        confidence, doubt = NO_HANDLER, "the handler is not a function of this project"
    if UNKNOWN in pattern:
        confidence = min(confidence, COMPUTED_PATH)
        doubt = (
            "its prefix is not known"
            if UNKNOWN in prefix or pattern[0] == UNKNOWN
            else "part of the path is computed"
        )
    return DeclaredRoute(
        route.method if route.method.isalpha() else ANY,
        paths.whole(pattern),
        framework.name,
        handler,
        confidence,
        at.path,
        at.line,
        doubt,
        UNKNOWN not in pattern,
        route.name,
    )
