"""Runs real agent hosts through one scripted conversation, and checks what their model was sent.

    python -m bench.hosts [--programs FOLDER] [--keep FOLDER] [HOST ...]

Each host is installed from npm, unless `--programs` has it, and runs headless in a temporary
home that `firsthand setup` has connected. Its model is a local server that follows a script: call
`defs`, run a command that fails, edit a file twice, run the command again, and answer. That server
is the host's proxy too, and refuses every request for another machine.

Memory holds one text for each way of reaching the agent, so each check counts a phrase in the last
request, which holds the whole conversation. The exit status is 1 if any check fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from bench.hosts.drivers import DRIVERS, Driver
from bench.hosts.model import Model, Step, serving
from firsthand_gateway.agents import hooks, orientation
from firsthand_gateway.agents.registry import HOOKS
from tests.harness import FIRSTHAND, Installation, commit, eventually, installed, write

HOST_SECONDS = 180
INGEST_SECONDS = 45
PROMPT = "The uploader fails with EMFILE on macOS"
LESSON = "The uploader fails with EMFILE on macOS until `ulimit -n 4096` is set."
ERROR = "ledger migration failed: relation invoices_v2 is locked"
FIX = f"When `{ERROR}` appears, stop the report worker, which holds the lock."
ANCHORED = "Totals are kept in whole cents."
LOADED = "Never commit generated files."
FOR_PYTHON = "Always annotate the return type of a public function."
ANSWER = "The limit is raised, and the migration passes."
QUIET = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
FILES = {
    "billing.py": "def total(items):\n    return sum(items)\n",
    "migrate.sh": f"grep -q cents rates.py 2>/dev/null || {{ echo '{ERROR}'; exit 3; }}\n",
    **dict.fromkeys(("CLAUDE.md", "AGENTS.md", "GEMINI.md"), f"- {LOADED}\n"),
    # None of the hosts that are tried here loads Cursor's rules.
    ".cursor/rules/python.mdc": f"---\nglobs: '*.py'\n---\n- {FOR_PYTHON}\n",
    "rates.py": "RATE = 1\n",
}


def script(driver: Driver, repo: Path) -> list[Step]:
    return [
        *driver.lists,
        driver.tool("defs", {"symbol": "total"}),
        driver.tool("status", {}),
        driver.shell("sh migrate.sh"),
        # Some hosts refuse to overwrite a file that the agent has not read.
        driver.shell("mv rates.py rates.old"),
        driver.create(repo / "rates.py", "RATE = 100  # cents"),
        driver.create(repo / "taxes.py", "TAX = 7"),
        driver.shell("sh migrate.sh"),
        Step(ANSWER),
    ]


def prepare(firsthand: Installation, repo: Path) -> None:
    commit(repo, FILES)
    firsthand.text("up")
    firsthand.text("index", cwd=repo)
    firsthand.text("adopt", "--yes", cwd=repo)
    client = firsthand.client(repo)
    client.remember(LESSON, kind="fix")
    client.remember(FIX, kind="fix")
    client.remember(ANCHORED, kind="decision", about="file:rates.py")
    eventually(lambda: client.recall(PROMPT).verdict == "STRONG")


def converse(name: str, firsthand: Installation, repo: Path, user: Path, programs: Path) -> Model:
    driver = DRIVERS[name]
    write(repo, FILES)
    (repo / "taxes.py").unlink(missing_ok=True)
    with serving(script(driver, repo)) as model:
        user.mkdir()
        write(user, pointed(driver.settings, model))
        env = {"HOME": str(user), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
        setup = [FIRSTHAND, "setup", name, "--yes"]
        subprocess.run(setup, cwd=repo, env=env | firsthand.environment, **QUIET, check=True)
        env |= {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
        env |= pointed(driver.env, model)
        # A busy machine must not fail a check.
        env[hooks.PATIENCE_VARIABLE] = "4"
        command = [*driver.command, PROMPT]
        done = subprocess.run(
            command, cwd=repo, env=env, timeout=HOST_SECONDS, check=False, **QUIET
        )
    if done.returncode:
        print(f"{name} exited with {done.returncode}:\n{done.stderr[-2000:]}", file=sys.stderr)
    (user / "requests.json").write_text(json.dumps(model.requests))
    return model


def pointed(texts: Mapping[str, str], model: Model) -> dict[str, str]:
    return {name: text.replace("MODEL_ADDRESS", model.url) for name, text in texts.items()}


def checks(name: str, model: Model, firsthand: Installation, user: Path) -> dict[str, bool]:
    sent = json.dumps(model.requests[-1:], ensure_ascii=False)

    def under(heading: str, text: str) -> int:
        """How many of Firsthand's notes with the heading hold the text."""
        notes = sent.split(heading)[1:]
        return sum(text in note.partition("/firsthand-memory")[0] for note in notes)

    found = {
        "lists our tools": bool(re.search("firsthand[-_]+impact", sent)),
        "calls one": "billing.py:1" in sent,
        "oriented, once": under(orientation.HEADING, ANCHORED) == 1,
        "its own rules not repeated": sent.count(LOADED) == 1,
    }
    if name not in HOOKS:
        return found
    excerpt = ingested(firsthand, user)
    repair = (f"User: {PROMPT}", ERROR, "[edited rates.py]", ANSWER)
    return found | {
        "prompt recalled": under("for the prompt", LESSON) + under("on the prompt", LESSON) == 1,
        "error recalled": under("for the error", FIX) + under("on the error", FIX) == 1,
        "rules on edit, once": under(hooks.RULES_HEADING, ANCHORED) == 1
        and under(hooks.RULES_HEADING, FOR_PYTHON) == 1,
        "transcript ingested": all(each in excerpt for each in repair),
        "nothing of ours in it": bool(excerpt)
        and not any(each in excerpt for each in (ANCHORED, LOADED, "ulimit", "report worker")),
    }


def ingested(firsthand: Installation, user: Path) -> str:
    """What the host's hooks had ingested, with no command."""
    client = firsthand.client()

    def whole() -> str:
        listed = client.episodes(query=ANSWER).episodes
        own = (client.episodes(id=it.id).episodes[0] for it in listed if str(user) in it.ref)
        return "\n".join(each.excerpt for each in own)

    try:
        return eventually(whole, INGEST_SECONDS)
    except AssertionError:
        return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("hosts", nargs="*", metavar="HOST", help=", ".join(DRIVERS))
    parser.add_argument("--programs", type=Path, help="a folder that holds the hosts' commands")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the homes")
    options = parser.parse_args()
    names, failed = options.hosts or [*DRIVERS], False
    if unknown := set(names) - DRIVERS.keys():
        parser.error(f"there is no driver for {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        top = (options.keep or Path(temporary)).resolve()
        programs = (options.programs or top / "npm/node_modules/.bin").resolve()
        if not options.programs:
            packages = [DRIVERS[name].package for name in names]
            subprocess.run(["npm", "install", "--prefix", top / "npm", *packages], check=True)
        with installed(top / "firsthand") as firsthand:
            prepare(firsthand, repo := top / "shop")
            for name in names:
                model = converse(name, firsthand, repo, top / name, programs)
                results = checks(name, model, firsthand, top / name)
                failed |= not all(results.values())
                print(f"{DRIVERS[name].package}: {sum(results.values())} of {len(results)}")
                for check, passed in results.items():
                    print(f"  {'ok    ' if passed else 'FAILED'} {check}", flush=True)
                for address in sorted(set(model.refused)):
                    print(f"  (refused its request for {address})")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
