"""What was recalled and given is counted, and marks on answers become a set for `eval`."""

from types import SimpleNamespace

import pytest

from firsthand.messages.recall import Verdict
from firsthand_gateway.usage import marks
from tests.harness import commit, installed

POOL = "The export worker needs a connection pool of twenty."
FONTS = "Invoices embed the Inter font."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with installed(tmp_path_factory.mktemp("home")) as installation:
        installation.configure('[gate]\nembedder = ""')
        yield installation


@pytest.fixture
def shop(site, tmp_path):
    """A repository of its own, with two memories."""
    commit(tmp_path, {"a.txt": str(tmp_path)})
    client = site.client(tmp_path)
    pool, fonts = (client.remember(text, scope="container").id for text in (POOL, FONTS))
    return SimpleNamespace(
        client=client,
        pool=pool,
        fonts=fonts,
        json=lambda *words: site.json(*words, cwd=tmp_path),
        text=lambda *words: site.text(*words, cwd=tmp_path),
        error=lambda *words: site.error(*words, cwd=tmp_path),
    )


def on_disk(site, text):
    files = (path for path in site.home.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


def test_stats_say_what_was_used_and_what_never_is(shop):
    shop.client.recall("export worker connection pool")
    shop.client.correct("confirm", shop.pool)
    stats = shop.json("stats")
    assert [(each["id"], each["lead"]) for each in stats["used"]] == [(shop.pool, 1)]
    assert [each["id"] for each in stats["never_used"]] == [shop.fonts]
    assert [stats[name] for name in ("recalled", "given", "confirmed", "corrected")] == [1, 0, 1, 0]

    orientation = shop.client.context()
    shop.client.correct("invalidate", shop.fonts)
    stats = shop.json("stats")
    assert (stats["given"], stats["corrected"]) == (len(orientation.memories), 1) == (2, 1)
    assert f"{shop.pool} (1 lead, 1 given) {POOL}" in shop.text("stats")
    assert shop.json("stats", "--since", "2999-01-01")["used"] == []


def test_a_query_is_kept_only_with_a_mark_and_goes_with_it(site, shop):
    shop.client.recall("quokka <private>wombat</private> password=hunter2x9Q")
    assert on_disk(site, "quokka") == []
    mark = shop.client.correct("helpful", "last").id
    assert on_disk(site, "quokka") == ["marks.jsonl"]
    assert on_disk(site, "wombat") == on_disk(site, "hunter2x9Q") == []
    assert shop.client.correct("wrong", "last").id == mark
    assert [shop.json("stats")[name] for name in ("helpful", "wrong")] == [0, 1]
    shop.client.correct("undo", mark)
    assert on_disk(site, "quokka") == []
    assert "no mark" in shop.error("correct", "undo", mark)

    shop.client.correct("helpful", "last")
    shop.text("purge", "--containing", "quokka", "--yes")
    assert on_disk(site, "quokka") == []


def test_marks_are_scored_as_of_when_they_were_made(shop):
    assert "correct helpful ID" in shop.error("eval", "--marks")
    assert "no such `recall`" in shop.error("correct", "helpful", "last")
    assert "m_aaaaaaaaaaaa" in shop.error("correct", "wrong", "m_aaaaaaaaaaaa")
    assert "cannot score" in shop.text("correct", "helpful", shop.fonts)

    shop.client.recall("export worker connection pool")
    shop.client.correct("helpful", shop.pool)
    assert shop.client.recall("zeppelin").verdict is Verdict.MISS
    shop.client.correct("helpful", "last")
    shop.client.recall("typeface")
    shop.client.correct("wrong", "last", other=shop.fonts)
    shop.client.correct("replace", shop.pool, text="Forty are needed now.")

    scored = shop.json("eval", "--marks")
    (gate,) = (it for it in scored["scores"] if (it["system"], it["category"]) == ("gate", "all"))
    assert (gate["queries"], gate["answerable"], gate["returned"]) == (3, 2, 1)
    assert [(it["query"], it["answer"]) for it in scored["faults"]] == [("typeface", shop.fonts)]
    shop.client.correct("invalidate", shop.fonts)
    assert shop.json("eval", "--marks")["faults"] == []


@pytest.mark.parametrize(
    ("mark", "verdict", "answers"),
    [("wrong", "STRONG", [""]), ("wrong", "WEAK", []), ("helpful", "WEAK", ["m_1"])],
)
def test_a_wrong_lead_does_not_say_that_nothing_answers(mark, verdict, answers):
    made = marks.Mark(
        id="k", mark=mark, memory="m_1", query="q", verdict=verdict, made_at="", repository=[]
    )
    assert [each.answer for each in marks.trials([made])] == answers
