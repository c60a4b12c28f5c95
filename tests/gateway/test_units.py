import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from firsthand import config
from firsthand import home as homes
from firsthand.process import launch
from firsthand_gateway.deploy import units
from firsthand_gateway.deploy.keeper import JOBS, Keeper
from tests.gateway.user_systemd import of_user

PLAIN = Path(__file__).parents[2] / "deploy/systemd"
NAMES = [*units.TEAM.files, *units.LAPTOP.files]


def settings(name, home):
    """A rendered unit's command and environment."""
    lines = [line.partition("=") for line in units.render(name, home).splitlines()]
    words = {
        key: [word for k, _, v in lines if k == key for word in shlex.split(v.replace("%%", "%"))]
        for key in ("ExecStart", "Environment")
    }
    return words["ExecStart"], dict(word.split("=", 1) for word in words["Environment"])


def test_the_roles_install_every_unit():
    assert sorted(NAMES) == sorted(path.name for path in PLAIN.iterdir())


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_plain_and_installed_units_pass_systemd_analyze(tmp_path):
    for name in NAMES:
        (tmp_path / name).write_text(units.render(name, tmp_path / 'a "home" 100%'))
    for folder in (PLAIN, tmp_path):
        done = subprocess.run(
            ["systemd-analyze", "--user", "verify", *(folder / name for name in NAMES)],
            env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        assert "firsthand" not in done.stderr


@pytest.mark.parametrize("service", homes.SERVICES)
def test_each_services_command_signals_readiness_and_stops_cleanly(firsthand, service):
    command, environment = settings(f"firsthand-{service}.service", firsthand.home)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(firsthand.home / "notify"))
        manager.settimeout(30)
        environment |= {"HOME": os.environ["HOME"], "NOTIFY_SOCKET": manager.getsockname()}
        with subprocess.Popen(command, env=environment) as process:
            try:
                assert manager.recv(100) == b"READY=1"
                assert launch.listening(homes.socket_path(firsthand.home, service))
            finally:
                process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


def test_the_timers_commands_run(firsthand):
    for job in JOBS:
        command, environment = settings(f"firsthand-{job}.service", firsthand.home)
        subprocess.run(command, env={"HOME": os.environ["HOME"], **environment}, check=True)
    assert firsthand.client().check_store().last_backup


def test_without_systemd_a_job_is_due_by_the_wall_clock(firsthand):
    firsthand.configure('[deployment]\njobs = ["backup"]')
    slept = 0
    keeper = Keeper(firsthand.home, lambda: time.time() + slept)
    assert keeper.look()["backup"].wait() == 0
    assert keeper.look() == {}
    slept = JOBS["backup"]
    assert keeper.look()["backup"].wait() == 0


def test_without_systemd_a_servers_services_are_kept_running(firsthand):
    firsthand.configure('[deployment]\nresident = ["memory-authority"]')
    keeper = Keeper(firsthand.home)
    keeper.look()
    firsthand.kill(homes.AUTHORITY)
    keeper.look()
    assert launch.listening(homes.socket_path(firsthand.home, homes.AUTHORITY))


def test_setup_can_be_repeated_and_removed(firsthand, tmp_path):
    firsthand.environment |= of_user(tmp_path)
    firsthand.configure("[backup]\nkeep = 3  # a small disk\n")
    assert "enable-linger" in firsthand.text("setup", "server")
    written = firsthand.json("setup", "server")["units"]
    assert [Path(path).name for path in written] == units.SERVER.files
    firsthand.text("setup", "server", "--remove")
    assert not any(Path(path).exists() for path in written)
    assert config.path(firsthand.home).read_text().strip() == "[backup]\nkeep = 3  # a small disk"
