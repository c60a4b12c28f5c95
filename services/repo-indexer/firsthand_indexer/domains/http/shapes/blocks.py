"""What routing languages share: blocks that nest, and resources that stand for several routes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from firsthand_indexer.domains.http.tracing.values import Invocation


class Action(NamedTuple):
    methods: tuple[str, ...]
    is_of_one: bool  # Whether its path names one member of the resource.
    ending: str = ""


def rest_actions(names: str, new: str) -> dict[str, Action]:
    """A resource's seven actions under a framework's names. `new` ends the path of its form."""
    actions = (
        Action(("GET",), False),
        Action(("GET",), False, f"/{new}"),
        Action(("POST",), False),
        Action(("GET",), True),
        Action(("GET",), True, "/edit"),
        Action(("PUT", "PATCH"), True),
        Action(("DELETE",), True),
    )
    return dict(zip(names.split(), actions, strict=True))


def expanded(
    actions: Mapping[str, Action], chosen: Collection[str], many: str, one: str
) -> Iterator[tuple[str, str, str]]:
    """Each action's name, method and path."""
    for name, action in actions.items():
        for method in action.methods if name in chosen else ():
            yield name, method, (one if action.is_of_one else many) + action.ending


def enclosing(call: Invocation, *names: str) -> Iterator[Invocation]:
    """The calls of these names in whose blocks a call stands, innermost first."""
    within = call.within
    while within:
        if within.name in names:
            yield within
        within = within.within


def by_block(calls: Iterable[Invocation]) -> dict[Invocation | str, list[Invocation]]:
    """The calls directly in each call's block, and under its path those at the top of each file."""
    found: dict[Invocation | str, list[Invocation]] = {}
    for call in calls:
        found.setdefault(call.within or call.path, []).append(call)
    return found
