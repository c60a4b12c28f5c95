"""A question that follows a save sees it. None of these tests waits for the watcher."""

import os
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firsthand_indexer.snapshot.store import generations
from firsthand_indexer.workspace import code_index, code_jobs
from tests.harness import commit, git, write
from tests.indexer.indexing import callers, graph_of, indexer, view_of

LIBRARY = {"lib.py": "def f(): ...\n"}
CALLER = "from lib import f\nf()\n"


@pytest.fixture(params=["events", "scan"])
def trees(home, request):
    with indexer(home, f'watch = "{request.param}"') as opened:
        yield opened


@pytest.fixture
def root(tmp_path):
    commit(tmp_path / "repo", LIBRARY)
    return tmp_path / "repo"


def test_every_save_shows_in_the_next_answer(trees, root):
    for line in range(2, 40):
        write(root, {"use.py": "from lib import f" + "\n" * (line - 1) + "f()"})
        assert callers(trees, root, "f") == [f"use.py:{line}"]


def test_a_save_that_keeps_size_and_time_shows(trees, root):
    file = write(root, {"use.py": CALLER}) / "use.py"
    assert callers(trees, root, "f") == ["use.py:2"]
    before = file.stat()
    file.write_text(CALLER.replace("f()", "g()"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert callers(trees, root, "f") == []


def test_renames_moves_and_deletes_arrive(trees, root, tmp_path):
    assert callers(trees, root, "f") == []
    write(root, {"a/b/use.tmp": CALLER})
    (root / "a/b/use.tmp").rename(root / "a/b/use.py")
    assert callers(trees, root, "f") == ["a/b/use.py:2"]
    (root / "a").rename(root / "c")
    assert callers(trees, root, "f") == ["c/b/use.py:2"]
    write(root, {"c/b/use.py": "\n" + CALLER})
    assert callers(trees, root, "f") == ["c/b/use.py:3"]
    (root / "c").rename(tmp_path / "outside")
    write(root, {"c/b/other.py": CALLER})
    assert callers(trees, root, "f") == ["c/b/other.py:2"]
    shutil.rmtree(root / "c")
    assert callers(trees, root, "f") == []


def test_a_branch_switch_arrives(trees, root):
    git(root, "switch", "--create", "feature")
    commit(root, {"new/use.py": CALLER})
    for branch, expected in [("main", []), ("feature", ["new/use.py:2"])] * 2:
        git(root, "switch", branch)
        assert callers(trees, root, "f") == expected


def test_a_root_that_is_deleted_and_cloned_again_is_followed(trees, root):
    assert callers(trees, root, "f") == []
    shutil.rmtree(root)
    commit(root, LIBRARY | {"use.py": CALLER})
    assert callers(trees, root, "f") == ["use.py:2"]
    write(root, {"use.py": ""})
    assert callers(trees, root, "f") == []


@pytest.mark.skipif(sys.platform != "linux", reason="fills inotify's queue")
def test_a_save_is_not_lost_when_the_event_queue_overflows(home, root):
    limit = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    write(root, {"logs/a": "", "logs/b": "", "src/use.py": ""})
    with indexer(home) as trees:
        assert callers(trees, root, "f") == []
        with trees.open(str(root)).changed:
            for number in range(min(limit, 100_000) + 1):
                os.utime(root / "logs" / "ab"[number % 2])
            write(root, {"src/use.py": CALLER})
        assert callers(trees, root, "f") == ["src/use.py:2"]


def test_edits_made_while_it_was_down_arrive_and_nothing_else_is_parsed(home, root, monkeypatch):
    write(root, {"gone.py": CALLER, "kept.py": CALLER})
    with indexer(home) as trees:
        graph_of(trees, root)
    (root / "gone.py").unlink()
    write(root, {"new.py": CALLER})
    parsed, parse = [], code_jobs.parse
    monkeypatch.setattr(code_jobs, "parse", lambda *file: parsed.append(file[0]) or parse(*file))
    with indexer(home) as trees:
        assert callers(trees, root, "f") == ["kept.py:2", "new.py:2"]
    assert parsed == ["new.py"]


def everything(view):
    """All that any answer is made from, read by key as answers read it."""
    symbols = list(view.symbols())
    around = {each.id: sorted(view.links(each.id)) for each in symbols}
    named = {each.name: view.named(each.name) for each in symbols}
    return view.files, symbols, around, named, view.state


def test_workers_make_what_one_process_makes(tmp_path, monkeypatch):
    files = {f"use{number}.py": CALLER + f"def g{number}(): f()\n" for number in range(100)}
    root = write(tmp_path / "repo", LIBRARY | files)
    with indexer(tmp_path / "alone", "workers = 1") as trees:
        expected = everything(view_of(trees, root))
    monkeypatch.setattr(code_index, "BYTES_FOR_A_WORKER", 100)
    monkeypatch.setattr(code_index, "FILES_FOR_A_WORKER", 10)
    with indexer(tmp_path / "shared", "workers = 2") as trees:
        assert everything(view_of(trees, root)) == expected


TEXTS = {
    ".py": [
        "def f(): ...\nclass Base:\n    def run(self): ...\n",
        "def g(): ...\nclass Base: ...\n",
        "from pkg.a import *\n",
        "from .a import f as g, Base\n",
        "import pkg\ndef use():\n    pkg.f()\n    pkg.g()\n",
        "from pkg import Base\nclass Kid(Base):\n    def run(self): super().run()\nKid().run()\n",
        "from pkg.a import Base\ndef f() -> Base: ...\n",
        "from pkg.b import f\nf().run()\ndef loose(x): x.run()\n",
        "def (:\n",
    ],
    ".ts": [
        "export function f() {}\n",
        "export * from './a';\n",
        "import { f } from '@lib/a';\nf();\n",
        "import { f } from './b';\nexport const g = () => f();\n",
    ],
    ".json": ["{}", '{"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["pkg/*"]}}}'],
    "": ["", "pkg/\n", "a.*\n"],
}
NAMES = ["__init__.py", "a.py", "b.py", "a.ts", "b.ts"]
FOLDERS = ["pkg", "other", "src/pkg"]
PATHS = [f"{folder}/{name}" for folder in FOLDERS[:2] for name in NAMES]
PATHS += ["main.py", "main.ts", "tsconfig.json", ".gitignore"]
START = {
    "pkg/__init__.py": TEXTS[".py"][2],
    "pkg/a.py": TEXTS[".py"][0],
    "pkg/b.py": TEXTS[".py"][6],
    "pkg/a.ts": TEXTS[".ts"][0],
    "other/a.py": TEXTS[".py"][5],
    "other/b.py": TEXTS[".py"][7],
    "main.py": TEXTS[".py"][4],
    "main.ts": TEXTS[".ts"][2],
}
paths = st.sampled_from(PATHS)
steps = st.one_of(
    st.tuples(st.sampled_from(["save", "save by rename"]), paths, st.integers(0, 35)),
    st.tuples(st.just("delete"), st.sampled_from(PATHS + FOLDERS)),
    st.tuples(st.just("move"), paths, paths),
    st.tuples(st.just("move"), st.sampled_from(FOLDERS), st.sampled_from(FOLDERS)),
    st.tuples(st.sampled_from(["ask", "ask", "join", "restart"])),
)


def edit(root, action, path, other=None):
    file = root / path
    if action.startswith("save"):
        texts = TEXTS[file.suffix]
        written = write(root, {path if action == "save" else "draft": texts[other % len(texts)]})
        if action != "save":
            file.parent.mkdir(parents=True, exist_ok=True)
            (written / "draft").replace(file)
    elif action == "delete":
        shutil.rmtree(file) if file.is_dir() else file.unlink(missing_ok=True)
    elif file.exists() and not (root / other).is_dir():
        (root / other).parent.mkdir(parents=True, exist_ok=True)
        file.replace(root / other)


def join_without_kuzu(_workers, _function, folder):
    (folder / generations.GRAPH).touch()
    return generations._checksum(folder / generations.GRAPH)


@settings(max_examples=60)
@given(st.lists(steps, min_size=3, max_size=14))
def test_after_any_edits_the_answers_are_those_of_a_fresh_index(tmp_path_factory, sequence):
    folder = tmp_path_factory.mktemp("edits")
    root = write(folder / "repo", START)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as running:
        # No answer compared here is Kuzu's, and a worker takes a second to load one.
        patch.setattr("firsthand_indexer.jobs.workers.Workers.run", join_without_kuzu)
        trees = running.enter_context(indexer(folder / "home"))
        view_of(trees, root)
        for step in sequence:
            if step == ("restart",):
                running.close()
                trees = running.enter_context(indexer(folder / "home"))
            elif len(step) == 1:
                (view_of if step == ("ask",) else graph_of)(trees, root)
            else:
                edit(root, *step)
        followed = everything(view_of(trees, root))
        with indexer(folder / "fresh") as fresh:
            assert followed == everything(view_of(fresh, root))


def test_a_write_through_another_hard_link_is_seen(tmp_path, home):
    root, outside = tmp_path / "repo", tmp_path / "link.py"
    write(root, {"a.py": "def f(): ...\n"})
    outside.hardlink_to(root / "a.py")
    with indexer(home) as trees:
        for count in (1, 2):
            callers(trees, root, "f")
            with outside.open("a") as file:
                file.write("f()\n")
            assert len(callers(trees, root, "f")) == count
