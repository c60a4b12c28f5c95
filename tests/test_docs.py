"""The manual's examples run, its settings are the code's, and its links lead somewhere.

A block fenced as `sh` or `python` is run, and one fenced as `toml` is read as config.toml. A
`console` block is an exchange: its commands are run, and must print what it shows. The commands
of a block fenced as `sh not-run`, and those quoted in prose, must parse.
"""

import argparse
import dataclasses
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from firsthand import config, model_api
from firsthand_authority.extraction import settings as extraction
from firsthand_authority.transfer import backups
from firsthand_gate import settings as gate
from firsthand_gateway import cli
from firsthand_gateway.ingest import projects
from firsthand_gateway.service.joins.remembered import LAGGING
from firsthand_indexer import settings as index
from firsthand_indexer.domains.coverage.domain import CoverageSettings
from firsthand_indexer.domains.git.domain import GitSettings
from firsthand_indexer.domains.http.capture import settings as proxy
from firsthand_indexer.domains.schema import settings as schema
from firsthand_indexer.domains.scip import indexers
from tests.harness import commit, eventually, git, installed

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN = "sh|python|console"
INTERPRETERS = {"sh": ("bash", "-ec"), "python": ("python", "-c")}
SETTINGS = {
    "identity": config.Identity,
    "server": config.Server,
    "deployment": config.Deployment,
    "gate": gate.Settings,
    "model": model_api.Settings,
    "extraction": extraction.Settings,
    "ingest": projects.Settings,
    "index": index.Settings,
    "scip": indexers.Settings,
    "git": GitSettings,
    "schema": schema.Settings,
    "proxy": proxy.Settings,
    "coverage": CoverageSettings,
    "backup": backups.Settings,
    "database": config.Database,
    "team": config.Team,
}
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
    "tests/test_prices.py": (
        "from shop.prices import total\n\n\ndef test_empty_cart():\n    assert total([]) == 0\n"
    ),
    "docs/adr/queue.md": "# Queue\n\nEmails are sent from a queue.\n",
}


def each_page(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def blocks(page, kinds):
    return re.findall(rf"^```({kinds})\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def general(text):
    """Without what differs from run to run: ids, the machine's name and the day of a write."""
    return re.sub(r"\b[cemn]_\w{12}\b|(?<= of )\d{4}-\d\d-\d\d|default@\S+", "…", text).strip()


def slugs(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-") for each in headings}


@each_page([*PAGES, ROOT / "bench/data/gate/README.md"])
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not heading or heading in slugs(target), f"{path}#{heading}"


def defaults(settings, prefix=""):
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name)
        if dataclasses.is_dataclass(value):
            yield from defaults(value, f"{field.name}.")
        else:
            yield prefix + field.name, list(value) if isinstance(value, tuple) else value


@pytest.mark.parametrize("table", config.TABLES)
def test_every_setting_is_listed_with_its_default(table):
    section = prose(ROOT / "docs/configuration.md").split(f"### `[{table}]`")[1].split("\n#")[0]
    listed = {
        key: shown
        for keys, shown in re.findall(r"^\| (`.*?) \| (.*?) \|", section, re.MULTILINE)
        for key in re.findall(r"`([a-z_.]+?)(?:\.[A-Z]+)?`", keys)
    }
    actual = dict(defaults(SETTINGS[table]()))
    assert listed.keys() == actual.keys()
    for key, shown in listed.items():
        if shown.startswith("`"):
            assert tomllib.loads(f"value = {shown.strip('`')}")["value"] == actual[key], key


@each_page([page for page in PAGES if blocks(page, "toml")])
def test_example_settings_are_accepted(page, home):
    for _, example in blocks(page, "toml"):
        config.path(home).write_text(example)
        for table in config.read(home):
            assert config.table(home, table, SETTINGS[table]) != SETTINGS[table]()


def commands(page):
    """The words of each command of ours that is shown and not run."""
    lines = [line for _, block in blocks(page, "sh not-run") for line in block.splitlines()]
    quoted = re.findall(r"`([^`]*)`", prose(page))
    ours = (each for each in (*lines, *quoted) if re.match(r"firsthand |python -m |make ", each))
    # Brackets mark what is optional, and bars what is chosen from.
    return [shlex.split(re.sub(r"[][]|\.\.\.|\|\S+", "", each), comments=True) for each in ours]


def parse_firsthand(words):
    """Commands and options must exist. Values are placeholders, and prose leaves some out."""
    command = cli.firsthand
    while isinstance(command, click.Group) and words:
        name, *words = words
        command = command.get_command(click.Context(command), name)
        assert command, name
    _, extra, _ = command.make_parser(click.Context(command)).parse_args(words)
    assert not extra


class Parsed(Exception):
    """Stops a benchmark once it has read its arguments."""


def parse_benchmark(module, words, monkeypatch):
    def parse_args(parser):
        assert not parser.parse_known_args(words)[1]
        raise Parsed

    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", parse_args)
    main = "bench.faults.__main__" if module == "bench.faults" else module
    with pytest.raises(Parsed):
        runpy.run_module(main, run_name="__main__")


@each_page([page for page in PAGES if commands(page)])
def test_commands_that_are_not_run_parse(page, monkeypatch):
    for program, *words in commands(page):
        if program == "firsthand":
            parse_firsthand(words)
        elif program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
        elif words == ["-m", "bench.start"]:
            # It reads no arguments, so nothing would stop it.
            assert "main" in runpy.run_module("bench.start")
        else:
            parse_benchmark(words[1], words[2:], monkeypatch)


def needs_models(page):
    return any("recall" in example for _, example in blocks(page, RUN))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    repo = tmp_path_factory.mktemp("docs") / "shop"
    commit(repo, SHOP)
    with installed(tmp_path_factory.mktemp("home")) as installation:
        # This starts the gate, whose models load while the pages that need none are run.
        installation.cli("recall", "anything")
        yield installation, repo


@pytest.fixture
def shell(site, page, tmp_path):
    """The pages share services, as models are slow to load, but not edits or memories."""
    installation, repo = site
    if needs_models(page):
        installation.text("up")
    installation.text("index", repo)
    programs = (Path(sys.executable).parent, ROOT / ".tools/grpcurl/bin", os.environ["PATH"])
    environment = {
        **os.environ,
        **installation.environment,
        "HOME": str(tmp_path),
        "PATH": ":".join(map(str, programs)),
    }

    def run(*command):
        done = subprocess.run(
            command,
            cwd=repo,
            env=environment,
            input="",
            capture_output=True,
            text=True,
            check=False,
        )
        if "grpcurl: command not found" in done.stderr:
            pytest.skip("needs grpcurl")
        assert done.returncode == 0, done.stderr
        # On a busy machine a code answer does not wait for memory, and is asked for again.
        return LAGGING not in done.stdout and done

    yield lambda *command: eventually(lambda: run(*command)).stdout
    git(repo, "checkout", ".")
    git(repo, "clean", "--force")
    # It fails after a page that stored nothing.
    installation.cli("purge", "--repo", repo, "--yes")


@each_page(sorted((page for page in PAGES if blocks(page, RUN)), key=needs_models))
def test_examples_run(page, shell):
    for kind, example in blocks(page, RUN):
        if kind != "console":
            assert shell(*INTERPRETERS[kind], example)
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", example, re.M):
            assert general(shell("bash", "-ec", command)) == general(shown)
