"""A real sshd on loopback, with keys of its own."""

import getpass
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.harness import eventually


class Sshd:
    def __init__(self, folder):
        self.folder = folder
        self.process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        for key in ("host", "client"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        (folder / "known").write_text(
            f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}"
        )
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\n"
            f"HostKey {folder}/host\n"
            f"AuthorizedKeysFile {folder}/client.pub\n"
            f"SetEnv HOME={folder}\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n"
        )
        (folder / "ssh_config").write_text(
            f"Host home-server\n HostName 127.0.0.1\n Port {self.port}\n User {getpass.getuser()}\n"
            f" IdentityFile {folder}/client\n IdentitiesOnly yes\n"
            f" UserKnownHostsFile {folder}/known\n"
        )
        self.flags = ("--memory-host", "home-server", f"--ssh-option=-F{folder}/ssh_config")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        if os.getuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        program = shutil.which("sshd") or "/usr/sbin/sshd"
        self.process = subprocess.Popen(
            [program, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "log"]
        )
        eventually(self._listening)

    def stop(self):
        """Drops every connection too."""
        if self.process.poll() is None:
            sessions = psutil.Process(self.process.pid).children(recursive=True)
            for process in (self.process, *sessions):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    @contextmanager
    def silent(self):
        """Connections stay open and carry nothing, as they do when a laptop sleeps or roams."""
        sessions = psutil.Process(self.process.pid).children(recursive=True)
        for session in sessions:
            session.suspend()
        try:
            yield
        finally:
            for session in sessions:
                session.resume()

    def _listening(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
