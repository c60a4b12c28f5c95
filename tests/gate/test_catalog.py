"""The gate's copy of the store, and the thread that keeps it."""

import threading

from firsthand.errors import Unavailable
from firsthand.messages.feed import (
    ChangesResponse,
    FeedCursor,
    FeedEpisode,
    ViewRequest,
    ViewResponse,
    ViewService,
)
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


def test_a_waiting_reader_has_a_failed_step_tried_again_at_once(monkeypatch):
    monkeypatch.setattr(follower, "RETRY_SECONDS", 600)
    head = FeedCursor(epoch="one", position=7)
    faults = [Unavailable("The database is starting.", "Wait.")] * 3

    class Authority:
        def call(self, method, _request):
            if method is ViewService.view:
                return ViewResponse(head=head)
            if faults:
                raise faults.pop()
            return ChangesResponse(cursor=head)

    def apply(_asked, page):
        return follower.Reached("copy", page.cursor)

    following = follower.Follower(Authority(), None, apply, lambda _: following.stop())
    threading.Thread(target=following.run, daemon=True).start()
    copy, _, unread = following.catch_up(Authority(), ViewRequest(), 60)
    assert (copy, unread) == ("copy", 0)
