"""Corrections to entities and relations. Each shows to whoever can see what it corrects."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand_authority.access import limits
from firsthand_authority.derive import update
from firsthand_authority.derive.entities import Directory, typed
from firsthand_authority.model import ids, names
from firsthand_authority.model.records import GLOBAL, Change, Effect, Mention, Name
from firsthand_authority.read import public_forms
from firsthand_authority.storage import corrections, statements
from firsthand_authority.write import remember
from firsthand_authority.write.corrections.plan import Draft, Plan, no_change


@dataclass(frozen=True)
class _Found:
    root: str
    members: Sequence[str]
    names: Sequence[Name]
    audience: str

    def __str__(self) -> str:
        return quoted(self.names[0].name)

    def called(self, key: str) -> list[Name]:
        return [row for row in self.names if row.key == key]


def add_alias(draft: Draft) -> Plan:
    entity, alias = _find(draft, draft.request.id), _alias(draft)
    meanings = _require_free(draft, entity, alias)
    if meanings:
        raise no_change(f"{entity} already goes by {quoted(alias)}.")
    key = names.key(alias)
    row = _named(draft, entity.names[0], alias)
    repository = draft.reader.repository if names.is_generic(key) else ""
    draft.tx.insert(replace(row, audience=entity.audience, repository=repository, is_alias=True))
    notes = ("That name is generic, so it applies only in this repository.",) if repository else ()
    summary = f"Gave {entity} the alias {quoted(alias)}."
    return Plan(entity.root, entity.audience, summary, notes=notes)


def remove_alias(draft: Draft) -> Plan:
    entity, alias = _find(draft, draft.request.id), _alias(draft)
    rows = entity.called(names.key(alias))
    if not rows:
        raise NotFound(f"{entity} does not go by {quoted(alias)}.", "See its card for its aliases.")
    audience = _require_another_name(draft, entity, rows)
    summary = f"Took the name {quoted(alias)} from {entity.root}."
    return Plan(entity.root, audience, summary, _unnamed(draft, rows, audience))


def merge(draft: Draft) -> Plan:
    kept, merged = _pair(draft)
    return Plan(
        kept.root,
        draft.narrowest((kept.audience, merged.audience)),
        f"Merged {merged} into {kept}.",
        [draft.effect(Change.MERGE, merged.root, kept.root)],
    )


def keep_both(draft: Draft) -> Plan:
    first, second = _pair(draft)
    return Plan(
        first.root,
        draft.narrowest((first.audience, second.audience)),
        f"Kept {first} and {second} apart.",
        [draft.effect(Change.KEEP_BOTH, first.root, second.root)],
    )


def split(draft: Draft) -> Plan:
    entity, alias = _find(draft, draft.request.id), _alias(draft)
    _require_free(draft, entity, alias)
    rows = entity.called(names.key(alias))
    audience = _require_another_name(draft, entity, rows) if rows else ""
    moving = list(_moving(draft, entity, names.key(alias), audience))
    if not (rows or moving):
        raise BadInput(
            f"No memory calls {entity} {quoted(alias)}.",
            "List the memories that should move in `memories`.",
        )
    moved = statements.get(draft.tx, [each.statement for each in moving])
    places = {(each.audience, each.repository) for each in moved}
    places |= {(row.audience, row.repository) for row in rows}
    new = ids.make(ids.ENTITY, draft.id)
    name = replace(_named(draft, (rows or entity.names)[0], alias), entity=new, is_alias=False)
    for readers, repository in places:
        draft.tx.insert(replace(name, audience=readers, repository=repository))
    effects = [
        draft.effect(Change.SPLIT, new, entity.root),
        *_unnamed(draft, rows, audience),
        *(draft.effect(Change.MOVE, each.statement, new, each.key) for each in moving),
    ]
    widest = audience or draft.widest(readers for readers, _ in places)
    return Plan(entity.root, widest, f"Split {quoted(alias)} from {entity.root}.", effects)


def _moving(draft: Draft, entity: _Found, key: str, audience: str) -> Iterator[Mention]:
    """The mentions of an entity in the listed memories, or else those that use a name."""
    tx, listed = draft.tx, draft.request.memories
    limits.within(len(listed), limits.MOVED_MEMORIES, "memories", "items")
    found = [public_forms.find_memory(tx, draft.reader, each) for each in listed]
    for memory in found:
        if set(entity.members).isdisjoint(memory.entities.split()):
            raise BadInput(f"{memory.id} is not about {entity}.", "Leave it out of `memories`.")
    if found:
        sources = [
            each.statement for each in statements.claims_in(tx, [memory.id for memory in found])
        ]
    else:
        about = statements.claims(tx, statements.about(tx, entity.members))
        sources = [each.statement for each in about if audience in (GLOBAL, each.audience)]
    moves = {
        (effect.target, effect.part): effect.value
        for effect in corrections.effects_on(tx, sources)
        if effect.change == Change.MOVE
    }
    for mention in statements.mentions(tx, sources):
        meant = moves.get((mention.statement, mention.key), mention.entity)
        if meant in entity.members and (found or mention.key == key):
            yield mention


def mark_exclusive(draft: Draft) -> Plan:
    relation = names.relation(remember.admitted_name(draft.request.id, "id"))
    if any(ids.is_one(prefix, relation) for prefix in (ids.MEMORY, ids.ENTITY, ids.EPISODE)):
        raise BadInput("mark_exclusive takes a relation as `id`.", "Give one such as `owned_by`.")
    if update.is_exclusive(draft.tx, relation):
        raise no_change(f"{quoted(relation)} is already exclusive.")
    summary = f"Marked {quoted(relation)} exclusive."
    return Plan(relation, GLOBAL, summary, [draft.effect(Change.EXCLUSIVE, relation)])


def _find(draft: Draft, text: str) -> _Found:
    directory = Directory(draft.tx, draft.reader)
    root = directory.find(text)
    rows = directory.names(root)
    audience = draft.widest(row.audience for row in rows)
    return _Found(root, directory.families.members(root), rows, audience)


def _pair(draft: Draft) -> tuple[_Found, _Found]:
    first = _find(draft, draft.request.id)
    second = _find(draft, draft.needs("other", "the second entity's name or id"))
    if first.root == second.root:
        raise no_change(f"Both are already the one entity {first}.")
    return first, second


def _alias(draft: Draft) -> str:
    alias = typed(remember.admitted_name(draft.needs("alias", "the name"), "alias")).name
    if not names.is_nameable(alias):
        raise BadInput(f"{quoted(alias)} is a value, and cannot be a name.", "Use words.")
    return alias


def _named(draft: Draft, like: Name, alias: str) -> Name:
    return replace(
        like,
        key=names.key(alias),
        name=alias,
        correction=draft.id,
        statement="",
        recorded_at=draft.tx.now,
    )


def _require_free(draft: Draft, entity: _Found, alias: str) -> list[str]:
    meanings = Directory(draft.tx, draft.reader).meanings(alias)
    if meanings and entity.root not in meanings:
        raise Refused(
            f"{quoted(alias)} already names another entity, {meanings[0]}.",
            "If they are one, use the action `merge`; otherwise choose another name.",
            reason="NAME_TAKEN",
        )
    return meanings


def _require_another_name(draft: Draft, entity: _Found, losing: Collection[Name]) -> str:
    """Returns the audience that loses a name, which must still have one for the entity."""
    audience = draft.widest(row.audience for row in losing)
    if not any(row.audience in (GLOBAL, audience) for row in entity.names if row not in losing):
        raise Refused(
            f"{entity} would be left without a name.",
            "Give it another first, with `add_alias`.",
            reason="LAST_NAME",
        )
    return audience


def _unnamed(draft: Draft, rows: Collection[Name], audience: str) -> list[Effect]:
    return [draft.effect(Change.UNNAME, row.entity, audience, row.key) for row in rows]
