"""Drives a temporary installation as users do: by the CLI, MCP and the Python client."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from firsthand import Client
from firsthand.home import STOP_ORDER
from firsthand.process import launch

FIRSTHAND = str(Path(sys.executable).with_name("firsthand"))
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_SYSTEM": os.devnull,
    "GIT_AUTHOR_NAME": "Author One",
    "GIT_AUTHOR_EMAIL": "one@example.com",
    "GIT_COMMITTER_NAME": "Author One",
    "GIT_COMMITTER_EMAIL": "one@example.com",
}


class Installation:
    """A FIRSTHAND_HOME whose services start on demand."""

    def __init__(self, home):
        self.home = Path(home)
        self.environment = {"FIRSTHAND_HOME": str(home)}

    def configure(self, toml):
        self.home.mkdir(parents=True, exist_ok=True)
        (self.home / "config.toml").write_text(toml)

    def client(self, repo="/"):
        """By default a client that stands in no repository."""
        return Client(repo, self.home)

    def cli(self, *arguments, cwd="/", input=None, env=None):
        return subprocess.run(
            [FIRSTHAND, *map(str, arguments)],
            cwd=cwd,
            input=input,
            env={**os.environ, **self.environment, **(env or {})},
            capture_output=True,
            text=True,
            check=False,
        )

    def text(self, *arguments, **options):
        done = self.cli(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, **options):
        return json.loads(self.text(*arguments, "--json", **options))

    def error(self, *arguments, **options):
        """The one line that a command fails with."""
        done = self.cli(*arguments, **options)
        assert done.returncode != 0, done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr.strip()

    @asynccontextmanager
    async def mcp(self, *flags, cwd="/"):
        from mcp import ClientSession, StdioServerParameters, stdio_client

        server = StdioServerParameters(
            command=FIRSTHAND, args=["mcp", *flags], env={**os.environ, **self.environment}, cwd=cwd
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            yield session

    def kill(self, service):
        process = launch.running(self.home, service)
        os.kill(process.pid, signal.SIGKILL)
        eventually(lambda: launch.running(self.home, service) != process)

    def stop(self):
        if self.home.is_dir():
            for service in STOP_ORDER:
                launch.stop(self.home, service)


@contextmanager
def installed(home):
    """For a fixture that several tests share."""
    installation = Installation(home)
    try:
        yield installation
    finally:
        installation.stop()


def eventually(check, seconds=60):
    """Returns `check()` once it is true. The wait is a limit for a busy machine, not a target."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r}"
        time.sleep(0.05)
    return result


def write(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(root)


def git(root, *arguments, **environment):
    return subprocess.run(
        ["git", "-C", str(root), *map(str, arguments)],
        env={**os.environ, **GIT_ENVIRONMENT, **environment},
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()


def commit(root, files, message="Change", **environment):
    """Writes and commits files, making the repository first if need be. Returns the commit."""
    write(root, files)
    if not Path(root, ".git").exists():
        git(root, "init", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--allow-empty", "--message", message, **environment)
    return git(root, "rev-parse", "HEAD")
