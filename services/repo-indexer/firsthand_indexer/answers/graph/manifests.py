"""What a repository's own files say of it: what it is, where it starts, and how it is built."""

import json
import posixpath
import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from firsthand.messages.graph import EntryPoint
from firsthand_indexer.files.content import read_lines
from firsthand_indexer.navigation import runners
from firsthand_indexer.navigation.roles import Role, role_of
from firsthand_indexer.snapshot.view import View

# A build file that lies deeper belongs to a detail.
DEEPEST = 2
LONGEST_PURPOSE = 200
OPENING_PARAGRAPHS = 8
# A language's suite is named if it has this share of the files.
SHARE_OF_A_LANGUAGE = 0.1
TASKS = ("build", "test", "lint", "check", "dev", "start", "run")

_STARTING_FILES = re.compile(
    r"(^|/)(__main__\.py|manage\.py|Program\.cs|config\.ru|public/index\.php"
    r"|src/(main|server)\.[jt]sx?|app/(layout|root)\.[jt]sx)$"
)
_APPLICATION = re.compile(
    r"= (new )?(FastAPI|Flask|Starlette|express|Hono|Koa|[Ff]astify|get_[aw]sgi_application)\b[(<]"
)
_DEFINES = re.compile(r"(An?|This) |[\w`][^.<]{0,40} is (an?|the) ")
_SCRIPT = re.compile(r"""([\w.-]+)\s*=\s*([\w.]+:[\w.]+)""")
_BUILDS = {
    "go.mod": "go build ./...",
    "Cargo.toml": "cargo build",
    "mvnw": "./mvnw package",
    "gradlew": "./gradlew build",
    "CMakeLists.txt": "cmake -B build && cmake --build build",
}
_TASK_FILES = {"Makefile": "make", "justfile": "just", "Justfile": "just"}


def purpose(view: View) -> str:
    """The description in a manifest at the top, or else the README's sentence that defines it."""
    described = (
        _table(_parsed(view, "pyproject.toml"), "project"),
        _table(_parsed(view, "Cargo.toml"), "package"),
        _parsed(view, "package.json"),
        _parsed(view, "composer.json"),
    )
    texts = [str(each.get("description") or "") for each in described]
    readme = min((p for p in view.files if re.fullmatch(r"(?i)readme(\.\w+)?", p)), default="")
    for paragraph in _text(view, readme).split("\n\n")[:OPENING_PARAGRAPHS]:
        plain = re.sub(r"\[([^\]]*)\]\([^)]*\)|\*\*", r"\1", " ".join(paragraph.split()))
        sentence = re.split(r"(?<=\w\.) ", plain.lstrip("> "))[0]
        texts += [sentence] if _DEFINES.match(sentence) else []
    text = next((" ".join(each.split()) for each in texts if each and "://" not in each), "")
    return text if len(text) <= LONGEST_PURPOSE else f"{text[:LONGEST_PURPOSE]}…"


def entry_points(view: View, code: Collection[str]) -> list[EntryPoint]:
    """Those that a manifest declares, then those that the code shows, the shallowest first."""
    found = [EntryPoint(name="", path=p, line=1) for p in code if _STARTING_FILES.search(p)]
    for path in code:
        found += (
            EntryPoint(name=each.name, path=path, line=each.line)
            for each in view.symbols_in(path)
            if (each.name in ("main", "Main") and _runs_main(path, each.kind))
            or (each.kind in ("variable", "constant") and _APPLICATION.search(each.signature))
        )
    found.sort(key=lambda each: (each.path.count("/"), each.path, not each.name))
    first: dict[str, EntryPoint] = {}
    for each in (*_declared(view), *found):
        first.setdefault(each.path, each)
    return list(first.values())


def commands(view: View, code: Collection[str]) -> list[str]:
    """The usual tasks that the project defines, then its build tools' own commands."""
    found = [
        f"{program} {task}"
        for file, program in _TASK_FILES.items()
        for task in TASKS
        if re.search(rf"^@?{task}\b[^-:=\n]*:(?!=)", _text(view, file), re.MULTILINE)
    ]
    manifests = _manifests(view, "package.json")
    for path in manifests[:1]:
        scripts, folder = _table(_parsed(view, path), "scripts"), posixpath.dirname(path)
        lines = (f"{runners.package_manager(view)} run {t}" for t in TASKS if t in scripts)
        found += (f"(cd {shlex.quote(folder)} && {line})" if folder else line for line in lines)
    found += (command for file, command in _BUILDS.items() if file in view.files)
    by_runner = Counter(map(runners.runner_of, code))
    for runner, count in by_runner.most_common():
        if runner and count >= SHARE_OF_A_LANGUAGE * len(code):
            own = sorted(path for path in code if path.endswith(runner.extensions))
            suite = runners.whole_suite(view, own[len(own) // 2])
            found += [suite] if suite and suite.replace(" test", " run test") not in found else []
    return list(dict.fromkeys(found))


def _runs_main(path: str, kind: str) -> bool:
    """In a script, `main` is only a name, and `build.rs` is run by the build."""
    compiled = (".go", ".rs", ".java", ".kt", ".cs", ".c", ".cc", ".cpp")
    return (
        kind in ("function", "method") and path.endswith(compiled) and not path.endswith("build.rs")
    )


def _declared(view: View) -> Iterator[EntryPoint]:
    for path in _manifests(view, "pyproject.toml", "setup.py", "setup.cfg"):
        scripts = _table(_table(_parsed(view, path), "project"), "scripts")
        listed = _text(view, path).partition("console_scripts")[2].partition("]")[0]
        for name, target in (*scripts.items(), *_SCRIPT.findall(listed)):
            for symbol in view.matches(str(target).replace(":", "."))[:1]:
                yield EntryPoint(name=f"`{name}`", path=symbol.path, line=symbol.line)
    for path in _manifests(view, "package.json"):
        manifest, folder = _parsed(view, path), posixpath.dirname(path)
        files = {f"`{name}`": file for name, file in _table(manifest, "bin").items()}
        files |= {key: manifest.get(key) for key in ("bin", "main")}
        for name, file in files.items():
            if (inside := posixpath.normpath(posixpath.join(folder, str(file)))) in view.files:
                yield EntryPoint(name=name, path=inside, line=1)


def _manifests(view: View, *names: str) -> list[str]:
    found = (path for path in view.files if posixpath.basename(path) in names)
    near = (path for path in found if path.count("/") <= DEEPEST)
    own = (path for path in near if role_of(posixpath.dirname(path) + "/a.py") == Role.CODE)
    return sorted(own, key=lambda path: (path.count("/"), path))


def _text(view: View, path: str) -> str:
    return "\n".join(read_lines(view.root / path)) if path in view.files else ""


def _parsed(view: View, path: str) -> Mapping[str, Any]:
    """Nothing, if it is missing or damaged."""
    try:
        found = (tomllib.loads if path.endswith(".toml") else json.loads)(_text(view, path))
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _table(holder: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    found = holder.get(key)
    return found if isinstance(found, dict) else {}
