"""What a domain adds to a view."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from firsthand.messages.common import State
from firsthand_indexer.model.nodes import Link, Node, by_end
from firsthand_indexer.model.symbols import Edge, Symbol


class Caption(NamedTuple):
    """A line of text about some files, such as a commit's subject. `search` finds them by it."""

    text: str
    paths: Sequence[str]


@dataclass(frozen=True, eq=False)
class Border:
    """What a work tree offers to other repositories, and what it needs of them.

    It is stored with a generation. A domain keeps the same object while nothing in it changes.
    """

    offers: Sequence[Any] = ()
    needs: Sequence[Any] = ()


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
    captions: Sequence[Caption] = ()
    border: Border = Border()
    unfinished: bool = False
    """It is enough for `index` to return. Answers take it for stale, and the rest is read next."""

    @cached_property
    def nodes_by_id(self) -> Mapping[str, Node]:
        return {node.id: node for node in self.nodes}

    @cached_property
    def links_by_end(self) -> Mapping[str, Sequence[Link]]:
        return by_end(self.links)


class History(Protocol):
    """Commits and authors as nodes, for one question. They are too many to store as edges."""

    @property
    def authors(self) -> list[str]: ...

    @property
    def commits(self) -> list[str]: ...

    def find_author(self, text: str) -> list[str]: ...

    def find_commit(self, text: str) -> list[str]: ...

    def links(self, node: str) -> Iterator[Link]: ...

    def blamed(self, symbol: Symbol) -> Iterator[Link]: ...
