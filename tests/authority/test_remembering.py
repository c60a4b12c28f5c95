from dataclasses import replace
from datetime import timedelta
from itertools import permutations

import pytest

from firsthand.errors import BadInput, NotFound, Refused
from firsthand.messages.memory import MemoryService, RememberRequest
from tests.authority.fixture import BLOG, SHOP, START, Authority, day


def ranges(memories):
    return sorted(
        (str(it.valid_from.date()), it.valid_to and str(it.valid_to.date()), it.object)
        for it in memories
    )


def test_a_memory_has_a_source_and_both_times(authority):
    stored = authority.remember("Use pg_isready.", kind="fix", valid_from="1 March 2026")
    found = authority.get_memory(stored.id)
    assert (found.memory.kind, found.memory.scope) == ("fix", "global")
    assert (found.memory.valid_from, found.memory.valid_to) == (day("2026-03-01"), None)
    assert found.memory.recorded_at == START + timedelta(seconds=1)
    assert (found.memory.source.episode, found.memory.source.ref) == (stored.episode, "ann@laptop")
    assert [each.excerpt for each in found.episodes] == ["Use pg_isready."]


def test_supersedes_keeps_the_old_one_readable(authority):
    old = authority.remember("The pool holds 10.", valid_from="2026-01-01")
    believed = authority.now.isoformat()
    new = authority.remember("The pool holds 20.", valid_from="2026-03-01", supersedes=old.id)
    assert new.superseded == (old.id,)
    assert authority.memory(old.id).superseded_by == new.id
    assert authority.memory(new.id).supersedes == (old.id,)
    assert authority.texts() == authority.texts(as_of="2026-03-01") == ["The pool holds 20."]
    assert authority.texts(as_of="2026-02-28") == ["The pool holds 10."]
    assert authority.texts(as_of="2025-12-31") == []
    assert authority.texts(as_of="2026-04-01", known_at=believed) == ["The pool holds 10."]
    assert authority.texts(known_at="2026-06-01") == []


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_return_to_an_earlier_object_is_a_new_memory_in_any_order(authority, order):
    moves = [("atlas", "2026-01-01"), ("borg", "2026-02-01"), ("atlas", "2026-03-01")]
    for index in order:
        authority.relate("billing", "deployed_on", *moves[index])
    assert ranges(authority.everything()) == [
        ("2026-01-01", "2026-02-01", "atlas"),
        ("2026-02-01", "2026-03-01", "borg"),
        ("2026-03-01", None, "atlas"),
    ]


def test_an_older_fact_that_arrives_later_says_that_it_has_ended(authority):
    new = authority.relate("billing", "deployed_on", "borg", "2026-03-01")
    old = authority.relate("Billing", "Deployed on", "atlas", "2026-01-01")
    assert old.superseded == ()
    assert old.notes == (f"It holds only until 2026-03-01, when {new.id} takes over.",)


def test_only_an_exclusive_relation_of_the_same_subject_closes(authority):
    authority.relate("billing", "deployed_on", "atlas", "2026-01-01", applies_to="staging")
    authority.relate("billing", "uses", "redis", "2026-01-01")
    authority.relate("search", "deployed_on", "atlas", "2026-01-01")
    authority.relate("billing", "uses", "postgres")
    authority.relate("billing", "deployed_on", "borg", applies_to="production")
    assert len(authority.texts()) == 5


def test_a_repeat_adds_a_source(authority):
    first = authority.remember("Deploys need the VPN.", valid_from="2026-03-01")
    again = authority.remember("deploys need  the VPN", kind="constraint", valid_from="2026-01-01")
    found = authority.get_memory(first.id)
    assert again.id == first.id
    assert [each.episode for each in found.sources] == [again.episode, first.episode]
    assert (found.memory.valid_from, found.memory.kind) == (day("2026-01-01"), "constraint")


def test_notes_with_one_title_and_decisions_of_two_repositories_are_all_kept(authority):
    authority.remember("Backups. They run nightly.")
    authority.remember("Backups. They go to the NAS.")
    for authority.repository in (SHOP, BLOG):
        authority.remember("We use pnpm.", kind="decision")
    assert len(authority.texts()) == 4


def test_a_revert_on_the_same_day_holds(authority):
    last = ""
    for text in ("Cache is on.", "Cache is off.", "Cache is on."):
        last = authority.remember(text, valid_from="2026-03-01", supersedes=last).id
    assert [each.id for each in authority.list_memories().memories] == [last]


def test_restating_what_was_replaced_names_the_replacement(authority):
    new = authority.remember("Cache is off.", supersedes=authority.remember("Cache is on.").id)
    assert new.id in authority.remember("Cache is on.").notes[0]


def test_two_objects_from_one_date_are_a_conflict_until_a_later_fact(authority):
    first = authority.relate("billing", "deployed_on", "atlas", "2026-03-01")
    second = authority.relate("billing", "deployed_on", "borg", "2026-03-01")
    assert (second.conflicts, second.superseded) == ((first.id,), ())
    assert authority.memory(first.id).conflicts == (second.id,)
    assert authority.review_queue().conflict_count == 1
    third = authority.relate("billing", "deployed_on", "cleo")
    assert set(third.superseded) == {first.id, second.id}
    assert authority.review_queue().conflict_count == 0


