"""After any edits, redoing what `Change.affects` names gives the answers of a fresh project."""

from random import Random

import pytest

from firsthand_indexer.analysis.parsing import is_config, parse
from firsthand_indexer.analysis.resolver.index import Change, Index, Reader, fingerprints
from tests.indexer.analysis.marked import project_of, split


class Session:
    def __init__(self, files):
        self.files = dict(files)
        self.project = project_of(files)
        self.resolutions = {path: self.project.resolve(path) for path in self.project.files}

    def save(self, path, text):
        """Write a file, or delete it with None. Returns the files that were resolved again."""
        self.files[path] = text
        content = None if text is None else text.encode()
        if text is None:
            del self.files[path]
            self.resolutions.pop(path, None)
        if is_config(path):
            change = self.project.update({}, {path: content})
        else:
            change = self.project.update({path: None if content is None else parse(path, content)})
        redone = {
            each
            for each in self.project.files
            if each in change.paths or change.affects(each, self.resolutions[each].reads)
        }
        self.resolutions.update({each: self.project.resolve(each) for each in redone})
        return redone

    def assert_fresh(self):
        fresh = project_of(dict(reversed(self.files.items())))
        assert self.resolutions == {path: fresh.resolve(path) for path in fresh.files}


def sources(templates, modules):
    """Files of a few lines over so few names that they keep meeting, shadowing and looping."""

    def source(random):
        lines = random.choices(templates, k=random.randint(3, 9))
        return "\n".join(
            each.format(*random.choices("AB", k=2), random.choice(modules)) for each in lines
        )

    return source


def one_of(*texts):
    return lambda random: random.choice(texts)


PYTHON = sources(
    [
        *("from {2} import {0}", "from {2} import {0} as {1}", "from {2} import *", ""),
        *("from . import a as {0}", "__all__ = ['{0}']", "{0} = {1}", "{0} = {1}()"),
        *("class {0}({1}): ...", "def {0}(): return {1}()", "def {0}() -> list[{1}]: ..."),
        "class {0}:\n    def run(self) -> {1}: ...",
        "class {0}({1}):\n    def run(self): self.held = {1}()",
        "@fixture(autouse=True)\ndef {0}(): yield {1}()",
        "def test_it({0}, x): {0}.run(x.run())",
        *("{0}().run().run()", "{0}.{1}().held.run()", "{0}()[0].run()"),
    ],
    ["a", "p", "p.a", ".", ".a"],
)
SCRIPT = sources(
    [
        *("import {{ {0} }} from '{2}'", "import {0} from '{2}'", "export * from '{2}'", ""),
        *("const {0} = require('{2}')", "module.exports = {0}", "export default {0}"),
        *("export {{ {0} as {1} }} from '{2}'", "export const {0} = () => new {1}()"),
        "export class {0} extends {1} {{ run(f: (x: {1}) => void) {{ return this }} }}",
        *("export interface {0} {{ run(): {1} }}", "export type {0} = {1}", "function {0}() {{}}"),
        *("new {0}().run((x) => x.run());", "{0}().run().run();", "x.run({0}.{1}());"),
    ],
    ["./a", "./p", "../a", "@/a", "p"],
)
PYTHON_FILES = {
    **dict.fromkeys(("a.py", "p/__init__.py", "p/a.py", "lib/p/a.py", "conftest.py"), PYTHON),
    "p/test_a.py": PYTHON,
    "pytest.ini": one_of("", "[pytest]\npythonpath = lib"),
}
SCRIPT_FILES = {
    **dict.fromkeys(("a.ts", "p.ts", "p/index.ts", "p/a.ts", "main.ts"), SCRIPT),
    "tsconfig.json": one_of("{}", '{"compilerOptions": {"paths": {"@/*": ["p/*"]}}}'),
    "p/package.json": one_of('{"name": "p"}', '{"name": "p", "main": "a.js"}'),
}


@pytest.mark.parametrize("contents", [PYTHON_FILES, SCRIPT_FILES], ids=["python", "typescript"])
def test_any_edits_leave_the_answers_of_a_fresh_project(contents):
    random = Random(0)
    session = Session({path: content(random) for path, content in contents.items()})
    for _ in range(400):
        path = random.choice(list(contents))
        text = contents[path](random)
        if path in session.files and random.random() < 0.5:
            # Changing one line leaves most answers alone, which is where stale ones could hide.
            lines = session.files[path].split("\n")
            lines[random.randrange(len(lines))] = text.split("\n")[0]
            text = "\n".join(lines)
        session.save(path, None if random.random() < 0.1 else text)
        session.assert_fresh()


FILES = split("""
--- lib.py
class Job:
    def start(self): ...
def make():
    return Job()
def other(): ...
--- chains.py
from lib import make
make().start()
--- names.py
from lib import make
make()
--- hopes.py
from lib import missing
import absent
--- guesses.py
def use(thing):
    thing.stop()
""")


def redone_after(old, new):
    session = Session(FILES)
    redone = session.save("lib.py", FILES["lib.py"].replace(old, new))
    session.assert_fresh()
    return redone - {"lib.py"}


def test_an_edit_that_changes_no_answer_redoes_no_other_file():
    assert not redone_after("class Job", "\n\nimport os\nclass Job")
    assert not redone_after("    return", "    print(other(), [1, 2].count(3))\n    return")
    assert not redone_after("def other", "def renamed")


def test_an_edit_redoes_only_the_files_that_read_what_changed():
    assert redone_after("return Job()", "return None") == {"chains.py"}
    assert redone_after("def make", "def build") == {"chains.py", "names.py"}
    assert redone_after("def start", "def begin") == {"chains.py"}
    assert redone_after("def other", "def missing") == {"hopes.py"}
    assert redone_after("class Job:", "class Job:\n    def stop(self): ...") == {"guesses.py"}


def test_a_new_method_reaches_those_that_found_none():
    session = Session({**FILES, "pops.py": "from lib import Job\nJob().pop()"})
    assert "pops.py" in session.save("lib.py", FILES["lib.py"].replace("start", "pop"))
    session.assert_fresh()


def test_a_new_file_reaches_those_that_looked_for_it():
    assert Session(FILES).save("absent.py", "") == {"absent.py", "hopes.py"}


def test_a_configuration_matters_only_when_its_roots_change():
    session = Session(FILES)
    assert not session.save("pyproject.toml", "[project]\nname = 'jobs'")
    assert session.save("pyproject.toml", "[tool.pytest]\npythonpath = ['a']") == set(FILES)


def test_a_change_finds_each_question_among_many_and_no_other():
    reader = Reader(Index([]))
    questions = [("file", str(number)) for number in range(400)]
    for each in questions[::2]:
        reader.ask(each)
    reader.leave_unresolved("python", "save")
    changes = (Change(frozenset(), frozenset([each])) for each in fingerprints(questions))
    assert [each.affects("a.py", reader.reads()) for each in changes] == [True, False] * 200
