"""Memory goes on when the indexer is frozen, and stops waiting for it."""

import os
import signal

from firsthand.home import INDEXER
from firsthand.process import launch
from firsthand.rpc.connection import PROBE_SECONDS, Peer
from firsthand_gateway.service.backends import Backends
from firsthand_gateway.service.joins.anchors import resolve
from tests.harness import commit, eventually


def test_a_frozen_indexer_is_waited_for_once_and_used_again_when_it_wakes(
    firsthand, tmp_path, monkeypatch
):
    commit(tmp_path, {"prices.py": "def total():\n    return 1\n"})
    backends, waits, send = Backends(firsthand.home), [], Peer.call_raw

    def noted(peer, method, data, timeout):
        waits.append(timeout)
        return send(peer, method, data, timeout)

    def anchor():
        (found,) = resolve(backends, str(tmp_path), ["total"], "Totals are in cents.").anchors
        return found

    eventually(lambda: anchor().fingerprints)
    indexer = launch.running(firsthand.home, INDEXER).pid
    os.kill(indexer, signal.SIGSTOP)
    try:
        with monkeypatch.context() as patch:
            patch.setattr("firsthand_gateway.service.joins.anchors.ABOUT_SECONDS", 0)
            patch.setattr(Peer, "call_raw", noted)
            assert [anchor().fingerprints for _ in range(3)] == [(), (), ()]
    finally:
        os.kill(indexer, signal.SIGCONT)
    assert waits[0] > PROBE_SECONDS and waits[1:] == [PROBE_SECONDS] * 2
    eventually(lambda: anchor().fingerprints)
