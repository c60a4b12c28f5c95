import os

import pytest

from firsthand.errors import Refused
from firsthand.messages.code import ImpactRequest
from firsthand_indexer.answers.code.impact import impact
from tests.harness import commit, git, write
from tests.indexer.indexing import indexer, view_of

FILES = {
    "in/a.py": "def f(): pass\n",
    "in/kept.py": "def k(): pass\n",
    "out/b.py": "def g(): pass\n",
}


# pygit2 complains as it discards an index that it could not open.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    "command",
    [
        "sparse-checkout set in",
        "sparse-checkout set --sparse-index in",
        "update-index --split-index",
    ],
)
def test_only_real_changes_count_whatever_the_index(home, tmp_path, command):
    root = tmp_path / "shop"
    commit(root, FILES), commit(root, {".gitignore": "kept.py\n"})
    git(root, *command.split())
    write(root, {"in/a.py": "def f(): return 1\n"})
    with indexer(home) as trees:
        view = view_of(trees, root)
        assert [each.symbol for each in impact(view, ImpactRequest()).changed] == ["in.a.f"]
    assert "in/kept.py" in view.files


def test_reading_changes_runs_none_of_the_repositorys_filters(home, tmp_path):
    root = tmp_path / "shop"
    commit(root, {**FILES, ".gitattributes": "*.py filter=mine\n"})
    git(root, "config", "filter.mine.clean", f"touch {tmp_path}/ran; cat")
    git(root, "config", "filter.mine.required", "true")
    write(root, {"in/a.py": "def h(): pass\n"})
    with indexer(home) as trees:
        assert impact(view_of(trees, root), ImpactRequest()).changed
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give a folder away")
def test_another_owners_repository_names_the_setting(home, tmp_path):
    root = tmp_path / "shop"
    commit(root, FILES)
    os.chown(root, 12345, 12345)
    with indexer(home) as trees, pytest.raises(Refused, match=r"add safe\.directory"):
        impact(view_of(trees, root), ImpactRequest())
