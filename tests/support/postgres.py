"""A real PostgreSQL server of the tests' own, on loopback, which they may restart."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from indexer.io.postgres import Server
from tests.support.parts import need

PASSWORD = "s3cret p@ss/word"


def _programs():
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(path).resolve().parent for path in found if path), None)


class Postgres:
    def __init__(self, certificate=None):
        """With `certificate`, one of trustme's, it offers TLS."""
        self._programs = need(_programs(), "PostgreSQL's server programs are not installed")
        need(find_spec("pg8000"), "the postgres extra is not installed")
        self._folder = Path(tempfile.mkdtemp(prefix="smartspider-postgres-"))
        self._numbers = itertools.count()
        # The server refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        (self._folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self._run("initdb", "-U", "spider", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        if certificate:
            both = self._folder / "cluster/server.pem"
            certificate.private_key_and_cert_chain_pem.write_to_path(both)
            both.chmod(0o600)
            if self._user:
                shutil.chown(both, self._user)
            with (self._folder / "cluster/postgresql.conf").open("a") as settings:
                settings.write("ssl = on\nssl_cert_file = 'server.pem'\nssl_key_file = 'server.pem'\n")
        self.start()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories={self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def close(self):
        self.stop("immediate")
        shutil.rmtree(self._folder)

    def url(self, name):
        return f"postgresql://spider:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        name = f"collection_{next(self._numbers)}"
        self.query(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    @staticmethod
    def query(url, statement):
        with closing(Server.chosen(url).connect()) as connection:
            connection.autocommit = True
            return [tuple(row) for row in connection.run(statement)]

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "cluster", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
