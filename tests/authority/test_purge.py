import shutil
from contextlib import closing
from pathlib import Path

import pytest

from firsthand.errors import BadInput, NotFound, Refused
from firsthand_authority.extraction.queue import Fact, Named
from firsthand_authority.storage.store import STILL_READ
from firsthand_authority.write import purge
from tests.authority.fixture import BLOG, SHOP, Authority, day, span

SECRET = "zebrafjord"
LEAK = Fact(text=f"The door opens to {SECRET}.", quote=SECRET, entities=[Named(SECRET)])
TALK = span("k", f"Say {SECRET} at the door. The bell is broken.", repository=SHOP)


def on_disk(authority):
    return SECRET.encode() in authority.on_disk().lower()


@pytest.fixture
def leaked(authority):
    authority.repository = BLOG
    authority.remember("Unrelated.", subject="door")
    clean = authority.backup().path
    authority.add_episodes([TALK])
    memory, _ = authority.extract(LEAK, Fact(text="The bell is broken.", quote=TALK.excerpt)).stored
    authority.correct("undo", authority.correct("invalidate", memory, reason=SECRET).id)
    authority.correct("add_alias", SECRET, alias=f"{SECRET} phrase")
    assert on_disk(authority)
    return memory, clean


@pytest.mark.parametrize("by", ["id", "conversation", "repository", "containing"])
def test_a_purge_leaves_no_trace_and_nothing_revives_it(authority, leaked, by):
    memory, _clean = leaked
    dirty, export, before = authority.backup().path, authority.exported(), authority.changes()
    target = {"id": memory, "conversation": "talk", "repository": SHOP, "containing": SECRET}[by]
    done = authority.purge(**{by: target})
    assert not on_disk(authority)
    assert (done.backups, done.originals) == ((dirty,), ("laptop:/logs/talk.jsonl",))
    survivors = ["The bell is broken."] if by in ("id", "containing") else []
    assert authority.texts(history=True) == [*survivors, "Unrelated."]
    assert authority.changes(before.cursor).cursor.epoch != before.cursor.epoch
    assert authority.add_episodes([TALK, span("new key", TALK.excerpt)]).suppressed == 2
    authority.imported(export)
    assert not on_disk(authority)
    assert authority.check_store().problems == ()
    authority.add_episodes([span("other", f"Again {SECRET}", conversation="another")])
    assert authority.extract(LEAK).stored == ()


def test_a_manual_memory_goes_with_its_repeats_and_its_retry(authority):
    fields = {"symptom": SECRET, "subject": SECRET, "request_id": "r"}
    stored = authority.remember(f"It is {SECRET}.", **fields)
    authority.remember(f"it is {SECRET}")
    export = authority.exported()
    assert authority.purge(id=stored.id, dry_run=True).episodes == 2
    assert on_disk(authority)
    authority.purge(id=stored.id)
    with pytest.raises(Refused, match="purged"):
        authority.remember(f"It is {SECRET}.", **fields)
    authority.imported(export)
    assert (on_disk(authority), authority.episodes().total) == (False, 0)


def test_a_text_is_purged_from_the_names_of_entities_too(authority):
    authority.remember("Ask at the door.", about=[f"entity:The {SECRET.title()}"])
    assert authority.purge(containing=SECRET.title()).memories == 1
    assert not on_disk(authority)


def test_what_a_purged_memory_replaced_stays_replaced(authority):
    old = authority.relate("billing", "deployed_on", "atlas", "2026-01-01")
    authority.purge(id=authority.relate("billing", "deployed_on", SECRET, "2026-02-01").id)
    kept = authority.memory(old.id)
    assert (kept.valid_to, kept.superseded_by) == (day("2026-02-01"), None)
    assert (authority.get_entity("billing").facts, on_disk(authority)) == ((), False)


def test_a_memory_with_another_source_outlives_a_conversation(authority):
    for name in ("first", "second"):
        authority.add_episodes([span(name, f"{name}: it rains", conversation=name)])
        authority.extract(Fact(text="It rains.", quote="rains", subject="weather"))
    authority.purge(conversation="first")
    (memory,) = authority.get_entity("weather").facts
    assert (memory.text, memory.source_count) == ("It rains.", 1)


def test_a_purged_conversation_may_go_on(authority, leaked):
    authority.purge(conversation="talk")
    earlier, later = span("e", "Before"), span("l", "After", occurred_at=None)
    assert [bool(each) for each in authority.add_episodes([earlier, later]).ids] == [False, True]


@pytest.mark.sqlite_only
def test_a_purge_that_a_crash_cut_short_is_finished_at_the_next_start(
    authority, leaked, monkeypatch, tmp_path
):
    with monkeypatch.context() as patch:
        patch.setattr(authority.store, "scrub", lambda: STILL_READ)
        assert "Traces may remain" in authority.purge(id=leaked[0]).notes[0]
    with closing(Authority(shutil.copytree(authority.home, tmp_path / "crashed"))) as restarted:
        assert on_disk(restarted)
        purge.finish(restarted.store)
        assert not on_disk(restarted)


def test_a_purge_names_exactly_one_thing_that_exists(authority):
    for fields in ({}, {"id": "a", "conversation": "b"}, {"containing": "the"}):
        with pytest.raises(BadInput):
            authority.purge(**fields)
    with pytest.raises(NotFound):
        authority.purge(id="m_nothing")


def test_a_text_of_several_lines_takes_only_what_holds_it_whole(authority):
    authority.remember(f"It was:\nkind: Secret\ndb: {SECRET}")
    authority.remember("Its kind: Secret", symptom=f"\ndb: {SECRET}")
    assert authority.purge(containing=f"kind: Secret\r\ndb: {SECRET}\r\n").memories == 1
    assert authority.purge(containing=f"Secretdb: {SECRET}").memories == 0
    assert authority.texts() == ["Its kind: Secret"]


def test_another_letter_case_is_named_and_goes_only_when_asked(authority):
    authority.remember("Typed so.", subject=SECRET.upper())
    alike = authority.remember("Typed otherwise.", subject=SECRET)
    reason = authority.correct("confirm", authority.remember("Sound.").id, reason=SECRET.title()).id
    done = authority.purge(containing=SECRET.upper())
    assert (done.memories, set(done.other_case)) == (1, {alike.id, reason})
    assert [each.id for each in authority.get_entity(SECRET).facts] == [alike.id]
    done = authority.purge(containing=SECRET.upper(), ignore_case=True)
    assert (done.memories, done.other_records, on_disk(authority)) == (1, 1, False)


def test_a_memory_goes_without_the_one_that_differs_in_a_flag(authority):
    authority.remember("Run git branch -d.")
    authority.purge(id=authority.remember("Run git branch -D.").id)
    assert authority.texts() == ["Run git branch -d."]


def test_what_a_killed_backup_or_restore_left_goes_too(authority, tmp_path):
    stored = authority.remember(f"It is {SECRET}.")
    made = Path(authority.backup(str(tmp_path / "copy.sqlite3")).path)
    shutil.copy(made, authority.store.folder / ".restore.partial")
    half = made.rename(made.with_name(f".{made.name}.partial"))
    authority.purge(id=stored.id)
    assert not (half.exists() or on_disk(authority))
