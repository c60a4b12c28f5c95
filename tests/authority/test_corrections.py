import pytest

from firsthand.errors import BadInput, NotFound, Refused
from firsthand.messages.feed import FeedService, ReportConflictRequest
from firsthand_authority.extraction.queue import Fact
from tests.authority.fixture import day, span


def report(authority, first, second):
    request = ReportConflictRequest(first=first.id, second=second.id, reason="They disagree.")
    return authority.call(FeedService.report_conflict, request).linked


def test_the_log_says_who_when_and_why(authority):
    stored = authority.remember("Misread.")
    made = authority.correct("invalidate", stored.id, reason="It was the other host.")
    assert (authority.texts(), authority.memory(stored.id).invalidated) == ([], True)
    undone = authority.correct("undo", stored.id)
    assert authority.texts() == ["Misread."]
    assert authority.texts(known_at=made.correction.made_at.isoformat()) == []
    later, first = authority.list_corrections(stored.id).corrections
    assert (first.user, first.machine, first.reason) == ("ann", "laptop", "It was the other host.")
    assert (first.undone_by, later.id, later.action) == (undone.id, undone.id, "undo")
    for again in (made.id, undone.id):
        with pytest.raises(Refused):
            authority.correct("undo", again)


def test_a_retried_correction_is_made_once(authority):
    stored = authority.remember("Old.")
    answers = [authority.correct("replace", stored.id, text="New.", request_id="r") for _ in "12"]
    assert answers[0] == answers[1]
    assert authority.list_corrections().total == 1


def test_invalidating_a_successor_reopens_or_passes_on(authority):
    first = authority.remember("One.", valid_from="2026-01-01")
    second = authority.remember("Two.", valid_from="2026-02-01", supersedes=first.id)
    third = authority.remember("Three.", valid_from="2026-03-01", supersedes=second.id)
    authority.correct("invalidate", second.id)
    assert authority.memory(first.id).superseded_by == third.id
    authority.correct("invalidate", third.id)
    assert authority.texts() == ["One."]


