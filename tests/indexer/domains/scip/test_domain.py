import os
import re
import sys
from pathlib import Path

import psutil
import pytest

from firsthand.messages.common import State
from firsthand_indexer.domains.scip.domain import ScipDomain
from firsthand_indexer.workspace.registry import WorkTrees
from tests.harness import eventually, write
from tests.indexer.domains.scip.indexes import document, encoded

TOOLS = Path(__file__).parents[4] / ".tools/scip/node_modules/.bin"
OWN = "scip-python python app 1 "
LIBRARY = "class Cat:\n    def speak(self): ...\nclass Dog:\n    def speak(self): ...\n"
APP = "def main(pet, other):\n    '🐕', pet.speak()\n    other.speak()\n"
DEFINITIONS = [(2, "speak", f"={OWN}lib/Cat#speak()."), (4, "speak", f"={OWN}lib/Dog#speak().")]
DOG = [(2, "speak", f"{OWN}lib/Dog#speak().")]
GUESSES = [("Cat.speak", "name"), ("Dog.speak", "name")]


@pytest.fixture
def trees(home):
    with WorkTrees(home, (ScipDomain,)) as opened:
        yield opened


def indexed(root, uses, app=APP):
    write(root, {"lib.py": LIBRARY, "app.py": app})
    documents = [document("lib.py", LIBRARY, *DEFINITIONS), document("app.py", app, *uses)]
    return write(root, {"index.scip": encoded(documents)})


def settled(trees, root):
    def view():
        found = trees.view(str(root), wait_for=("scip",))
        return found if found.contribution("scip").state != State.BUILDING else None

    return eventually(view, 200)


def calls(view, line, path="app.py"):
    links = [each for each in view.edges_of(path) if each.line == line and each.kind == "calls"]
    return [(each.target.partition("::")[2], each.derivation) for each in links]


def test_an_index_overrules_guesses_until_its_file_changes(trees, tmp_path):
    elsewhere = (3, "speak", "scip-python python zoo 1 zoo/Owl#speak().")
    root = indexed(write(tmp_path, {".gitignore": "index.scip"}), [*DOG, elsewhere])
    view = settled(trees, root)
    assert (calls(view, 2), calls(view, 3)) == ([("Dog.speak", "scip")], [])
    assert view.edges_of("app.py")[0].source == "app.py::main"

    write(root, {"lib.py": "\n\n" + LIBRARY})
    assert calls(settled(trees, root), 2) == [("Dog.speak", "scip")]
    write(root, {"app.py": APP + "# edited\n"})
    assert calls(view := settled(trees, root), 2) == GUESSES
    assert view.state == State.READY
    write(root, {"app.py": APP})
    assert calls(settled(trees, root), 2) == [("Dog.speak", "scip")]
    (root / "index.scip").unlink()
    assert calls(settled(trees, root), 2) == GUESSES


@pytest.mark.parametrize(
    ("app", "age", "line", "expected"),
    [
        (APP, 60, 2, [("Dog.speak", "scip")]),
        (APP.replace("\n", "\r\n"), 60, 2, [("Dog.speak", "scip")]),
        ("\n" + APP, 60, 3, GUESSES),
        ("\n" + APP, -60, 3, GUESSES),
    ],
    ids=["checked out later", "other line ends", "edited later", "an old index copied in"],
)
def test_the_text_decides_whether_a_file_changed_since(trees, tmp_path, app, age, line, expected):
    root = write(indexed(tmp_path, DOG), {"app.py": app})
    moment = (root / "index.scip").stat().st_mtime + age
    os.utime(root / "app.py", (moment, moment))
    assert calls(settled(trees, root), line) == expected


def test_only_a_name_that_the_text_spells_overrules_the_parser(trees, tmp_path):
    app = "import lib\nlib.Cat().speak()\nlib.Cat.speak(1)\nlib.Dog()\n"
    root = indexed(tmp_path, [*DOG, (4, "Dog", f"{OWN}lib/Cat#speak().")], app)
    view = settled(trees, root)
    assert calls(view, 2) == [("Cat", "import"), ("Dog.speak", "scip")]
    assert calls(view, 4) == [("Dog", "import")]


