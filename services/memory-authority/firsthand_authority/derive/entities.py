"""Resolves names to entities. Similar names stay apart, and review lists them as duplicates."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count, product
from typing import Self

from firsthand.errors import BadInput, NotFound, quoted
from firsthand.messages.memory import EntityType
from firsthand_authority.access import limits
from firsthand_authority.access.repositories import Joins
from firsthand_authority.access.scopes import Reader
from firsthand_authority.model import ids, names
from firsthand_authority.model.records import GLOBAL, Change, Mention, Name, Role, Statement
from firsthand_authority.storage import corrections, entity_names
from firsthand_authority.storage.transaction import Transaction

TYPES = {member.value: member for member in EntityType if member}


@dataclass(frozen=True)
class Named:
    name: str
    type: EntityType = EntityType.CONCEPT
    aliases: Sequence[str] = ()


class Families:
    """Entities as merges group them. The one that the others were merged into is the root."""

    def __init__(self, merges: Iterable[tuple[str, str]]) -> None:
        self._parents: dict[str, str] = {}
        for merged, kept in merges:
            if self.root(merged) != self.root(kept):
                self._parents[self.root(merged)] = self.root(kept)

    @classmethod
    def of(cls, tx: Transaction, audiences: Collection[str]) -> Self:
        return cls(corrections.merges(tx, audiences))

    def root(self, entity: str) -> str:
        while entity in self._parents:
            entity = self._parents[entity]
        return entity

    def members(self, entity: str) -> list[str]:
        root = self.root(entity)
        return [root, *(each for each in self._parents if self.root(each) == root)]


def typed(text: str, default: EntityType = EntityType.CONCEPT) -> Named:
    """Reads `service:billing`, `entity:billing` or a bare name."""
    label, _, rest = text.partition(":")
    if rest.strip() and label.lower() in TYPES:
        return Named(rest.strip(), TYPES[label.lower()])
    return Named(ids.bare(text), default)


def mention(tx: Transaction, statement: Statement, role: Role, named: Named) -> None:
    """Links a statement to the entity that a name means, making it if need be."""
    if not names.is_nameable(named.name):
        return
    # Narrower names are not consulted: a private alias must not steer a shared memory.
    joins = Joins.of(tx)
    audiences = joins.read_by(statement.audience)
    key = names.key(named.name)
    own = _own_id(tx, key, statement)
    rows = _proper(
        _in_repository(
            entity_names.with_keys(tx, [key], audiences), joins.members(statement.repository)
        )
    )
    families = Families.of(tx, audiences)
    if len({families.root(row.entity) for row in rows}) > 1:
        rows = [row for row in rows if row.entity == own]
    name = Name(
        key=key,
        entity=rows[0].entity if rows else own,
        audience=statement.audience,
        repository=statement.repository,
        type=named.type or EntityType.CONCEPT,
        correction=rows[0].correction if rows else "",
        name=named.name,
        is_alias=False,
        statement=statement.id,
        recorded_at=tx.now,
    )
    tx.insert(name)
    tx.insert(Mention(statement.id, role, key, name.entity))
    for alias in named.aliases:
        alias_key = names.key(alias)
        if names.is_nameable(alias) and names.numbers(alias_key) == names.numbers(key):
            tx.insert(replace(name, key=alias_key, name=alias, is_alias=True))


def _own_id(tx: Transaction, key: str, statement: Statement) -> str:
    """The id derived from a name, skipping entities that a correction removed the name from."""
    place = statement.repository if names.is_generic(key) else ""
    for attempt in count():
        entity = ids.make(ids.ENTITY, key, place, str(attempt))
        if not any(
            effect.change == Change.UNNAME
            and effect.part == key
            and effect.value in (GLOBAL, statement.audience)
            for effect in corrections.effects_on(tx, [entity])
        ):
            break
    return entity


def _in_repository(rows: Iterable[Name], joined: Collection[str]) -> list[Name]:
    return [row for row in rows if row.repository in joined or not names.is_generic(row.key)]


def _proper(rows: list[Name]) -> list[Name]:
    """An entity's own name outranks another's alias."""
    return [row for row in rows if not row.is_alias] or rows


class Directory:
    """The entities that one reader can see."""

    def __init__(self, tx: Transaction, reader: Reader) -> None:
        self._tx = tx
        self._reader = reader
        self.families = Families.of(tx, reader.audiences)

    def names(self, entity: str) -> list[Name]:
        """The name that it goes by comes first."""
        root, *_ = members = self.families.members(entity)
        rows = entity_names.of(self._tx, members, self._reader.audiences)
        return sorted(rows, key=lambda row: row.entity != root)

    def meanings(self, text: str) -> list[str]:
        """The entities that an id or a name may mean."""
        name = typed(limits.tidied(text, limits.NAME, "entity")).name
        if ids.is_one(ids.ENTITY, name) and self.names(name):
            return [self.families.root(name)]
        key = names.key(name)
        return self._roots(entity_names.with_keys(self._tx, [key], self._reader.audiences))

    def find(self, text: str) -> str:
        found = self.meanings(text)
        if not found:
            raise NotFound(
                f"There is no entity {quoted(text)}.",
                "Entities come from a memory's `subject` and `object`; `episodes` with `query` "
                "searches all text.",
                reason="NO_SUCH_ENTITY",
            )
        if len(found) > 1:
            choices = ", ".join(f"{each} ({self.names(each)[0].name})" for each in found)
            raise BadInput(
                f"{quoted(text)} names more than one entity: {choices}.",
                "Give the id.",
                reason="AMBIGUOUS_ENTITY",
            )
        return found[0]

    def named_in(self, text: str) -> list[str]:
        """The entities whose names stand in a text, longest name first."""
        phrases = names.phrases(text)
        by_key = defaultdict(list)
        for row in entity_names.with_keys(self._tx, phrases, self._reader.audiences):
            by_key[row.key].append(row)
        found: list[str] = []
        taken: set[int] = set()
        for key in sorted(by_key, key=len, reverse=True):
            if taken.isdisjoint(phrases[key]) and (roots := self._roots(by_key[key])):
                taken.update(phrases[key])
                found += roots
        return list(dict.fromkeys(found))

    def matching(self, text: str) -> list[str]:
        """The entities with a name that holds the text, in the order of those names."""
        wanted = names.key(text)
        rows = sorted(
            entity_names.readable(self._tx, self._reader.audiences), key=lambda row: row.key
        )
        return list(
            dict.fromkeys(self.families.root(row.entity) for row in rows if wanted in row.key)
        )

    def duplicates(self) -> list[tuple[str, str]]:
        """Pairs that may be one entity, and that nobody has told apart."""
        root = self.families.root
        apart = {
            frozenset(map(root, pair))
            for pair in corrections.kept_apart(self._tx, self._reader.audiences)
        }
        pairs = {frozenset(map(root, pair)) for pair in self._lookalikes()} - apart
        return sorted((min(pair), max(pair)) for pair in pairs if len(pair) == 2)

    def _lookalikes(self) -> Iterator[tuple[str, str]]:
        holders = defaultdict(set)
        for row in entity_names.readable(self._tx, self._reader.audiences):
            place = self._reader.joins.root(row.repository) if names.is_generic(row.key) else ""
            holders[row.key, place].add(row.entity)
        for entities in holders.values():
            yield from combinations(entities, 2)
        for first, second in names.alike(key for key, _ in holders):
            yield from product(holders[first, ""], holders[second, ""])

    def _roots(self, rows: Collection[Name]) -> list[str]:
        """A generic name means this repository's entity, or else one that belongs everywhere."""
        joined = self._reader.joins.members(self._reader.repository)
        here = _in_repository(rows, joined) or _in_repository(rows, [""])
        return list(dict.fromkeys(self.families.root(row.entity) for row in _proper(here)))