def test_replace_keeps_the_kind_and_the_relation(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01", kind="decision")
    done = authority.correct("replace", old.id, text="Moved to borg.", object="borg")
    new, closed = done.memories
    assert (new.kind, new.subject, new.relation) == ("decision", "billing", "deployed_on")
    assert (closed.id, closed.superseded_by) == (old.id, new.id)
    authority.correct("undo", done.id)
    assert authority.texts() == ["billing deployed_on atlas"]


def test_replace_with_a_stored_memory(authority):
    old = authority.remember("Old.", valid_from="2026-01-01")
    new = authority.remember("New.", valid_from="2026-02-01")
    (closed,) = authority.correct("replace", old.id, other=new.id).memories
    assert (closed.valid_to, closed.superseded_by) == (day("2026-02-01"), new.id)


def test_redate_moves_the_neighbours_and_the_repeats(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    new = authority.relate("billing", "deployed_on", "borg", "2026-03-01")
    authority.relate("billing", "deployed_on", "borg")
    authority.correct("redate", new.id, valid_from="2026-02-01", valid_to="2026-04-01")
    assert authority.memory(old.id).valid_to == day("2026-02-01")
    assert authority.texts() == []
    authority.correct("redate", new.id, valid_to="open")
    assert authority.texts() == ["billing deployed_on borg"]


def test_redate_refuses_an_end_before_a_start(authority):
    old = authority.remember("Old.", valid_from="2026-02-01")
    new = authority.remember("New.", valid_from="2026-03-01", supersedes=old.id)
    for memory, dates in (
        (old, {"valid_to": "2026-01-01"}),
        (old, {"valid_from": "2026-04-01"}),
        (new, {"valid_from": "2026-01-01"}),
    ):
        with pytest.raises(BadInput, match="before it starts"):
            authority.correct("redate", memory.id, **dates)


def test_marking_a_relation_exclusive_repairs_its_history(authority):
    for team, date in (("red", "2026-03-01"), ("blue", "2026-01-01"), ("green", "2026-02-01")):
        authority.relate("billing", "owned_by", team, date)
    marked = authority.correct("mark_exclusive", "owned by")
    assert (marked.changed, authority.texts()) == (2, ["billing owned_by red"])
    assert authority.texts(as_of="2026-02-15") == ["billing owned_by green"]
    authority.correct("undo", "owned_by")
    assert len(authority.texts()) == 3


def test_settling_keeps_the_loser_readable(authority):
    loser = authority.relate("billing", "deployed_on", "atlas", "2026-03-01")
    winner = authority.relate("billing", "deployed_on", "borg", "2026-03-01")
    settled = authority.correct("settle", winner.id)
    assert authority.memory(loser.id).superseded_by == winner.id
    assert authority.memory(winner.id).conflicts == ()
    assert authority.texts(as_of="2026-03-01") == ["billing deployed_on borg"]
    authority.correct("undo", settled.id)
    assert authority.memory(winner.id).conflicts == (loser.id,)


def test_the_loser_holds_again_if_the_winner_proves_wrong(authority):
    loser, winner = authority.remember("Retries are safe."), authority.remember("Never retry.")
    authority.correct("settle", winner.id, other=loser.id)
    authority.correct("invalidate", winner.id)
    assert authority.texts() == ["Retries are safe."]


@pytest.mark.parametrize(("action", "left"), [("settle", 1), ("keep_both", 2)])
def test_a_reported_conflict_stays_settled(authority, action, left):
    first, second = authority.remember("Retries are safe."), authority.remember("Never retry.")
    assert report(authority, first, second)
    assert len(authority.texts()) == 2
    assert authority.review_queue().conflicts[0].reason == "They disagree."
    authority.correct(action, second.id)
    assert not report(authority, second, first)
    assert (len(authority.texts()), authority.review_queue().conflict_count) == (left, 0)


def test_a_tentative_fact_closes_nothing_until_it_is_confirmed(authority):
    authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    authority.add_episodes([span("k", "maybe borg, for now")])
    relation = {"subject": "billing", "relation": "deployed_on", "object": "borg"}
    guess = Fact(text="Maybe borg.", quote="maybe borg", tentative=True, **relation)
    (stored,) = authority.extract(guess).stored
    assert (authority.memory(stored).tentative, len(authority.texts())) == (True, 2)
    authority.correct("confirm", stored)
    assert authority.texts() == ["Maybe borg."]


@pytest.mark.parametrize(
    ("action", "fields", "error"),
    [
        ("", {}, BadInput),
        ("invalidate", {"id": ""}, BadInput),
        ("invalidate", {"id": "m_nothing"}, NotFound),
        ("replace", {}, BadInput),
        ("redate", {}, BadInput),
        ("settle", {}, Refused),
        ("undo", {}, NotFound),
        ("mark_exclusive", {}, BadInput),
        ("mark_exclusive", {"id": "status"}, Refused),
        ("merge", {"id": "billing", "other": "Billing"}, Refused),
        ("merge", {"id": "billing", "other": "nobody"}, NotFound),
        ("split", {"id": "billing", "alias": "ledger"}, BadInput),
        ("add_alias", {"id": "billing", "alias": "42"}, BadInput),
        ("remove_alias", {"id": "billing", "alias": "ledger"}, NotFound),
    ],
)
def test_a_refused_correction_leaves_no_trace(authority, action, fields, error):
    stored = authority.remember("About billing.", subject="billing")
    before = authority.exported()
    with pytest.raises(error):
        authority.correct(action, **{"id": stored.id, **fields})
    assert authority.exported() == before


def test_a_replacement_without_an_object_stays_on_its_timeline(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    new = authority.correct("replace", old.id, text="Billing moved to borg.").memories[0]
    assert (new.subject, new.relation, new.object) == ("billing", "deployed_on", "")
    assert authority.relate("billing", "deployed_on", "atlas").superseded == (new.id,)


@pytest.mark.parametrize("object_", ["", "cleo", "borg"])
@pytest.mark.parametrize("ended_by", ["relation", "supersedes"])
def test_replacing_a_fact_that_has_ended_corrects_that_period(authority, ended_by, object_):
    relation = "deployed_on" if ended_by == "relation" else "uses"
    old = authority.relate("billing", relation, "atlas", "2026-01-01")
    authority.relate("billing", relation, "atlas", "2026-02-01")
    named = {"supersedes": old.id} if ended_by == "supersedes" else {}
    current = authority.relate("billing", relation, "borg", "2026-03-01", **named)
    before = authority.everything()
    done = authority.correct("replace", old.id, text="It was elsewhere.", object=object_)
    new = done.memories[0]
    assert (new.valid_from, new.valid_to) == (day("2026-01-01"), day("2026-03-01"))
    assert (new.superseded_by, authority.memory(old.id).superseded_by) == (current.id, new.id)
    assert authority.texts(as_of="2026-02-15") == ["It was elsewhere."]
    assert authority.texts() == [f"billing {relation} borg"]
    assert authority.review_queue().conflict_count == 0
    with pytest.raises(Refused, match=f"Replace {new.id} instead"):
        authority.correct("replace", old.id, text="Again.")
    authority.correct("undo", done.id)
    assert tuple(each for each in authority.everything() if not each.invalidated) == before


def test_part_of_an_ended_period_can_be_replaced_and_its_end_still_moves(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    current = authority.relate("billing", "deployed_on", "borg", "2026-03-01")
    authority.correct("replace", old.id, text="On cleo.", object="cleo", valid_from="2026-02-01")
    authority.correct("redate", current.id, valid_from="2026-04-01")
    assert [authority.texts(as_of=f"2026-0{month}-15") for month in (1, 3, 4)] == [
        ["billing deployed_on atlas"],
        ["On cleo."],
        ["billing deployed_on borg"],
    ]
