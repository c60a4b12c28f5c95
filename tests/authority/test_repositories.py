"""Which checkouts are one repository, with real git; and joins and splits."""

import json
import shutil
from dataclasses import replace

import pytest

from firsthand import repository
from firsthand.errors import BadInput, NotFound, Refused
from firsthand.messages.common import Anchor, Repository
from firsthand.messages.links import AnchoredRequest, LinkService
from firsthand.messages.memory import MemoryService, RememberRequest
from firsthand_authority import health
from tests.authority.fixture import BLOG, SHOP, span
from tests.harness import commit, git

URL = "https://example.org/team/{}.git".format
FORK = Repository(aliases=("remote:example.org/ann/shop", "root:aaa"), name="fork")


@pytest.fixture
def at(authority):
    """The authority, for a caller in a folder or a repository."""

    def stand(place):
        is_folder = not isinstance(place, Repository)
        authority.repository = repository.identify(place, "laptop") if is_folder else place
        return authority

    return stand


@pytest.fixture
def shop(tmp_path, at):
    commit(tmp_path / "shop", {"a": "1"})
    commit(tmp_path / "shop", {"a": "2"})
    git(tmp_path / "shop", "remote", "add", "origin", URL("shop"))
    at(tmp_path / "shop").remember("Shop.", scope="container")
    return tmp_path / "shop"


def clone(source, name, origin="", *flags):
    git(source.parent, "clone", *flags, f"file://{source}", name)
    if origin:
        git(source.parent / name, "remote", "set-url", "origin", URL(origin))
    return source.parent / name


def proposed(authority):
    return [(each.other.name, each.reason) for each in authority.get_repository().proposed]


def test_clones_work_trees_moves_and_renames_are_one_repository(shop, at):
    git(shop, "worktree", "add", shop.parent / "linked")
    renamed, local = clone(shop, "renamed", "shop"), clone(shop, "local")
    git(renamed, "remote", "rename", "origin", "github")
    for each in (shop.parent / "linked", clone(shop, "cut", "shop", "--depth=1"), renamed, local):
        assert (at(each).texts(), proposed(at(each))) == (["Shop."], [])
    moved = shop.rename(shop.parent / "moved")
    git(moved, "remote", "rename", "origin", "upstream")
    assert at(moved).texts() == ["Shop."]


def test_a_checkout_takes_its_repository_to_a_new_origin_and_frees_the_old(shop, at):
    later = clone(shop, "later", "shop")
    git(shop, "remote", "set-url", "origin", URL("store"))
    assert at(shop).texts() == ["Shop."]
    at(shop).remember("Store.", scope="container")
    assert at(clone(shop, "new", "store")).texts() == ["Shop.", "Store."]
    assert (at(later).texts(), proposed(at(later))) == ([], [("store", "it once had this origin")])


def test_the_feed_gives_a_repositorys_new_name(authority, shop, at):
    cursor = authority.changes().cursor
    git(shop, "remote", "set-url", "origin", URL("store"))
    at(shop).remember("Store.")
    fed = [each.memory for each in authority.changes(cursor).memories]
    assert {each.text: each.repository for each in fed} == {"Shop.": "store", "Store.": "store"}


@pytest.mark.parametrize("has_origin", [True, False])
def test_a_further_remote_only_proposes_a_join(shop, at, has_origin):
    blog = shop.parent / "blog"
    commit(blog, {"b": "1"})
    if has_origin:
        git(blog, "remote", "add", "origin", URL("blog"))
    git(blog, "remote", "add", "shop", URL("shop"))
    at(blog).remember("Blog.", scope="container")
    assert proposed(at(blog)) == [("shop", "it is a further remote of this checkout")]
    assert (at(blog).texts(), at(shop).texts()) == (["Blog."], ["Shop."])
    at(blog).purge(repository=repository.identify(blog, "laptop"))
    assert at(shop).texts() == ["Shop."]


def test_projects_from_one_starter_stay_apart(shop, at):
    first, second = clone(shop, "first", "first"), clone(shop, "second", "shop")
    copied = shutil.copytree(shop, shop.parent / "copied")
    git(copied, "remote", "remove", "origin")
    at(second).remember("Still the starter.")
    git(second, "remote", "set-url", "origin", URL("second"))
    for each in (first, second, copied):
        assert "correct join r_" in at(each).remember(each.name, scope="container").notes[0]
    for each in (first, second, copied):
        assert at(each).texts() == ["Still the starter.", each.name]
    assert not repository.same(*(repository.identify(each, "laptop") for each in (first, second)))
    at(first).purge(repository=repository.identify(first, "laptop"))
    older = span("k", "Before the purge", repository=repository.identify(second, "laptop"))
    assert at(second).add_episodes([older]).added == 1


def test_a_read_changes_nothing(authority, at):
    at(SHOP).remember("Shop.", scope="container")
    at(BLOG).remember("Blog.", scope="container")
    before = authority.exported()
    as_older_releases_send_it = Repository(aliases=(BLOG.aliases[0], *SHOP.aliases), name="blog")
    assert at(as_older_releases_send_it).texts() == ["Blog."]
    authority.changes(), authority.view(), authority.review_queue()
    assert authority.exported() == before