def test_locals_belong_to_one_document_and_undefined_names_are_looked_up(trees, tmp_path):
    source = "def outer(x):\n    def inner(): ...\n    x.inner()\n    x.speak()\n"
    uses = [(2, "inner", "=local 0"), (3, "inner", "local 0")]
    write(tmp_path, {"src/lib.py": LIBRARY, "a.py": source, "b.py": source})
    renamed = (4, "speak", "scip-python python installed 1 lib/Cat#speak().")
    documents = [document("a.py", source, *uses), document("b.py", source, *uses, renamed)]
    view = settled(trees, write(tmp_path, {"index.scip": encoded(documents)}))
    targets = [each.target for each in view.edges_of("b.py")]
    assert targets == ["b.py::outer.inner", "src/lib.py::Cat.speak"]


def test_an_index_in_a_folder_resolves_a_receiver_of_unknown_type(trees, tmp_path):
    source = 'trait T { fn f(); }\nimpl T for S { fn f() {} }\nfn g() { "é"; x.f() + 1; }\n'
    own, trait = "rust-analyzer cargo a 1 impl#[`S<'a>`][T]f().", "rust-analyzer cargo a 1 T#f()."
    uses = [(1, "f(", f"={trait}"), (2, "f(", f"={own}"), (3, "f(", own)]
    uses.append((3, "+", "rust-analyzer cargo core 1 ops/Add#add()."))
    related = [{"symbol": own, "relationships": [{"symbol": trait, "is_implementation": True}]}]
    index = encoded(
        [document("a.rs", source, *uses, encoding="utf-8", symbols=related)], "rust-analyzer"
    )
    view = settled(trees, write(tmp_path, {"crate/a.rs": source, "crate/index.scip": index}))
    found = [(e.kind, e.target) for e in view.edges_of("crate/a.rs") if e.derivation == "scip"]
    assert found == [("overrides", "crate/a.rs::T.f"), ("calls", "crate/a.rs::S.f")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xff\xff not an index", "not in the SCIP format"), (b"", "describes none of")],
)
def test_a_bad_index_makes_the_repository_partial(trees, tmp_path, content, cause):
    view = settled(trees, write(indexed(tmp_path, DOG), {"index.scip": content}))
    assert view.state == State.PARTIAL
    assert cause in view.notes[0]
    assert calls(view, 2) == GUESSES


def configure(home, tmp_path, body, settings=""):
    """An indexer that runs some Python, in which `output` is the file to write."""
    script = tmp_path / "indexer"
    script.write_text(f"#!{sys.executable}\nimport os, sys, time\noutput = sys.argv[-1]\n{body}\n")
    script.chmod(0o700)
    write(home, {"config.toml": f"[scip]\npython = '{script}'\ngo = 'absent'\n{settings}"})
    return write(tmp_path / "repo", {"lib.py": LIBRARY, "app.py": APP, "stray.go": "package a"})


@pytest.mark.parametrize(
    ("body", "settings", "cause"),
    [
        ("sys.exit('Error: no memory')", "", "failed with status 1 (Error: no memory)"),
        ("pass", "", "wrote no index"),
        ("open(output, 'w')", "", "wrote an index that describes none"),
        ("time.sleep(600)", "timeout_seconds = 0.1", "was stopped after scip.timeout_seconds"),
    ],
)
def test_a_failing_indexer_makes_the_repository_partial(trees, tmp_path, body, settings, cause):
    view = settled(trees, configure(trees.home, tmp_path, body, settings))
    assert view.state == State.PARTIAL
    assert cause in view.notes[0]
    assert "absent" not in view.notes[0]
    assert calls(view, 2) == GUESSES


@pytest.mark.parametrize("program", ["no-such-indexer", "./indexer"])
def test_a_missing_indexer_is_named_and_the_repository_s_own_is_never_run(trees, tmp_path, program):
    configure(trees.home, tmp_path, "pass")
    write(trees.home, {"config.toml": f"[scip]\npython = '{program}'"})
    view = settled(trees, tmp_path)
    assert view.state == State.PARTIAL
    assert f"'{program}', was not found. Install it (npm install" in view.notes[0]


