"""The names that entities go by. An entity exists for those who can read one of its names."""

from collections.abc import Collection

from firsthand_authority.model.records import Name
from firsthand_authority.storage.corrections import in_force
from firsthand_authority.storage.transaction import Transaction

# A removed name stays removed when a transcript uses it again; only a correction gives it back.
IN_USE = f"""it.audience IN $audiences AND {in_force("it.correction")} AND NOT EXISTS (
    SELECT 1 FROM effects e CROSS JOIN corrections c ON c.id = e.correction
    WHERE e.change = 'unname' AND e.target = it.entity AND e.part = it.key
        AND e.value IN ('global', it.audience) AND {in_force("c.id")}
        AND (it.correction = '' OR it.recorded_at < c.made_at)
) ORDER BY it.recorded_at, it.is_alias, it.key, it.entity"""


def with_keys(tx: Transaction, keys: Collection[str], audiences: Collection[str]) -> list[Name]:
    return tx.select(Name, f"WHERE key IN $keys AND {IN_USE}", keys=keys, audiences=audiences)


def of(tx: Transaction, entities: Collection[str], audiences: Collection[str]) -> list[Name]:
    """Oldest first."""
    return tx.select(Name, f"WHERE entity IN $ids AND {IN_USE}", ids=entities, audiences=audiences)


def readable(tx: Transaction, audiences: Collection[str]) -> list[Name]:
    return tx.select(Name, f"WHERE {IN_USE}", audiences=audiences)
