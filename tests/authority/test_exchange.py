import json

import pytest

from firsthand.errors import BadInput, Refused
from firsthand.messages.common import Repository
from tests.authority.fixture import span
from tests.authority.lived_in import answers, fill


@pytest.fixture
def lines(authority, other):
    fill(authority)
    other.now, other.repository = authority.now, authority.repository
    return authority.exported()


def test_an_import_into_an_empty_home_gives_the_same_answers(authority, other, lines):
    other.imported(lines)
    assert answers(other) == answers(authority)
    assert other.exported() == lines


def test_importing_twice_changes_nothing(other, lines):
    other.imported(lines)
    cursor = other.changes().cursor
    assert other.imported(lines).added == {}
    assert (other.exported(), other.changes().cursor) == (lines, cursor)


def test_a_merge_keeps_both_stores_and_joins_their_histories(authority, other, lines):
    other.repository = Repository(aliases=("root:aaa",), name="shop")
    other.remember("Only here.", scope="container")
    other.remember("Never retry.", kind="constraint")
    later = other.relate("ledger", "deployed_on", "cleo", "2026-04-01")
    expected = sorted({*authority.texts(history=True), *other.texts(history=True)})
    other.imported(lines)
    assert other.texts(history=True) == expected
    assert other.texts(entity="billing") == ["billing owned_by blue", "ledger deployed_on cleo"]
    assert len(other.memory(later.id).supersedes) == 1


def test_a_later_export_brings_its_corrections_and_growth(authority, other, lines):
    other.imported(lines)
    authority.correct("undo", "owned_by")
    authority.correct("invalidate", authority.episodes(query="part a").episodes[0].id)
    authority.add_episodes([span("c", "Talk of the pool, part c, and on")])
    other.now = authority.now
    other.imported(authority.exported())
    assert other.everything() == authority.everything()
    assert other.episodes(limit=100) == authority.episodes(limit=100)


def changed(line, **fields):
    return json.dumps({**json.loads(line), **fields})


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line[:40],
        lambda line: "[1, 2]",
        lambda line: "[" * 100_000,
        lambda line: '{"record": "statement"}',
        lambda line: changed(line, record="poem"),
        lambda line: changed(line, colour="red"),
        lambda line: changed(line, kind="rumour"),
        lambda line: changed(line, text=7),
        lambda line: changed(line, text="\ud800"),
        lambda line: changed(line, confidence=float("nan")),
        lambda line: changed(line, valid_from="March"),
        lambda line: changed(line, valid_to="2001-01-01T00:00:00Z"),
        lambda line: changed(line, audience="everyone"),
        lambda line: changed(line, episode="e_missing"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_applied(authority, other, spoil):
    authority.remember("First.")
    authority.remember("Second.")
    lines, empty = authority.exported(), other.exported()
    lines[4] = spoil(lines[4])
    with pytest.raises(BadInput, match=r"^Line 5 "):
        other.imported(lines)
    assert other.exported() == empty


def test_an_export_that_is_cut_short_or_newer_is_refused(other, lines):
    for cut in ([], lines[:-1], lines[1:]):
        with pytest.raises(BadInput, match="Line"):
            other.imported(cut)
    with pytest.raises(Refused, match="newer release"):
        other.imported([changed(lines[0], format=99, novelty=1), *lines[1:]])
    assert other.texts() == []
