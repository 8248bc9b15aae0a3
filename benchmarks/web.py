"""Searches from many clients at once, a long download, and a new model that takes the old one's place.

    python -m benchmarks.web DATA [--articles 100000 | --collection DIR] [--peer COMMAND DIR]
                                  [--clients 32] [--seconds 20] [--no-build]

A kept collection is copied, and never changed. The peer is another installation's `smartspider`, with a collection of
the same articles that it has indexed. The two servers take turns at the results page, with the same queries.
"""

import argparse
import http.client
import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.corpus import headline_queries, write_articles
from benchmarks.harness import print_table, run

_QUERIES = 1000
_ROUNDS = 3
_WARMING_REQUESTS = 20
_SECONDS_BETWEEN_SWAPS = 2
_COMMON_WORD = "tahun"
_ROWS_READ = 5000


@dataclass
class Server:
    port: int
    process: psutil.Process

    def connect(self) -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120))

    def get(self, path: str) -> bytes:
        with self.connect() as connection:
            connection.request("GET", path)
            return connection.getresponse().read()

    def indexed(self) -> int:
        return json.loads(self.get("/health"))["indexed"]

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


@dataclass
class Load:
    """Clients that each ask again as soon as they are answered, and one more that watches `/health`."""

    server: Server
    paths: Iterator[str]
    clients: int
    waits: list[float] = field(default_factory=list)
    health_waits: list[float] = field(default_factory=list)
    failures: list[object] = field(default_factory=list)
    seconds: float = 0
    cpu_seconds: float = 0

    def during(self, meanwhile: Callable[[], object]) -> "Load":
        done, started, cpu_before = threading.Event(), time.perf_counter(), self.server.cpu_seconds()
        with ThreadPoolExecutor(self.clients + 1) as pool:
            running = [pool.submit(self._ask, self.paths, self.waits, done, 0) for _ in range(self.clients)]
            running.append(pool.submit(self._ask, itertools.repeat("/health"), self.health_waits, done, 0.25))
            try:
                meanwhile()
            finally:
                done.set()
        for each in running:
            each.result()
        self.seconds += time.perf_counter() - started
        self.cpu_seconds += self.server.cpu_seconds() - cpu_before
        return self

    @property
    def rate(self) -> float:
        return len(self.waits) / self.seconds

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu_seconds / len(self.waits)

    def row(self) -> list[object]:
        waits = [round(1000 * wait) for wait in (*np.percentile(self.waits, [50, 95]), np.median(self.health_waits))]
        return [len(self.waits), round(self.rate), round(self.cpu_ms, 1), *waits, len(self.failures)]

    def _ask(self, paths: Iterator[str], waits: list[float], done: threading.Event, rest: float) -> None:
        with self.server.connect() as connection:
            while not done.wait(rest):
                asked = time.perf_counter()
                try:
                    connection.request("GET", next(paths))
                    reply = connection.getresponse()
                    if not reply.read() or reply.status != 200:
                        self.failures.append(reply.status)
                except (OSError, http.client.HTTPException) as error:
                    self.failures.append(error)
                    connection.close()
                waits.append(time.perf_counter() - asked)


