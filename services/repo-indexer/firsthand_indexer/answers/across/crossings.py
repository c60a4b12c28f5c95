"""The edges that run from one repository into another."""

from collections.abc import Iterable, Iterator, Sequence

from firsthand_indexer.answers.across import packages
from firsthand_indexer.model.nodes import CONFIG, HTTP, Link
from firsthand_indexer.model.symbols import RESOLVED, Symbol
from firsthand_indexer.snapshot.neighbour import Neighbour
from firsthand_indexer.snapshot.view import View

# More than one repository has an endpoint that a request fits.
SHARED_ENDPOINT = 0.5

_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


class Crossings:
    def __init__(self, view: View, others: Sequence[Neighbour], *, thorough: bool) -> None:
        """Unless `thorough`, a package is looked for only where a manifest names it."""
        self.own = Neighbour.of(view)
        self.others = others
        self.thorough = thorough
        self._domains = [each for each in view.domains if each.name == HTTP]

    def requests(self, provider: Neighbour, user: Neighbour) -> list[Link]:
        """From the user's code to the provider's endpoints."""
        found = self._requests(provider, user)
        rivals = (each for each in (self.own, *self.others) if each not in (provider, user))
        shared = {
            (link.path, link.line)
            for rival in (rivals if found else ())
            for link in self._requests(rival, user)
            if link.confidence >= RESOLVED
        }
        return [
            link._replace(confidence=min(link.confidence, SHARED_ENDPOINT))
            if (link.path, link.line) in shared
            else link
            for link in found
        ]

    def imports(
        self, provider: Neighbour, user: Neighbour, symbols: Iterable[Symbol]
    ) -> list[Link]:
        """From the user's code to these symbols of the provider."""
        published = packages.published(provider, user, declared_only=not self.thorough)
        return list(packages.uses(provider, user, published, symbols)) if published else []

    def possible_users(self) -> list[Neighbour]:
        """It loads no graph."""
        if not (self.own.border(HTTP).offers or self.own.border(CONFIG).offers):
            return []
        return [
            each
            for each in self.others
            if packages.published(self.own, each, declared_only=not self.thorough)
            or self._requests(self.own, each)
        ]

    def _requests(self, provider: Neighbour, user: Neighbour) -> list[Link]:
        ends = provider.border(HTTP), user.border(HTTP)
        return [link for each in self._domains for link in each.crossings(*ends)]


def ages(neighbours: Iterable[Neighbour]) -> Iterator[str]:
    for each in neighbours:
        if each.age is not None:
            yield f"{each.root} is not loaded, so its stored index answers: {_old(each.age)}."


def oldest(neighbours: Iterable[Neighbour]) -> Iterator[str]:
    """For the repositories in which nothing was found."""
    if stored := [each.age for each in neighbours if each.age is not None]:
        yield f"Stored indexes with no match: {len(stored):,}, up to {_old(max(stored))}."


def _old(seconds: float) -> str:
    size, unit = next((pair for pair in _UNITS if seconds >= pair[0]), _UNITS[-1])
    count = int(seconds // size)
    return f"{count} {unit}{'' if count == 1 else 's'} old"
