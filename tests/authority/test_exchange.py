import errno
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from firsthand.errors import BadInput, Exhausted, Refused, Unavailable
from firsthand.messages.common import Repository
from firsthand_authority.transfer import imports
from tests.authority.fixture import Authority, span
from tests.authority.lived_in import answers, fill


@pytest.fixture
def authority(tmp_path):
    with closing(Authority(tmp_path / "home")) as opened:
        yield opened


@pytest.fixture
def other(tmp_path, database):
    """Here it is the importing store that is of each back end."""
    with closing(Authority(tmp_path / "other", database=database)) as opened:
        yield opened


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


@pytest.fixture
def between_writes(other, monkeypatch):
    """Makes an import's transactions as short as can be, and runs a step before each of them."""
    monkeypatch.setattr(imports, "BATCH_BYTES", 1)
    batches = imports._Import._batches

    def install(step):
        def interrupted(self):
            for number, batch in enumerate(batches(self)):
                step(number)
                yield batch

        monkeypatch.setattr(imports._Import, "_batches", interrupted)

    return install


def test_others_read_and_write_during_an_import(authority, other, lines, between_writes):
    written, wanted = [], set(authority.texts(history=True))

    def step(number):
        with ThreadPoolExecutor(1) as elsewhere:
            written.append(f"Meanwhile {number}.")
            elsewhere.submit(other.remember, written[-1]).result(timeout=60)
        other.episodes(limit=100), other.list_entities(), other.review_queue(), other.changes()

    between_writes(step)
    other.imported(lines)
    assert len(written) > len(wanted)
    assert set(other.texts(history=True)) == {*wanted, *written}


def test_an_invalidated_memory_is_not_served_on_its_way_in(authority, other, between_writes):
    authority.correct("invalidate", authority.remember("Wrong.").id)
    authority.remember("Right.")
    other.now, served = authority.now, set()
    between_writes(lambda _: served.update(other.texts()))
    other.imported(authority.exported())
    assert served == {"Right."}


@pytest.mark.sqlite_only
@pytest.mark.parametrize("breaks_at", [1, 10, 18, 24, 28, 32])
def test_an_import_that_broke_off_is_finished_by_another(
    authority, other, lines, between_writes, breaks_at
):
    def step(number):
        if number == breaks_at:
            raise OSError(errno.ENOSPC, "No space left on device")

    between_writes(step)
    with pytest.raises(Exhausted, match="import again"):
        other.imported(lines)
    between_writes(lambda _: None)
    other.imported(lines)
    assert other.exported() == lines
    assert answers(other) == answers(authority)


def test_a_bad_last_record_keeps_out_all_before_it(other, lines, between_writes):
    empty = other.exported()
    belief = next(line for line in lines if '"belief"' in line)
    with pytest.raises(BadInput, match="not before it"):
        other.imported([*lines[:-1], changed(belief, memory="m_missing"), lines[-1]])
    assert other.exported() == empty


def test_a_purge_stops_an_import_that_could_undo_it(other, lines, between_writes):
    leak = other.remember("Never retry.").id
    between_writes(lambda number: number == 1 and other.purge(id=leak))
    with pytest.raises(Unavailable, match="Import again"):
        other.imported(lines)
    between_writes(lambda _: None)
    other.imported(lines)
    assert {"Never retry.", "Round once."} & {*other.texts()} == {"Round once."}


def test_an_entity_keeps_its_name_when_its_first_statement_is_left_out(authority, other):
    leak = "The key is under the mat."
    authority.remember(leak, subject="Front Door")
    authority.remember("It sticks in winter.", subject="front door")
    other.now = authority.now
    other.purge(id=other.remember(leak).id)
    other.imported(authority.exported())
    card = other.get_entity("front door")
    assert (card.name, [each.text for each in card.facts]) == (
        "Front Door",
        ["It sticks in winter."],
    )


def test_a_memory_stays_closed_when_its_successor_is_left_out(authority, other):
    old, leak = authority.remember("The key is lost."), "The key is under the mat."
    authority.correct("replace", old.id, other=authority.remember(leak).id)
    other.now = authority.now
    other.purge(id=other.remember(leak).id)
    other.imported(authority.exported())
    kept = other.memory(old.id)
    assert (kept.valid_to, kept.superseded_by) == (authority.memory(old.id).valid_to, None)
    assert other.remember("The key is lost.", valid_from="2026-01-01").id == old.id
