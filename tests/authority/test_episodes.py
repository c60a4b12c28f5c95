import pytest

from firsthand.errors import BadInput
from firsthand_authority import health
from firsthand_authority.extraction import queue
from firsthand_authority.extraction.queue import Fact
from tests.authority.fixture import SHOP, day, span


def excerpts(authority, **selection):
    return sorted(each.excerpt for each in authority.episodes(**selection).episodes)


def test_a_span_is_stored_once_and_may_grow_move_or_fork(authority):
    first = authority.add_episodes([span("k", "User: why?", repository=SHOP)])
    grown = authority.add_episodes([span("k", "User: why? Agent: DNS.", repository=SHOP)])
    again = authority.add_episodes(
        [span("k", "User: why?"), span("k", "User: why? Agent: DNS.", ref="laptop:/moved:1-9")]
    )
    assert (first.added, grown.extended, again.unchanged) == (1, 1, 2)
    (episode,) = authority.episodes(query="dns").episodes
    assert (episode.id, episode.ref, episode.state) == (
        first.ids[0],
        "laptop:/moved:1-9",
        "pending",
    )
    assert (episode.repository, episode.occurred_at) == ("shop", day("2026-05-01"))
    assert authority.add_episodes([span("k", "User: why? Agent: TLS.")]).added == 1
    assert authority.episodes().total == 2


def test_an_edited_seed_section_outdates_its_earlier_text(authority):
    for text in ("Use tabs. Always.", "Use tabs.", "Use tabs. Always."):
        authority.add_episodes([span("k", text, kind="seed")])
        assert excerpts(authority) == [text]


def test_a_bad_batch_stores_nothing(authority):
    for bad in ([span("", "x")], [span("b", "x" * 64_001)], [span("b", "x")] * 1_000):
        with pytest.raises(BadInput):
            authority.add_episodes([span("a", "Fine."), *bad])
    assert excerpts(authority) == []


@pytest.mark.parametrize(
    "query", ["don't", "multi-agent", "status: done", '"runs" (NEAR', "数据库", "连接池", "retry*"]
)
def test_queries_are_text(authority, query):
    text = "We don't retry multi-agent runs near status: done. 数据库的连接池满了"
    authority.add_episodes([span("a", text), span("b", "Unrelated 数字.")])
    authority.remember(text)
    assert excerpts(authority, query=query) == [text, text]
    assert authority.texts(query=query) == [text]


def test_a_query_without_words_finds_nothing(authority):
    authority.remember("Something.")
    assert excerpts(authority, query='-- "') == []


def test_a_search_shows_what_became_of_each_memory(authority):
    old = authority.remember("The pool holds 10.", valid_from="2026-01-01")
    new = authority.remember("The pool holds 20.", valid_from="2026-03-01", supersedes=old.id)
    assert {it.superseded_by for it in authority.episodes(query="pool").memories} == {None, new.id}
    then = authority.episodes(query="pool", as_of="2026-02-01")
    assert ([it.id for it in then.memories], then.total) == ([old.id], 1)


def test_lists_are_paged(authority):
    authority.add_episodes([span(str(n), f"Turn {n}") for n in range(25)])
    pages = [authority.episodes(query="turn", page=n) for n in (1, 2, 3)]
    assert [(page.total, page.next_page) for page in pages] == [(25, 2), (25, 3), (25, None)]
    assert len({each.id for page in pages for each in page.episodes}) == 25


def test_extraction_stores_what_it_can_and_dates_it_by_the_episode(authority):
    known = authority.remember("The pgbouncer pool holds 10.", valid_from="2026-01-01")
    authority.remember("The pgbouncer pool is mine.", scope="user")
    (episode,) = authority.add_episodes([span("k", "We raised the pgbouncer pool\nto 20.")]).ids
    pending = queue.next_pending(authority.store)
    assert [each.id for each in queue.related(authority.store, pending)] == [known.id]
    outcome = authority.extract(
        Fact(text="Invented.", quote="never said"),
        Fact(text="Backwards.", quote="We raised", valid_to=day("2026-01-01")),
        Fact(text="It holds 20.", quote="pool to 20", confidence=0.7, supersedes=known.id),
        summary="A larger limit.",
    )
    opened = authority.episodes(episode)
    (learned,) = opened.memories
    assert (outcome.stored, len(outcome.dropped)) == ((learned.id,), 2)
    assert (learned.valid_from, learned.supersedes) == (day("2026-05-01"), (known.id,))
    assert (learned.confidence, learned.source.quote) == (0.7, "pool to 20")
    assert (opened.episodes[0].state, opened.episodes[0].summary) == ("done", "A larger limit.")
    assert authority.episodes(query="larger").total == 1
    assert queue.next_pending(authority.store) is None


def test_an_older_conversation_cannot_close_a_newer_fact(authority):
    newer = authority.remember("The pool holds 20.", valid_from="2026-06-01")
    authority.add_episodes([span("k", "the pool holds 10")])
    authority.extract(Fact(text="The pool holds 10.", quote="holds 10", supersedes=newer.id))
    assert authority.memory(newer.id).valid_to is None


def test_an_episode_that_grew_meanwhile_stays_pending(authority):
    authority.add_episodes([span("k", "Start")])
    pending = queue.next_pending(authority.store)
    authority.add_episodes([span("k", "Start and end")])
    queue.complete(authority.store, pending, "", [Fact(text="Early.", quote="Start")])
    assert queue.next_pending(authority.store).excerpt == "Start and end"


def test_a_failed_episode_stays_searchable_and_can_be_retried(authority):
    authority.add_episodes([span("k", "Still here")])
    queue.fail(authority.store, queue.next_pending(authority.store), "The reply was empty.")
    assert excerpts(authority, query="here") == ["Still here"]
    assert "The reply was empty" in health.describe(authority.store, authority.caller()).detail
    assert authority.review_queue().failed[0].cause == "The reply was empty."
    authority.correct("retry", "all")
    assert queue.next_pending(authority.store).attempts == 1


def test_ingesting_again_revives_nothing_that_was_invalidated(authority):
    fact = Fact(text="It is Redis.", quote="Redis")
    (episode,) = authority.add_episodes([span("a", "Redis")]).ids
    authority.extract(fact)
    made = authority.correct("invalidate", episode)
    again = authority.add_episodes([span("a", "Redis, and more"), span("b", "Redis again")])
    assert (again.suppressed, again.added) == (1, 1)
    assert (authority.extract(fact).stored, authority.texts()) == ((), [])
    authority.correct("undo", made.id)
    assert (authority.texts(), len(excerpts(authority))) == (["It is Redis."], 2)
