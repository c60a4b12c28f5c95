"""Lists the log of corrections."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from firsthand import paging
from firsthand.messages import memory as public
from firsthand.messages.corrections import ListCorrectionsRequest, ListCorrectionsResponse
from firsthand_authority.access import scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import ids, names
from firsthand_authority.model.records import Change, Correction
from firsthand_authority.read import public_forms
from firsthand_authority.storage import (
    corrections,
    memories,
    statements,
)
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

ON_PAGE = 50


def list_corrections(store: Store, request: ListCorrectionsRequest) -> ListCorrectionsResponse:
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        targets = corrected_as(tx, reader, request.target) if request.target else None
        logged = corrections.logged(tx, reader.audiences, targets)
        page = paging.paginate(logged, request.limit, request.page, ON_PAGE)
        return ListCorrectionsResponse(
            corrections=tuple(
                _with_texts(tx, reader, shown, each)
                for shown, each in zip(
                    public_forms.corrections(tx, page.items), page.items, strict=True
                )
            ),
            total=page.total,
            next_page=page.next_page,
        )


def _with_texts(
    tx: Transaction, reader: Reader, shown: public.Correction, logged: Correction
) -> public.Correction:
    """An undo shows the texts of what it took back, the other way round."""

    def texts(wanted: Sequence[str]) -> tuple[str, ...]:
        found = statements.get(tx, wanted)
        return tuple(
            dict.fromkeys(each.text for each in found if each.audience in reader.audiences)
        )

    acting = logged.undoes or logged.id
    endings = [each for each in corrections.effects_of(tx, acting) if each.change == Change.END]
    made = corrections.statements_of(tx, acting)
    before, after = texts([logged.target]), texts(made)
    if not made and (taken_over := [each for each in endings if each.part]):
        before = texts([each.target for each in taken_over])
        after = texts([each.part for each in taken_over])
    if logged.undoes and after:
        before, after = after, before
    return replace(shown, before=before, after=after)


def corrected_as(tx: Transaction, reader: Reader, text: str) -> list[str]:
    """Every id under which the log may know a memory, an episode, an entity or a relation."""
    target = ids.bare(text)
    sources = statements.claims_in(tx, memories.holding(tx, [target]).values())
    directory = Directory(tx, reader)
    return [
        target,
        names.relation(target),
        *(claim.statement for claim in sources),
        *(each for root in directory.meanings(text) for each in directory.families.members(root)),
    ]


def corrections_of(
    tx: Transaction, reader: Reader, targets: Collection[str]
) -> tuple[public.Correction, ...]:
    return public_forms.corrections(tx, corrections.logged(tx, reader.audiences, targets))