@pytest.mark.parametrize(
    ("setting", "source", "words", "arguments"),
    [
        ("rust", "a.rs", "", "scip . --output OUT"),
        ("java", "A.kt", "", "index --output OUT"),
        ("c", "a.cc", "", "--compdb-path compile_commands.json --index-output-path OUT"),
        ("php", "a.php", " --to={output} .", "--to=OUT ."),
    ],
)
def test_each_indexer_is_called_its_own_way(trees, tmp_path, setting, source, words, arguments):
    said = tmp_path / "said"
    configure(trees.home, tmp_path, f"open('{said}', 'w').write(' '.join(sys.argv[1:]))")
    write(trees.home, {"config.toml": f"[scip]\n{setting} = '{tmp_path / 'indexer'}{words}'"})
    settled(trees, write(tmp_path / "other", {source: "\n"}))
    assert re.sub(r"/\S+/output.scip", "OUT", said.read_text()) == arguments


def test_an_indexer_without_an_output_option_needs_a_whole_command(trees, tmp_path):
    write(trees.home, {"config.toml": "[scip]\nphp = 'true'"})
    assert "with {output} in place" in settled(trees, write(tmp_path, {"a.php": "\n"})).notes[0]


def test_an_indexer_runs_again_after_an_edit_but_not_after_a_restart(home, tmp_path):
    index, runs = indexed(tmp_path / "made", DOG) / "index.scip", tmp_path / "runs"
    body = f"os.link('{index}', output); open('{runs}', 'a').write('x')"
    root = configure(home, tmp_path, body, "quiet_seconds = 0")
    for _ in range(2):
        with WorkTrees(home, (ScipDomain,)) as trees:
            assert calls(settled(trees, root), 2) == [("Dog.speak", "scip")]
    with WorkTrees(home, (ScipDomain,)) as trees:
        assert runs.read_text() == "x"
        write(root, {"app.py": APP + "# edited\n"})
        eventually(lambda: calls(settled(trees, root), 2) == [("Dog.speak", "scip")])
    assert runs.read_text() == "xx"


def test_closing_ends_a_running_indexer(home, tmp_path):
    mark = tmp_path / "pid"
    root = configure(home, tmp_path, f"os.symlink(str(os.getpid()), '{mark}'); time.sleep(600)")
    with WorkTrees(home, (ScipDomain,)) as trees:
        assert calls(trees.view(str(root)), 2) == GUESSES
        eventually(mark.is_symlink)
    eventually(lambda: not psutil.pid_exists(int(str(mark.readlink()))))


def test_the_real_scip_python(trees, tmp_path):
    # It lists the installed packages with pip; an empty environment spares that.
    options = f"options.python = ['--environment', '{tmp_path / 'packages.json'}']"
    write(trees.home, {"config.toml": f"[scip]\npython = '{TOOLS / 'scip-python'}'\n{options}"})
    app = "import pets\nfrom pets.lib import Cat\npets.Dog()\nmax([Cat()], key=id).speak()\n"
    files = {
        "pets/__init__.py": "from .lib import *\n",
        "pets/lib.py": LIBRARY,
    }
    write(tmp_path, {"packages.json": "[]"})
    view = settled(trees, write(tmp_path / "repo", {**files, "app.py": app}))
    assert view.state == State.READY, view.notes
    assert [name for name, _ in calls(view, 3)] == ["Dog"]
    assert calls(view, 4) == [("Cat", "scip"), ("Cat.speak", "scip")]


@pytest.mark.parametrize("config", [{"tsconfig.json": "{}"}, {}], ids=["tsconfig", "none"])
def test_the_real_scip_typescript(trees, tmp_path, config):
    write(trees.home, {"config.toml": f"[scip]\ntypescript = '{TOOLS / 'scip-typescript'}'"})
    library = """
        export class Cat { constructor() {} speak() {} }
        export class Dog { speak() {} }
        export type Pet<K> = K extends "cat" ? Cat : Dog
        export const adopt = <K extends string>(kind: K) => null as unknown as Pet<K>
    """
    app = 'import { adopt, Cat } from "./lib"\n"🐕" && adopt("dog").speak()\nnew Cat()\n'
    files = {"lib.ts": library, "app.ts": app, **config}
    view = settled(trees, write(tmp_path, files))
    assert view.state == State.READY, view.notes
    resolved = [each for each in calls(view, 2, "app.ts") if each[1] != "alternative"]
    assert resolved == [("adopt", "scip"), ("Dog.speak", "scip")]
    assert calls(view, 3, "app.ts") == [("Cat", "scip")]
    assert {each.name for each in tmp_path.iterdir()} == set(files)
