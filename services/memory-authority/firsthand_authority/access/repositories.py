"""Works out which repository a checkout is, and which repositories are joined. It only reads.

A repository is its origin. A root commit or a further remote proves nothing alone, since a fork
and a project begun from the same starter look alike: those only propose a join.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from firsthand.messages.common import Repository
from firsthand_authority.model import ids
from firsthand_authority.model.aliases import CHECKOUT, ROOT, labelled, origins
from firsthand_authority.model.records import GLOBAL, Change
from firsthand_authority.storage import corrections, repositories
from firsthand_authority.storage.transaction import Transaction

CONTAINER = "repository:"


@dataclass(frozen=True)
class Checkout:
    """What a caller's checkout shows, as aliases."""

    origin: str
    further: frozenset[str]
    roots: frozenset[str]
    mark: str

    @classmethod
    def of(cls, repository: Repository) -> Self:
        # Releases before 0.3.0 send every remote as an alias, the origin first.
        origin, *further = origins(repository.aliases) or [""]
        return cls(
            origin,
            frozenset((*further, *repository.further_remotes)),
            frozenset(labelled(repository.aliases, ROOT)),
            repository.checkout and f"{CHECKOUT}{repository.checkout}",
        )


def _is_only_writer(checkout: Checkout, aliases: Collection[str]) -> bool:
    """Its origin was renamed, added or removed, and no other checkout has a claim."""
    return labelled(aliases, CHECKOUT) == [checkout.mark]


def _lost_its_origin(checkout: Checkout, aliases: Collection[str]) -> bool:
    return not checkout.origin and not {checkout.mark, *checkout.further}.isdisjoint(aliases)


def _neither_has_origin(checkout: Checkout, aliases: Collection[str]) -> bool:
    return not (checkout.origin or origins(aliases))


# When a checkout with no known origin is a repository whose history it shares. Surest first.
SAME: tuple[Callable[[Checkout, Collection[str]], bool], ...] = (
    _is_only_writer,
    _lost_its_origin,
    _neither_has_origin,
)


def known(tx: Transaction, checkout: Checkout, besides: Collection[str] = ()) -> str:
    """The id of the stored repository that a checkout is, or empty."""
    if owners := repositories.with_alias(tx, [checkout.origin]):
        return owners[0]
    related = repositories.with_alias(tx, [*checkout.roots, checkout.mark])
    candidates = {
        each: aliases
        for each, aliases in repositories.aliases(tx, related).items()
        if each not in besides and _may_share_history(checkout, aliases)
    }
    for is_same in SAME:
        for each, aliases in candidates.items():
            if is_same(checkout, aliases):
                return each
    # Releases before 0.3.0 mark no checkout, so there is only the root commit to go by.
    if len(candidates) == 1:
        ((each, aliases),) = candidates.items()
        is_marked = checkout.mark and labelled(aliases, CHECKOUT)
        if not (is_marked or (checkout.origin and origins(aliases))):
            return each
    return ""


def _may_share_history(checkout: Checkout, aliases: Collection[str]) -> bool:
    """A shallow clone has no root commit to compare."""
    roots = labelled(aliases, ROOT)
    return not (roots and checkout.roots and checkout.roots.isdisjoint(roots))


def unused_id(tx: Transaction, alias: str) -> str:
    choices = (ids.make(ids.REPOSITORY, alias, *[""] * attempt) for attempt in count())
    return next(each for each in choices if not repositories.aliases(tx, [each]))


def repository_id(tx: Transaction, repository: Repository | None) -> str:
    """The id that a repository has, or will have once something is written in it."""
    if repository is None or not repository.aliases:
        return ""
    checkout = Checkout.of(repository)
    return known(tx, checkout) or unused_id(tx, checkout.origin or min(repository.aliases))


class Joins:
    """Repositories as joins group them.

    The record keeps the repository that each row was written in, so a join can be undone. What is
    derived from it names the group by its `root`.
    """

    def __init__(self, changes: Iterable[tuple[str, str, str]] = ()) -> None:
        self._groups: dict[str, frozenset[str]] = {}
        for change, repository, other in changes:
            group = frozenset(self.members(repository))
            if change == Change.JOIN:
                group |= set(self.members(other))
            else:
                group -= {repository}
                self._groups.pop(repository, None)
            self._groups.update(dict.fromkeys(group, group))

    @classmethod
    def of(cls, tx: Transaction) -> Self:
        return cls(corrections.joins_and_splits(tx))

    def members(self, repository: str) -> list[str]:
        return sorted(self._groups.get(repository, [repository]))

    def root(self, repository: str) -> str:
        return self.members(repository)[0]

    def containers(self, audience: str) -> list[str]:
        """An audience, and those that joins make the same. The root's is first."""
        if not audience.startswith(CONTAINER):
            return [audience]
        return [CONTAINER + each for each in self.members(audience.removeprefix(CONTAINER))]

    def audience(self, audience: str) -> str:
        return self.containers(audience)[0]

    def read_by(self, audience: str) -> set[str]:
        """The audiences whose rows everyone in this one may read."""
        return {GLOBAL, *self.containers(audience)}

    def described(self, tx: Transaction, wanted: Collection[str]) -> dict[str, Repository]:
        """Each under its own name, with the aliases of all that it is joined with."""
        found = repositories.described(tx, {it for each in wanted for it in self.members(each)})

        def aliases(repository: str) -> tuple[str, ...]:
            members = filter(None, map(found.get, self.members(repository)))
            return tuple(sorted({alias for member in members for alias in member.aliases}))

        return {each: replace(found[each], aliases=aliases(each)) for each in found.keys() & wanted}
