"""What a framework reads from a trace: routes on routers, and routers mounted on others."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from firsthand_indexer.analysis.outline.reading import COMPONENTS
from firsthand_indexer.domains.http.tracing.tracer import File
from firsthand_indexer.domains.http.tracing.values import (
    Invocation,
    Places,
    Thing,
    Type,
    Value,
    listed,
    name_of,
    text,
)
from firsthand_indexer.snapshot.view import View

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
VERBS = frozenset(method.lower() for method in METHODS)
# In place of a method: an endpoint that is an RPC, or a queue's job.
RPC, JOB = "RPC", "JOB"
SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", *COMPONENTS)


@dataclass(frozen=True)
class Route:
    router: Hashable
    method: str
    pattern: str  # As `paths` spells it.
    handler: Value
    at: Thing
    name: str = ""  # By which code may ask for its path; several are spaced.


@dataclass(frozen=True)
class Mount:
    router: Hashable
    parent: Hashable
    prefix: str
    replaces_own: bool = False


@dataclass(frozen=True)
class OwnPrefix:
    """A prefix that a router has wherever it is mounted."""

    router: Hashable
    prefix: str


@dataclass(frozen=True)
class Partial:
    """A router that is not the whole application, and so may be under a prefix."""

    router: Hashable
    is_given: bool
    """It comes from code that was not followed, so it may be any of the groups."""


@dataclass(frozen=True)
class Unread:
    """A place that adds routes which cannot be listed."""

    at: Thing
    why: str


Declaration: TypeAlias = Route | Mount | OwnPrefix | Partial | Unread


@dataclass(frozen=True)
class Trace:
    """What the files of one framework's languages would do."""

    view: View
    calls: Sequence[Invocation]
    types: Sequence[Type]
    files: Mapping[str, File]
    texts: Mapping[str, str]  # Of the framework's `configs`.

    def named(self, *names: str) -> list[Invocation]:
        return [call for name in names for call in self._by_name.get(name, ())]

    @cached_property
    def _by_name(self) -> dict[str, list[Invocation]]:
        found: dict[str, list[Invocation]] = {}
        for call in self.calls:
            found.setdefault(call.name, []).append(call)
        return found


Reader: TypeAlias = Callable[[Trace], Iterable[Declaration]]


@dataclass(frozen=True)
class Adds:
    """A call or an annotation that adds a route, and where it takes each part."""

    method: str = ANY
    path: Places = (0,)
    handler: Places = (-1,)  # Empty for whatever it decorates.
    methods: Places = ()  # Where it may list methods, in place of `method`.

    def stated_methods(self, call: Invocation) -> list[str]:
        """Java may import `POST` by itself."""
        given = listed(call.argument(*self.methods))
        return [name_of(e) if name_of(e) in METHODS else text(e).upper() for e in given]


def verbs(
    spelt: Callable[[str], str], path: Places = (0,), handler: Places = (-1,)
) -> dict[str, Adds]:
    """A row for each HTTP method, under the name that `spelt` makes of it."""
    return {spelt(method): Adds(method, path, handler) for method in METHODS}


@dataclass(frozen=True)
class Makes:
    """A call that makes a router."""

    prefix: Places = ()
    is_application: bool = False


@dataclass(frozen=True)
class Groups:
    """A call whose result, and whose callback's first parameter, is a router under a prefix."""

    prefix: Places = (0,)
    returns_owner: bool = False  # Then only the callback has the group.


@dataclass(frozen=True)
class Mounts:
    """A call that puts another router under a prefix."""

    router: Places
    prefix: Places = ()
    replaces_own: bool = False


# Finds the router that a value stands for.
Finder: TypeAlias = Callable[[Value], Thing | None]
# Reads a call on a router that no kind of row describes.
Irregular: TypeAlias = Callable[[Invocation, Thing, Finder, Trace], Iterable[Declaration]]


def passes(
    _call: Invocation, _router: Thing, _find: Finder, _trace: Trace
) -> Iterable[Declaration]:
    """The row of a call that only returns its router."""
    return ()


APPLICATION = Makes(is_application=True)


@dataclass(frozen=True, eq=False)
class Builder:
    """A framework whose routes are added by calls on routers."""

    calls: Mapping[str, Adds | Makes | Groups | Mounts | Irregular]
    """By name, or by `owner.name`, or by the package that is itself called."""
    spelling: Callable[[str], str]
    packages: tuple[str, ...] = ()
    types: str = "(?!)"
    """A pattern for its routers' types. A group in it marks the type of a whole application."""
    is_default: bool = False
    """Whether it gets the routers of its language about which nothing else is known."""


@dataclass(frozen=True)
class Framework:
    name: str
    extensions: tuple[str, ...]
    signs: bytes | Callable[[Mapping[str, str]], bytes] = b""
    """A pattern, or a function of `configs` that gives one. Only files with it are read."""
    marks: bytes | None = None
    """Only functions with this pattern are read. By default it is `signs`."""
    builder: Builder | None = None
    read: Reader | None = None
    calls: frozenset[str] = field(default_factory=frozenset)
    """Its own functions, besides the builder's. They are not followed into its source."""
    configs: str = "(?!)"
    """A pattern for the paths of other files whose text it needs."""
    files: Callable[[View, Mapping[str, str]], Iterable[str]] | None = None
    """Files that are read because of where they are."""
    keeps_slash: bool = True
    """Whether `/` under the prefix `/a` is `/a/`, and not `/a`."""
    adds_slash: bool = True
    """Whether `b` under the prefix `/a` is `/a/b`, and not `/ab`."""
