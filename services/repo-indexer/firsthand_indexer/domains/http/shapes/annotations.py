"""Routes that annotations put on a controller's methods, under a prefix that is on its class."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from firsthand_indexer.domains.http import paths
from firsthand_indexer.domains.http.tracing.values import (
    Closure,
    Invocation,
    Places,
    Thing,
    Type,
    decorators_of,
    listed,
    text,
)
from firsthand_indexer.model.folders import shared_folders

from .declarations import Adds, Declaration, Route, Trace, Unread


class Action(NamedTuple):
    """One annotated method, with one of its class's prefixes and one of its own paths."""

    controller: Type
    lineage: list[Type]
    method: Closure
    prefix: str | None  # None where the source has none.
    path: str | None


def joined(action: Action, _trace: Trace) -> Iterable[str]:
    return [paths.join(action.prefix or "", action.path or "")]


@dataclass(frozen=True)
class Annotations:
    is_controller: Callable[[list[Type]], bool]
    """Of a class with its ancestors."""
    prefixes: Mapping[str, Places]
    routes: Mapping[str, Adds]
    spelling: Callable[[str], str]
    whole: Callable[[Action, Trace], Iterable[str]] = joined
    """An action's paths, with whatever the application adds to them."""
    implied: Callable[[Closure], bool] = lambda _: False
    """Whether a method without an annotation is an action too."""

    def __call__(self, trace: Trace) -> Iterator[Declaration]:
        by_symbol = {each.symbol.id: each for each in trace.types if each.symbol}
        for controller in trace.types:
            lineage = lineage_of(controller, by_symbol)
            is_concrete = not {"abstract", "interface"} & set(controller.modifiers)
            if is_concrete and self.is_controller(lineage):
                found = list(self._routes(lineage, trace))
                yield from found
                if not found and any(map(_has_foreign_interface, lineage)):
                    yield Unread(controller, "its routes are in a base that is not here")

    def _routes(self, lineage: list[Type], trace: Trace) -> Iterator[Route]:
        marks = next(filter(None, (decorators_of(each, *self.prefixes) for each in lineage)), [])
        prefixes = [path for each in marks for path in _paths(each, self.prefixes[each.name])]
        for handler, annotated in self._methods(lineage):
            for method, path in self._mappings(annotated):
                for prefix in prefixes or [None]:
                    action = Action(lineage[0], lineage, annotated, prefix, path)
                    for whole in self.whole(action, trace):
                        yield Route(lineage[0], method, self.spelling(whole), handler, annotated)

    def _methods(self, lineage: list[Type]) -> Iterator[tuple[Closure, Closure]]:
        """Each action's nearest definition, and the nearest one that is annotated."""
        definitions: dict[object, list[Closure]] = {}
        for owner in lineage:
            seen: dict[str, int] = {}
            for each in owner.methods:
                seen[each.name] = seen.get(each.name, 0) + 1
                definitions.setdefault((each.name, seen[each.name]), []).append(each)
        for same in definitions.values():
            annotated = [each for each in same if decorators_of(each, *self.routes)]
            if annotated or self.implied(same[0]):
                yield same[0], (annotated or same)[0]

    def _mappings(self, method: Closure) -> list[tuple[str, str | None]]:
        """`[HttpGet] [Route("a")]` gives its method in one annotation and its path in another."""
        found = [
            (verb, path)
            for mark in decorators_of(method, *self.routes)
            for verb in self.routes[mark.name].stated_methods(mark)
            or [self.routes[mark.name].method]
            for path in _paths(mark, self.routes[mark.name].path) or [None]
        ]
        any_method = Adds().method
        bare = [verb for verb, path in found if path is None and verb != any_method]
        shared = [path for verb, path in found if path is not None and verb == any_method]
        if bare and shared:
            kept = [each for each in found if each[0] != any_method and each[1] is not None]
            return [*kept, *((verb, path) for verb in bare for path in shared)]
        return found or [(any_method, None)]


def lineage_of(controller: Type, by_symbol: Mapping[str, Type]) -> list[Type]:
    """A class, then those of its bases and interfaces that were read, nearest first."""
    found = [controller]
    for each in found:
        symbols = (base.symbol for base in each.bases if isinstance(base, Thing))
        bases = (by_symbol.get(symbol.id) for symbol in symbols if symbol)
        found += [base for base in bases if base and base not in found]
    return found


def nearest(calls: Iterable[Invocation], path: str) -> list[Invocation]:
    """Of a setting that each application in a repository may have, that of a file's own."""
    own = [each for each in calls if path.startswith(paths.application_folder(each.path))]
    depth = max((shared_folders(each.path, path) for each in own), default=0)
    return [each for each in own if shared_folders(each.path, path) == depth]


def _paths(mark: Invocation, places: Places) -> list[str | None]:
    given = mark.argument(*places)
    return [] if isinstance(given, dict) else list(map(text, listed(given)))


def _has_foreign_interface(controller: Type) -> bool:
    """As when a build generates the interface from an OpenAPI document."""
    bases = (each for each in controller.bases if isinstance(each, Thing))
    return any(each.symbol is None and each.name.endswith("Api") for each in bases)
