import itertools
import shutil

import pytest

from firsthand.errors import BadInput, NotFound
from firsthand_indexer.domains.git import log
from firsthand_indexer.domains.git.lineage import committed_name
from tests.harness import commit, git, write
from tests.indexer.answers.graph.asking import asking

PRICES = """\
def total(items):
    subtotal = sum(item.price for item in items)
    return subtotal


def discount(amount):
    rate = 'ten percent'
    return amount * 0.9
"""
SHIPPING = """\
def postage(weight):
    base = 5
    return base + weight
"""
TWO = {"GIT_AUTHOR_NAME": "Author Two", "GIT_AUTHOR_EMAIL": "two@example.com"}
ALIAS = {"GIT_AUTHOR_NAME": "a2", "GIT_AUTHOR_EMAIL": "old@example.com"}


def subjects(answer):
    return [each.subject for each in answer.commits]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A file that is edited, renamed and reformatted, and loses a function to another file."""
    root, days, shas = tmp_path_factory.mktemp("shop"), itertools.count(1), {}

    def step(message, files, **who):
        date = f"2024-01-{next(days):02}T12:00:00Z"
        shas[message.split()[0]] = commit(
            root, files, message, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date, **who
        )

    step("Start", {"prices.py": PRICES, "notes.txt": "one\ntwo\n", "CHANGES": "0"})
    text = f"{PRICES}\n\n{SHIPPING}"
    step("Postage\n\nThe carrier bills by weight.", {"prices.py": text, "rates.toml": "0"}, **TWO)
    text = text.replace("return subtotal", "return round(subtotal, 2)")
    step("Round", {"prices.py": text, "rates.toml": "1"}, **ALIAS)
    (root / "prices.py").unlink()
    step("Rename", {"shop/billing.py": text})
    text = text.replace("'", '"')
    step("Reformat", {"shop/billing.py": text, "notes.txt": "one\n2\n"})
    text = text.replace(f"\n\n{SHIPPING}", "")
    step("Split", {"shop/billing.py": text, "shop/post.py": SHIPPING, "rates.toml": "2"})
    for number in (1, 2):
        many = {f"vendored/{each}.txt": f"{each} {number}" for each in range(40)}
        step("Bulk", {**many, "shop/post.py": SHIPPING + "\n" * number})
    ignored = f"\ufeff# Quotes\r\n{shas['Reformat'][:12]}  # short\r\n{'f' * 40}\r\nnonsense\r\n"
    mailmap = "Author Two <two@example.com> <old@example.com>"
    step("Settings", {".git-blame-ignore-revs": ignored, ".mailmap": mailmap})
    git(root, "config", "blame.ignoreRevsFile", "missing-file")
    with asking(tmp_path_factory.mktemp("home"), root) as asker:
        asker.shas = shas
        yield asker


@pytest.fixture
def repo(tmp_path):
    return tmp_path / "repo"


def test_intent_of_a_line_is_its_blame_and_the_whole_commit(shop):
    answer = shop.intent("shop/billing.py:3")
    (record,) = answer.blame
    assert (record.commit.sha, record.commit.path) == (shop.shas["Round"], "prices.py")
    assert (record.original_line, record.confidence, answer.state) == (3, 1, "ready")
    assert (answer.commit.author, answer.commit.email) == ("Author Two", "two@example.com")
    assert answer.commit.parents == (shop.shas["Postage"],)
    changes = [(file.path, file.added, file.deleted) for file in answer.commit.files]
    assert changes == [("prices.py", 1, 1), ("rates.toml", 1, 1)]
    assert answer.target.symbol == "shop.billing.total"


def test_intent_passes_over_ignored_commits_however_the_list_is_written(shop):
    assert shop.intent("shop/billing.py:7").commit.sha == shop.shas["Start"]


def test_intent_of_a_symbol_is_the_commit_that_added_it(shop):
    answer = shop.intent("total")
    assert answer.commit.sha == shop.shas["Start"]
    assert [(each.first_line, each.last_line) for each in answer.blame] == [(1, 2), (3, 3)]


def test_a_symbol_is_followed_into_the_file_that_it_came_from(shop):
    assert shop.intent("postage").commit.message == "Postage\n\nThe carrier bills by weight."
    assert subjects(shop.history("postage")) == ["Split", "Postage"]
    assert "  The carrier bills by weight." in shop.text("intent", "postage")


def test_intent_reads_any_tracked_file(shop):
    assert shop.intent(f"{shop.root}/notes.txt:1").commit.sha == shop.shas["Start"]
    assert shop.intent("./rates.toml").commit.sha == shop.shas["Postage"]


@pytest.mark.parametrize(
    ("symbol", "error", "words"),
    [
        ("notes.txt:3", BadInput, "from 1 to 2"),
        ("notes.txt:0", BadInput, "no line 0"),
        ("notes.txt:2-1", BadInput, "no line 2 to 1"),
        ("vendored", BadInput, "is a folder"),
        (" ", BadInput, "is empty"),
        ("totl", NotFound, "Did you mean total"),
        ("../outside.py:1", NotFound, "not found"),
        ("--output=x", NotFound, "not found"),
    ],
)
def test_intent_names_what_is_wrong(shop, symbol, error, words):
    with pytest.raises(error, match=words):
        shop.intent(symbol)


def test_a_files_history_follows_its_rename(shop):
    answer = shop.history("shop/billing.py")
    assert subjects(answer) == ["Split", "Reformat", "Rename", "Round", "Postage", "Start"]
    assert [each.path for each in answer.commits][2:4] == ["shop/billing.py", "prices.py"]
    people = [(each.name, each.commits) for each in answer.contributors]
    assert people == [("Author One", 4), ("Author Two", 2)]


def test_a_symbols_history_leaves_out_the_rest_of_its_file(shop):
    assert subjects(shop.history("total")) == ["Round", "Start"]
    assert subjects(shop.history("shop/billing.py:2")) == ["Round", "Start"]
    assert subjects(shop.history("shop/billing.py:1-2")) == ["Start"]


def test_hotspots_and_co_change_ignore_bulk_commits(shop):
    answer = shop.history()
    assert [(each.path, each.commits) for each in answer.hotspots[:2]] == [
        ("shop/billing.py", 5),
        ("rates.toml", 3),
    ]
    (pair,) = answer.co_change
    assert ({pair.path, pair.changed_with}, pair.commits) == ({"rates.toml", "shop/billing.py"}, 3)
    assert 0.1 < pair.confidence < 0.8
    assert shop.history("shop/post.py").co_change == ()
    assert {each.path for each in shop.history("shop/").hotspots} == {
        "shop/billing.py",
        "shop/post.py",
    }


def test_impact_lists_co_changed_files(shop):
    (edge,) = shop.impact("total").co_changed
    assert {edge.source, edge.target} == {"file:rates.toml", "file:shop/billing.py"}


def test_each_part_of_a_history_can_be_paged_and_dated(shop):
    second = shop.history(limit=4, page=2)
    assert subjects(second) == ["Reformat", "Rename", "Round", "Postage"]
    assert (second.total, second.next_page) == (9, 3)
    people = shop.history(view="contributors", limit=1)
    assert (people.commits, len(people.contributors), people.total) == ((), 1, 2)
    assert subjects(shop.history("shop/billing.py", since="5 January 2024")) == [
        "Split",
        "Reformat",
    ]
    assert "For the rest: page=2" in shop.text("history", view="hotspots", limit=1)


def test_uncommitted_edits_do_not_shift_the_answer(home, repo):
    first = commit(repo, {"prices.py": PRICES}, "Start")
    commit(repo, {"prices.py": PRICES.replace("0.9", "0.8")}, "Deepen")
    git(repo, "mv", "prices.py", "billing.py")
    write(repo, {"billing.py": f"{SHIPPING}\n\n{PRICES.replace('0.9', '0.8')}", "new.py": "x = 1"})
    with asking(home, repo) as asker:
        assert subjects(asker.history("discount")) == ["Deepen", "Start"]
        assert subjects(asker.history("total")) == ["Start"]
        assert asker.intent("billing.py:6").commit.sha == first
        for new in ("postage", "billing.py:2", "new.py:1"):
            answer = asker.intent(new)
            assert answer.commit is None and answer.blame[0].commit is None
            assert "not committed yet" in answer.notes[0]


def test_only_new_commits_are_read_when_refs_move(home, repo, monkeypatch):
    read = []
    parse = log.parse
    monkeypatch.setattr(
        log, "parse", lambda text: (read.append(r.subject) or r for r in parse(text))
    )
    commit(repo, {"a.py": "a = 1"}, "One")
    with asking(home, repo) as asker:
        assert subjects(asker.history()) == ["One"]
        git(repo, "switch", "-c", "topic/deep/name")
        commit(repo, {}, "Two")
        assert subjects(asker.history()) == ["Two", "One"]
        git(repo, "commit", "--amend", "--allow-empty", "-m", "Amended")
        assert subjects(asker.history()) == ["Amended", "One"]
        git(repo, "update-ref", "refs/heads/topic/deep/name", "main")
        assert subjects(asker.history()) == ["One"]
    commit(repo, {}, "While down")
    with asking(home, repo) as asker:
        assert subjects(asker.history()) == ["While down", "One"]
    assert read == ["One", "Two", "Amended", "While down"]

    (store,) = home.rglob(log.STORE)
    store.write_bytes(store.read_bytes()[:-9])
    with asking(home, repo) as asker:
        assert subjects(asker.history()) == ["While down", "One"]


def test_a_branch_that_began_before_a_rename_stays_in_the_history(home, repo):
    commit(repo, {"old.py": PRICES}, "Start", GIT_COMMITTER_DATE="2024-01-01T00:00:00Z")
    git(repo, "branch", "side")
    git(repo, "mv", "old.py", "new.py")
    commit(repo, {}, "Rename", GIT_COMMITTER_DATE="2024-01-02T00:00:00Z")
    git(repo, "switch", "side")
    commit(repo, {"old.py": PRICES + "# x\n"}, "Side", GIT_COMMITTER_DATE="2024-01-03T00:00:00Z")
    git(repo, "switch", "main")
    git(repo, "merge", "side", "-m", "Merge")
    commit(repo, {"old.py": "other = 1\n"}, "Reuse")
    with asking(home, repo) as asker:
        assert subjects(asker.history("new.py")) == ["Side", "Rename", "Start"]
        assert subjects(asker.history("old.py")) == ["Reuse"]
        kinds = [edge.kind for edge in asker.path("commit:HEAD~1", "file:new.py").edges]
        assert kinds == ["merged", "changed"]


def test_odd_names_and_messages_stay_text(home, repo):
    name = 'sp ace/"-L1,2:日本*.py'
    message = "\x01A\t--- %s ünï\n\nfilename x\n" + "0" * 40
    sha = commit(repo, {name: PRICES.replace("\n", "\r\n"), "a.bin": b"\0\1"}, message)
    with asking(home, repo) as asker:
        answer = asker.intent("discount")
        assert (answer.commit.sha, answer.commit.message) == (sha, message)
        assert answer.blame[0].commit.path == name
        assert [(each.path, each.added) for each in answer.commit.files] == [
            (name, 8),
            ("a.bin", None),
        ]
        for asked in (name, "discount"):
            (only,) = asker.history(asked).commits
            assert (only.subject, only.path) == (message.partition("\n")[0], name)


def test_a_commit_in_another_encoding_with_no_sound_date_or_name(home, repo):
    tree = git(repo, "rev-parse", commit(repo, {"prices.py": PRICES}) + "^{tree}")
    for encoding, message in (
        ("ISO-8859-1", "Café"),
        ("UTF-8", "Caf\ufffd"),
        ("none", "Caf\ufffd"),
    ):
        person = f"<one@example.com> {10**15} +0000"
        raw = f"tree {tree}\nauthor  {person}\ncommitter  {person}\nencoding {encoding}\n\nCafé\n"
        write(repo, {".git/raw": raw.encode("latin-1")})
        sha = git(repo, "hash-object", "-w", "-t", "commit", "--literally", ".git/raw")
        git(repo, "update-ref", "HEAD", sha)
        with asking(home, repo) as asker:
            found = asker.intent("total").commit
            assert (found.message, found.author) == (message, "one@example.com")
            assert subjects(asker.history()) == [message]


def test_a_submodules_files_have_no_history_here(home, repo):
    commit(repo / "inner", {"prices.py": PRICES})
    commit(repo, {"a.py": "a = 1"})
    assert committed_name(repo, "inner/prices.py") is None


def test_a_folder_then_an_empty_repository_then_a_first_commit(home, repo):
    write(repo, {"prices.py": PRICES, "pyproject.toml": ""})
    with asking(home, repo) as asker:
        assert "not a git repository" in asker.text("intent", "total")
        git(repo, "init")
        answer = asker.history()
        assert answer.state == "empty" and "no commits yet" in answer.notes[0]
        commit(repo, {}, "First")
        assert subjects(asker.history("total")) == ["First"]


def test_a_shallow_clone_says_what_it_lacks_until_it_is_deepened(home, repo, shop):
    git(shop.root, "clone", "--depth=2", f"file://{shop.root}", repo)
    with asking(home, repo) as asker:
        answer = asker.intent("shop/billing.py:1")
        assert answer.state == "partial" and "--unshallow" in answer.notes[0]
        assert (answer.blame[0].derivation, answer.blame[0].confidence) == ("blame_boundary", 0.5)
        git(repo, "fetch", "--unshallow")
        assert asker.history("shop/billing.py") == shop.history("shop/billing.py")


def test_a_partial_clone_fetches_nothing(home, repo, shop):
    git(shop.root, "config", "uploadpack.allowFilter", "true")
    git(shop.root, "clone", "--filter=blob:none", f"file://{shop.root}", repo)
    packs = set(repo.glob(".git/objects/pack/*"))
    with asking(home, repo) as asker:
        assert asker.history("shop/billing.py").total == 6
        answer = asker.intent("total")
        assert answer.state == "partial" and "partial clone" in answer.notes[0]
    assert set(repo.glob(".git/objects/pack/*")) == packs


def test_a_detached_linked_work_tree_has_its_own_history(home, repo, shop):
    git(shop.root, "worktree", "add", "--detach", repo, shop.shas["Round"])
    with asking(home, repo) as asker:
        answer = asker.history("prices.py")
        assert subjects(answer) == ["Round", "Postage", "Start"]
        assert answer.state == "ready" and "detached" in answer.notes[0]
        commit(repo, {}, "Later")
        assert subjects(asker.history())[0] == "Later"


def test_a_damaged_repository_costs_only_its_history(home, repo):
    commit(repo, {"a.py": "def f():\n    g()\n\ndef g():\n    pass\n"}, "One")
    shutil.move(repo / ".git/objects", repo.parent / "objects")
    (repo / ".git/objects").mkdir()
    with asking(home, repo) as asker:
        answer = asker.history()
        assert answer.state == "partial" and "git fsck" in answer.notes[0]
        assert [edge.kind for edge in asker.path("f", "g").edges] == ["calls"]
        (repo / ".git/objects").rmdir()
        shutil.move(repo.parent / "objects", repo / ".git/objects")
        assert subjects(asker.history()) == ["One"]


def test_a_history_that_is_cut_says_so(home, shop):
    with asking(home, shop.root, "[git]\nmax_commits = 2\n") as asker:
        answer = asker.history()
        assert (answer.total, answer.state) == (2, "partial")
        assert "max_commits" in answer.notes[0]
