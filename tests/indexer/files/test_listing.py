import os
import sys

import pytest

from tests.harness import commit, git, write
from tests.indexer.indexing import callers, indexer, status_of, view_of

CODE = "def f(): ...\n"


@pytest.fixture
def trees(home):
    with indexer(home) as opened:
        yield opened


def sources(trees, root):
    return sorted(view_of(trees, root).sources)


def skipped(trees, root):
    return {each.path: each.reason for each in status_of(trees, root).skipped}


@pytest.mark.parametrize("in_git", [True, False])
def test_ignore_rules_and_other_peoples_code_are_honoured(trees, tmp_path, in_git):
    ignored = ["build/a.py", "b.gen.py", "sub/local.py", "node_modules/x/i.js", "env/lib/m.py"]
    write(tmp_path, dict.fromkeys(["app.py", "keep.gen.py", "local.py", *ignored], CODE))
    rules = {".gitignore": "build/\r\n*.gen.py\r\n!keep.gen.py\r\n", "sub/.gitignore": "local.py"}
    write(tmp_path, {**rules, "env/pyvenv.cfg": ""})
    if in_git:
        git(tmp_path, "init")
    assert sources(trees, tmp_path) == ["app.py", "keep.gen.py", "local.py"]
    assert skipped(trees, tmp_path) == {"env": "a virtual environment"}


def test_a_nested_rule_can_take_back_an_outer_one(trees, tmp_path):
    files = {".gitignore": "*.gen.py", "sub/.gitignore": "!*.gen.py"}
    write(tmp_path, {**files, "a.gen.py": CODE, "sub/b.gen.py": CODE})
    assert sources(trees, tmp_path) == ["sub/b.gen.py"]


def test_changed_rules_apply_at_once(trees, tmp_path):
    commit(tmp_path, {"app.py": CODE})
    write(tmp_path, {"out/a.py": CODE, "out/b.py": CODE, "mine.py": CODE})
    assert sources(trees, tmp_path) == ["app.py", "mine.py", "out/a.py", "out/b.py"]
    write(tmp_path, {".gitignore": "out/\napp.py\n"})
    assert sources(trees, tmp_path) == ["app.py", "mine.py"]
    write(tmp_path, {".git/info/exclude": "mine.py\n"})
    assert sources(trees, tmp_path) == ["app.py"]
    git(tmp_path, "add", "--force", "out/a.py")
    assert sources(trees, tmp_path) == ["app.py", "out/a.py"]


def test_the_exclude_setting_leaves_out_tracked_files_too(trees, tmp_path, home):
    commit(tmp_path, {"app.py": CODE, "third_party/lib.py": CODE})
    assert len(sources(trees, tmp_path)) == 2
    (home / "config.toml").write_text('[index]\nquiet_seconds = 3600\nexclude = ["third_party/"]')
    assert sources(trees, tmp_path) == ["app.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="counts inotify's watches")
def test_no_watch_is_spent_inside_an_ignored_tree(trees, tmp_path):
    ignored = [f"{top}/{n}/m.py" for top in (".venv", "node_modules", "out") for n in range(5)]
    write(tmp_path, dict.fromkeys(["src/app.py", *ignored], CODE) | {".gitignore": "out"})
    view_of(trees, tmp_path)
    write(tmp_path, {".venv/pyvenv.cfg": ""})
    view_of(trees, tmp_path)
    watched = trees.open(str(tmp_path)).watcher._watch_of
    assert sorted(os.path.relpath(each, tmp_path) for each in watched) == [".", ".venv", "src"]


def test_nothing_odd_stops_an_index_and_status_names_it(trees, tmp_path):
    deep = "/".join(["d"] * 300)
    files = {
        "app.py": CODE,
        "broken.py": "def whole(): ...\ndef (:\n",
        "binary.py": bytes(range(256)) * 4,
        "huge.py": "x = 1\n" * 1_000_000,
        "bundle.js": "var a=1;" * 5000,
        "nested.py": "x = " + "[\n" * 3000 + "]\n" * 3000,
        f"{deep}/far.py": "def far(): ...\n",
        os.fsdecode(b"caf\xe9.py"): CODE,
    }
    commit(write(tmp_path, files) / "lib", {"theirs.py": CODE})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self.py").symlink_to("self.py")
    os.mkfifo(tmp_path / "pipe.py")
    reasons, view = skipped(trees, tmp_path), view_of(trees, tmp_path)
    expected = {
        "broken.py": "syntax error",
        "binary.py": "binary",
        "huge.py": "larger than",
        "bundle.js": "minified",
        "lib": "submodule",
        "loop": "symbolic link",
        "self.py": "symbolic link",
        "caf\\xe9.py": "not UTF-8",
    }
    assert {path: said for path, said in expected.items() if said in reasons[path]} == expected
    assert [len(view.find(name)) for name in ("f", "whole", "far")] == [1, 1, 1]
    assert view.state == "ready"


@pytest.mark.parametrize(
    ("encoding", "newline", "name"),
    [
        ("latin-1", "\n", "café"),
        ("utf-8-sig", "\r\n", "café"),
        ("utf-8", "\n", "计算"),
        ("utf-16", "\r\n", "计算"),
        ("utf-8", "\r", "plain"),
    ],
)
def test_encodings_neither_break_names_nor_shift_lines(trees, tmp_path, encoding, newline, name):
    text = f"# é\x0c\ndef {name}(): ...\n\n{name}()\n".replace("\n", newline)
    write(tmp_path, {"模块.py": text.encode(encoding)})
    assert callers(trees, tmp_path, name) == ["模块.py:4"]
    assert view_of(trees, tmp_path).source_line("模块.py", 4) == f"{name}()"


def test_only_a_language_that_matters_makes_a_repository_partial(trees, tmp_path):
    write(tmp_path, {"app.py": CODE, "deploy.lua": "", "tool.pl": ""})
    assert status_of(trees, tmp_path).state == "ready"
    write(tmp_path, {f"App{n}.scala": "" for n in range(4)})
    status = status_of(trees, tmp_path)
    assert (status.state, "4 in Scala" in status.cause) == ("partial", True)


def test_a_folder_without_code_is_empty(trees, tmp_path):
    assert status_of(trees, write(tmp_path, {"notes.txt": ""})).state == "empty"


def test_each_work_tree_answers_for_its_own_files(trees, tmp_path):
    main = tmp_path / "main"
    commit(main, {"app.py": CODE})
    linked = main / "work/feature"
    git(main, "worktree", "add", linked)
    write(linked, {"new.py": "from app import f\nf()\n"})
    assert callers(trees, linked, "f") == ["new.py:2"]
    assert callers(trees, main, "f") == []


def test_any_path_inside_finds_the_repository(trees, tmp_path):
    root = tmp_path / "Shop"
    commit(root, {"src/app.py": CODE})
    (tmp_path / "link").symlink_to(root / "src")
    paths = [root / "src", root / "src/app.py", tmp_path / "link", tmp_path / "shop/SRC"]
    assert {view_of(trees, each).root for each in paths} == {root}


def test_a_home_inside_the_repository_is_not_indexed(tmp_path):
    write(tmp_path, {"app.py": CODE, "state/tool.py": CODE})
    with indexer(tmp_path / "state") as trees:
        assert view_of(trees, tmp_path).files == {"app.py"}
