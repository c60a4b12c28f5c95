"""Starts authorities by forking one process that has imported them, which takes milliseconds."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing

from firsthand import home as homes
from firsthand.messages.public import METHODS
from firsthand.rpc import codec, server
from firsthand.rpc.connection import Peer
from firsthand_authority.server import opened
from firsthand_authority.transfer import imports

START_SECONDS = 60


class Forked:
    def __init__(self, environment):
        self._parent = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env={**os.environ, **environment},
        )
        self._pid = None

    def start(self, home):
        """Returns a connection to a new authority."""
        print(home, file=self._parent.stdin, flush=True)
        self._pid = int(self._parent.stdout.readline())
        address, deadline = homes.socket_path(home, homes.AUTHORITY), time.time() + START_SECONDS
        while True:
            with closing(socket.socket(socket.AF_UNIX)) as probe:
                if not probe.connect_ex(str(address)):
                    break
            if time.time() > deadline:
                raise TimeoutError("The authority did not come back.")
            time.sleep(0.003)
        return Peer(home, homes.AUTHORITY, start=False)

    def kill(self):
        if self._pid:
            os.kill(self._pid, signal.SIGKILL)
            self._parent.stdout.readline()
            self._pid = None

    def close(self):
        self.kill()
        self._parent.communicate()


def main():
    for method in METHODS:
        codec.stub(method.request), codec.stub(method.response)
    # So that a small import takes several transactions.
    imports.BATCH_BYTES = 10_000
    for home in sys.stdin:
        if not (pid := os.fork()):
            os.environ["FIRSTHAND_HOME"] = home.strip()
            server.run(homes.AUTHORITY, opened)
        print(pid, flush=True)
        os.waitpid(pid, 0)
        print("ended", flush=True)


if __name__ == "__main__":
    main()
