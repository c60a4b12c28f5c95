"""This release beside each earlier one, taken from the project's history: across SSH, and after."""

import compileall
import io
import os
import subprocess
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from firsthand import __version__
from firsthand.home import AUTHORITY, GATEWAY, INDEXER, SERVICES
from firsthand.process import launch
from firsthand_gateway.service import outbox
from tests.gateway.sshd import Sshd
from tests.gateway.user_systemd import of_user
from tests.harness import commit, eventually, installed

RELEASES = {
    "0.1.0": "5b8f4c9a80e9e1997a86e315c38d524b7c23147f",
    "0.2.0": "2fa2bfbb4b4504f21baccef2030bd947c2dcdf5b",
}
SOURCE = "def total(items):\n    return sum(items)\n\n\ndef bill():\n    total([])\n"
DECISION = "Invoice totals stay in integer cents"


@pytest.fixture(scope="module", params=RELEASES)
def earlier(request, tmp_path_factory):
    """An earlier release's number, and the variables with which `firsthand` runs it."""
    command = ["git", "archive", RELEASES[request.param], "services", "deploy"]
    archive = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return request.param, {"PYTHONPATH": os.pathsep.join(map(str, folder.glob("services/*")))}


@pytest.fixture
def machine(tmp_path_factory):
    with ExitStack() as stack:

        def new(release):
            user = tmp_path_factory.mktemp("user")
            made = stack.enter_context(installed(user / "home"))
            made.environment |= {**of_user(user), **release}
            made.configure('[gate]\nembedder = ""\n')
            return made

        yield new


@pytest.fixture
def sshd(tmp_path_factory):
    with Sshd(tmp_path_factory.mktemp("ssh")) as running:
        yield running


@pytest.fixture
def shop(tmp_path):
    commit(tmp_path, {"shop.py": SOURCE})
    return tmp_path


def lead(machine, shop):
    answer = machine.json("recall", "invoice totals integer cents", cwd=shop)
    return (answer["memory"] or answer["leads"][0])["text"]


@pytest.mark.parametrize("older", ["server", "laptop"])
def test_a_laptop_and_a_server_of_different_releases(earlier, older, machine, shop, sshd):
    number, release = earlier
    server, laptop = (machine(release if older == role else {}) for role in ("server", "laptop"))
    server.text("setup", "server")
    first = laptop.json("remember", DECISION, "--about", "total", cwd=shop)
    laptop.text("setup", "laptop", *sshd.flags, "--memory-home", server.home, "--no-ingest")
    assert lead(laptop, shop) == DECISION

    laptop.text("remember", f"{DECISION}, rounded down", "--supersedes", first["id"], cwd=shop)
    assert lead(laptop, shop) == lead(server, shop) == f"{DECISION}, rounded down"
    services = laptop.json("status")["services"]
    assert {services[name]["version"] for name in (AUTHORITY, GATEWAY)} == {number, __version__}
    assert "They work together" in laptop.cli("doctor").stdout


def test_an_upgrade_replaces_the_services_and_keeps_all_that_was_stored(
    earlier, machine, shop, sshd
):
    _, release = earlier
    server, laptop = machine(release), machine(release)
    server.text("setup", "server")
    laptop.text("setup", "laptop", *sshd.flags, "--memory-home", server.home, "--no-ingest")
    laptop.text("remember", DECISION, "--kind", "decision", "--about", "total", cwd=shop)
    laptop.text("room", "open", "--room", "billing", cwd=shop)
    laptop.text("room_message", "billing", "--text", "Half done", "--agent", "one", cwd=shop)
    backup, exported = server.json("backup")["path"], server.text("export")
    sshd.stop()
    assert laptop.json("remember", "Refunds take two days")["queued"]

    for each in (server, laptop):
        del each.environment["PYTHONPATH"]
        each.cli("up")
    sshd.start()
    eventually(lambda: not outbox.waiting(laptop.home))
    assert {launch.running(server.home, name).version for name in SERVICES} == {__version__}
    assert launch.running(laptop.home, INDEXER).version == __version__

    (kept,) = eventually(lambda: laptop.json("defs", "total", cwd=shop)["remembered"])
    assert (kept["text"], kept["warning"]) == (DECISION, "")
    assert "Half done" in laptop.text("room_message", "billing", cwd=shop)
    assert Path(laptop.json("backup")["rooms_path"]).parent == laptop.home / "backups"
    laptop.text("purge", "--room", "billing", "--yes")
    assert laptop.json("restore", "--rooms")["rooms"] == ["billing"]
    assert "two days" in laptop.text("recall", "refunds take days")
    assert server.json("restore", backup)["memories"] == 1
    fresh = machine({})
    fresh.text("import", "-", input=exported)
    assert lead(fresh, shop) == DECISION
