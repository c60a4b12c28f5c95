from concurrent.futures import ThreadPoolExecutor

from firsthand.messages.adoption import (
    AdoptedText,
    AdoptionService,
    AdoptTextsRequest,
    ListAdoptedRequest,
)
from tests.authority.fixture import BLOG, SHOP, day, span


def test_the_feed_pages_and_then_has_nothing_new(authority):
    stored = [authority.remember(f"Fact {n}.").id for n in range(3)]
    authority.add_episodes([span("k", "A lead")])
    first = authority.changes(limit=2)
    second = authority.changes(first.cursor, limit=2)
    assert (first.more, second.more) == (True, False)
    assert [each.memory.id for each in first.memories + second.memories] == stored
    assert [each.episode.excerpt for each in second.episodes] == ["A lead"]
    third = authority.changes(second.cursor)
    assert (third.cursor, third.memories, third.episodes) == (second.cursor, (), ())


def test_a_waiting_call_returns_with_the_write(authority):
    cursor = authority.changes().cursor
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(authority.changes, cursor, wait_seconds=250)
        stored = authority.remember("News.")
        assert [each.memory.id for each in waiting.result(60).memories] == [stored.id]


def test_beliefs_give_the_dates_as_they_were_known(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    assert authority.changes().memories[0].beliefs == ()
    new = authority.relate("billing", "deployed_on", "borg", "2026-02-01")
    (record,) = [each for each in authority.changes().memories if each.memory.id == old.id]
    assert [(each.valid_to, each.superseded_by) for each in record.beliefs] == [
        (None, None),
        (day("2026-02-01"), new.id),
    ]


def test_the_snapshot_follows_changes_and_the_repository(authority):
    authority.repository = BLOG
    authority.remember("The blog uses Hugo.", kind="decision")
    authority.remember("Purge the blog's CDN.", kind="fix")
    everywhere = authority.remember("Clear the DNS cache.", kind="fix", everywhere=True)
    authority.repository = SHOP
    fact = authority.remember("The shop has 40 tables.")
    rule = authority.remember("Never drop a column.", kind="constraint")
    assert authority.view().snapshot == (rule.id, fact.id, everywhere.id)
    authority.correct("invalidate", rule.id)
    assert authority.view().snapshot == (fact.id, everywhere.id)
    for n in range(30):
        authority.remember(f"Fact {n}.")
    assert len(authority.view().snapshot) == 12


def test_adopted_rules_have_their_own_room_in_the_snapshot_also_after_a_join(authority):
    authority.repository = SHOP
    facts = [authority.remember(f"Fact {n}.").id for n in range(12)]
    texts = [
        AdoptedText(
            episode=span(f"{kind}{n}", f"{kind} {n}.", kind=kind, repository=SHOP),
            text=f"{kind} {n}.",
        )
        for kind in ("rule", "adr")
        for n in range(10)
    ]
    authority.call(AdoptionService.adopt_texts, AdoptTextsRequest(texts=tuple(texts)))
    snapshot = authority.view().snapshot
    kinds = [authority.memory(each).source.kind for each in snapshot]
    assert (set(snapshot[:12]), kinds[12:]) == (set(facts), ["rule"] * 8 + ["adr"] * 4)
    listed = authority.call(AdoptionService.list_adopted, ListAdoptedRequest())
    assert len(listed.conversations) == len(texts)
    shop, authority.repository = authority.get_repository().repository.id, BLOG
    assert authority.view().snapshot == ()
    authority.remember("The blog uses Hugo.")
    authority.correct("join", shop)
    assert set(authority.view().snapshot[12:]) == set(snapshot[12:])


def test_a_memory_can_be_widened_and_its_successor_holds_as_widely(authority):
    authority.repository = SHOP
    first = authority.remember("Commits are signed with GPG.")
    assert authority.changes().memories[0].repository
    assert authority.remember("Commits are signed with GPG.", everywhere=True).id == first.id
    authority.remember("Commits are signed with SSH keys.", supersedes=first.id)
    assert [each.repository for each in authority.changes().memories] == ["", ""]


def test_the_feed_still_gives_an_older_gate_the_view(authority):
    authority.relate("billing", "deployed_on", "atlas")
    assert authority.changes(query="billing").view == authority.view(query="billing")
