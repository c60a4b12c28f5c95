"""The gate's copy of the store, and the thread that keeps it."""

from firsthand.messages.feed import ChangesResponse, FeedCursor, FeedEpisode
from firsthand.messages.memory import Episode
from firsthand_gate.replica import follower
from firsthand_gate.replica.catalog import Catalog

TALK = "\n".join(f"Agent: Step {n} is done. " + "It went well. " * 40 for n in range(6))


def put(catalog, excerpt, **fields):
    episode = Episode(id="e_1", excerpt=excerpt, **fields)
    catalog.put_episode(FeedEpisode(episode=episode, audience="global"))
    return [catalog.texts[row] for row in catalog.records["e_1"].rows]


def test_an_episode_that_comes_again_takes_room_only_for_what_changed():
    catalog = Catalog()
    first = put(catalog, TALK)
    grown = put(catalog, f"{TALK} Finished.", state="done", summary="Six steps.")
    assert grown == [*first[:-1], f"{first[-1]} Finished.", "Summary: Six steps."]
    assert (len(catalog.texts), catalog.live().sum()) == (len(first) + 2, len(grown))


def test_an_episode_that_grew_by_small_words_alone_shows_them():
    catalog = Catalog()
    put(catalog, "Agent: Is it safe?")
    assert put(catalog, "Agent: Is it safe? It is not.") == ["Agent: Is it safe? It is not."]


def test_following_outlives_an_unexpected_error(monkeypatch):
    monkeypatch.setattr(follower, "RETRY_SECONDS", 0)
    faults = [OSError("Too many open files")]

    class Feed:
        def call(self, _method, _request):
            if faults:
                raise faults.pop()
            return ChangesResponse(cursor=FeedCursor(epoch="one", position=7))

    def apply(_asked, page):
        return follower.Reached(None, page.cursor)

    following = follower.Follower(Feed(), None, apply, lambda _: following.stop())
    following.run()
    assert following.reached.cursor.position == 7
