"""Shows the caller's repository, what it is joined with, and what it may be the same as."""

from firsthand.messages import review
from firsthand.messages.common import Caller
from firsthand.messages.review import GetRepositoryRequest, GetRepositoryResponse, ProposedJoin
from firsthand_authority.access.repositories import Checkout, Joins, repository_id
from firsthand_authority.model.aliases import FORMER, origins
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import GLOBAL
from firsthand_authority.storage import corrections, repositories
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction


def get_repository(store: Store, request: GetRepositoryRequest) -> GetRepositoryResponse:
    here = request.caller.repository if request.caller else None
    if here is None or not here.aliases:
        return GetRepositoryResponse()
    with store.reading() as tx:
        own = repository_id(tx, here)
        stored = {each.id: each for each in repositories.get(tx, Joins.of(tx).members(own))}
        unwritten = KnownRepository(own, here.name, [*here.aliases])
        return GetRepositoryResponse(
            repository=_shown(stored.pop(own, unwritten)),
            joined=tuple(map(_shown, stored.values())),
            proposed=proposed_joins(tx, request.caller),
        )


def proposed_joins(tx: Transaction, caller: Caller | None) -> tuple[ProposedJoin, ...]:
    """The repositories that the caller's may be, and that nobody has joined or told apart."""
    if caller is None or caller.repository is None or not caller.repository.aliases:
        return ()
    checkout, joins = Checkout.of(caller.repository), Joins.of(tx)
    own = joins.root(repository_id(tx, caller.repository))
    apart = [set(map(joins.root, pair)) for pair in corrections.kept_apart(tx, [GLOBAL])]
    grounds = {
        "it once had this origin": {FORMER + checkout.origin},
        "it is a further remote of this checkout": checkout.further,
        "it has the same root commit": checkout.roots,
    }
    found: dict[str, ProposedJoin] = {}
    for reason, aliases in grounds.items():
        for other in repositories.get(tx, repositories.with_alias(tx, aliases)):
            root = joins.root(other.id)
            if root != own and {own, root} not in apart:
                found.setdefault(root, ProposedJoin(other=_shown(other), reason=reason))
    return tuple(found.values())


def proposal_notes(tx: Transaction, caller: Caller | None) -> list[str]:
    return [
        f"Memory keeps this repository apart from {', '.join(it.origins) or it.name}, though "
        f"{proposal.reason}. Only the user can say whether they are one project: if so, "
        f"`firsthand correct join {it.id}`; if not, `firsthand correct keep_both {it.id}`."
        for proposal in proposed_joins(tx, caller)
        if (it := proposal.other)
    ]


def _shown(stored: KnownRepository) -> review.KnownRepository:
    return review.KnownRepository(
        id=stored.id, name=stored.name, origins=tuple(origins(stored.aliases))
    )