@contextmanager
def serving(program: Sequence[str], data: str | Path) -> Iterator[Server]:
    command = [*program, "serve", "--data", str(data), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = server.stderr.readline()
            if not (address := re.search(r":(\d+)/", said)):
                raise SystemExit(f"{' '.join(command)} failed:\n{said}")
            threading.Thread(target=sys.stderr.writelines, args=(server.stderr,), daemon=True).start()
            yield Server(int(address[1]), psutil.Process(server.pid))
        finally:
            server.terminate()


def download(server: Server) -> list[object]:
    """Reads the start of a long CSV file, and hangs up."""
    started, cpu_before = time.perf_counter(), server.cpu_seconds()
    with server.connect() as connection:
        connection.request("GET", f"/search.csv?q={_COMMON_WORD}")
        lines = itertools.islice(connection.getresponse(), 1, 1 + _ROWS_READ)
        arrivals = [time.perf_counter() - started for _ in lines]
    cpu_at_end = server.cpu_seconds()
    time.sleep(1)
    seconds = (arrivals[0], cpu_at_end - cpu_before, server.cpu_seconds() - cpu_at_end)
    return [len(arrivals), *(round(1000 * each) for each in seconds)]


def reopen_often(data: Path, seconds: float) -> None:
    """The server takes a touched manifest for a new model, as a crawl gives it one every few seconds."""
    for _ in range(max(1, round(seconds / _SECONDS_BETWEEN_SWAPS))):
        (data / "model/manifest.json").touch()
        time.sleep(_SECONDS_BETWEEN_SWAPS)


def add_and_index(data: Path) -> None:
    file = data / "new.jsonl"
    file.write_text(json.dumps({"url": "https://baru.example/", "title": "Baru", "text": "Artikel terbaru."}))
    run("import", data, file)
    run("index", data)
    time.sleep(_SECONDS_BETWEEN_SWAPS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--collection", type=Path, metavar="DIR")
    parser.add_argument("--peer", nargs=2, metavar=("COMMAND", "DIR"))
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--build", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    queries = [urlencode({"q": query}) for query in headline_queries(options.data, _QUERIES)]

    def load(server: Server, path: str = "/") -> Load:
        for query in queries[-_WARMING_REQUESTS:]:
            server.get(f"{path}?{query}")
        return Load(server, itertools.cycle([f"{path}?{query}" for query in queries]), options.clients)

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        data = Path(scratch, "data")
        if options.collection:
            shutil.copytree(options.collection, data)
        else:
            articles = write_articles(options.data, options.articles, Path(scratch, "articles.jsonl"))
            run("import", data, articles, "--duplicates", "off")
            run("index", data)
        ours = running.enter_context(serving([sys.executable, "-m", "smartspider"], data))
        servers, size = {"": ours}, ours.indexed()
        if options.peer:
            servers[", the peer"] = peer = running.enter_context(serving(options.peer[:1], options.peer[1]))
            if peer.indexed() != size:
                raise SystemExit(f"The peer has {peer.indexed()} articles, and this collection has {size}.")

        pages = {f"The results page{whose}": load(server) for whose, server in servers.items()}
        for _, each in itertools.product(range(_ROUNDS), pages.values()):
            each.during(partial(time.sleep, options.seconds / _ROUNDS))
        downloads = [[f"`/search.csv?q={_COMMON_WORD}`{whose}", *download(each)] for whose, each in servers.items()]
        loads = pages | {
            "`/api/search`": load(ours, "/api/search").during(partial(time.sleep, options.seconds)),
            f"The page, with a swap every {_SECONDS_BETWEEN_SWAPS} s": load(ours).during(
                partial(reopen_often, data, options.seconds)
            ),
        }
        if options.build:
            loads["The page, through a build and swap"] = load(ours).during(partial(add_and_index, data))
            if ours.indexed() != size + 1:
                raise SystemExit("The server did not take up the new model.")

    print(f"{size:,} articles, {options.clients} clients\n")
    head = ["Route", "Requests", "A second", "CPU ms each", "Median ms", "p95 ms", "`/health` median ms", "Errors"]
    print_table(head, ([name, *each.row()] for name, each in loads.items()))
    print()
    print_table(["Download", "Rows read", "First row, ms", "CPU ms", "CPU ms in the second after"], downloads)
    if options.peer:
        own, other = pages.values()
        print(f"\nThe results page over the peer's: {own.rate / other.rate:.1f}x the requests a second,", end=" ")
        print(f"with {other.cpu_ms / own.cpu_ms:.1f}x less CPU each.")
    if any(each.failures for each in loads.values()):
        raise SystemExit("Some requests failed.")


if __name__ == "__main__":
    main()
