"""Another repository of this machine, as a question that looks across sees it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .contribution import Border
from .view import View

NO_BORDER = Border()


@dataclass(frozen=True, eq=False)
class Neighbour:
    root: Path
    borders: Mapping[str, Border]  # By domain. They are small, and say whether the view is needed.
    load: Callable[[], View]
    age: float | None = None  # Of its stored index, in seconds; None while it is loaded.

    @staticmethod
    def of(view: View) -> "Neighbour":
        borders = {name: each.border for name, each in view.contributions.items()}
        return Neighbour(view.root, borders, lambda: view)

    @cached_property
    def view(self) -> View:
        return self.load()

    def border(self, domain: str) -> Border:
        return self.borders.get(domain, NO_BORDER)
