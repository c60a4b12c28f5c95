"""Lists the memories that are anchored in a repository."""

from firsthand.messages.links import (
    AnchoredRequest,
    AnchoredResponse,
)
from firsthand_authority.access import scopes
from firsthand_authority.model import ids
from firsthand_authority.model.timestamps import FOREVER
from firsthand_authority.read import public_forms
from firsthand_authority.storage import anchors, changes
from firsthand_authority.storage.store import Store


def anchored(store: Store, request: AnchoredRequest) -> AnchoredResponse:
    """The version is a hash of the store's state and the request, and the time that it expires."""
    with store.reading() as tx:
        reader = scopes.reader(tx, request, request.scope)
        as_of = reader.date(request.as_of)
        joined = reader.joins.members(reader.repository)
        asked = (*reader.audiences, *joined, as_of, str(request.unanchored))
        state = ids.digest(changes.epoch(tx), str(changes.memories_changed(tx)), *asked)
        held, _, until = request.version.partition(" ")
        if held == state and tx.now < until:
            return AnchoredResponse(version=request.version, unchanged=True)
        found = anchors.anchored_in(
            tx,
            joined,
            reader.audiences if reader.repository else (),
            or_made_in=request.unanchored,
        )
        coming = [
            time
            for memory in found
            for time in (memory.valid_from, memory.valid_to)
            if time > tx.now
        ]
        return AnchoredResponse(
            memories=public_forms.memories(
                tx, [memory for memory in found if memory.holds_at(as_of or tx.now)]
            ),
            version=f"{state} {min(coming, default=FOREVER)}",
        )
