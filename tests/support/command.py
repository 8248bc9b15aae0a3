"""Runs the real command in a process of its own."""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

# Forking a process that has done the imports saves two seconds a command.
_FORKS = "forkserver" in multiprocessing.get_all_start_methods()
_CONTEXT = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
if _FORKS:
    _CONTEXT.set_forkserver_preload(["tests.support.preload"])


on_both_databases = pytest.mark.parametrize("collection", ["sqlite", "postgresql"], indirect=True)


@dataclass
class Done:
    code: int
    out: str
    err: str

    def json_lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


class Running:
    """A command that has begun."""

    def __init__(self, verb, process, outputs):
        self._verb, self._process, self._outputs = verb, process, outputs
        self.pid = process.pid
        self.is_alive = process.is_alive

    @property
    def err(self):
        """So far."""
        return self._outputs[1].read_text("utf-8", "replace")

    def kill(self):
        self._process.kill()
        self._process.join()

    def finish(self, expect=0, timeout=120):
        self._process.join(timeout)
        assert not self.is_alive(), f"{self._verb} had not ended after {timeout} s\n{self.err}"
        done = Done(self._process.exitcode, *(path.read_text("utf-8") for path in self._outputs))
        assert "Traceback" not in done.err and "Deprecat" not in done.err, done.err
        assert expect is None or done.code == expect, f"{self._verb} exited {done.code}\n{done.err}"
        return done


def _child(words, folder, outputs, environment, prepare):
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    os.chdir(folder)
    sys.dont_write_bytecode = True  # which would go stale if a test rewrote a module within the second
    os.environ.pop("SMARTSPIDER_DATA", None)
    os.environ.update({"no_proxy": "*"} | environment)
    if prepare:
        prepare[0](*prepare[1:])
    from smartspider.cli import main

    sys.exit(main(words))


class Collection:
    """A data folder, and the commands that work on it."""

    def __init__(self, folder: Path, database=""):
        self.database = database
        self.folder = folder
        self.data = folder / "data"

    def open(self):
        from smartspider.store import Database

        return Database.open(self.data, create=True, url=self.database)

    def rows(self, query):
        with self.open() as database, database.read() as connection:
            return [tuple(row) for row in connection.exec_driver_sql(query)]

    def words(self, verb, *arguments):
        return [
            verb,
            "--data",
            str(self.data),
            *["--database", self.database] * bool(self.database),
            *map(str, arguments),
        ]

    def run(self, verb, *arguments, expect=0, environment=None, prepare=None, timeout=120):
        """`prepare` is a function of a tests.support module and its arguments, called first in the new process."""
        with self.begin(verb, *arguments, environment=environment, prepare=prepare) as command:
            return command.finish(expect, timeout)

    @contextmanager
    def begin(self, verb, *arguments, environment=None, prepare=None):
        """As `run`, but the test goes on meanwhile. What still runs at the end of the block is killed."""
        with tempfile.TemporaryDirectory() as scratch:
            outputs = [Path(scratch, name) for name in ("out", "err")]
            for path in outputs:
                path.touch()
            details = (self.words(verb, *arguments), self.folder, outputs, environment or {}, prepare)
            process = _CONTEXT.Process(target=_child, args=details)
            process.start()
            command = Running(verb, process, outputs)
            try:
                yield command
            finally:
                command.kill()

    def start(self, verb, *arguments, **options):
        """A new interpreter, which costs a second or two: for tests of start-up, terminals and what an exit leaves."""
        command = [sys.executable, "-m", "smartspider", *self.words(verb, *arguments)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | {"no_proxy": "*"}, **streams | options)

    def crawl(self, site, *flags, **options):
        return self.run("crawl", site.url + "/", "--delay", 0, *flags, **options)

    def write(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def add(self, records, *flags, **options):
        file = self.write("records.jsonl", "".join(json.dumps(record) + "\n" for record in records))
        return self.run("import", file, *flags, **options)

    def pages(self, site=None, status=None):
        """Every URL's exported record, by URL, or by path for the URLs of `site`."""
        records = self.run("export", "--all").json_lines()
        prefix = site.url if site else ""
        return {r["url"].removeprefix(prefix): r for r in records if status in (None, r["status"])}

    def search(self, query, *flags):
        return json.loads(self.run("search", "--json", *flags, "--", query).out)
