"""What a team sees, what stays one member's, and how things pass from one to the other."""

from contextlib import closing
from dataclasses import replace

import pytest

from firsthand.errors import Denied, NotFound, Refused, Unauthenticated
from firsthand.messages.common import Caller
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand.messages.store import ExportRequest, PurgeRequest
from firsthand.messages.team import ReadAuditRequest, TeamService
from firsthand_authority.extraction.queue import Fact
from tests.authority.fixture import BLOG, SHOP, Authority, span

TALK = span("one", "We tried the heronry cache, and it failed.")


def excerpts(reader, query="heronry"):
    return [each.excerpt for each in reader.episodes(query=query).episodes]


def purge_own(holder, **fields):
    return holder.call(TeamService.purge_own, PurgeRequest(**fields))


def test_setup_shows_the_team_only_what_was_remembered_globally(team):
    owner = team.owner
    owner.remember("Deploys are on Tuesdays.")
    owner.remember("The audit is in May.", scope="container", container="legal")
    owner.add_episodes([TALK])
    owner.extract(
        Fact(text="The heronry cache fails.", quote="heronry cache", subject="heronry cache")
    )
    outlook = team.found(dry_run=True)
    assert (outlook.latest, outlook.containers) == (("Deploys are on Tuesdays.",), ("legal",))
    assert (outlook.private_episodes, outlook.private_memories) == (1, 1)
    assert team.found() == outlook

    bob = team.add("bob", "admin")
    # As a laptop does when it finds the store changed.
    assert owner.add_episodes([replace(TALK, scope="global")]).unchanged == 1
    assert bob.texts(container="legal") == {"Deploys are on Tuesdays."}
    assert not excerpts(bob)
    assert not bob.list_entities().entities
    assert len(owner.texts(container="legal")) == 3

    team.change(TeamService.open_container, container="legal")
    team.further("ann").share(transcripts=True)
    assert bob.texts(container="legal") == set(owner.texts(container="legal"))
    assert excerpts(bob) == [TALK.excerpt]


def test_every_write_names_its_member_whatever_the_request_says(team):
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    stored = bob.remember("Deploys are on Tuesdays.", user="cyd").id
    source = cyd.get_memory(stored).memory.source
    assert (source.member, source.ref) == ("bob", "bob@a program")
    assert cyd.correct("confirm", stored, user="bob").correction.user == "cyd"
    bob.remember("I dislike Tuesdays.", scope="user", user="cyd")
    assert cyd.texts() == cyd.texts(user="bob") == {"Deploys are on Tuesdays."}
    assert team.owner.texts(user="bob") == ["Deploys are on Tuesdays."]
    log = team.owner.call(TeamService.read_audit, ReadAuditRequest(limit=3)).entries
    assert [(it.member, it.action) for it in log] == [
        ("bob", "remember"),
        ("cyd", "correct"),
        ("bob", "remember"),
    ]
    with pytest.raises(Denied, match="only its owner"):
        team.owner.call(
            MemoryService.remember, RememberRequest(text="x", caller=Caller(user="bob"))
        )


def test_transcripts_are_private_unless_their_member_chooses(team):
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    bob.add_episodes([TALK])
    (lesson,) = team.owner.extract(Fact(text="The cache fails.", quote="heronry cache")).stored
    assert (excerpts(bob), excerpts(cyd)) == ([TALK.excerpt], [])
    with pytest.raises(NotFound):
        cyd.share(lesson)
    bob.share(lesson)
    assert (cyd.texts(), excerpts(cyd)) == ({"The cache fails."}, [])
    bob.add_episodes([replace(TALK, scope="global")])
    assert [each.member for each in cyd.episodes(query="heronry").episodes] == ["bob"]


@pytest.mark.parametrize("hidden", [{"scope": "user"}, {"scope": "container", "container": "hr"}])
def test_a_write_meets_no_hidden_duplicate_conflict_or_entity(team, hidden):
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    team.change(TeamService.grant, "bob", container="hr")
    fact = {"subject": "payroll", "relation": "deployed_on", "valid_from": "2026-01-01"}
    secret = bob.remember("Payroll runs on osprey.", object="osprey", **fact, **hidden).id
    answers = [
        cyd.remember("Payroll runs on kestrel.", object="kestrel", container="hr", **fact),
        cyd.get_entity("payroll", container="hr"),
        cyd.review_queue(container="hr"),
    ]
    assert "osprey" not in repr(answers)
    again = cyd.remember("Payroll runs on osprey.", object="osprey", **fact)
    assert secret not in repr([answers, again, cyd.get_memory(again.id, container="hr")])
    assert not again.notes
    with pytest.raises(NotFound):
        cyd.remember("It moved.", supersedes=secret, container="hr")


