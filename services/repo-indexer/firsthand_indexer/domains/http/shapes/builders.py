"""Routes that calls add to routers, as in `router.get("/orders", list_orders)`.

Frameworks of one language spell such calls alike, so each router goes to the framework that the
source says most for.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.domains.http import handlers
from firsthand_indexer.domains.http.tracing.values import (
    UNKNOWN,
    Closure,
    Invocation,
    Parameter,
    Thing,
    Value,
    chain,
    listed,
    name_of,
    package_of,
    qualified,
    text,
    texts,
)
from firsthand_indexer.snapshot.view import View

from .declarations import (
    Adds,
    Builder,
    Declaration,
    Framework,
    Groups,
    Irregular,
    Makes,
    Mount,
    Mounts,
    OwnPrefix,
    Partial,
    Route,
    Trace,
)

# What says that a router is a framework's, from the least to the most.
NOTHING, BY_DEFAULT, BY_IMPORT, BY_TYPE, BY_MAKER = range(5)

_ROUTER_NAME = re.compile(r"(?i).*(?:app|router?|routes|server|fastify|instance)")
_APPLICATION_NAME = re.compile(r"(?i).*(?:app|application|server|engine)|http")
# A client's callback takes a response or an error, and a handler takes a request or a context.
_HANDLER_PARAMETER = re.compile(r"_*(?:req|request|ctx|context|c|\{.*|)", re.DOTALL)


class _Claim(NamedTuple):
    strength: int
    router: Thing


def read(frameworks: Sequence[Framework], trace: Trace) -> Iterator[tuple[Framework, Declaration]]:
    routers = _Routers({each.builder: each for each in frameworks if each.builder}, trace)
    names = {name.rpartition(".")[2] for builder in routers.builders for name in builder.calls}
    for call in trace.calls:
        if call.name in names or name_of(call.callee) in names:
            yield from routers.read(call)


def step_of(
    builder: Builder, call: Invocation
) -> Adds | Makes | Groups | Mounts | Irregular | None:
    calls = builder.calls
    return calls.get(qualified(call)) or calls.get(call.name) or calls.get(name_of(call.callee))


def is_function(value: Value, view: View) -> bool:
    """A client is passed the results of calls, so of those only a wrapped function counts."""
    if isinstance(value, Invocation):
        return value.name == "bind" or any(is_function(each, view) for each in value.arguments)
    found = handlers.resolve(value, view)
    return isinstance(value, Closure) or bool(found and found.symbol.kind in CALLABLE_KINDS)


class _Routers:
    def __init__(self, builders: dict[Builder, Framework], trace: Trace) -> None:
        self.builders = builders
        self._trace = trace
        self._claim = cache(self._claim_of)

    def read(self, call: Invocation) -> Iterator[tuple[Framework, Declaration]]:
        steps = {builder: step_of(builder, call) for builder in self.builders}
        subjects = {b: call if isinstance(step, Makes) else call.owner for b, step in steps.items()}
        claims = {
            b: self._claim(b, each) for b, each in subjects.items() if isinstance(each, Thing)
        }
        able = [each for each, claim in claims.items() if steps[each] or claim.strength >= BY_TYPE]
        if not able:
            return
        builder = max(able, key=lambda each: (claims[each].strength, bool(steps[each])))
        if steps[builder] and claims[builder].strength:
            found = self._declarations(builder, call, claims[builder])
            yield from ((self.builders[builder], each) for each in found)

    def router_of(self, value: Value) -> Thing | None:
        if not isinstance(value, Thing):
            return None
        claims = (self._claim(builder, value) for builder in self.builders)
        return max(claims, key=lambda claim: claim.strength).router

    def _claim_of(self, builder: Builder, value: Thing) -> _Claim:
        """The router that a chain of calls stands for, and how surely it is this builder's."""
        if isinstance(value, Parameter) and (giver := value.given_by):
            if isinstance(step_of(builder, giver), Groups):
                strength = self._claim(builder, giver).strength
                return _Claim(max(strength, self._by_surroundings(builder, value)), giver)
        elif isinstance(value, Invocation):
            step = step_of(builder, value)
            if isinstance(step, Makes) and not self._is_foreign(builder, value):
                return _Claim(BY_MAKER, value)
            if isinstance(value.owner, Thing):
                outer = self._claim(builder, value.owner)
                if isinstance(step, Groups) and not step.returns_owner:
                    typed = self._by_surroundings(builder, value)
                    return _Claim(max(outer.strength, typed), value)
                # Whatever else is called on a router returns it, as `.use()` and `.layer()` do.
                if step or (outer.strength >= BY_TYPE and not value.owner.package):
                    return outer
        return _Claim(self._by_surroundings(builder, value), value)

    def _is_foreign(self, builder: Builder, value: Thing) -> bool:
        package = package_of(value)
        is_library = bool(package) and not package.startswith((".", "crate", "super"))
        return is_library and not any(each in package for each in builder.packages)

    def _by_surroundings(self, builder: Builder, router: Thing) -> int:
        is_made = isinstance(router, Invocation)
        named = (router.name, router.annotation) if is_made else [router.declaration or router.name]
        if any(re.search(builder.types, each) for each in named):
            return BY_TYPE
        if router.package and not is_made:
            if not self._is_foreign(builder, router) and not router.package.startswith("."):
                return BY_TYPE
            if not _ROUTER_NAME.fullmatch(router.name):
                return NOTHING
        file = self._trace.files.get(router.path)
        if file and any(each in package for package in file.imports for each in builder.packages):
            return BY_IMPORT
        return BY_DEFAULT if builder.is_default else NOTHING

    def _declarations(
        self, builder: Builder, call: Invocation, claim: _Claim
    ) -> Iterator[Declaration]:
        router, step = claim.router, step_of(builder, call)

        def prefixes(places: tuple[int | str, ...]) -> list[str]:
            given = listed(call.argument(*places))
            return [builder.spelling(text(each)) for each in given] or [""]

        match step:
            case Makes() if router is call:
                yield OwnPrefix(call, prefixes(step.prefix)[0])
                if not step.is_application:
                    yield Partial(call, is_given=False)
                return
            case Groups():
                yield from (Mount(call, router, each) for each in prefixes(step.prefix))
            case Mounts():
                replaces = step.replaces_own and call.argument(*step.prefix) is not None
                if child := self._mounted(call.argument(*step.router)):
                    yield from (Mount(child, router, e, replaces) for e in prefixes(step.prefix))
            case Adds():
                yield from self._routes(builder, step, call, claim)
            case _ if callable(step):
                yield from step(call, router, self.router_of, self._trace)
        if self._is_given(builder, router):
            yield Partial(router, is_given=True)

    def _mounted(self, value: Value) -> Thing | None:
        """The router inside any middleware, as in `StripPrefix("/a", logged(router))`."""
        wrapped = [value]
        for each in wrapped:
            if isinstance(each, Thing):
                if any(
                    self._claim(builder, each).strength == BY_MAKER for builder in self.builders
                ):
                    return self.router_of(each)
                wrapped += each.arguments if isinstance(each, Invocation) else ()
        return self.router_of(value)

    def _is_given(self, builder: Builder, router: Thing) -> bool:
        if isinstance(router, Invocation):
            return False
        typed = re.search(builder.types, router.declaration)
        return not (any(typed.groups()) if typed else _APPLICATION_NAME.fullmatch(router.name))

    def _routes(
        self, builder: Builder, step: Adds, call: Invocation, claim: _Claim
    ) -> Iterator[Route]:
        view = self._trace.view
        given = listed(call.argument(*step.handler)) if step.handler else [call.decorated]
        handler = given[-1] if given else None
        patterns = self._patterns(builder, step, call)
        if not isinstance(handler, Thing) or not patterns:
            return
        if claim.strength < BY_TYPE and not self._is_plainly_route(
            claim, patterns[0], step, handler
        ):
            return
        own = handlers.verb_methods(handler, view)
        for method in step.stated_methods(call) or own or [step.method]:
            served = own.get(method, handler)
            yield from (
                Route(claim.router, method, builder.spelling(e), served, call) for e in patterns
            )

    def _patterns(self, builder: Builder, step: Adds, call: Invocation) -> list[str]:
        """A call without a path has that of the one before it: `route("/a").get(f).post(g)`."""
        given = call.argument(*step.path)
        if texts(given) or given is None:
            return texts(given)
        has_path = len(call.arguments) > 1 or not step.handler
        computed = [UNKNOWN] if has_path and not is_function(given, self._trace.view) else []
        before = (each for each in chain(call.owner) if isinstance(each, Invocation))
        named = (
            each
            for each in before
            if each.name == "route" or isinstance(step_of(builder, each), Adds)
        )
        return next(filter(None, (texts(each.argument(0)) for each in named)), computed)

    def _is_plainly_route(self, claim: _Claim, pattern: str, step: Adds, handler: Thing) -> bool:
        """`@mock.patch("a.b")` has the shape of a route, and so has `$.get("/a", callback)`."""
        if not pattern.lstrip(UNKNOWN).startswith("/") and (pattern or not claim.router.name):
            return False
        if not step.handler:
            return bool(pattern) or "router" in claim.router.name.lower()
        if not is_function(handler, self._trace.view):
            return False
        if claim.strength == BY_IMPORT and not package_of(claim.router):
            return not handler.path.endswith(("js", "ts", "sx")) or _is_handler(claim, handler)
        return _is_handler(claim, handler)


def _is_handler(claim: _Claim, handler: Thing) -> bool:
    if any(_ROUTER_NAME.fullmatch(each.name) for each in chain(claim.router)):
        return True
    if isinstance(handler, Closure) and handler.function:
        parameters = handler.function.parameters
    else:
        parameters = tuple(re.findall(r"\((\w+)", handler.declaration)[:1])
    return bool(parameters and _HANDLER_PARAMETER.fullmatch(parameters[0]))
