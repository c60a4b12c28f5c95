"""What the indexer asks of a domain, and what it gives one to work with."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from firsthand_indexer.snapshot.contribution import Contribution
from firsthand_indexer.snapshot.view import DomainReader, View

Result = TypeVar("Result")
# A regular expression, or some words, which are found about ten times as fast.
Signs = bytes | tuple[bytes, ...]


@dataclass(frozen=True)
class DomainContext:
    """The folders that a domain works in, and its way to ask for a refresh."""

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
        containing: Signs = b"",
    ) -> Mapping[str, Result]:
        """`function(path, content)` for each file, in workers when there are many.

        Results are cached by content and `version`, and an unchanged file gives the same object
        each time. A file is left out when it cannot be read, or when `containing` is not found in
        its bytes. `function` is a module's own, and does not raise.
        """

    def in_worker(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Runs a long job in a process of its own, so that it does not slow queries."""


class Domain(DomainReader):
    """One work tree's facts of one kind. It refreshes on its own thread, and fails alone."""

    background: ClassVar[bool] = False
    """Whether `index` returns without waiting for it."""
    starts_last: ClassVar[bool] = False
    """Whether, unless it is asked for, it refreshes only after those that `index` waits for."""

    def __init__(self, context: DomainContext) -> None:
        self.context = context

    def wants(self, path: str) -> bool:
        """Whether a change to this file or ignored folder calls for a refresh."""
        return False

    def refresh(self, sources: Sources) -> Contribution:
        """Called once the code can be queried, and again after each change that it wants."""
        return Contribution()

    def close(self) -> None:
        """Ends whatever it started."""
