"""Endpoints, and which of them a request or a typed name means."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from . import paths
from .routes import DeclaredRoute
from .shapes.declarations import ANY, JOB, RPC


def name_of(route: DeclaredRoute) -> str:
    return f"{route.method} {paths.route_of(route.pattern)}"


class Endpoints:
    """The declared ones, by their names: `METHOD /route`."""

    def __init__(self, routes: Iterable[DeclaredRoute] = (), unread: Sequence[str] = ()) -> None:
        self.unread = unread
        self.routes: dict[str, list[DeclaredRoute]] = {}
        for route in routes:
            self.routes.setdefault(name_of(route), []).append(route)

    @cached_property
    def services(self) -> set[str]:
        """The names of its gRPC services, without their packages."""
        names = (name for name in self.routes if name.startswith(f"{RPC} "))
        return {name.split("/")[1].rpartition(".")[2] for name in names}

    @cached_property
    def most_specific_first(self) -> Sequence[DeclaredRoute]:
        routes = (route for each in self.routes.values() for route in each)
        return sorted(routes, key=lambda route: paths.specificity(route.pattern), reverse=True)

    def folded(self, method: str, path: str) -> str:
        """The endpoint of a request, whether or not it is declared."""
        matching = [each for each in self.most_specific_first if paths.matches(each.pattern, path)]
        if route := answering(method, matching):
            return name_of(route)
        # A route that takes everything below it says nothing of this path's parameters.
        exact = [each for each in matching if "...}" not in each.pattern]
        return f"{method} {paths.route_of(exact[0].pattern) if exact else paths.fold(path)}"

    def meant(self, method: str, typed: str) -> str:
        """For a route in any framework's spelling, or a path. Without a method, GET comes first."""
        if f"{method} {typed}" in self.routes:
            return f"{method} {typed}"
        if method in (RPC, JOB):
            endings = (name for name in self.routes if name.startswith(f"{method} "))
            found = [name for name in endings if name.endswith(f".{typed[1:]}")]
            return found[0] if len(found) == 1 else ""
        shape = paths.shape(typed)
        alike = [
            each
            for each in self.most_specific_first
            if paths.shape(paths.route_of(each.pattern)) == shape
        ]
        if route := answering(method or "GET", alike) or (alike and not method and alike[0]):
            return name_of(route)
        return self.folded(method or "GET", typed) if "{" not in shape else ""


def answering(method: str, routes: Sequence[DeclaredRoute]) -> DeclaredRoute | None:
    others = {"HEAD": ["GET", ANY], RPC: [], JOB: []}
    accepted = [method, *others.get(method, [ANY])]
    found = [route for route in routes if route.method in accepted]
    best = [route for route in found if route.pattern == found[0].pattern]
    return min(best, key=lambda route: accepted.index(route.method), default=None)
