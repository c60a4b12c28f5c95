"""Tells the gate what one reader may see, and which memories and entities concern them."""

from firsthand.messages.feed import (
    ChangesRequest,
    FeedCursor,
    ReaderView,
    ViewRequest,
    ViewResponse,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.scopes import Reader
from firsthand_authority.derive.entities import Directory
from firsthand_authority.model import timestamps
from firsthand_authority.read import public_forms
from firsthand_authority.storage import changes, memories
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction

SNAPSHOT_PER_SCOPE = 12
# Adopted texts have room of their own, so that a long rule file does not crowd out the rest.
ADOPTED_PER_SCOPE = {"rule": 8, "adr": 4}
CARDS = 3


def view(store: Store, request: ViewRequest) -> ViewResponse:
    with store.reading() as tx:
        head = FeedCursor(epoch=changes.epoch(tx), position=changes.head(tx))
        return ViewResponse(view=view_of(tx, request), head=head)


def view_of(tx: Transaction, request: ViewRequest | ChangesRequest) -> ReaderView:
    reader = scopes.reader(tx, request, request.scope)
    directory = Directory(tx, reader)
    named = directory.named_in(request.query[: limits.QUERY])[:CARDS] if request.query else []
    as_of = timestamps.stamp(request.as_of) if request.as_of else tx.now
    return ReaderView(
        audiences=reader.audiences,
        repository=reader.joins.root(reader.repository),
        snapshot=snapshot(tx, reader),
        entities=tuple(public_forms.card(tx, reader, directory, root, as_of) for root in named),
    )


def snapshot(tx: Transaction, reader: Reader) -> tuple[str, ...]:
    """Each scope's best: this repository's, then those that hold everywhere.

    Only a reader who is in no repository is also given the facts of the others.
    """
    room = dict.fromkeys(reader.audiences, SNAPSHOT_PER_SCOPE)
    chosen: list[str] = []
    here = reader.joins.root(reader.repository)
    # One busy repository must leave room for what holds everywhere, and then takes what is left.
    turns = (here, "", here) if here else ("", None)
    for turn, repository in enumerate(turns):
        share = SNAPSHOT_PER_SCOPE * 2 // 3 if repository and not turn else SNAPSHOT_PER_SCOPE
        for audience in (each for each in reader.audiences if room[each]):
            best = memories.most_useful(tx, audience, repository, share)
            new = [each for each in best if each not in chosen][: room[audience]]
            room[audience] -= len(new)
            chosen += new
    adopted = memories.adopted_in(tx, reader.audiences, reader.joins.members(here)) if here else ()
    for kind, share in ADOPTED_PER_SCOPE.items():
        for audience in reader.audiences:
            chosen += [row[2] for row in adopted if row[:2] == (kind, audience)][:share]
    return tuple(chosen)
