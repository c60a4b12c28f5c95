"""The manual's examples run, and its links lead somewhere.

A block fenced as `sh` or `python` is run, and one fenced as `toml` is read as config.toml. A
`console` block is an exchange: its commands are run, and must print what it shows.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from firsthand import config
from tests.harness import commit, installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
RUNNABLE = ("README.md", "docs/anchors.md", "docs/clients.md")
INTERPRETERS = {"sh": ("bash", "-ec"), "python": ("python", "-c")}
SHOP = {
    "shop/__init__.py": "",
    "shop/prices.py": "def total(items):\n    return sum(item.cents for item in items)\n",
    "shop/views.py": (
        "from flask import Flask\n\nfrom shop import db, prices\n\napp = Flask(__name__)\n\n\n"
        '@app.post("/orders")\ndef order():\n'
        "    cents = prices.total(db.cart())\n"
        '    db.execute("INSERT INTO orders (cents) VALUES (?)", (cents,))\n'
    ),
    "schema.sql": "CREATE TABLE orders (id INTEGER PRIMARY KEY, cents INTEGER);\n",
}


def blocks(page, kinds):
    return re.findall(rf"^```({kinds})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def general(text):
    """Without what differs from run to run: ids, dates and the machine's name."""
    return re.sub(r"\b[me]_\w{12}\b|\d{4}-\d\d-\d\d|default@\S+", "…", text).strip()


def slugs(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_settings(page, home):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not heading or heading in slugs(target), f"{path}#{heading}"
    for _, settings in blocks(page, "toml"):
        config.path(home).write_text(settings)
        assert config.read(home)


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    repo = tmp_path_factory.mktemp("docs") / "shop"
    commit(repo, SHOP)
    with installed(tmp_path_factory.mktemp("home")) as site:
        site.text("up")
        site.text("index", repo)
        programs = (Path(sys.executable).parent, ROOT / ".tools/grpcurl/bin", os.environ["PATH"])
        environment = {**os.environ, **site.environment, "PATH": ":".join(map(str, programs))}

        def run(*command):
            done = subprocess.run(
                command, cwd=repo, env=environment, capture_output=True, text=True, check=False
            )
            if "grpcurl: command not found" in done.stderr:
                pytest.skip("needs grpcurl")
            assert done.returncode == 0, done.stderr
            return done.stdout

        yield run


@pytest.mark.parametrize("name", RUNNABLE)
def test_examples(shell, name):
    examples = blocks(ROOT / name, "sh|python|console")
    assert examples
    for kind, example in examples:
        if kind != "console":
            assert shell(*INTERPRETERS[kind], example)
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", example, re.M):
            assert general(shell("bash", "-ec", command)) == general(shown)
