from pathlib import Path

import pytest

from firsthand import FirsthandError, repository
from firsthand import home as homes
from tests.harness import commit, git, write


def aliases(root):
    return set(repository.identify(root, "laptop").aliases)


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Team/shop.git",
        "https://example.com/team/shop",
        "https://someone:s3cret@example.com/team/shop.git/",
        "ssh://git@example.com:2222/team/shop.git",
        "example.com:/team/shop",
    ],
)
def test_a_remote_is_the_same_however_it_is_spelt(url):
    assert repository.normalise_remote(url) == "example.com/team/shop"


@pytest.mark.parametrize("url", ["/srv/git/shop.git", "../shop", "file:///srv/git/shop"])
def test_a_local_remote_identifies_nothing(url):
    assert repository.normalise_remote(url) is None


def test_any_path_inside_finds_the_work_tree(home, tmp_path):
    root = tmp_path / "Shop"
    commit(root, {"src/app.py": "", "src/package.json": "{}"})
    (tmp_path / "link").symlink_to(root / "src")
    for inside in ("Shop", "Shop/src/app.py", "link", "shop/SRC", "Shop/src/.."):
        assert repository.work_tree(home, str(tmp_path / inside)) == root


def test_outside_git_the_outermost_project_wins_unless_an_inner_one_is_indexed(home, tmp_path):
    root = write(tmp_path / "sdist", {"pyproject.toml": "", "example/pyproject.toml": ""})
    assert repository.work_tree(home, str(root / "example")) == root
    homes.graph_folder(home, root / "example").mkdir(parents=True)
    assert repository.work_tree(home, str(root / "example")) == root / "example"


def test_a_plain_folder_is_indexed_but_is_no_project_to_memory(home, tmp_path):
    assert repository.work_tree(home, str(tmp_path)) == tmp_path
    assert repository.project(home, str(tmp_path)) is None


def test_wide_and_missing_folders_are_refused(home, tmp_path):
    for wide in ("/", "/tmp", str(Path.home())):
        with pytest.raises(FirsthandError, match="home or root folder"):
            repository.work_tree(home, wide)
    with pytest.raises(FirsthandError, match="no folder or file"):
        repository.work_tree(home, str(tmp_path / "absent/deeper"))


def test_identity_follows_clones_and_work_trees_but_not_folder_names(tmp_path):
    first, other = tmp_path / "a/shop", tmp_path / "b/shop"
    root = commit(first, {"one": "1"})
    commit(first, {"two": "2"})
    commit(other, {"one": "different"})
    assert aliases(first) == {f"root:{root}"}
    assert not aliases(first) & aliases(other)

    git(first, "remote", "add", "origin", "git@example.com:team/shop.git")
    git(first, "worktree", "add", tmp_path / "linked")
    assert aliases(first) == {f"root:{root}", "remote:example.com/team/shop"}
    assert aliases(tmp_path / "linked") == aliases(first)

    git(tmp_path, "clone", "--depth=1", f"file://{first}", "shallow")
    git(tmp_path / "shallow", "remote", "set-url", "origin", "https://example.com/team/shop")
    assert aliases(tmp_path / "shallow") == {"remote:example.com/team/shop"}


def test_without_commits_or_remotes_identity_is_machine_and_path(tmp_path):
    git(tmp_path, "init")
    assert aliases(tmp_path) == {f"path:laptop:{tmp_path}"}


def test_a_remote_of_many_at_signs_is_read_without_a_stall():
    assert repository.normalise_remote(f"https://me:pw@{'@' * 200_000}") is None
