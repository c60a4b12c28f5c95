"""Repositories, each known by several aliases."""

from collections import defaultdict
from collections.abc import Collection

from firsthand.messages.common import Repository
from firsthand_authority.model.records import RepositoryAlias
from firsthand_authority.storage.transaction import Transaction

WITH_REPOSITORY = ("repository_aliases", "episodes", "statements", "names", "anchors")
WITH_AUDIENCE = ("episodes", "statements", "names", "corrections")


def by_alias(tx: Transaction, aliases: Collection[str]) -> list[RepositoryAlias]:
    return tx.select(RepositoryAlias, "WHERE alias IN $aliases", aliases=aliases)


def described(tx: Transaction, ids: Collection[str]) -> dict[str, Repository]:
    if not any(ids):
        return {}
    grouped = defaultdict(list)
    for row in tx.select(RepositoryAlias, "WHERE repository IN $ids ORDER BY alias", ids=ids):
        grouped[row.repository].append(row)
    return {
        repository: Repository(aliases=tuple(row.alias for row in rows), name=rows[0].name)
        for repository, rows in grouped.items()
    }


def rename(tx: Transaction, repository: str, name: str) -> None:
    tx.execute(
        "UPDATE repository_aliases SET name = :name WHERE repository = :id",
        id=repository,
        name=name,
    )


def unite(tx: Transaction, kept: str, absorbed: str) -> list[str]:
    """Moves all that one repository has to another. Returns the statements and episodes moved."""
    audiences = {"kept": f"repository:{kept}", "absorbed": f"repository:{absorbed}"}
    moved = tx.column(
        """SELECT id FROM statements WHERE repository = :id
        UNION SELECT id FROM episodes WHERE repository = :id
        UNION SELECT statement FROM anchors WHERE repository IN (:id, :kept)""",
        id=absorbed,
        kept=kept,
    )
    for table in WITH_REPOSITORY:
        tx.execute(
            f"UPDATE OR REPLACE {table} SET repository = :kept WHERE repository = :absorbed",
            kept=kept,
            absorbed=absorbed,
        )
    for table, column in (*((table, "audience") for table in WITH_AUDIENCE), ("effects", "value")):
        tx.execute(
            f"UPDATE OR REPLACE {table} SET {column} = :kept WHERE {column} = :absorbed",
            **audiences,
        )
    return moved
