"""A server and two laptops: three homes, joined by a real sshd."""

from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace

import psutil
import pytest

from firsthand import FirsthandError
from firsthand import home as homes
from firsthand.home import AUTHORITY, GATE, GATEWAY, TUNNEL
from firsthand.process import launch
from firsthand_gateway.service import outbox
from tests.gateway.sshd import Sshd
from tests.gateway.user_systemd import of_user
from tests.harness import commit, eventually, git, installed

SOURCE = "def total(items):\n    return sum(items) + 0 * 7919\n\n\ndef bill():\n    total([])\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("site")
    with Sshd(tmp_path_factory.mktemp("ssh")) as sshd, ExitStack() as stack:
        machines = {}
        for name, folder in {"server": "s" * 90, "first": "a:b 100%", "second": "b"}.items():
            machine = machines[name] = stack.enter_context(installed(root / folder))
            machine.environment |= of_user(root / name)
            machine.configure(f'# mine\n[identity]\nmachine = "{name}"\n[gate]\nembedder = ""\n')
        site = SimpleNamespace(**machines, sshd=sshd, shop=root / "shop", clone=root / "x/y")
        commit(site.shop, {"shop.py": SOURCE})
        git(root, "clone", site.shop, site.clone)
        site.early = site.first.client().remember("The ledger closes on the third of each month")
        site.server.text("setup", "server")
        site.flags = (*sshd.flags, "--memory-home", site.server.home)
        site.said = site.first.text("setup", "laptop", *site.flags)
        site.second.text("setup", "laptop", *site.flags, "--no-ingest")
        yield site


def texts(machine):
    return [memory.text for memory in machine.client().list_memories().memories]


def connected(machine):
    try:
        return bool(texts(machine))
    except FirsthandError:
        return False


def found(answer):
    return [memory.id for memory in (answer.memory, *answer.leads) if memory]


def test_a_laptop_brings_its_memory_along_once(site):
    assert "Merged this machine's memory" in site.said
    assert "Merged" not in site.first.text("setup", "laptop")
    assert (
        site.second.client().get_memory(site.early.id).memory.source.episode == site.early.episode
    )
    assert (site.first.home / "config.toml").read_text().startswith("# mine\n")
    assert f"{site.first.home}/former was not" in site.first.text(
        "purge", site.early.id, "--dry-run"
    )


def test_what_one_laptop_remembers_the_other_recalls_in_another_checkout(site):
    stored = site.first.client(site.shop).remember(
        "Invoice totals stay in integer cents", kind="decision", scope="container", about="total"
    )
    second = site.second.client(site.clone)
    assert stored.id in found(second.recall("invoice totals integer cents"))
    assert eventually(lambda: second.defs("total").remembered)[0].id == stored.id
    assert stored.id not in found(site.second.client().recall("invoice totals integer cents"))

    for laptop in (site.first, site.second):
        assert not any(launch.running(laptop.home, name) for name in (AUTHORITY, GATE))
    assert not homes.graphs_folder(site.server.home).exists()
    kept = [path.read_bytes() for path in site.server.home.rglob("*") if path.is_file()]
    assert not any(b"* 7919" in data for data in kept)
    for machine in (site.server, site.first):
        for process in filter(None, (launch.running(machine.home, n) for n in homes.MODULES)):
            ports = psutil.Process(process.pid).net_connections("inet")
            assert not [port for port in ports if port.status == "LISTEN"]


def test_offline_code_works_and_writes_wait_for_the_tunnel(site):
    client = site.first.client(site.shop)
    site.sshd.stop()
    try:
        assert [each.symbol for each in client.callers("total").results] == ["shop.bill"]
        assert "Memory is down or slow" in " ".join(client.defs("total").notes)
        assert "unreachable; this is not a MISS" in site.first.error("recall", "invoice")
        assert "empty" in site.first.error("remember", " ")

        before = datetime.now(UTC)
        secret = "postgres://app:hunter2hunter2@db/shop"
        assert client.remember(f"Refunds are queued in {secret}", request_id="once").queued
        assert client.remember(f"Refunds are queued in {secret}", request_id="once").queued
        assert client.remember("Replaces nothing", supersedes="m_absent").queued
        after = datetime.now(UTC)
        assert not any(b"hunter2" in path.read_bytes() for path in outbox.waiting(site.first.home))
        report = site.first.cli("doctor").stdout
        assert "Not connected to home-server" in report
        assert "3 writes in the outbox" in report
        site.first.kill(GATEWAY)
    finally:
        site.sshd.start()

    eventually(lambda: client.status() and not outbox.waiting(site.first.home))
    (arrived,) = site.server.client().list_memories(query="refunds").memories
    assert before <= arrived.valid_from <= after
    assert arrived.source_count == 1
    (refused,) = outbox.refused(site.first.home)
    assert "Replaces nothing" in refused.read_text()


def test_a_write_that_a_silent_tunnel_delivers_late_is_stored_once(site):
    eventually(lambda: connected(site.second))
    with site.sshd.silent():
        assert site.second.client().remember("Pallets are counted on Fridays").queued
    eventually(lambda: not outbox.waiting(site.second.home))
    (arrived,) = site.server.client().list_memories(query="pallets").memories
    assert arrived.source_count == 1


def test_a_killed_tunnel_leaves_stale_sockets_and_is_replaced(site):
    eventually(lambda: connected(site.second))
    (ssh,) = psutil.Process(launch.running(site.second.home, TUNNEL).pid).children()
    site.second.kill(TUNNEL)
    ssh.kill()
    assert homes.socket_path(site.second.home, AUTHORITY).exists()
    eventually(lambda: connected(site.second))


def test_the_store_is_backed_up_restored_and_copied_through_the_tunnel(site, tmp_path):
    laptop = site.second
    eventually(lambda: connected(laptop))
    before = texts(laptop)
    assert f"home-server:{site.server.home}/backups/" in laptop.text("backup")
    assert "home-server:PATH" in laptop.error("backup", tmp_path)

    later = laptop.client().remember("Parcels leave the warehouse at noon")
    (tmp_path / "export").write_text(laptop.text("export"))
    laptop.text("restore")
    assert texts(laptop) == before
    assert later.id not in found(laptop.client().recall("parcels warehouse noon"))
    assert laptop.json("import", tmp_path / "export")["added"]["statement"] == 1
    assert later.id in found(laptop.client().recall("parcels warehouse noon"))


def test_a_server_that_cannot_be_used_changes_nothing(site, firsthand):
    firsthand.environment |= {"HOME": str(firsthand.home / "user")}
    assert "no Firsthand home" in firsthand.error("setup", "laptop", *site.sshd.flags)
    assert "--memory-host" in firsthand.error("setup", "laptop")
    assert not (firsthand.home / "config.toml").exists()
