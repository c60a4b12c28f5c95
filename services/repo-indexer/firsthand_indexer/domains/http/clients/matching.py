"""Which endpoints a request reaches, and how surely."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import NamedTuple

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.endpoints import Endpoints, answering, name_of
from firsthand_indexer.domains.http.routes import DeclaredRoute
from firsthand_indexer.domains.http.shapes.declarations import ANY, JOB, RPC
from firsthand_indexer.domains.http.tracing.values import UNKNOWN
from firsthand_indexer.model.nodes import ENDPOINT, HTTP, REQUESTS, Link

from .remote import TRPC
from .request import Request
from .web import HELPER

# These rank the ways to match; they are not fitted probabilities.
LITERAL = 0.9
COMPUTED_BASE = 0.8
ONE_GUESS = 0.6  # One endpoint fits, if something that the source does not state is so.
SEVERAL = 0.5
OTHER_HOST = 0.4

MAX_SPELLINGS = 64

# Stands for what is computed inside a path. Every kind of parameter takes it.
_ANY_VALUE = "1"
_URL = re.compile(
    rf"(?:(?:https?:|{UNKNOWN}:?)?//(?P<host>[^/]*)|(?P<base>{UNKNOWN}+))?(?P<path>[^?#]*)"
)
_FORMAT = re.compile(r"\.[a-z]+$")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|(?<=/):\w+")
# A service's name on a private network has no dot.
_OWN_HOST = re.compile(
    rf"(?:[^.]*|[\d.]+|.*\.(?:local|localhost|test|internal|svc|example\.\w+)|example\.\w+)(?::.*)?|.*{UNKNOWN}.*"
)
# What a client's base URL commonly ends in.
_API_ROOT = re.compile(r"(?:/(?:api|rest|v\d[\w.]*))*/?")


class _Address(NamedTuple):
    path: str
    has_base: bool
    is_foreign: bool


class Match(NamedTuple):
    endpoint: str
    confidence: float
    doubt: str = ""


def _address(url: str) -> _Address:
    found = _URL.match(url)
    assert found
    host, path = found["host"] or "", _PLACEHOLDER.sub(UNKNOWN, found["path"])
    # What is added straight to a path's end is its query.
    path = re.sub(rf"(?<=\w){UNKNOWN}+$", "", path)
    has_base = bool(found["base"]) or host.endswith(UNKNOWN)
    return _Address("/" + path.lstrip("/"), has_base, not _OWN_HOST.fullmatch(host))


def states_path(url: str) -> bool:
    """`base + "/api/" + path` says nothing of where it goes."""
    stated = _address(url).path.replace(UNKNOWN, "")
    return not _API_ROOT.fullmatch(re.sub("/+", "/", stated)) or (
        url[-1:] not in (UNKNOWN, "") and UNKNOWN not in url.lstrip(UNKNOWN)
    )


def is_open(url: str) -> bool:
    """Whether a caller may give the rest of the path."""
    path = url.partition("?")[0]
    return path.endswith(UNKNOWN) and (
        not states_path(url) or not path.rstrip(UNKNOWN).endswith("/")
    )


class Matcher:
    def __init__(self, endpoints: Endpoints) -> None:
        self._by_key: dict[str, list[DeclaredRoute]] = {}
        for route in endpoints.most_specific_first:
            for key in _keys(route):
                self._by_key.setdefault(key, []).append(route)
        self._has_formats = any(each.framework == "Rails" for each in endpoints.most_specific_first)
        # ASP.NET ignores a path's case, so these are the ways in which its routes spell a word.
        self._cases: dict[str, set[str]] = {}
        for route in (e for e in endpoints.most_specific_first if e.framework == "ASP.NET"):
            for word in route.pattern.split("/"):
                self._cases.setdefault(word.lower(), set()).add(word)
        self._web = cache(self._over_http)

    def links(self, requests: Iterable[Request]) -> list[Link]:
        """One for each place and endpoint."""
        found: dict[tuple[str, str, int], Link] = {}
        for each in requests if self._by_key else ():
            for endpoint, confidence, doubt in self.matches(each):
                derivation = {RPC: "rpc", JOB: "job"}.get(each.method, "request")
                detail = ", ".join(filter(None, (f"by {each.client}", doubt)))
                evidence = (derivation, confidence, each.path, each.line, detail)
                link = Link(each.source, ENDPOINT + endpoint, REQUESTS, HTTP, *evidence)
                found.setdefault((each.source, endpoint, each.line), link)
        return list(found.values())

    def matches(self, request: Request) -> list[Match]:
        if request.method == RPC:
            service, _, name = request.address.partition("/")
            return _one_of(self._by_key.get(f"{service}/{paths.rpc_key(name)}", ()), LITERAL)
        if request.method == JOB:
            return self._job(request)
        if request.client == TRPC:
            routes = self._by_key.get(request.address, ())
            return _one_of([each for each in routes if each.framework == TRPC], LITERAL)
        if request.client == HELPER:
            routes = self._by_key.get(f"{HELPER} {request.address}", ())
            return _one_of([e for e in routes if e.method in (request.method, ANY)], COMPUTED_BASE)
        return self._web(request.method, request.address, request.has_base)

    def _job(self, request: Request) -> list[Match]:
        if request.target:
            return _one_of(self._by_key.get(request.target, ()), LITERAL)
        routes = self._by_key.get(f"{JOB} {request.address.rpartition('.')[2]}", ())
        if named := [each for each in routes if each.pattern == f"/{request.address}"]:
            return _one_of(named, LITERAL)
        ending = [each for each in routes if each.pattern.endswith(f".{request.address}")]
        return _one_of(ending, ONE_GUESS, "only the name fits") if request.has_base else []

    def _over_http(self, method: str, url: str, may_have_base: bool) -> list[Match]:
        path, has_base, is_foreign = _address(url)
        # Rails lets every path end in a format.
        spellings = [path, *([_FORMAT.sub("", path)] if self._has_formats else ())]
        words = (sorted(self._cases.get(each.lower(), [each])) for each in path.split("/"))
        spellings += map("/".join, islice(product(*words), MAX_SPELLINGS))
        ways = (self._ways(method, e, has_base, may_have_base) for e in dict.fromkeys(spellings))
        routes, confidence, doubt = max(
            filter(None, (next((way for way in each if way[0]), None) for each in ways)),
            key=lambda way: (way[1], paths.specificity(way[0][0].pattern)),
            default=((), 0.0, ""),
        )
        if not method:
            confidence, doubt = min(confidence, ONE_GUESS), "its method is computed"
        if is_foreign:
            return [
                Match(name, OTHER_HOST, "its host may be another's")
                for name in dict.fromkeys(map(name_of, routes))
            ]
        return _one_of(routes, confidence, doubt)

    def _ways(
        self, method: str, path: str, has_base: bool, may_have_base: bool
    ) -> Iterator[tuple[Sequence[DeclaredRoute], float, str]]:
        """From the surest reading of a path to the least."""
        segments = path.split("/")
        near = [
            each for key in dict.fromkeys((*segments, "")) for each in self._by_key.get(key, ())
        ]
        near.sort(key=lambda route: paths.specificity(route.pattern), reverse=True)
        plain, first = path.replace(UNKNOWN, _ANY_VALUE), f"/{segments[1]}/"
        rooted = [e for e in near if not has_base or f"{e.pattern}/".startswith(first)]
        exact = _best(method, rooted, plain)
        is_whole = all(each.is_whole for each in exact)
        if not is_whole:
            yield exact, ONE_GUESS, "the route's prefix is not known"
        yield (
            exact,
            COMPUTED_BASE if has_base else LITERAL,
            "its base is computed" if has_base else "",
        )
        if (has_base or may_have_base) and segments[1]:
            starts = ((each.pattern, f"{each.pattern}/".find(first)) for each in near)
            bases = sorted({p[:start] for p, start in starts if start > 0 and "{" not in p[:start]})
            for is_root in (True, False):
                own = [base for base in bases if bool(_API_ROOT.fullmatch(base)) == is_root]
                routes = [each for base in own for each in _best(method, near, base + plain)]
                taken = ", ".join(
                    base for base in own if any(e.pattern.startswith(base) for e in routes)
                )
                yield (
                    routes,
                    COMPUTED_BASE if is_root else ONE_GUESS,
                    f"its base is taken to be {taken}",
                )
        partial = [each for each in near if not each.is_whole and "{" not in each.pattern[:2]]
        tails = ("/" + "/".join(plain.split("/")[start:]) for start in range(2, len(segments)))
        best = next(filter(None, (_best(method, partial, tail) for tail in tails)), [])
        yield best, ONE_GUESS, "the route's prefix is not known"


def _keys(route: DeclaredRoute) -> list[str]:
    """What a request must have for a route to be worth trying."""
    if route.method == RPC:
        service, _, name = route.pattern.rpartition("/")
        return [f"{re.split('[/.]', service)[-1]}/{paths.rpc_key(name)}"]
    if route.method == JOB:
        name = re.split(r"^/|\.", route.pattern)[-1]
        return [f"{JOB} {name}", route.handler, route.handler.rpartition(".")[0]]
    # Such a route would also take the requests that are made of other servers.
    if re.fullmatch(r"/\{\w*\.\.\.\}", route.pattern):
        return []
    fixed = [each for each in route.pattern.split("/") if each and "{" not in each]
    return [*(fixed[-1:] or [""]), *(f"{HELPER} {name}" for name in route.name.split())]


def _best(method: str, routes: Sequence[DeclaredRoute], path: str) -> list[DeclaredRoute]:
    """The most specific routes that take a path. Without a method, those of every method."""
    fitting = [each for each in routes if paths.matches(each.pattern, path)]
    fitting.sort(
        key=lambda each: (
            paths.specificity(each.pattern),
            each.pattern.endswith("/") == path.endswith("/"),
        ),
        reverse=True,
    )
    if not method:
        return [each for each in fitting if each.pattern == fitting[0].pattern]
    best = answering(method, fitting)
    alike = (
        e
        for e in fitting
        if best
        and e.method == best.method
        and e.pattern.endswith("/") == best.pattern.endswith("/")
    )
    return [
        each
        for each in alike
        if best and paths.specificity(each.pattern) == paths.specificity(best.pattern)
    ]


def _one_of(routes: Iterable[DeclaredRoute], confidence: float, doubt: str = "") -> list[Match]:
    names = list(dict.fromkeys(map(name_of, routes)))
    if len(names) > 1:
        confidence, doubt = SEVERAL, f"{len(names)} endpoints fit"
    return [Match(name, confidence, doubt) for name in names]
