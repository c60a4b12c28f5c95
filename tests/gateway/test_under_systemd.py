"""A server and a laptop whose services are run by real user managers, hardened as shipped."""

import os
import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from firsthand.home import AUTHORITY, GATE, GATEWAY, INDEXER, TUNNEL
from firsthand.process import launch
from firsthand.process.systemd import unit
from firsthand_gateway.deploy import units
from tests.gateway import user_systemd
from tests.gateway.sshd import Sshd
from tests.harness import commit, eventually, installed

SOURCE = "def total(items):\n    return sum(items)\n\n\ndef bill():\n    total([])\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        sshd = stack.enter_context(Sshd(tmp_path_factory.mktemp("ssh")))
        site = SimpleNamespace(shop=tmp_path_factory.mktemp("shop"))
        commit(site.shop, {"shop.py": SOURCE})
        for name in ("server", "laptop"):
            user = tmp_path_factory.mktemp(name)
            machine = stack.enter_context(installed(user / "100% home"))
            machine.systemd = stack.enter_context(user_systemd.UserSystemd(user))
            machine.environment |= machine.systemd.environment
            machine.configure('[gate]\nembedder = ""\n')
            setattr(site, name, machine)
        site.server.text("remember", "The ledger closes on the third of each month")
        site.server.text("setup", "server")
        site.laptop.text("setup", "laptop", *sshd.flags, "--memory-home", site.server.home)
        yield site


def pid_in_unit(machine, service):
    """None unless the running service is the unit's own process."""
    process = launch.running(machine.home, service)
    is_active = machine.systemd.show(unit(service), "ActiveState") == "active"
    if process and is_active and machine.systemd.show(unit(service), "MainPID") == str(process.pid):
        return process.pid
    return None


def recalls(machine):
    return "third of each month" in machine.cli("recall", "When does the ledger close?").stdout


def test_every_domain_works_within_the_units_restrictions(site):
    assert recalls(site.laptop)
    site.laptop.text("index", site.shop)
    assert "bill" in site.laptop.text("callers", "total", cwd=site.shop)
    assert "Author One" in site.laptop.text("intent", "total", cwd=site.shop)
    count = ("graph_query", "--cypher", "MATCH (s:Symbol {name: 'total'}) RETURN count(*)")
    eventually(lambda: site.laptop.json(*count, cwd=site.shop)["rows"] == [[1]])
    assert all(pid_in_unit(site.server, service) for service in units.SERVER.services)
    assert all(pid_in_unit(site.laptop, service) for service in units.LAPTOP.services)


def test_the_timers_jobs_run(site):
    for machine, job in ((site.server, "backup"), (site.laptop, "ingest")):
        assert machine.systemd.show(unit(job, "timer"), "ActiveState") == "active"
        machine.systemd.control("start", unit(job))
    assert len(list((site.server.home / "backups").glob("*.sqlite3"))) == 1
    # What the job started on demand went with it, and nothing else did.
    assert launch.running(site.server.home, GATEWAY) is None
    assert recalls(site.laptop)


def test_doctor_finds_a_failed_job_and_a_stopped_server(site):
    settings = site.server.home / "config.toml"
    sound = settings.read_text()
    settings.write_text(sound.replace("[backup]", '[backup]\nfolder = "/dev/null/backups"'))
    site.server.systemd.control("start", unit("backup"), check=False)
    settings.write_text(sound)
    site.server.text("down")
    report = site.server.cli("doctor").stdout
    assert "firsthand-backup.service has failed" in report
    assert "recall-gate is stopped, and no laptop can start it" in report

    site.server.systemd.control("start", unit("backup"), unit(GATE))
    assert "None of the server's 4 has failed" in site.server.text("doctor")


def test_killed_services_come_back_unasked(site):
    victims = ((site.server, AUTHORITY), (site.server, GATE), (site.laptop, TUNNEL))
    for machine, service in victims:
        machine.kill(service)
    eventually(lambda: all(pid_in_unit(*each) for each in victims))
    eventually(lambda: recalls(site.laptop))


def test_after_down_a_client_starts_services_through_their_units(site):
    site.laptop.text("down")
    eventually(lambda: site.laptop.systemd.show(unit(INDEXER), "ActiveState") == "inactive")
    assert "bill" in site.laptop.text("callers", "total", cwd=site.shop)
    eventually(lambda: all(pid_in_unit(site.laptop, each) for each in units.LAPTOP.services))


def test_a_service_feeds_the_watchdog_and_a_frozen_one_is_replaced(site):
    systemd, name = site.server.systemd, unit(GATE)
    override = systemd.folder / ".config/systemd/user" / f"{name}.d/short.conf"
    override.parent.mkdir()
    override.write_text("[Service]\nWatchdogSec=8\n")
    systemd.control("daemon-reload")
    systemd.control("restart", name)
    pid, fed = pid_in_unit(site.server, GATE), systemd.show(name, "WatchdogTimestampMonotonic")
    eventually(lambda: systemd.show(name, "WatchdogTimestampMonotonic") != fed)
    assert pid_in_unit(site.server, GATE) == pid
    os.kill(pid, signal.SIGSTOP)
    eventually(lambda: pid_in_unit(site.server, GATE) not in (None, pid))


def test_a_reboot_starts_what_is_enabled_until_it_is_removed(site):
    site.server.systemd.reboot()
    eventually(lambda: all(pid_in_unit(site.server, each) for each in units.SERVER.services))
    eventually(lambda: recalls(site.laptop))
    site.server.text("setup", "server", "--remove")
    assert not launch.running(site.server.home, AUTHORITY)
    assert "firsthand" not in site.server.systemd.control("list-unit-files")
