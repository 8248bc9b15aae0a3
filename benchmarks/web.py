"""Searches from many clients at once, while a new model is built and takes the old one's place.

    python -m benchmarks.web DATA [--articles 100000] [--clients 32] [--seconds 20]

The health route, under the same load, is the peer: it shows what the web server costs without a search.
"""

import argparse
import http.client
import itertools
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.corpus import headline_queries, write_articles
from benchmarks.harness import print_table, run

_QUERIES = 1000
_SECONDS_AFTER_SWAP = 3


@contextmanager
def serving(data: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "smartspider", "serve", "--data", str(data), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = int(re.search(r":(\d+)/", server.stderr.readline())[1])
            threading.Thread(target=sys.stderr.writelines, args=(server.stderr,), daemon=True).start()
            yield port
        finally:
            server.terminate()


def indexed(port: int) -> int:
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/health")
        return json.load(connection.getresponse())["indexed"]


def load(port: int, paths: Sequence[str], clients: int, meanwhile: Callable[[], object]) -> list[object]:
    """Each client asks again as soon as it is answered, until `meanwhile` returns."""
    done, turns = threading.Event(), itertools.count()
    seconds, failures = [], []

    def client() -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while not done.is_set():
                asked = time.perf_counter()
                try:
                    connection.request("GET", paths[next(turns) % len(paths)])
                    reply = connection.getresponse()
                    if not reply.read() or reply.status != 200:
                        failures.append(reply.status)
                except (OSError, http.client.HTTPException) as error:
                    failures.append(error)
                    connection.close()
                seconds.append(time.perf_counter() - asked)

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(client) for _ in range(clients)]
        try:
            meanwhile()
        finally:
            done.set()
    for each in running:
        each.result()
    rate = len(seconds) / (time.perf_counter() - started)
    return [len(seconds), round(rate), *(round(1000 * at) for at in np.percentile(seconds, [50, 95])), len(failures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    queries = [urlencode({"q": query}) for query in headline_queries(options.data, _QUERIES)]
    api, pages = ([f"{path}?{query}" for query in queries] for path in ("/api/search", "/"))

    with tempfile.TemporaryDirectory() as scratch:
        data, file = Path(scratch, "data"), Path(scratch, "articles.jsonl")
        run("import", data, write_articles(options.data, options.articles, file), "--duplicates", "off")
        run("index", data)
        file.write_text(json.dumps({"url": "https://baru.example/", "title": "Baru", "text": "Artikel terbaru."}))
        run("import", data, file)

        def swap() -> None:
            run("index", data)
            time.sleep(_SECONDS_AFTER_SWAP)

        wait = partial(time.sleep, options.seconds)
        with serving(data) as port:
            before = indexed(port)
            rows = [
                [name, *load(port, paths, options.clients, meanwhile)]
                for name, paths, meanwhile in [
                    ("`/health`", ["/health"], wait),
                    ("`/api/search`", api, wait),
                    ("The results page", pages, wait),
                    ("`/api/search`, through a build and swap", api, swap),
                ]
            ]
            swapped = indexed(port) == before + 1
    print(f"{before:,} articles, {options.clients} clients\n")
    print_table(["Route", "Requests", "A second", "Median ms", "p95 ms", "Errors"], rows)
    if not swapped or any(row[-1] for row in rows):
        raise SystemExit("Some requests failed." if swapped else "The server did not take up the new model.")


if __name__ == "__main__":
    main()
