import json
import os
import signal
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from firsthand import FirsthandError
from firsthand import home as homes
from firsthand.home import AUTHORITY, GATEWAY
from firsthand.messages.gateway import GatewayService, StatusRequest
from firsthand.process import launch, logs, watchdog
from firsthand.rpc.connection import Peer
from tests.harness import FIRSTHAND, eventually, installed


def gateway_pid(client):
    return client.status().services[GATEWAY].pid


def events(home):
    return [json.loads(line)["event"] for line in logs.path(home, GATEWAY).read_text().splitlines()]


def test_ten_racing_clients_start_one_service_on_a_private_socket(firsthand):
    with ThreadPoolExecutor(10) as pool:
        (pid,) = set(pool.map(lambda _: gateway_pid(firsthand.client()), range(10)))
    assert events(firsthand.home).count("started") == 1
    address = homes.socket_path(firsthand.home, GATEWAY)
    assert stat.S_IMODE(address.stat().st_mode) == 0o600
    assert stat.S_IMODE(address.parent.stat().st_mode) == 0o700
    assert psutil.Process(pid).net_connections("inet") == []


def test_a_client_outlives_a_killed_and_an_outdated_service(firsthand, monkeypatch):
    client = firsthand.client()
    first = gateway_pid(client)
    firsthand.kill(GATEWAY)
    second = gateway_pid(client)
    assert second != first

    monkeypatch.setattr(launch, "__version__", "0.0.1")
    assert gateway_pid(firsthand.client()) == second
    monkeypatch.setattr(launch, "__version__", "999.0.0")
    assert gateway_pid(firsthand.client()) != second


def test_a_service_that_is_still_starting_is_stopped_too(firsthand):
    with pytest.raises(FirsthandError, match="still starting"):
        launch.ensure(firsthand.home, GATEWAY, timeout=0.01)
    assert launch.stop(firsthand.home, GATEWAY)


def test_a_frozen_service_times_out_and_can_be_stopped(firsthand):
    os.kill(gateway_pid(firsthand.client()), signal.SIGSTOP)
    with closing(Peer(firsthand.home, GATEWAY)) as peer, pytest.raises(FirsthandError) as raised:
        peer.call(GatewayService.status, StatusRequest(), timeout=0.3)
    assert raised.value.code == "DEADLINE_EXCEEDED"
    assert firsthand.json("down") == {"stopped": [GATEWAY]}
    assert events(firsthand.home)[-1] == "stopped"


def test_a_service_that_stays_frozen_is_replaced_and_one_that_wakes_is_not(firsthand, monkeypatch):
    client = firsthand.client()
    pid = gateway_pid(client)

    def time_out():
        os.kill(pid, signal.SIGSTOP)
        with pytest.raises(FirsthandError, match="did not answer in time"):
            client.call(GatewayService.status, StatusRequest(), timeout=0.3)

    time_out()
    os.kill(pid, signal.SIGCONT)
    eventually(lambda: all(each.name != "watchdog" for each in threading.enumerate()))
    assert gateway_pid(client) == pid

    monkeypatch.setattr(watchdog, "CHECK_SECONDS", 0.05)
    time_out()
    eventually(lambda: launch.running(firsthand.home, GATEWAY) is None)
    assert gateway_pid(client) != pid


def test_a_service_whose_socket_is_removed_makes_way(firsthand):
    hasty = (
        "import runpy; from firsthand.rpc import server; server.LOOK_SECONDS = 0.05;"
        "runpy.run_module('firsthand_gateway', run_name='__main__')"
    )
    with subprocess.Popen([sys.executable, "-c", hasty], stderr=subprocess.DEVNULL) as service:
        eventually(lambda: launch.running(firsthand.home, GATEWAY))
        assert gateway_pid(firsthand.client()) == service.pid
        homes.socket_path(firsthand.home, GATEWAY).unlink()
        assert gateway_pid(firsthand.client()) != service.pid
    assert "socket removed" in events(firsthand.home)


@pytest.mark.parametrize("name", ["long" * 40, "a b%20#?é"], ids=["long", "punctuation"])
def test_any_home_works(tmp_path_factory, name):
    with installed(tmp_path_factory.mktemp("h") / name) as firsthand:
        assert gateway_pid(firsthand.client())


def test_a_foreground_service_is_the_only_one_and_stops_cleanly(firsthand):
    address = homes.socket_path(firsthand.home, GATEWAY)
    with subprocess.Popen([FIRSTHAND, "serve", GATEWAY], stderr=subprocess.DEVNULL) as service:
        eventually(lambda: launch.listening(address))
        assert "already running" in firsthand.error("serve", GATEWAY)
        service.terminate()
    assert service.returncode == 0
    assert not address.exists()
    assert events(firsthand.home)[-1] == "stopped"


def test_memory_never_starts_here_when_it_is_kept_elsewhere(firsthand):
    firsthand.configure('[server]\nhost = "localhost"\nssh_options = ["-oProxyCommand=false"]')
    launch.ensure(firsthand.home, AUTHORITY)
    assert launch.running(firsthand.home, AUTHORITY) is None
    assert "kept on localhost" in firsthand.error("serve", AUTHORITY)
