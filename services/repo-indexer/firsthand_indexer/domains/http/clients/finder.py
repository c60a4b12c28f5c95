"""Finds a work tree's requests, through the wrappers and the constants that they are made with.

A function that sends to a URL which its caller gives is a wrapper. The files that call one are read
next, with the wrapper followed, so each request belongs to the code that states its path.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass

from firsthand_indexer.analysis.facts import is_test_path
from firsthand_indexer.analysis.outline.reading import Outline, outline
from firsthand_indexer.domains.http import wiring
from firsthand_indexer.domains.http.endpoints import Endpoints
from firsthand_indexer.domains.http.shapes.declarations import JOB, RPC, SCRIPTS
from firsthand_indexer.domains.http.tracing.tracer import File, Tracer
from firsthand_indexer.domains.http.tracing.values import (
    UNKNOWN,
    Closure,
    Invocation,
    Parameter,
    Thing,
    Value,
)
from firsthand_indexer.domains.protocol import Sources
from firsthand_indexer.model.generated import is_generated
from firsthand_indexer.model.symbols import CALLS, Symbol
from firsthand_indexer.snapshot.code_view import innermost
from firsthand_indexer.snapshot.view import View

from . import matching, remote, web
from .request import Request

# A wrapper of a wrapper of a wrapper is still thin.
MAX_WRAPPERS = 4
# A longer function does more than build a URL or a client.
LONGEST_BUILDER = 30

_LIBRARIES = {
    SCRIPTS: "etch(|etch<|etchJson|axios|HttpClient|supertest|"
    "superagent|'ky'|\"ky\"|$.ajax|$.get|$.post|rpc|bullmq",
    (".py",): "import requests|from requests|httpx|aiohttp|urllib3|urlopen|grpc|celery",
    (".go",): "net/http|resty|grpc",
    (".java", ".kt"): "RestTemplate|WebClient|RestClient|net.http|grpc",
    (".cs",): "HttpClient|Grpc",
    (".rb",): "Net::HTTP|Faraday|HTTParty|RestClient|grpc|idekiq",
    (".rs",): "reqwest|tonic::",
    (".php",): "GuzzleHttp|Http::",
}
_SIGNS = web.SIGNS + b"|" + remote.SIGNS
_TEST_MARKS = re.compile(
    rb"""["'`}]/|Stub|Client|\.(?:delay|apply_async|perform_|add\(|query|mutate)|(?i:url|request)|_path"""
)
_BUILDS = re.compile(
    r"(?i).*(?:url|uri|path|endpoint|route|base|client|stub|api|queue)(?:for|of)?s?_?"
)
_HOLDS = re.compile(
    r"(?i)url|uri|path|endpoint|route|base|prefix|host|client|stub|api|http|axios|queue|svc|service"
)

Place = tuple[str, int]


@dataclass(frozen=True)
class _Reading:
    requests: tuple[Request, ...]
    wrappers: frozenset[Place]
    revisions: Mapping[str, int]  # Of the file, and of those that its values came from.


def read_outline(path: str, content: bytes) -> Outline:
    if wiring.is_bundle(path, content):
        return ()
    return outline(path, content, _TEST_MARKS if is_test_path(path) else None)


class Finder:
    """It keeps what each file requests until that file, or one that it draws on, changes."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, frozenset[Place]], _Reading] = {}

    def requests(self, sources: Sources, endpoints: Endpoints) -> list[Request]:
        view = sources.view
        outlines = _outlines(sources, endpoints)
        known, self._known = self._known, {}
        found: dict[str, _Reading] = {}
        wrappers: set[Place] = set()
        called: dict[str, set[Place]] = {}
        pending = set(outlines)

        def outline_of(path: str) -> Outline:
            if path not in outlines and path.endswith(wiring.EXTENSIONS):
                outlines.update(sources.extract(read_outline, [path], version=wiring.VERSION))
            return outlines.get(path, ())

        for _ in range(MAX_WRAPPERS + 1):
            keys = {path: (path, frozenset(called.get(path, ()))) for path in pending}
            stale = [p for p, key in keys.items() if not _is_current(known.get(key), view)]
            fresh = _read(view, sorted(stale), outline_of, wrappers)
            for path, key in keys.items():
                found[path] = self._known[key] = fresh.get(path) or known[key]
            added = {each for path in pending for each in found[path].wrappers} - wrappers
            wrappers |= added
            pending = set()
            for wrapper in added:
                for path in _callers(view, wrapper):
                    called.setdefault(path, set()).add(wrapper)
                    pending.add(path)
        return [each for path in sorted(found) for each in found[path].requests]


def _outlines(sources: Sources, endpoints: Endpoints) -> dict[str, Outline]:
    """In a repository without endpoints, a language is searched only if it has a client library."""
    code = wiring.own_code(sources)
    found: dict[str, Outline] = {}
    services = [each.encode() for each in sorted(endpoints.services)]
    for extensions, libraries in _LIBRARIES.items():
        paths = [path for extension in extensions for path in code.get(extension, ())]
        words = tuple(libraries.encode().split(b"|"))
        if endpoints.routes or sources.extract(_is_there, paths, version=1, containing=words):
            signs = b"|".join(
                [_SIGNS, *services, *([web.RUBY_SIGNS] if ".rb" in extensions else ())]
            )
            found |= sources.extract(read_outline, paths, version=wiring.VERSION, containing=signs)
    return found


def _is_there(_path: str, _content: bytes) -> bool:
    return True


def _is_current(reading: _Reading | None, view: View) -> bool:
    return reading is not None and all(
        path in view.sources and view.revision(path) == revision
        for path, revision in reading.revisions.items()
    )


def _callers(view: View, wrapper: Place) -> set[str]:
    """A method of a literal object is reached through the object's variable."""
    found, symbol = {wrapper[0]}, view.symbol_at(*wrapper)
    holder = symbol and view.symbol(symbol.parent)
    if symbol:
        found |= {edge.path for edge in view.edges_in(symbol.id) if edge.kind == CALLS}
    for each in (symbol, holder):
        if each and each.kind in ("variable", "constant"):
            found |= {edge.path for edge in view.edges_in(each.id)}
    return found


