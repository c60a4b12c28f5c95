"""Real database servers, each on a Unix socket in a folder of its own."""

import getpass
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pymysql

from tests import postgresql_server
from tests.harness import eventually

TOOLS = Path(__file__).parents[4] / ".tools"
USER = "reader_one"
PASSWORD = "p@ss/w0rd#é"


def _program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    assert found, f"{name} is missing: run the scripts in scripts/tools/, as `make test` does"
    return Path(found)


@contextmanager
def _serving(command, folder, connect, **options):
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, **options)

    def connection():
        assert server.poll() is None, (folder / "log").read_text()
        try:
            return connect()
        except pymysql.OperationalError:
            return None

    try:
        with eventually(connection) as connected:
            yield connected
    finally:
        server.terminate()
        server.wait()


@contextmanager
def postgresql():
    """Yields a superuser's connection, and the socket's folder. USER logs in by password."""
    with postgresql_server.running() as server, server.superuser() as connection:
        connection.execute(f"CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'")
        yield connection, str(server.folder)


@contextmanager
def mariadb():
    """Yields a superuser's cursor in the database `shop`, and the socket."""
    unpacked = TOOLS / "mariadb/usr"
    server = _program("mariadbd", unpacked / "sbin")
    base = server.resolve().parents[1]
    libraries = os.pathsep.join(map(str, unpacked.glob("lib/*-linux-gnu")))
    environment = {**os.environ, "LD_LIBRARY_PATH": libraries}
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder, socket = Path(name), f"{name}/socket"
        shared = ["--no-defaults", f"--basedir={base}", f"--datadir={name}/data"]
        small = ["--innodb-log-file-size=4M", "--innodb-buffer-pool-size=16M"]
        create = [base / "bin/mariadb-install-db", *shared, *small, "--force", "--skip-test-db"]
        create.append("--auth-root-authentication-method=normal")
        subprocess.run(create, check=True, capture_output=True, env=environment)
        command = [server, *shared, *small, f"--socket={socket}", "--skip-networking"]
        command.append(f"--user={getpass.getuser()}")

        def connect():
            return pymysql.connect(unix_socket=socket, user="root", autocommit=True)

        with _serving(command, folder, connect, env=environment) as connection:
            cursor = connection.cursor()
            cursor.execute("CREATE DATABASE shop")
            cursor.execute("USE shop")
            cursor.execute(f"CREATE USER {USER}@localhost IDENTIFIED BY '{PASSWORD}'")
            cursor.execute(f"GRANT SELECT ON shop.* TO {USER}@localhost")
            yield cursor, socket
