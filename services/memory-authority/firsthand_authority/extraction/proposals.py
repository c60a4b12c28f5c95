"""Stores episodes, and proposes as tentative memories what the patterns find in them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from firsthand.errors import BadInput
from firsthand.messages.memory import AddEpisodesRequest, AddEpisodesResponse
from firsthand_authority.derive import update
from firsthand_authority.extraction import patterns, queue, settings
from firsthand_authority.model import ids
from firsthand_authority.model.records import Standing
from firsthand_authority.storage import episodes, memories, statements
from firsthand_authority.storage.store import Store
from firsthand_authority.write import episodes as intake
from firsthand_authority.write import remember


def add_episodes(home: Path, store: Store, request: AddEpisodesRequest) -> AddEpisodesResponse:
    """A crash between the two steps loses nothing: the sender has no answer, and sends again."""
    wanted = settings.uses_patterns(home)
    answer = intake.add_episodes(store, request)
    told = [
        episode
        for episode, new in zip(answer.ids, request.episodes, strict=True)
        if wanted and episode and new.kind != intake.SEED
    ]
    return replace(answer, proposed=_propose(store, told)) if told else answer


def _propose(store: Store, told: list[str]) -> int:
    """Returns how many memories are new."""
    # From the store, where they are redacted, and before the write, which others wait for.
    with store.reading() as tx:
        stored = episodes.get(tx, told)
    found = {each.id: proposed for each in stored if (proposed := patterns.find(each.excerpt))}
    if not found:
        return 0
    with store.writing() as tx:
        stated = []
        for episode in (it for it in episodes.get(tx, found) if it.standing == Standing.LIVE):
            for proposal in found[episode.id]:
                statement = ids.make(ids.MEMORY, episode.id, proposal.key)
                if not statements.get(tx, [statement]):
                    # As when someone has dropped or purged the same words.
                    with suppress(BadInput):
                        fact = remember.admitted(proposal.fact())
                        stated.append(queue.state(tx, fact, episode, statement))
        update.refresh(tx, stated)
        return len(set(memories.holding(tx, stated).values()) & set(stated))