def test_a_restricted_repository_cannot_be_joined_or_renamed_out_of_its_restriction(team):
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    bob.repository = cyd.repository = shop = replace(SHOP, checkout="one")
    bob.remember("The margin is thin.", scope="container")
    assert cyd.texts() == {"The margin is thin."}
    team.change(TeamService.grant, "bob", repository=shop)
    assert "whole team reads" in bob.remember("Deploys are on Tuesdays.").notes[0]
    with pytest.raises(Denied, match="restricted"):
        cyd.remember("The margin is fat.", scope="container")

    cyd.repository = replace(shop, aliases=("remote:example.org/elsewhere", "root:aaa"))
    cyd.remember("Builds are slow.")
    assert bob.get_repository().repository.origins == SHOP.aliases[:1]
    cyd.repository = BLOG
    with pytest.raises(Refused, match="cannot be joined"):
        cyd.correct("join", "example.org/team/shop")
    team.change(TeamService.revoke, "bob", repository=shop)
    assert "The margin is thin." not in bob.texts()


def test_a_member_exports_and_purges_their_own_scope_and_no_more(team, tmp_path):
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    shared = bob.remember("The heronry key is in the vault.").id
    for member in (bob, cyd):
        member.remember("My heronry key is in the drawer.", scope="user", subject="heronry key")
        member.add_episodes([TALK])
    lines = [
        line
        for part in bob.download(TeamService.export_own, ExportRequest())
        for line in part.lines
    ]
    assert "vault" not in str(lines)
    assert "cyd" not in str(lines)
    with closing(Authority(tmp_path, team.owner.now)) as alone:
        alone.imported(lines)
        assert alone.texts(user="bob") == ["My heronry key is in the drawer."]

    for target in (shared, "m_000000000000"):
        with pytest.raises(NotFound, match="private scope holds nothing"):
            purge_own(bob, id=target)
    done = purge_own(bob, containing="heronry")
    assert (done.memories, done.episodes) == (1, 2)
    assert bob.texts() == {"The heronry key is in the vault."}
    assert len(cyd.texts()) == 2
    assert bob.add_episodes([TALK]).suppressed == 1
    assert team.add("dee").add_episodes([TALK]).added == 1
    purge_own(cyd, conversation="talk")
    assert TALK.excerpt not in excerpts(cyd)
    assert TALK.excerpt in excerpts(team.further("dee"))


def test_a_members_purge_costs_a_follower_only_that_members_scope(team):
    team.found()
    bob = team.add("bob")
    bob.remember("The heronry key is in the vault.")
    gone, kept = (bob.remember(f"My key is in the {it}.", scope="user").id for it in ("tin", "jar"))
    before, ingested = team.owner.changes().cursor, bob.add_episodes([]).epoch
    purge_own(bob, id=gone)
    assert bob.add_episodes([]).epoch == ingested
    first = team.owner.changes(before, may_continue=True, limit=1)
    assert (first.cursor.epoch, first.continues) == (before.epoch, False)
    page = team.owner.changes(before, may_continue=True)
    assert (page.continues, page.cursor) == (True, team.owner.changes().cursor)
    assert ([each.memory.id for each in page.memories], gone in page.removed) == ([kept], True)
    assert page.cursor.epoch != before.epoch
    assert team.owner.changes(before) == team.owner.changes()
    team.owner.purge(id=kept)
    assert team.owner.changes(page.cursor, may_continue=True) == team.owner.changes()


def test_a_new_member_does_not_inherit_from_a_removed_namesake(team):
    team.found()
    team.add("bob").remember("My salary is private.", scope="user")
    team.owner.backup()
    team.change(TeamService.remove_member, "bob")
    assert team.add("bob", returning=True).texts() == {"My salary is private."}
    team.change(TeamService.remove_member, "bob")
    namesake = team.add("bob")
    assert not namesake.texts()
    team.owner.restore()
    assert not namesake.texts()


def test_a_restore_lets_nobody_back_in_and_publishes_nothing(team):
    team.owner.add_episodes([TALK])
    alone = team.owner.backup().path
    team.found()
    bob, cyd = team.add("bob"), team.add("cyd")
    together = team.owner.backup().path
    team.change(TeamService.remove_member, "bob")
    for backup in (together, alone):
        team.owner.restore(backup)
        team.seconds += 2
        assert not excerpts(cyd)
        with pytest.raises(Unauthenticated):
            bob.texts()


def test_a_damaged_store_comes_back_with_its_scopes_and_without_tokens(team):
    team.owner.add_episodes([TALK])
    team.found()
    bob = team.add("bob")
    team.change(TeamService.grant, "bob", container="hr")
    bob.remember("Salaries rise in May.", scope="container", container="hr")
    with team.owner.store.closed():
        team.owner.store.path.write_bytes(b"\x01" * 5_000)
    assert "setup team" in team.owner.restore().notes[0]
    team.found()
    team.seconds += 2
    with pytest.raises(Unauthenticated):
        bob.texts()
    cyd = team.add("cyd")
    assert not (cyd.texts(container="hr") or excerpts(cyd))


def test_an_admin_from_afar_stays_within_the_backup_folder(team, tmp_path):
    team.found()
    admin = team.add("bob", "admin")
    made = admin.backup().path
    for path in (str(tmp_path / "elsewhere"), "backups/../keys/new"):
        for act in (admin.backup, admin.restore):
            with pytest.raises(Denied, match="backup folder"):
                act(path)
    assert admin.restore(made).path == made
