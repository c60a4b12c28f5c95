"""Joins and splits repositories. Identity is the same for everyone, so these are global."""

from firsthand.errors import BadInput, NotFound, Refused, quoted
from firsthand.repository import normalise_remote
from firsthand_authority.access import limits
from firsthand_authority.access.repositories import CONTAINER
from firsthand_authority.model import ids
from firsthand_authority.model.aliases import CHECKOUT, ROOT, labelled, origins
from firsthand_authority.model.export_format import KnownRepository
from firsthand_authority.model.records import CREATED, GLOBAL, Change, Effect
from firsthand_authority.read import public_forms
from firsthand_authority.storage import corrections, episodes, repositories, statements, team
from firsthand_authority.write.corrections.plan import Draft, Plan, no_change


def join(draft: Draft) -> Plan:
    first, second = _pair(draft)
    note = "They now share one container, and `purge --repo` on either deletes both."
    effect = draft.effect(Change.JOIN, first.id, second.id)
    return Plan(first.id, GLOBAL, f"Joined {first.id} and {second.id}.", [effect], notes=(note,))


def keep_both(draft: Draft) -> Plan:
    first, second = _pair(draft)
    effect = draft.effect(Change.KEEP_BOTH, first.id, second.id)
    return Plan(first.id, GLOBAL, f"Kept {first.id} and {second.id} apart.", [effect])


def split(draft: Draft) -> Plan:
    """Takes a repository out of its joins, or the origin `alias` out of its repository."""
    named = _find(draft, draft.request.id)
    group = draft.reader.joins.members(named.id)
    leaving = _find(draft, draft.request.alias) if draft.request.alias.strip() else named
    if leaving.id not in group:
        raise no_change(f"{quoted(draft.request.alias)} is not joined with {named.id}.")
    if draft.request.alias.strip() and len(origins(leaving.aliases)) > 1:
        return _split_origin(draft, leaving)
    if len(group) == 1:
        raise BadInput(
            f"{named.id} is joined with no other repository.",
            "If it has several origins, give the one that is another project as `alias`; "
            "`firsthand repository` lists them.",
            reason="NO_CHANGE",
        )
    staying = next(each for each in group if each != leaving.id)
    effects = [
        draft.effect(Change.SEPARATE, leaving.id, staying),
        *_moves(draft, group, leaving.id),
    ]
    return Plan(leaving.id, GLOBAL, f"Split {leaving.id} from {staying}.", effects)


def keep_restrictions(draft: Draft, plan: Plan) -> None:
    """Refuses to join or split a team's restricted repository, which would change who reads it."""
    effects = corrections.effects_of(draft.tx, plan.undoes) if plan.undoes else plan.effects
    containers = [
        container
        for effect in effects
        if effect.change in (Change.JOIN, Change.SEPARATE)
        for repository in (effect.target, effect.value)
        for container in draft.reader.joins.containers(CONTAINER + repository)
    ]
    if containers and team.is_restricted(draft.tx, containers):
        raise Refused(
            "A restricted repository cannot be joined or split.",
            "An admin can open it with `firsthand member open`, and grant it again afterwards.",
            reason="RESTRICTED_CONTAINER",
        )


def _split_origin(draft: Draft, joined: KnownRepository) -> Plan:
    """Releases before 0.3.0 joined by rewriting rows, so only the user knows which belong where."""
    origin, new = _origin(draft.request.alias), ids.make(ids.REPOSITORY, draft.id)
    if origin not in joined.aliases:
        choices = ", ".join(origins(joined.aliases))
        raise BadInput(f"{joined.id} has several origins.", f"Give one as `alias`: {choices}.")
    # Either may own any of the root commits and checkouts, so none of those may pick one of them.
    roots = labelled(joined.aliases, ROOT)
    staying = [each for each in joined.aliases if each != origin and not each.startswith(CHECKOUT)]
    repositories.save(draft.tx, joined.id, staying, origins(staying)[0].rpartition("/")[2])
    repositories.save(draft.tx, new, [origin, *roots], origin.rpartition("/")[2])
    moves = _moves(draft, draft.reader.joins.members(joined.id), new)
    note = (
        f"It is not recorded which of the two each memory was made in, so all but those in "
        f"`memories` stay with {joined.id}. To move more, undo this and split {new} with them."
    )
    effects = [draft.effect(Change.SEPARATE, new, joined.id, CREATED), *moves]
    return Plan(new, GLOBAL, f"Split {new} from {joined.id}.", effects, notes=(note,))


def _moves(draft: Draft, group: list[str], destination: str) -> list[Effect]:
    """Moves the listed episodes, and the sources of the listed memories."""
    tx, listed = draft.tx, draft.request.memories
    limits.within(len(listed), limits.MOVED_MEMORIES, "memories", "items")
    moves = []
    for each in listed:
        if ids.bare(each).startswith(ids.EPISODE):
            found = [public_forms.find_episode(tx, draft.reader, each)]
        else:
            claims = statements.claims_in(tx, [public_forms.find_memory(tx, draft.reader, each).id])
            stated = statements.get(tx, [claim.statement for claim in claims])
            found = episodes.get(tx, [statement.episode for statement in stated])
        sources = [episode.id for episode in found if episode.repository in group]
        if not sources:
            raise BadInput(f"{each} was not made in that repository.", "Leave it out.")
        moves += [draft.effect(Change.RELOCATE, source, destination) for source in sources]
    return moves


def _pair(draft: Draft) -> tuple[KnownRepository, KnownRepository]:
    other = draft.request.other.strip() or draft.reader.repository
    if not other:
        raise BadInput("This folder is in no repository.", "Give the second one as `other`.")
    first, second = _find(draft, draft.request.id), _find(draft, other)
    if first.id in draft.reader.joins.members(second.id):
        raise no_change(f"{first.id} and {second.id} are already one repository.")
    return first, second


def _find(draft: Draft, text: str) -> KnownRepository:
    """By its id or its origin."""
    owners = repositories.with_alias(draft.tx, origins([_origin(text)]))
    for found in repositories.get(draft.tx, [text.strip(), *owners]):
        return found
    raise NotFound(
        f"Memory knows no repository {quoted(text)}.",
        "Give an id or an origin as `firsthand repository` shows it in that checkout.",
        reason="NO_SUCH_REPOSITORY",
    )


def _origin(text: str) -> str:
    spelt = limits.tidied(text, limits.POINTER, "repository")
    if spelt.startswith(("remote:", "path:")):
        return spelt
    return f"remote:{normalise_remote(spelt) or spelt.lower()}"