def test_a_join_shares_a_timeline_and_its_undo_returns_each_write(authority, other, at):
    at(SHOP).relate("the api", "status", "red", "2026-01-01", scope="container")
    anchor = Anchor(repository=SHOP, target="cart.total", confidence=1)
    authority.call(MemoryService.remember, RememberRequest(text="Round.", anchors=(anchor,)))
    (proposal,) = at(FORK).review_queue().joins
    assert proposal.other.id in health.describe(authority.store, authority.caller()).detail
    joined = authority.correct("join", proposal.other.id)
    assert ([each.name for each in authority.get_repository().joined], proposed(authority)) == (
        ["shop"],
        [],
    )
    green = authority.relate("the api", "status", "green", "2026-02-01", scope="container")
    authority.correct("confirm", green.id, reason="Seen in the fork.")
    (anchored,) = authority.call(LinkService.anchored, AnchoredRequest()).memories
    assert repository.same(anchored.anchors[0].repository, FORK)
    assert at(SHOP).texts() == at(FORK).texts() == ["Round.", "the api status green"]
    with pytest.raises(Refused, match="already one"):
        authority.correct("join", proposal.other.id)

    other.imported(authority.exported())
    other.repository, other.now = FORK, authority.now
    assert other.everything() == authority.everything()

    authority.correct("undo", joined.id)
    assert at(FORK).texts() == ["Round.", "the api status green"]
    assert at(SHOP).texts() == ["Round.", "the api status red"]
    assert [each.action for each in authority.list_corrections().corrections] == ["undo", "join"]


def test_a_proposal_can_be_declined_and_a_join_split(authority, at):
    at(SHOP).remember("Shop.", scope="container")
    shop = authority.get_repository().repository.id
    at(FORK).correct("keep_both", shop)
    assert proposed(authority) == []
    authority.correct("join", URL("shop"))
    assert authority.purge(repository=FORK, dry_run=True).memories == 1
    split = authority.correct("split", shop)
    assert (authority.texts(), proposed(authority)) == ([], [])
    authority.correct("undo", split.id)
    assert authority.texts() == ["Shop."]


def test_an_export_is_in_the_oldest_format_that_holds_it(authority, other, at):
    at(SHOP).remember("Shop.", scope="container")
    assert json.loads(authority.exported()[0])["format"] == 1
    at(FORK).remember("Fork.", scope="container")
    at(Repository(aliases=("root:aaa",), name="bare", checkout="c")).remember("Bare.")
    assert json.loads(authority.exported()[0])["format"] == 2
    other.imported(authority.exported())
    assert other.exported() == authority.exported()


def as_an_earlier_release_joined(authority, at):
    """An export in which the shop and the blog are one repository. Returns the blog's memory."""
    at(SHOP).relate("pool", "uses", "pgbouncer", scope="container")
    made = authority.relate("theme", "uses", "hugo", scope="container")
    header, joined, *rest = authority.exported()
    joined = json.dumps({**json.loads(joined), "aliases": [*SHOP.aliases, *BLOG.aliases]})
    return made.id, [header, joined, *rest]


def test_a_stored_join_stands_until_it_is_split(authority, other, at):
    theme, lines = as_an_earlier_release_joined(authority, at)
    other.imported(lines)
    other.now, other.repository = authority.now, BLOG
    assert len(other.texts()) == 2
    both = other.get_repository().repository
    with pytest.raises(BadInput, match="several origins"):
        other.correct("split", both.id)
    with pytest.raises(NotFound):
        other.correct("split", both.id, alias="example.org/team/wiki")
    other.backup()
    done = other.correct("split", both.id, alias=URL("blog"), memories=[theme])
    for _ in range(2):
        for other.repository, text in ((BLOG, "theme uses hugo"), (SHOP, "pool uses pgbouncer")):
            assert (other.texts(), proposed(other)) == ([text], [])
            assert {each.name for each in other.list_entities().entities} < {*text.split()}
        other.close()
        other.store.path.write_bytes(b"")
        other.restore()
    other.repository = Repository(aliases=BLOG.aliases[1:], name="a copy without its origin")
    assert other.texts() == []
    other.repository = BLOG
    other.correct("undo", done.id)
    assert len(other.texts()) == 2


@pytest.mark.sqlite_only
def test_a_join_in_an_earlier_releases_journal_is_replayed(authority, at):
    at(SHOP).remember("Shop.", scope="container")
    at(BLOG).remember("Blog.", scope="container")
    both = replace(BLOG, aliases=(*BLOG.aliases, *SHOP.aliases))
    line = {"record": "repository", "id": "r_any", "name": "blog", "aliases": both.aliases}
    journal = authority.store.journal.path
    earlier = journal.read_text().replace(', "whole": true', "")
    journal.write_text(f"{earlier}{json.dumps(line)}\nwrite 3\n")
    authority.close()
    authority.restore()
    assert at(SHOP).texts() == at(BLOG).texts() == ["Blog.", "Shop."]
