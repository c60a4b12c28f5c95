import pytest

from firsthand import jsonform
from firsthand.errors import FirsthandError, Refused
from firsthand.messages.feed import FeedService, ReportConflictRequest
from firsthand.messages.links import LinkService, MemoryEdgesRequest, MemoryPathRequest
from firsthand_authority import health
from firsthand_authority.extraction import queue
from tests.authority.fixture import SHOP, span

PRIVATE = [{"scope": "user", "user": "bob"}, {"scope": "container", "container": "team-b: 'x'"}]


def test_the_three_levels(authority):
    authority.repository = SHOP
    for scope in ("user", "global", "container"):
        authority.remember(scope, scope=scope)
    assert authority.texts(scope="user") == ["user"]
    assert authority.texts(scope="user_global") == ["global", "user"]
    assert authority.texts() == ["container", "global", "user"]
    assert authority.texts(user="bob", container="else-where") == ["global"]


def answers(authority, hidden_ids):
    """All that Ann can ask, errors included."""

    def edges(node):
        return authority.call(LinkService.memory_edges, MemoryEdgesRequest(node=node, steps=5))

    def path(target):
        request = MemoryPathRequest(source="entity:billing", target=target)
        return authority.call(LinkService.memory_path, request)

    def feed():
        page = authority.changes(query="billing vault strongbox ledger")
        records = (*page.memories, *page.episodes)
        mine = [each for each in records if each.audience in page.view.audiences]
        return page.view, sorted(map(jsonform.dumps, mine))

    questions = [
        *(authority.everything, authority.list_entities, authority.review_queue, feed),
        *(authority.episodes, authority.list_corrections),
        lambda: health.describe(authority.store, authority.caller()),
        lambda: authority.episodes(query="vault"),
        lambda: authority.everything(query="vault"),
        *(
            lambda ask=ask, name=name: ask(name)
            for name in ("billing", "atlas", "vault", "strongbox", "ledger")
            for ask in (authority.get_entity, edges, path, lambda it: authority.episodes(entity=it))
        ),
        *(
            lambda ask=ask, each=each: ask(each)
            for each in hidden_ids
            for ask in (
                authority.episodes,
                authority.get_memory,
                lambda it: authority.correct("invalidate", it),
                lambda it: authority.correct("undo", it),
                lambda it: authority.remember("New.", supersedes=it),
            )
        ),
    ]
    for question in questions:
        try:
            yield jsonform.dumps(question())
        except FirsthandError as error:
            yield str(error)


@pytest.mark.parametrize("private", PRIVATE)
def test_anothers_scope_changes_no_answer(authority, other, private):
    owner = {name: value for name, value in private.items() if name != "scope"}
    for each in (authority, other):
        shared = each.relate("billing", "deployed_on", "atlas", "2026-01-01", request_id="1")
        each.relate("ledger", "uses", "atlas", request_id="2")
    authority.repository = other.repository = SHOP
    secret = authority.relate("billing", "deployed_on", "vault", "2026-01-01", **private)
    authority.relate("billing", "deployed_on", "vault 2", "2026-02-01", **private)
    authority.remember("billing deployed_on atlas", subject="billing api", **private)
    authority.correct("add_alias", "vault", alias="strongbox", **owner)
    merged = authority.correct("merge", "vault", other="ledger", **owner)
    request = ReportConflictRequest(first=shared.id, second=secret.id)
    assert authority.call(FeedService.report_conflict, request).linked
    added = authority.add_episodes([span("k", "the vault", scope=private["scope"])], **owner)
    queue.fail(authority.store, queue.next_pending(authority.store), "The vault is shut.")
    hidden = [secret.id, secret.episode, merged.id, *added.ids]
    assert list(answers(authority, hidden)) == list(answers(other, hidden))
    assert authority.memory(secret.id, **owner).conflicts == (shared.id,)


def test_a_replacement_stays_private_and_cannot_close_what_others_read(authority):
    private = authority.remember("Mine.", scope="user")
    assert authority.memory(authority.remember("Still.", supersedes=private.id).id).scope == "user"
    shared = authority.remember("Ours.")
    with pytest.raises(Refused, match="cannot replace"):
        authority.remember("Mine now.", scope="user", supersedes=shared.id)


def test_a_shared_replacement_does_not_name_the_private_memory(authority):
    private = authority.remember("Mine.", scope="user")
    shared = authority.remember("Ours.", scope="global", supersedes=private.id)
    assert shared.superseded == (private.id,)
    assert private.id not in jsonform.dumps(authority.get_memory(shared.id, user="bob"))
