"""Anchors memories to code."""

from collections.abc import Sequence

from firsthand.errors import BadInput
from firsthand.messages import common
from firsthand.messages import memory as public
from firsthand.messages.common import Fingerprint
from firsthand.messages.links import (
    AttachAnchorsRequest,
)
from firsthand_authority.access import limits, scopes
from firsthand_authority.access.repositories import Joins
from firsthand_authority.derive import repositories
from firsthand_authority.model.records import Anchor
from firsthand_authority.read import public_forms
from firsthand_authority.storage import anchors
from firsthand_authority.storage.store import Store
from firsthand_authority.storage.transaction import Transaction


def attach_anchors(store: Store, request: AttachAnchorsRequest) -> public.Memory:
    with store.writing() as tx:
        places = [repositories.mentioned(tx, anchor.repository) for anchor in request.anchors]
        memory = public_forms.find_memory(tx, scopes.reader(tx, request, request.scope), request.id)
        # A later fingerprint would vouch for code that the author never saw.
        root = Joins.of(tx).root
        printed = {
            (root(it.repository), it.target) for _, it in anchors.of(tx, [memory.id]) if it.digest
        }
        new = [
            anchor
            for anchor, place in zip(request.anchors, places, strict=True)
            if (root(place), anchor.target) not in printed
        ]
        before = public_forms.memories(tx, [memory])
        attach(tx, memory.id, new)
        after = public_forms.memories(tx, [memory])
        if after != before:
            tx.touched.update([memory.id])
        return after[0]


def attach(
    tx: Transaction, statement: str, given: Sequence[common.Anchor], correction: str = ""
) -> None:
    limits.within(len(given), limits.ANCHORS, "anchors", "items")
    for anchor in given:
        if not 0 <= anchor.confidence <= 1:
            raise BadInput(f"An anchor's confidence is {anchor.confidence}.", "Give 0 to 1.")
        repository = repositories.mentioned(tx, anchor.repository)
        for form in anchor.fingerprints or [Fingerprint()]:
            tx.insert(
                Anchor(
                    statement=statement,
                    repository=repository,
                    target=limits.admitted(anchor.target, limits.POINTER, "about"),
                    derivation=anchor.derivation,
                    digest=form.digest,
                    path=form.path,
                    correction=correction,
                    commit_id=form.commit,
                    confidence=anchor.confidence,
                    recorded_at=tx.now,
                )
            )
