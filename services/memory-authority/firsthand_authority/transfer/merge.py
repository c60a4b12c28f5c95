"""Adds records that were made elsewhere. One that is already stored changes nothing."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from firsthand.messages.common import Repository
from firsthand_authority.access import scopes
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
from firsthand_authority.storage import repositories as stored
from firsthand_authority.storage.transaction import Transaction
from firsthand_authority.write import corrections


class Merge:
    """Each transaction in which it adds must end with `derive`."""

    def __init__(self) -> None:
        self._repositories: dict[str, Repository] = {}
        self._corrections: list[Correction] = []
        self._to_refresh: set[str] = set()

    def add(self, tx: Transaction, foreign: Any) -> bool:
        """Whether the record was new."""
        if isinstance(foreign, KnownRepository):
            known = Repository(aliases=tuple(foreign.aliases), name=foreign.name)
            self._repositories[foreign.id] = known
            is_new = not stored.by_alias(tx, known.aliases)
            repositories.learn(tx, known, foreign.id)
            return is_new
        record = self._localised(tx, foreign)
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

    def _revise(self, tx: Transaction, episode: Episode) -> bool:
        """The other store may have read further in a transcript, or extracted more from it."""
        (old,) = episodes.get(tx, [episode.id])
        further = (
            episode.excerpt != old.excerpt
            or episode.extraction == Extraction.DONE != old.extraction
        )
        if further and old.standing == Standing.LIVE and episode.excerpt.startswith(old.excerpt):
            episodes.update(tx, old, replace(episode, standing=old.standing))
            return True
        return False

    def _localised(self, tx: Transaction, record: Any) -> Any:
        """The two stores may know one repository under different ids."""

        def local(foreign: str) -> str:
            return scopes.repository_id(tx, self._repositories.get(foreign)) or foreign

        if foreign := getattr(record, "repository", ""):
            record = replace(record, repository=local(foreign))
        for name in ("audience", "value"):
            label, _, foreign = getattr(record, name, "").partition(":")
            if label == "repository":
                record = replace(record, **{name: scopes.container_of("", local(foreign))})
        return record
