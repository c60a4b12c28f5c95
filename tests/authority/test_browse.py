import pytest

from firsthand.errors import BadInput
from tests.authority.fixture import BLOG, SHOP, span

OLD, NEW, MINE = "api deployed_on fir", "api deployed_on oak", "I like short commits"
WRONG, SAID = "Tabs are wrong", "User: why is the api slow?"


@pytest.fixture
def stocked(authority):
    authority.repository = SHOP
    authority.relate("api", "deployed_on", "oak", "2026-03-01")
    authority.relate("api", "deployed_on", "fir", "2026-01-01")
    authority.remember(MINE, kind="preference", scope="user")
    authority.remember("Hidden from ann", scope="user", user="bob")
    authority.correct("invalidate", authority.remember(WRONG).id)
    authority.add_episodes([span("k", SAID, repository=BLOG)])
    return authority


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [SAID, WRONG, MINE, OLD, NEW]),
        ({"by_valid_time": True, "oldest_first": True}, [OLD, NEW, SAID, MINE, WRONG]),
        ({"query": "api"}, [SAID, OLD, NEW]),
        ({"kind": "preference"}, [MINE]),
        ({"repository": "blog"}, [SAID]),
        ({"repository": "unknown"}, []),
        ({"author": "laptop"}, [SAID]),
        ({"author": "bob@laptop"}, []),
        ({"written_to": "user"}, [MINE]),
        ({"state": "current"}, [SAID, MINE, NEW]),
        ({"state": "replaced"}, [OLD]),
        ({"state": "invalidated"}, [WRONG]),
        ({"state": "tentative"}, []),
    ],
)
def test_each_filter_narrows_the_list(stocked, filters, expected):
    answer = stocked.browse(**filters)
    texts = [each.memory.text if each.memory else each.episode.excerpt for each in answer.entries]
    assert (texts, answer.total) == (expected, len(expected))
    assert (answer.repositories, answer.authors) == (("blog", "shop"), ("ann@laptop", "laptop"))


def test_an_unknown_kind_is_refused(authority):
    with pytest.raises(BadInput, match="episode"):
        authority.browse(kind="note")


def test_the_log_gives_the_texts_before_and_after(authority):
    loser = authority.relate("api", "deployed_on", "fir", "2026-01-01").id
    winner = authority.relate("api", "deployed_on", "oak", "2026-01-01").id
    authority.correct("undo", authority.correct("settle", winner).id)
    authority.correct("invalidate", loser)
    logged = [(each.before, each.after) for each in authority.list_corrections().corrections]
    assert logged == [((OLD,), ()), ((NEW,), (OLD,)), ((OLD,), (NEW,))]
