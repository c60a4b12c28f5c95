"""One audience's rows: finds them, moves them to another audience, and erases a text in them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from firsthand.text.purging import GONE
from firsthand_authority.model.records import (
    GLOBAL,
    MANUAL,
    Anchor,
    Belief,
    Change,
    Correction,
    Effect,
    Episode,
    Mention,
    Name,
    Report,
    Statement,
)
from firsthand_authority.storage import repositories
from firsthand_authority.storage.transaction import Transaction

STATED = "(SELECT id FROM statements WHERE audience = :audience)"
CORRECTED = "(SELECT id FROM corrections WHERE audience = :audience)"
# In the order of an export.
OWN: dict[type, str] = {
    Episode: "audience = :audience ORDER BY number",
    Statement: "audience = :audience ORDER BY number",
    Correction: "audience = :audience ORDER BY id",
    Effect: f"correction IN {CORRECTED} ORDER BY correction, change, target, part, value",
    Mention: f"statement IN {STATED} ORDER BY statement, role, key",
    Name: "audience = :audience ORDER BY key, entity, repository, type, correction",
    Anchor: f"statement IN {STATED} ORDER BY statement, recorded_at, target, digest",
    Report: f"first IN {STATED} AND second IN {STATED} ORDER BY first, second",
    Belief: f"memory IN {STATED} ORDER BY memory, known_from",
}
TEXTS: dict[type, tuple[str, ...]] = {
    Episode: ("summary", "excerpt", "cause"),
    Statement: ("text", "symptom", "applies_to", "subject", "relation", "object", "quote"),
    Correction: ("reason", "summary"),
    Name: ("name",),
    Anchor: ("target", "path"),
    Report: ("reason",),
}
# The statements that use the name `names`, in its own audience and repository.
USERS = """FROM mentions m JOIN statements s ON s.id = m.statement WHERE m.key = names.key
    AND m.entity = names.entity AND s.audience = names.audience
    AND s.repository = names.repository"""
# Whether a link from the statement `later` would show some readers of `earlier` an id that is
# not for them, since one of the two has moved.
UNREADABLE = f"""EXISTS (SELECT 1 FROM statements a, statements b WHERE a.id = {{earlier}}
    AND b.id = {{later}} AND b.audience NOT IN ('{GLOBAL}', a.audience)
    AND (a.id IN $moved OR b.id IN $moved))"""
UNLINKS = (
    f"""UPDATE statements SET supersedes = '' WHERE supersedes != ''
        AND {UNREADABLE.format(earlier="statements.supersedes", later="statements.id")}""",
    f"""UPDATE effects SET part = '' WHERE change = 'end' AND part != ''
        AND {UNREADABLE.format(earlier="effects.target", later="effects.part")}""",
    f"""UPDATE beliefs SET closed_by = '' WHERE closed_by != ''
        AND {UNREADABLE.format(earlier="beliefs.memory", later="beliefs.closed_by")}""",
)


def records(tx: Transaction, audience: str) -> Iterator[object]:
    for kind, clauses in OWN.items():
        yield from tx.scan(kind, f"WHERE {clauses}", audience=audience)


def exported(tx: Transaction, audience: str) -> Iterator[object]:
    """Its records, as a store that holds nothing else can import them."""
    yield from repositories.get(tx, _repositories_of(tx, audience))
    stated = set(tx.column("SELECT id FROM statements WHERE audience = :own", own=audience))
    for record in records(tx, audience):
        if isinstance(record, Statement) and record.supersedes not in stated:
            yield replace(record, supersedes="")
        elif isinstance(record, Belief) and record.closed_by not in stated:
            yield replace(record, closed_by="")
        elif (
            isinstance(record, Effect) and record.change == Change.END and record.part not in stated
        ):
            yield replace(record, part="")
        else:
            yield record


def _repositories_of(tx: Transaction, audience: str) -> list[str]:
    return tx.column(
        f"""SELECT repository FROM episodes WHERE audience = :audience
        UNION SELECT repository FROM anchors WHERE statement IN {STATED}""",
        audience=audience,
    )


def episodes_in(tx: Transaction, audience: str) -> list[tuple[str, str, str]]:
    """The id, kind and conversation of each."""
    sql = "SELECT id, kind, conversation FROM episodes WHERE audience = :audience"
    return list(tx.execute(sql, audience=audience))


def memories_in(tx: Transaction, audience: str) -> list[str]:
    return tx.column("SELECT id FROM memories WHERE audience = :audience", audience=audience)


def containers(tx: Transaction) -> list[str]:
    """Every container that holds anything."""
    found = tx.column("SELECT DISTINCT audience FROM episodes")
    return sorted(each for each in found if each.startswith(("container:", "repository:")))


def names_members(tx: Transaction) -> bool:
    return bool(tx.value("SELECT 1 FROM episodes WHERE member != '' LIMIT 1"))


def replacements_of(tx: Transaction, episodes: Collection[str]) -> list[str]:
    """The episodes of what corrections put in the place of these episodes' statements."""
    return tx.column(
        """SELECT s.episode FROM statements old JOIN corrections c ON c.target = old.id
        JOIN statements s ON s.correction = c.id AND s.correction != ''
        WHERE old.episode IN $ids""",
        ids=episodes,
    )


def remembered(tx: Transaction, besides: Collection[str]) -> list[tuple[str, str]]:
    """Each global memory, and a text of it, that some other episode than these states."""
    rows = tx.execute(
        """SELECT c.memory, s.text FROM statements s JOIN claims c ON c.statement = s.id
        WHERE s.audience = :audience AND s.episode NOT IN $ids ORDER BY s.recorded_at DESC""",
        audience=GLOBAL,
        ids=besides,
    )
    return list(dict(rows).items())