def test_two_replacements_of_one_memory_are_a_conflict(authority):
    old = authority.remember("The pool holds 10.")
    first = authority.remember("The pool holds 20.", supersedes=old.id)
    assert authority.remember("The pool holds 30.", supersedes=old.id).conflicts == (first.id,)


def test_a_future_fact_takes_over_on_its_day_and_age_retires_nothing(authority):
    authority.relate("billing", "deployed_on", "atlas", "2001-01-01")
    authority.relate("billing", "deployed_on", "borg", "tomorrow")
    assert authority.texts() == ["billing deployed_on atlas"]
    authority.now += timedelta(days=9_000)
    assert authority.texts() == ["billing deployed_on borg"]


def test_a_delayed_write_keeps_its_time_and_arrives_once(authority, tmp_path):
    caller = replace(authority.caller(), sent_at=day("2026-06-01T10:00"))
    request = RememberRequest(text="Late.", request_id="r1", caller=caller)
    first = authority.call(MemoryService.remember, request)
    authority.close()
    restarted = Authority(authority.home, authority.now)
    assert restarted.call(MemoryService.remember, request) == first
    assert restarted.memory(first.id).valid_from == caller.sent_at
    assert restarted.memory(first.id).source_count == 1
    with pytest.raises(Refused, match="already used"):
        restarted.remember("Another.", request_id="r1")
    restarted.close()


@pytest.mark.parametrize("minutes", [-2, 2])
def test_another_machines_clock_does_not_hide_or_refuse_a_write(authority, minutes):
    old = authority.remember("Old.")
    caller = replace(authority.caller(), sent_at=authority.now + timedelta(minutes=minutes))
    request = RememberRequest(text="New.", supersedes=old.id, caller=caller)
    authority.call(MemoryService.remember, request)
    assert authority.texts() == ["New."]


def test_secrets_never_reach_the_disk(authority):
    secret = "ghp_" + "Zq7xK2mW9vB4nT6yH1cR8dL3fJ5gP0sA2eU4"
    fields = dict.fromkeys(("symptom", "applies_to", "subject", "object"), f"with {secret}")
    stored = authority.remember(f"Log in with {secret}.", relation="uses", **fields)
    authority.correct("confirm", stored.id, reason=secret)
    assert authority.memory(stored.id).text == "Log in with [REDACTED]."
    assert "redacted" in stored.notes[0]
    assert secret[4:].lower().encode() not in authority.on_disk().lower()


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"text": " \n\x00"}, BadInput, "empty"),
        ({"text": "x" * 16_001}, BadInput, "limit is 16,000"),
        ({"subject": "x" * 201}, BadInput, "limit is 200"),
        ({"subject": "billing", "relation": "uses"}, BadInput, "all three"),
        ({"valid_from": "03/04/2026"}, BadInput, "ambiguous"),
        ({"valid_from": "soonish"}, BadInput, "Cannot read"),
        ({"supersedes": "m_nothing"}, NotFound, "no memory"),
        ({"scope": "container"}, BadInput, "needs a container"),
    ],
)
def test_bad_input_stores_nothing(authority, fields, error, message):
    with pytest.raises(error, match=message):
        authority.remember(**{"text": "Fine.", **fields})
    assert authority.episodes().total == 0


def test_a_fact_cannot_end_before_it_starts(authority):
    old = authority.remember("Old.", valid_from="2026-03-01")
    with pytest.raises(BadInput, match="end on 2026-02-01, before it starts on 2026-03-01"):
        authority.remember("New.", supersedes=old.id, valid_from="2026-02-01")
    assert authority.texts(history=True) == ["Old."]


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        ("Run git branch -d now.", "Run git branch -D now.", False),
        ("Build with docker build .", "Build with docker build ..", False),
        ("Read $home first.", "Read $HOME first.", False),
        ("The key is userId.", "The key is userID.", False),
        ("Write:\na:\n  b: 1", "Write:\na:\nb: 1", False),
        ("Set the tenant to Prod.", "set the  tenant to prod", True),
        ("Don't edit Cargo.toml.", "DON'T edit Cargo.toml", True),
    ],
)
def test_a_spelling_is_a_repeat_only_in_prose_and_never_as_a_replacement(
    authority, other, first, second, is_repeat
):
    old, again = authority.remember(first), authority.remember(second)
    assert (again.id == old.id) == is_repeat == (f"supersedes={old.id}" in "".join(again.notes))
    old = other.remember(first)
    new = other.remember(second, supersedes=old.id)
    assert (new.superseded, other.texts()) == ((old.id,), [second])
    back = other.correct("replace", new.id, text=first)
    assert other.texts() == [first]
    other.correct("undo", back.id)
    assert other.texts() == [second]
