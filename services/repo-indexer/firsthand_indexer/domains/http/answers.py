"""The `requests` operation."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand.messages.common import State
from firsthand.messages.runtime import (
    Endpoint,
    EndpointHandler,
    Exchange,
    RequestsAnswer,
    RequestsListing,
    RequestsRequest,
)
from firsthand.paging import paginate
from firsthand_indexer.model.nodes import ENDPOINT
from firsthand_indexer.snapshot.view import View

from . import paths
from .capture.store import MAX_EXCHANGES
from .domain import HttpDomain
from .shapes.declarations import ANY
from .traffic import Traffic

DEFAULT_LIMIT = 40
FIRST_ERROR = 400
NAMED_PLACES = 3

NO_PROXY = "No proxy is running; `firsthand proxy --target URL` captures requests."


def answer(view: View, request: RequestsRequest) -> RequestsAnswer:
    domain = view.domain(HttpDomain)
    has_status = _status_test(request.status)
    contribution = view.contribution(domain.name)
    state, notes = contribution.state, [contribution.cause]
    try:
        domain.captures.expire(domain.now())
        traffic = domain.traffic(view)
    except Refused as error:
        traffic, state = Traffic(view, domain.endpoints(view), ()), State.PARTIAL
        notes.append(str(error))
    if unread := domain.endpoints(view).unread:
        rest = f", and {len(unread) - NAMED_PLACES} more" if len(unread) > NAMED_PLACES else ""
        notes.append(
            f"Routes that are added here are missing: {', '.join(unread[:NAMED_PLACES])}{rest}."
        )
    proxies = tuple(domain.captures.proxies())
    if not proxies:
        notes.append(NO_PROXY)
    if len(traffic.exchanges) >= MAX_EXCHANGES:
        notes.append(f"Only the last {MAX_EXCHANGES:,} exchanges are kept.")
    if state is State.EMPTY and traffic.exchanges:
        state = State.READY
    base = RequestsAnswer(state=state, notes=tuple(filter(None, notes)), proxies=proxies)
    if request.id:
        exchange = _opened(domain, view, request.id)
        endpoint = _endpoint(exchange.endpoint, view, traffic)
        return replace(base, exchanges=(exchange,), endpoints=(endpoint,), total=1)
    exchanges = [each for each in _searched(domain, traffic, request) if has_status(each)]
    is_about_traffic = bool(request.status or request.search)
    show = request.show or (
        RequestsListing.EXCHANGES
        if traffic.exchanges or is_about_traffic
        else RequestsListing.ENDPOINTS
    )
    if show is RequestsListing.EXCHANGES:
        page = paginate(exchanges, request.limit, request.page, DEFAULT_LIMIT)
        return replace(base, exchanges=page.items, total=page.total, next_page=page.next_page)
    names = {each.endpoint for each in exchanges}
    if not is_about_traffic:
        names.update(_declared(domain, view, request))
    ordered = sorted(names, key=lambda name: name.split(" ", 1)[::-1])
    listed = paginate(ordered, request.limit, request.page, DEFAULT_LIMIT)
    endpoints = tuple(_endpoint(name, view, traffic) for name in listed.items)
    return replace(base, endpoints=endpoints, total=listed.total, next_page=listed.next_page)


def _status_test(typed: str) -> Callable[[Exchange], bool]:
    wanted = typed.strip().lower()
    if wanted in ("error", "errors"):
        return lambda each: each.status >= FIRST_ERROR or bool(each.error)
    if wanted and not re.fullmatch(r"[1-5][\dx]{2}", wanted):
        raise BadInput(f"`status` is {quoted(typed)}.", "Give one such as 404, 5xx or error.")
    return lambda each: bool(re.match(wanted.replace("x", "."), str(each.status)))


def _opened(domain: HttpDomain, view: View, typed: str) -> Exchange:
    exchange = domain.captures.opened(typed.strip().removeprefix("#"), domain.now())
    if exchange is None:
        raise NotFound(
            f"No captured exchange has the id {quoted(typed)}; it may have expired.",
            "`requests` alone lists those that are kept.",
            reason="NO_EXCHANGE",
        )
    return replace(exchange, endpoint=domain.endpoints(view).folded(exchange.method, exchange.path))


def _fits(typed: str, path: str, endpoint: str) -> bool:
    route = endpoint.partition(" ")[2]
    return typed in path or typed in route or paths.shape(typed) == paths.shape(route)


def _searched(domain: HttpDomain, traffic: Traffic, request: RequestsRequest) -> Iterator[Exchange]:
    method, path, exchanges = (
        request.method.strip().upper(),
        request.path.strip(),
        traffic.exchanges,
    )
    if request.search and exchanges:
        found = {each.id for each in domain.captures.listed(domain.now(), request.search)}
        exchanges = [each for each in exchanges if each.id in found]
    for each in exchanges:
        if method in ("", each.method) and _fits(path, each.path, each.endpoint):
            yield each


def _declared(domain: HttpDomain, view: View, request: RequestsRequest) -> Iterator[str]:
    method, path = request.method.strip().upper(), request.path.strip()
    for name, (route, *_) in domain.endpoints(view).routes.items():
        has_method = not method or route.method in (method, ANY)
        if has_method and (_fits(path, "", name) or paths.matches(route.pattern, path)):
            yield name


def _endpoint(name: str, view: View, traffic: Traffic) -> Endpoint:
    domain = view.domain(HttpDomain)
    method, _, route = name.partition(" ")
    handlers = [
        EndpointHandler(
            symbol=symbol.symbol,
            path=symbol.path,
            line=symbol.line,
            domain=link.domain,
            derivation=link.derivation,
            confidence=link.confidence,
            evidence=link.evidence,
        )
        for link in domain.serving(view, ENDPOINT + name)
        if (symbol := view.symbol(link.source))
    ]
    return Endpoint(
        method=method,
        route=route,
        declared=name in domain.endpoints(view).routes,
        observed=traffic.counts[name],
        handlers=tuple(sorted(handlers, key=lambda each: (-each.confidence, each.path, each.line))),
    )
