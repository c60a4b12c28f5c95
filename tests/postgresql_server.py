"""A real PostgreSQL with pgvector, on a Unix socket in a folder of its own."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tests.harness import eventually

TOOLS = Path(__file__).parents[1] / ".tools"
USER = "firsthand"
PASSWORD = "s3cr3t@/#é"
# What is committed survives a killed server, though not a power cut.
QUICK = {"fsync": "off", "full_page_writes": "off", "max_connections": 200}


def programs():
    """The folder of the server's programs, as scripts/tools/postgresql.sh chooses it."""
    found = (TOOLS / "postgresql/bin/pg_config", shutil.which("pg_config"))
    for config in filter(None, (*found, *Path("/usr/lib/postgresql").glob("*/bin/pg_config"))):
        if Path(config).exists():
            said = subprocess.check_output([config, "--bindir", "--sharedir"], text=True)
            binaries, shared = map(Path, said.splitlines())
            if (binaries / "initdb").exists() and any(shared.glob("extension/vector--*0.8.0.sql")):
                return binaries
    raise AssertionError("PostgreSQL with pgvector is missing: run scripts/tools/postgresql.sh")


class Server:
    def __init__(self, folder, settings):
        self.folder = folder
        self.programs = programs()
        self._settings = settings
        self._numbers = itertools.count()
        self._process = None
        self._as = {"cwd": folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            self._as["user"] = pwd.getpwnam("nobody").pw_uid
            os.chown(folder, self._as["user"], -1)
            if not all(each.stat().st_mode & 0o001 for each in self.programs.parents):
                # That user cannot enter the checkout. conda-forge's build runs from anywhere.
                copy = shutil.copytree(self.programs.parent, folder / "programs", symlinks=True)
                self.programs = copy / "bin"

    def create(self):
        options = ["--no-sync", "-U", "owner", "-E", "UTF8", "--locale=C"]
        command = [self.programs / "initdb", "data", *options]
        subprocess.run(command, check=True, capture_output=True, **self._as)
        rules = "local all owner trust\nlocal all all scram-sha-256\n"
        rules += "local replication owner trust\n"
        (self.folder / "data/pg_hba.conf").write_text(rules)
        self.start()
        with self.superuser("template1") as connection:
            connection.execute("CREATE EXTENSION vector")
            connection.execute(f"CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'")

    def start(self):
        command = [self.programs / "postgres", "-D", "data", "-k", self.folder, "-h", ""]
        command += [f"--{name}={value}" for name, value in self._settings.items()]
        with (self.folder / "log").open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)

        def answers():
            assert self._process.poll() is None, (self.folder / "log").read_text()
            try:
                self.superuser().close()
            except psycopg.OperationalError:
                return False
            return True

        eventually(answers)

    def stop(self):
        """As a crash would: without a checkpoint, so the next start recovers from the log."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def copy_as_standby(self):
        command = [self.programs / "pg_basebackup", "-h", self.folder, "-U", "owner", "-D", "copy"]
        subprocess.run([*command, "--checkpoint=fast", "--no-sync"], check=True, **self._as)
        (self.folder / "copy/standby.signal").touch()

    def fail_over(self):
        """The standby takes the server's place, without what was written since it was copied."""
        self.stop()
        shutil.rmtree(self.folder / "data")
        (self.folder / "copy").rename(self.folder / "data")
        self.start()

    def superuser(self, database="postgres"):
        return psycopg.connect(host=self.folder, user="owner", dbname=database, autocommit=True)

    def url(self, database):
        return f"postgresql://{USER}:{quote(PASSWORD, '')}@/{database}?host={self.folder}"

    @contextmanager
    def database(self, options=""):
        """Yields the URL of a new database that USER owns."""
        name = f"test_{next(self._numbers)}"
        with self.superuser() as connection:
            connection.execute(f"CREATE DATABASE {name} OWNER {USER} {options}")
        try:
            yield self.url(name)
        finally:
            with self.superuser() as connection:
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def table_files(url):
    """The files of a database's own tables and indexes and of its statistics, made up to date."""
    parts = conninfo_to_dict(url)
    with psycopg.connect(host=parts["host"], user="owner", dbname=parts["dbname"]) as connection:
        connection.execute("CHECKPOINT")
        paths = connection.execute(
            """SELECT pg_relation_filepath(oid) FROM pg_class WHERE relfilenode != 0
            AND (oid >= 16384 OR relname = 'pg_statistic')"""
        )
        return [Path(parts["host"], "data", path) for (path,) in paths]


@contextmanager
def running(**settings):
    """A new server. `settings` are PostgreSQL's own, such as `fsync="on"`."""
    # Not pytest's folder: a socket's path is short, and another user must be able to enter it.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        server = Server(Path(name), {**QUICK, **settings})
        try:
            server.create()
            yield server
        finally:
            server.stop()
