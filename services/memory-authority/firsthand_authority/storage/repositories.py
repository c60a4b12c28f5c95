"""Repositories, each known by several aliases."""

from collections import defaultdict
from collections.abc import Collection

from firsthand.messages.common import Repository
from firsthand_authority.model.aliases import CHECKOUT, FORMER, labelled
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import RepositoryAlias
from firsthand_authority.storage.transaction import Transaction

MOVED = "(SELECT id FROM statements WHERE episode = :episode)"
AUDIENCE = "CASE audience WHEN 'repository:' || :old THEN 'repository:' || :new ELSE audience END"
USED_BY = """(key, entity, audience) IN (SELECT m.key, m.entity, s.audience
    FROM statements s CROSS JOIN mentions m ON m.statement = s.id WHERE {})"""
RELOCATIONS = (
    f"""INSERT INTO names
    SELECT key, entity, {AUDIENCE}, :new, type, correction, name, is_alias, statement, recorded_at
    FROM names WHERE repository = :old
        AND (statement IN {MOVED} OR {USED_BY.format("s.episode = :episode")})
    ON CONFLICT DO NOTHING""",
    f"""DELETE FROM names WHERE repository = :old
        AND (statement IN {MOVED} OR {USED_BY.format("s.episode = :episode")})
        AND NOT {USED_BY.format("s.repository = :old AND s.episode != :episode")}""",
    f"""DELETE FROM anchors WHERE repository = :new AND statement IN {MOVED}
        AND (statement, target, derivation, digest, path, correction) IN (
            SELECT statement, target, derivation, digest, path, correction FROM anchors
            WHERE repository = :old AND statement IN {MOVED})""",
    f"""UPDATE anchors SET repository = :new
    WHERE repository = :old AND statement IN {MOVED}""",
    f"UPDATE corrections SET audience = {AUDIENCE} WHERE target = :episode OR target IN {MOVED}",
    f"UPDATE statements SET audience = {AUDIENCE}, repository = :new WHERE episode = :episode",
    f"UPDATE episodes SET audience = {AUDIENCE}, repository = :new WHERE id = :episode",
)


def with_alias(tx: Transaction, wanted: Collection[str]) -> list[str]:
    return tx.column(
        "SELECT DISTINCT repository FROM repository_aliases WHERE alias IN $wanted ORDER BY 1",
        wanted=wanted,
    )


def aliases(tx: Transaction, ids: Collection[str]) -> dict[str, set[str]]:
    return {each.id: set(each.aliases) for each in get(tx, ids)}


def get(tx: Transaction, ids: Collection[str]) -> list[KnownRepository]:
    """In the order of their ids."""
    grouped = defaultdict(list)
    clauses = "WHERE repository IN $ids ORDER BY repository, alias"
    for row in tx.select(RepositoryAlias, clauses, ids=ids) if any(ids) else ():
        grouped[row.repository].append(row)
    return [
        KnownRepository(each, rows[0].name, [row.alias for row in rows], whole=True)
        for each, rows in grouped.items()
    ]


def described(tx: Transaction, ids: Collection[str]) -> dict[str, Repository]:
    found = {}
    for each in get(tx, ids):
        marks = labelled(each.aliases, CHECKOUT)
        found[each.id] = Repository(
            aliases=tuple(it for it in each.aliases if not it.startswith((CHECKOUT, FORMER))),
            name=each.name,
            checkout=marks[0].removeprefix(CHECKOUT) if len(marks) == 1 else "",
        )
    return found


def save(tx: Transaction, repository: str, known_as: Collection[str], name: str = "") -> None:
    """Sets all of a repository's aliases, and its name if one is given."""
    former = next((each.name for each in get(tx, [repository])), "")
    if (name := name or former) != former:
        # Their public forms hold the name.
        named = """SELECT id FROM memories WHERE repository = :id
            UNION ALL SELECT id FROM episodes WHERE repository = :id AND kind != 'manual'"""
        tx.touched.update(tx.column(named, id=repository))
    tx.execute("DELETE FROM repository_aliases WHERE repository = :id", id=repository)
    for alias in known_as:
        tx.insert(RepositoryAlias(alias, repository, name))
    tx.recorded.append(KnownRepository(repository, name, sorted(known_as), whole=True))
    # An anchor's public form holds its repository's aliases.
    tx.touched.update(
        tx.column(
            """SELECT c.memory FROM anchors a CROSS JOIN claims c ON c.statement = a.statement
            WHERE a.repository = :id""",
            id=repository,
        )
    )


def contents(tx: Transaction, ids: Collection[str]) -> tuple[list[str], list[str]]:
    """The statements that belong to some repositories or are anchored there, and the episodes."""
    return (
        tx.column(
            """SELECT id FROM statements WHERE repository IN $ids OR substr(audience, 12) IN $ids
            UNION SELECT statement FROM anchors WHERE repository IN $ids""",
            ids=ids,
        ),
        tx.column("SELECT id FROM episodes WHERE repository IN $ids AND kind != 'manual'", ids=ids),
    )


def relocate(tx: Transaction, episode: str, new: str) -> None:
    """Moves an episode, with all that was learned from it, to another repository."""
    old = tx.value("SELECT repository FROM episodes WHERE id = :id", id=episode)
    for sql in RELOCATIONS if old and old != new else ():
        tx.execute(sql, episode=episode, old=old, new=new)