class _ClientTracer(Tracer):
    """It tries every function once, and follows only wrappers and what builds URLs or clients."""

    def __init__(self, view: View, outline: Callable[[str], Outline], wrappers: Set[Place]) -> None:
        super().__init__(view, outline)
        self._wrappers = wrappers

    def is_wrapper(self, call: Invocation) -> bool:
        callee = call.callee
        at = callee.symbol or callee if isinstance(callee, Thing) else None
        return at is not None and (at.path, at.line) in self._wrappers

    def follows(self, call: Invocation) -> bool:
        symbol = call.callee.symbol if isinstance(call.callee, Thing) else None
        is_short = symbol is None or (
            symbol.end_line - symbol.line <= LONGEST_BUILDER and not is_generated(symbol.path)
        )
        return self.is_wrapper(call) or (is_short and bool(_BUILDS.fullmatch(call.name)))

    def looks_up(self, variable: Symbol) -> bool:
        return bool(_HOLDS.search(variable.name + variable.signature) or "/" in variable.signature)

    def defined(self, closure: Closure, file: File) -> None:
        if not self.context.via:
            file.untried.append(closure)

    def entered(self, closure: Closure, *, is_callback: bool) -> None:
        if is_callback and not self.context.via:
            super().entered(closure, is_callback=is_callback)

    def made(self, fields: dict[str, Value], path: str, line: int) -> None:
        options = fields.get("options")
        fields = {**options, **fields} if isinstance(options, dict) else fields
        if "method" in fields and "url" in fields:
            self.record("", path, line, arguments=(fields,))

    def missing(self, parameter: Parameter) -> Value:
        return {}


def _read(
    view: View, paths: list[str], outline: Callable[[str], Outline], wrappers: Set[Place]
) -> dict[str, _Reading]:
    tracer = _ClientTracer(view, outline, wrappers)
    for path in paths:
        tracer.try_functions(tracer.file(path))
    requests: dict[str, list[Request]] = {path: [] for path in paths}
    opened: dict[str, set[Place]] = {path: set() for path in paths}
    for site, request in _by_site(tracer).items():
        if site.path in requests:
            is_web = request.method not in (RPC, JOB) and request.client not in (
                remote.TRPC,
                web.HELPER,
            )
            if not is_web or matching.states_path(request.address):
                requests[site.path].append(request._replace(path=site.path, line=site.line))
            function = site.trial and site.trial.function
            if (
                is_web
                and site.trial
                and function
                and function.parameters
                and matching.is_open(request.address)
            ):
                opened[site.path].add((site.trial.path, site.trial.line))
    return {
        path: _Reading(
            tuple(_held(view, path, requests[path])),
            frozenset(opened[path]),
            {each: view.revision(each) for each in _drawn_on(tracer, path) if each in view.sources},
        )
        for path in paths
    }


def _by_site(tracer: _ClientTracer) -> dict[Invocation, Request]:
    """Of a call and the calls inside its wrappers, the innermost that says as much as any."""
    following = {each.owner: each for each in tracer.calls if isinstance(each.owner, Invocation)}
    # An object that is given to a call is read as part of that call.
    given = {id(each) for call in tracer.calls if call.name for each in call.arguments}
    found: dict[Invocation, Request] = {}
    for call in tracer.calls:
        if not call.name and call.arguments and id(call.arguments[0]) in given:
            continue
        request = web.request(call, following, tracer.view)
        if not call.via and not (request and matching.states_path(request.address)):
            request = remote.request(call, tracer.files[call.path]) or request
        if request and all(map(tracer.is_wrapper, call.via)):
            site = call.via[0] if call.via else call
            if site not in found or _stated(request) >= _stated(found[site]):
                found[site] = (
                    request._replace(client=site.name or request.client) if call.via else request
                )
    return found


def _stated(request: Request) -> tuple[bool, bool, int]:
    stated = request.address.replace(UNKNOWN, "")
    return matching.states_path(request.address), bool(request.method), len(stated)


def _held(view: View, path: str, requests: list[Request]) -> Iterator[Request]:
    """A local variable that is given the response is not what makes the request."""
    symbols = view.symbols_in(path) if requests else []
    bodies = {each.id for each in symbols if each.kind in ("function", "method")}
    inside = (each for each in symbols[1:] if each.id in bodies or each.parent not in bodies)
    # Of two that span the same lines, the later is the inner.
    holders = [*symbols[:1], *reversed(list(inside))]
    for request in dict.fromkeys(requests):
        if holder := innermost(holders, request.line):
            yield request._replace(source=holder.id)


def _drawn_on(tracer: Tracer, path: str) -> list[str]:
    found = [path]
    for each in found:
        found += tracer.files[each].reads - set(found) if each in tracer.files else ()
    return found
