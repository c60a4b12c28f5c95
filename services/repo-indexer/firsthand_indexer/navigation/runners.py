"""The commands that run tests in a project's own runner. Each is run from the repository's top."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from firsthand_indexer.files.content import read_lines
from firsthand_indexer.model.symbols import ID_SEPARATOR, Symbol
from firsthand_indexer.snapshot.view import View

# Past the first limit a command names files and not tests, and past the second it runs them all.
MOST_TESTS_NAMED = 12
MOST_FILES_NAMED = 30

Words = list[str]


class Project(NamedTuple):
    """A folder with a build file, and the tests to run in it. With none, all are run."""

    view: View
    folder: str
    marker: str
    tests: Sequence[Symbol]

    def has(self, *names: str) -> bool:
        return any(posixpath.join(self.folder, name) in self.view.files for name in names)

    def text(self, *names: str) -> str:
        files = (self.view.root / self.folder / name for name in names if self.has(name))
        return "\n".join(line for file in files for line in read_lines(file))

    def relative(self, path: str) -> str:
        relative = posixpath.relpath(path, self.folder or ".")
        # A runner would take it for an option.
        return f"./{relative}" if relative.startswith("-") else relative

    @property
    def files(self) -> Words:
        paths = _distinct(self.relative(test.path) for test in self.tests)
        return paths if len(paths) <= MOST_FILES_NAMED else []

    @property
    def named(self) -> Sequence[Symbol]:
        return self.tests if len(self.tests) <= MOST_TESTS_NAMED else ()

    @property
    def classes(self) -> Words:
        keys = (_key(test).split(".") for test in self.tests if self.files)
        return _distinct(key[-2] for key in keys if key[1:])


def _python(project: Project) -> Words:
    locks = {"uv.lock": ["uv", "run"], "poetry.lock": ["poetry", "run"], "pdm.lock": ["pdm", "run"]}
    # The members of a workspace share the lock file at its top.
    holders = (project, project._replace(folder=""))
    run = next((words for each in holders for lock, words in locks.items() if each.has(lock)), [])
    settings = project.text("pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt")
    uses_pytest = "pytest" in settings or project.has(
        "pytest.ini", "conftest.py", "tests/conftest.py"
    )
    modules = [file.removesuffix(".py").replace("/", ".") for file in project.files]
    if project.has("tests/runtests.py") and not uses_pytest:
        return [*run, "python", "tests/runtests.py", *(m.removeprefix("tests.") for m in modules)]
    if project.has("manage.py") and not uses_pytest:
        return [*run, "python", "manage.py", "test", *modules]
    texts = (project.text(file) for file in project.files)
    if modules and not uses_pytest and all("unittest" in t and "pytest" not in t for t in texts):
        return [*run, "python", "-m", "unittest", *modules]
    # A test that a class inherits is run under the subclass's name.
    ids = [f"{project.relative(t.path)}::{_key(t)}" for t in project.named if "." not in _key(t)]
    return [*run, "pytest", *(ids if len(ids) == len(project.tests) else project.files)]


_NODE_RUNNERS = {
    "vitest": ["npx", "vitest", "run"],
    "react-scripts test": ["npx", "react-scripts", "test", "--watchAll=false"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "ava": ["npx", "ava"],
    "borp": ["npx", "borp"],
    "tap": ["npx", "tap"],
    "node --test": ["node", "--test"],
    "bun test": ["bun", "test"],
    "playwright/test": ["npx", "playwright", "test"],
}


def package_manager(view: View) -> str:
    locks = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
    return next((name for lock, name in locks.items() if lock in view.files), "npm")


def _node(project: Project) -> Words:
    own = project.text("package.json")
    script = re.search(r'"test"\s*:\s*"((?:\\.|[^"\\])*)"', own)
    manager = package_manager(project.view)
    if script and not project.files:
        return [manager, *(["run"] if manager == "bun" else []), "test"]
    top = project._replace(folder="").text("package.json")
    for text in (script[1] if script else "", own, top):
        for name, words in _NODE_RUNNERS.items():
            if re.search(rf"(?<![\w-]){name}(?![\w-])", text):
                # The script's own options, such as mocha's `--require`, may be needed.
                options = re.findall(r"--(?:require|config|import)[ =][^\s\\&]+", text)
                kept = options if script and text == script[1] else []
                return [*words, *(word for each in kept for word in each.split()), *project.files]
    return [manager, "run", "test"] if script else []


def _go(project: Project) -> Words:
    packages = _distinct(posixpath.dirname(f"./{project.relative(t.path)}") for t in project.tests)
    functions = _distinct(t.name for t in project.named if "." not in _key(t))
    only = (
        ["-run", f"^({'|'.join(functions)})$"] if len(functions) == len(project.tests) > 0 else []
    )
    return [
        "go",
        "test",
        *(packages if 0 < len(packages) <= MOST_FILES_NAMED else ["./..."]),
        *only,
    ]


def _cargo(project: Project) -> Words:
    names = _distinct(test.name for test in project.named)
    return ["cargo", "test", *(["--", *names] if names else [])]


def _jvm(project: Project) -> Words:
    """It runs from the top, where the modules that a module needs can be built too."""
    files, module = project.view.files, project.folder
    if project.marker == "pom.xml":
        is_module = module and "pom.xml" in files
        where = ["-pl", module, "-am"] if is_module else ["-f", module] if module else []
        only = [f"-Dtest={','.join(f'{each}*' for each in _outer_classes(project))}"]
        only += ["-Dsurefire.failIfNoSpecifiedTests=false"] if is_module else []
        maven = "./mvnw" if "mvnw" in files else "mvn"
        return [maven, "test", *where, *(only if project.files else [])]
    filters = [word for each in _outer_classes(project) for word in ("--tests", f"*{each}*")]
    where = ["-p", module] if module else []
    return ["./gradlew" if "gradlew" in files else "gradle", *where, "test", *filters]


def _outer_classes(project: Project) -> Words:
    tests = project.tests if project.files else ()
    return _distinct(_key(test).partition(".")[0] for test in tests)


def _dotnet(project: Project) -> Words:
    only = "|".join(f"FullyQualifiedName~{each}" for each in project.classes)
    return ["dotnet", "test", *(["--filter", only] if only else [])]


def _ruby(project: Project) -> Words:
    run = ["bundle", "exec"] if project.has("Gemfile") else []
    is_spec = [test.path.endswith("_spec.rb") for test in project.tests]
    if any(is_spec) if is_spec else project.has(".rspec", "spec/spec_helper.rb"):
        return [*run, "rspec", *project.files]
    if project.has("bin/rails"):
        return ["bin/rails", "test", *project.files]
    if not project.files:
        return [*run, "rake", "test"]
    return [*run, "ruby", "-Ilib", "-Itest", *(f"-r./{each}" for each in project.files), "-e", "0"]


def _php(project: Project) -> Words:
    if "pestphp/pest" in project.text("composer.json"):
        return ["vendor/bin/pest", *project.files]
    only = "|".join(project.classes)
    return ["vendor/bin/phpunit", *(["--filter", only] if only else [])]


def _native(project: Project) -> Words:
    if project.marker == "CMakeLists.txt":
        return ["ctest", "--test-dir", "build"]
    target = re.search(r"^(test|check)\s*:", project.text("Makefile"), re.MULTILINE)
    return ["make", target[1]] if target else []


class Runner(NamedTuple):
    extensions: tuple[str, ...]
    markers: tuple[str, ...]
    """How the names of its build files end."""
    words: Callable[[Project], Words]
    coverage: str
    """A command that writes a report that the coverage domain finds."""


RUNNERS = (
    Runner(
        (".py",),
        ("manage.py", "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"),
        _python,
        "pytest --cov --cov-context=test",
    ),
    Runner(
        (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
        ("package.json",),
        _node,
        "npx c8 --reporter=lcov npm test",
    ),
    Runner((".go",), ("go.mod",), _go, "go test -coverprofile=coverage.out ./..."),
    Runner((".rs",), ("Cargo.toml",), _cargo, "cargo llvm-cov --lcov --output-path lcov.info"),
    Runner((".java", ".kt"), ("pom.xml", "build.gradle", "build.gradle.kts"), _jvm, ""),
    Runner((".cs",), (".csproj", ".sln"), _dotnet, 'dotnet test --collect:"XPlat Code Coverage"'),
    Runner((".rb",), ("Gemfile", ".gemspec", "Rakefile"), _ruby, ""),
    Runner((".php",), ("composer.json",), _php, "phpunit --coverage-clover clover.xml"),
    Runner((".c", ".cc", ".cpp", ".h"), ("CMakeLists.txt", "Makefile"), _native, ""),
)


def runner_of(path: str) -> Runner | None:
    return next((each for each in RUNNERS if path.endswith(each.extensions)), None)


def commands(view: View, tests: Iterable[Symbol]) -> list[str]:
    """A command for each project that holds some of the tests. It may run others too."""
    by_runner: dict[Runner, list[Symbol]] = {}
    for test in tests:
        if runner := runner_of(test.path):
            by_runner.setdefault(runner, []).append(test)
    return [line for runner, own in by_runner.items() for line in _commands(view, runner, own)]


def whole_suite(view: View, path: str) -> str:
    """The command for all the tests of the outermost project that holds a source file."""
    runner = runner_of(path)
    markers = _markers(view, runner) if runner else {}
    folder = next((each for each in reversed(_folders(path)) if each in markers), None)
    if runner is None or folder is None:
        return ""
    return _line(runner, Project(view, folder, markers[folder], ()))


def _commands(view: View, runner: Runner, tests: Sequence[Symbol]) -> Iterator[str]:
    markers = _markers(view, runner)
    groups: dict[str, list[Symbol]] = {}
    for test in tests:
        folders = _folders(test.path)[:: -1 if runner.words is _native else 1]
        groups.setdefault(next((each for each in folders if each in markers), ""), []).append(test)
    for folder, own in groups.items():
        # Only Python's tests run without a build file.
        is_known = folder in markers or runner.words is _python
        if is_known and (
            line := _line(runner, Project(view, folder, markers.get(folder, ""), own))
        ):
            yield line


def _line(runner: Runner, project: Project) -> str:
    line = shlex.join(runner.words(project))
    if line and project.folder and runner.words is not _jvm:
        return f"(cd {shlex.quote(f'./{project.folder}')} && {line})"
    return line


def _markers(view: View, runner: Runner) -> dict[str, str]:
    """A build file's name, by its folder."""
    names = map(posixpath.split, sorted(p for p in view.files if p.endswith(runner.markers)))
    return {
        top: name for top, name in names if name in runner.markers or _is_suffixed(runner, name)
    }


def _is_suffixed(runner: Runner, name: str) -> bool:
    return posixpath.splitext(name)[1] in runner.markers


def _folders(path: str) -> Words:
    """From the innermost outwards."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:end]) for end in range(len(parts), -1, -1)]


def _key(test: Symbol) -> str:
    return test.id.partition(ID_SEPARATOR)[2].partition("#")[0]


def _distinct(words: Iterable[str]) -> Words:
    return list(dict.fromkeys(words))
