"""What the indexer asks of a domain, and what it gives one to work with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

from firsthand.messages.common import State
from firsthand_indexer.model.nodes import Link, Node, by_end
from firsthand_indexer.model.symbols import Edge, Symbol

if TYPE_CHECKING:
    from firsthand_indexer.snapshot.view import View

Result = TypeVar("Result")


@dataclass(frozen=True)
class Site:
    """Where a domain works."""

    home: Path
    root: Path
    folder: Path
    """For its own files. It exists, and is removed with the work tree's graph."""
    changed: Callable[[], None]
    """Asks for a refresh, from any thread."""


class Sources(Protocol):
    """What one refresh reads. Paths are relative to the root, with `/`."""

    @property
    def view(self) -> View:
        """The code as it is now."""

    @property
    def files(self) -> Sequence[str]:
        """The files that the domain `wants` and that are not ignored, sorted."""

    @property
    def ignored(self) -> Sequence[str]:
        """The ignored files and folders that it `wants`, but nothing inside such a folder."""

    def extract(
        self,
        function: Callable[[str, bytes], Result],
        paths: Iterable[str],
        *,
        version: int,
        containing: bytes = b"",
    ) -> Mapping[str, Result]:
        """`function(path, content)` for each file, in workers when there are many.

        Results are cached by content and `version`, and an unchanged file gives the same object
        each time. A file is left out when it cannot be read, or when the regular expression
        `containing` is not found in its bytes. `function` is a module's own, and does not raise.
        """

    def in_worker(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Runs a long job in a process of its own, so that it does not slow queries."""


@dataclass(frozen=True, eq=False)
class Contribution:
    """All that a domain has to say after a refresh."""

    state: State = State.EMPTY
    cause: str = ""
    """What is missing, and the next step."""
    nodes: Sequence[Node] = ()
    links: Sequence[Link] = ()
    facts: Any = None
    """For the domain's own handlers, which find it in a view. It is never changed afterwards."""
    watch: Collection[Path] = ()
    """Folders that are ignored or outside the tree. A change directly in one is a refresh."""
    refined: Mapping[str, tuple[Edge, ...]] = field(default_factory=dict)
    """Code edges that replace all of a file's parsed ones, until it is resolved again."""

    @cached_property
    def nodes_by_id(self) -> Mapping[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def links_by_end(self) -> Mapping[str, Sequence[Link]]:
        return by_end(self.links)


class Domain:
    """One work tree's facts of one kind. It refreshes on its own thread, and fails alone."""

    name: ClassVar[str]
    background: ClassVar[bool] = False
    """Whether `index` returns without waiting for it."""
    refines_code: ClassVar[bool] = False
    """Whether it gives `refined` edges, so that its failure is the code's too."""

    def __init__(self, site: Site) -> None:
        self.site = site

    def wants(self, path: str) -> bool:
        """Whether a change to this file or ignored folder calls for a refresh."""
        return False

    def refresh(self, sources: Sources) -> Contribution:
        """Called once the code can be queried, and again after each change that it wants."""
        return Contribution()

    def live_nodes(self, view: View) -> Iterable[Node]:
        """Nodes that are joined at query time and never stored."""
        return ()

    def live_links(self, view: View, node: str) -> Iterable[Link]:
        """Edges at a node that are joined at query time. One replaces a stored edge that has the
        same ends and kind."""
        return ()

    def impact(
        self, view: View, changed: Sequence[Symbol], dependants: Sequence[Symbol]
    ) -> Iterable[Link]:
        """Edges from or to the given code, or its files, whose other end a change may affect."""
        return ()

    def close(self) -> None:
        """Ends whatever it started."""