def attribute(tx: Transaction, user: str, member: str) -> list[str]:
    """Names a member on what a user stored before there was a team. Returns those episodes."""
    return tx.column(
        """UPDATE episodes SET member = :member WHERE member = ''
            AND (audience = :own OR audience NOT LIKE :private)
            AND (kind != :manual OR substr(ref, 1, :size) = :start) RETURNING id""",
        member=member,
        own=f"user:{member}",
        private="user:%",
        manual=MANUAL,
        start=f"{user}@",
        size=len(user) + 1,
    )


def keep_ends(tx: Transaction, moved: Collection[str]) -> list[str]:
    """Writes down the ends that cross between moved statements and others. Returns the ended."""
    return tx.column(
        """UPDATE statements SET valid_to = m.valid_to
        FROM claims c JOIN memories m ON m.id = c.memory
        WHERE c.statement = statements.id AND m.closed_by != ''
            AND (m.closed_by IN $moved) != (c.statement IN $moved)
            AND m.valid_to >= statements.valid_from RETURNING statements.id""",
        moved=moved,
    )


def move(tx: Transaction, episodes: Collection[str], moved: Collection[str], new: str) -> None:
    """Moves episodes and their statements, `moved`."""
    tx.execute("UPDATE episodes SET audience = :to WHERE id IN $ids", to=new, ids=episodes)
    tx.execute("UPDATE statements SET audience = :to WHERE id IN $ids", to=new, ids=moved)
    for sql in UNLINKS:
        tx.execute(sql, moved=moved)


def move_names(tx: Transaction, moved: Collection[str], old: str, new: str) -> list[Name]:
    """Gives moved statements the names that they use. Returns those that `old` has lost."""
    used = tx.select(
        Name,
        """WHERE audience = :old AND (statement IN $moved OR (key, entity, repository) IN (
            SELECT m.key, m.entity, s.repository FROM mentions m
            JOIN statements s ON s.id = m.statement WHERE s.id IN $moved))""",
        old=old,
        moved=moved,
    )
    for name in used:
        tx.insert(replace(name, audience=new))
    theirs = "audience = :old AND statement IN $moved"
    tx.execute(
        f"DELETE FROM names WHERE {theirs} AND NOT EXISTS (SELECT 1 {USERS})", old=old, moved=moved
    )
    tx.execute(
        f"UPDATE names SET statement = (SELECT min(s.id) {USERS}) WHERE {theirs}",
        old=old,
        moved=moved,
    )
    left = set(
        tx.execute(
            "SELECT key, entity FROM names WHERE audience = :old AND entity IN $entities",
            old=old,
            entities={name.entity for name in used},
        )
    )
    return [name for name in used if (name.key, name.entity) not in left]


def move_unspoken(tx: Transaction, entities: Collection[str], old: str, new: str) -> list[str]:
    """Moves all names of the entities that no memory of `old` is about, and returns those."""
    found = tx.select(
        Name,
        """WHERE audience = :old AND entity IN $entities AND NOT EXISTS (
            SELECT 1 FROM appearances a WHERE a.entity = it.entity AND a.audience = :old)""",
        old=old,
        entities=entities,
    )
    for name in found:
        tx.insert(replace(name, audience=new))
    gone = sorted({name.entity for name in found})
    tx.execute("DELETE FROM names WHERE audience = :old AND entity IN $ids", old=old, ids=gone)
    return gone


def move_corrections(tx: Transaction, targets: Collection[str], old: str, new: str) -> list[str]:
    """Moves those that speak of any of the targets, with their undos. Returns them."""
    speaking = tx.column(
        """SELECT id FROM corrections WHERE target IN $ids
        UNION SELECT correction FROM effects
        WHERE target IN $ids OR part IN $ids OR value IN $ids""",
        ids=targets,
    )
    return tx.column(
        """UPDATE corrections SET audience = :to
        WHERE audience = :old AND (id IN $ids OR undoes IN $ids) RETURNING id""",
        ids=speaking,
        old=old,
        to=new,
    )


def move_rest(tx: Transaction, old: str, new: str) -> None:
    """Moves what an audience holds besides episodes and statements."""
    for name in tx.select(Name, "WHERE audience = :old", old=old):
        tx.insert(replace(name, audience=new))
    tx.execute("DELETE FROM names WHERE audience = :old", old=old)
    tx.execute("UPDATE corrections SET audience = :to WHERE audience = :old", old=old, to=new)
    sql = "UPDATE effects SET value = :to WHERE change = 'unname' AND value = :old"
    tx.execute(sql, old=old, to=new)


def holds_text(record: object, holds: Callable[[str], bool]) -> bool:
    return any(holds(getattr(record, name)) for name in TEXTS.get(type(record), ()))


def blank(tx: Transaction, record: object) -> None:
    """Takes the words out of a record that is neither an episode nor a statement."""
    match record:
        case Correction():
            tx.put([replace(record, reason=GONE, summary=GONE)])
        case Report():
            sql = "UPDATE reports SET reason = :gone WHERE first = :a AND second = :b"
            tx.execute(sql, gone=GONE, a=record.first, b=record.second)
        case Anchor():
            sql = "DELETE FROM anchors WHERE statement = :id AND target = :target"
            tx.execute(sql, id=record.statement, target=record.target)
            tx.touched.update(
                tx.column("SELECT memory FROM claims WHERE statement = :id", id=record.statement)
            )
        case Name():
            sql = "DELETE FROM names WHERE key = :key AND audience = :audience AND name = :name"
            tx.execute(sql, key=record.key, audience=record.audience, name=record.name)


def corrections_outside(tx: Transaction, audience: str) -> list[Correction]:
    return tx.select(Correction, "WHERE audience != :audience", audience=audience)
