"""Adds records that were made elsewhere. One that is already stored changes nothing."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from firsthand_authority.derive import repositories, update
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import (
    Anchor,
    Correction,
    Episode,
    Extraction,
    Report,
    Standing,
    Statement,
)
from firsthand_authority.storage import episodes, statements
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import corrections


class Merge:
    """Each transaction in which it adds must end with `derive`."""

    def __init__(self) -> None:
        self._repositories: dict[str, str] = {}
        self._corrections: list[Correction] = []
        self._to_refresh: set[str] = set()

    def add(self, tx: Transaction, foreign: Any) -> bool:
        """Whether the record was new."""
        if isinstance(foreign, KnownRepository):
            return self._add_repository(tx, foreign)
        record = self._localised(foreign)
        if isinstance(record, Episode):
            return episodes.add(tx, record) or self._revise(tx, record)
        if not (statements.add(tx, record) if isinstance(record, Statement) else tx.insert(record)):
            return False
        match record:
            case Correction():
                self._corrections.append(record)
            case Statement(id=changed) | Anchor(statement=changed) | Report(first=changed):
                self._to_refresh.add(changed)
        return True

    def derive(self, tx: Transaction, arriving: Container[str] = ()) -> None:
        for correction in self._corrections:
            self._to_refresh |= corrections.take_effect(tx, correction)
        update.refresh(tx, self._to_refresh, arriving=arriving)
        self._corrections, self._to_refresh = [], set()

    def _add_repository(self, tx: Transaction, foreign: KnownRepository) -> bool:
        before = len(tx.recorded)
        self._repositories[foreign.id] = repositories.adopt(
            tx, foreign, self._repositories.values()
        )
        return len(tx.recorded) > before

    def _revise(self, tx: Transaction, episode: Episode) -> bool:
        """The other store may have read further in a transcript, or extracted more from it."""
        (old,) = episodes.get(tx, [episode.id])
        further = (
            episode.excerpt != old.excerpt
            or episode.extraction == Extraction.DONE != old.extraction
        )
        if further and old.standing == Standing.LIVE and episode.excerpt.startswith(old.excerpt):
            episodes.update(tx, old, in_place_of(old, replace(episode, standing=old.standing)))
            return True
        return False

    def _localised(self, record: Any) -> Any:
        """The two stores may know one repository under different ids."""
        for name in ("repository", "audience", "target", "value"):
            label, colon, foreign = getattr(record, name, "").rpartition(":")
            if label in ("", "repository") and foreign in self._repositories:
                record = replace(record, **{name: label + colon + self._repositories[foreign]})
        return record


def in_place_of(old: Episode, new: Episode) -> Episode:
    """A later version of an episode stays in its repository. Only a split moves it."""
    return replace(new, audience=old.audience, repository=old.repository)
