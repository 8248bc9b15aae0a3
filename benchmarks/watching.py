"""What a watch costs over many rounds, and whether killing it loses anything.

    python -m benchmarks.watching [--rounds 200] [--kills 50] [--seed 1]

The site is made up. It has a front page that links to every article.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

import psutil

from smartspider import Collection
from smartspider.monitoring.sending import MOST_ARTICLES

_WORDS = "river market harbour village school bridge farmer council road price water field storm train crowd garden"
_ROUNDS_BETWEEN_ARTICLES = 5


class _Handler(BaseHTTPRequestHandler):
    server: "_Site"

    def do_GET(self) -> None:
        number = re.fullmatch(r"/news/(\d+)\.html", self.path)
        if self.path == "/":
            links = (f'<li><a href="/news/{n}.html">more</a></li>' for n in range(self.server.published))
            self._send(200, f"<title>News</title><ul>{''.join(links)}</ul>")
        else:
            self._send(*((200, _article(int(number[1]))) if number else (404, "")))

    def do_POST(self) -> None:
        message = self.rfile.read(int(self.headers["Content-Length"])).decode()
        named = {int(number) for number in re.findall(r"/news/(\d+)\.html", message)}
        self.server.repeating += not named.isdisjoint(self.server.alerted)
        self.server.alerted.update(named)
        self._send(200, "")

    def _send(self, status: int, html: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(html.encode())

    def log_message(self, *_: object) -> None:
        pass


class _Site(ThreadingHTTPServer):
    """The webhook too."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address, self.published = f"127.0.0.1:{self.server_port}", 0
        self.alerted: Counter[int] = Counter()
        self.repeating = 0  # messages

    def handle_error(self, *_: object) -> None:
        pass  # a killed crawler hangs up


def _article(number: int) -> str:
    pick = random.Random(number).sample
    sentences = ["The {} of the {} was near a {} and its {}.".format(*pick(_WORDS.split(), 4)) for _ in range(15)]
    body = "".join(f"<p>{' '.join(sentences[start::3])}</p>" for start in range(3))
    return f'<html lang="en"><title>Bulletin {number}</title><article><h1>Bulletin {number}</h1>{body}</article>'


@contextmanager
def _serving() -> Iterator[_Site]:
    with _Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield site
        site.shutdown()


def _watch(folder: Path, site: _Site, *flags: str) -> "subprocess.Popen[str]":
    words = ["watch", f"http://{site.address}/", "--data", str(folder), "--every", "1s", "--delay", "0", *flags]
    command, environment = [sys.executable, "-m", "smartspider", *words], os.environ | {"no_proxy": "*"}
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment)


def _family(pid: int) -> list[psutil.Process]:
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def _runs(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _round_begins(watch: "subprocess.Popen[str]") -> float:
    while watch.poll() is None and len(_family(watch.pid)) < 4:
        time.sleep(0.02)
    assert watch.poll() is None, "the watch did not start"
    return time.monotonic()


def over_many_rounds(folder: Path, rounds: int) -> dict[str, float]:
    """Memory is the resident size of all the watch's processes between rounds."""
    megabytes, costs, spent = [], [], 0.0
    with _serving() as site:
        site.published = 20
        with _watch(folder, site) as watch:
            try:
                for number, line in enumerate((line for line in watch.stderr or () if " Round " in line), 1):
                    with suppress(psutil.NoSuchProcess):  # of a round that has begun already
                        family = _family(watch.pid)
                        lasting = [family[0], *family[0].children()]
                        megabytes.append(sum(one.memory_info().rss for one in lasting) / 2**20)
                        before, spent = spent, sum(sum(one.cpu_times()[:4]) for one in lasting)
                        if " 0 new articles" in line and " 1 of 1 site" in line:
                            costs.append(spent - before)
                    site.published += number % _ROUNDS_BETWEEN_ARTICLES == 0
                    if number == rounds:
                        break
            finally:
                watch.terminate()
    tenth = max(rounds // 10, 1)
    return {
        "Rounds": rounds,
        "MB, second tenth of the rounds": round(median(megabytes[tenth : 2 * tenth])),
        "MB, last tenth": round(median(megabytes[-tenth:])),
        "CPU seconds of a round that asks and finds nothing": round(median(costs), 2),
    }


def killed_at_random(folder: Path, kills: int, seed: int) -> dict[str, float]:
    """Each kill -9 falls anywhere in a round or just after it, and hits by turns the watcher and all its processes."""
    chance, news, left = random.Random(seed), Collection(folder, ""), 0
    with _serving() as site:
        news.add({"url": "https://earlier.test/", "title": "Earlier", "text": _WORDS})
        news.add_alert("all", "bulletin", to=f"json://{site.address}/hook")
        site.published += 3
        with _watch(folder, site, "--rounds", "1") as watch:
            started = _round_begins(watch)
            watch.communicate()
        window = 1.3 * (time.monotonic() - started)
        for kill in range(kills):
            site.published += chance.randint(2, 4)
            with _watch(folder, site) as watch:
                _round_begins(watch)
                time.sleep(chance.uniform(0, window))
                site.published += chance.randint(0, 2)
                family = _family(watch.pid)
                for process in family if kill % 2 else family[:1]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            deadline = time.monotonic() + 20
            while any(map(_runs, family)) and time.monotonic() < deadline:
                time.sleep(0.02)
            left += sum(map(_runs, family))
        early = len(site.alerted)
        with _watch(folder, site, "--rounds", str(1 + site.published // MOST_ARTICLES)) as watch:
            watch.communicate()
    found = {hit.url for hit in news.search("bulletin", limit=site.published + 1).hits}
    numbers = range(site.published)
    return {
        "Kills": kills,
        "Articles published": site.published,
        "Articles lost": sum(f"http://{site.address}/news/{n}.html" not in found for n in numbers),
        "Alerts sent between kills": early,
        "Alerts lost": sum(not site.alerted[n] for n in numbers),
        "Alerts repeated": sum(site.alerted[n] > 1 for n in numbers),
        "Messages with a repeat": site.repeating,
        "Processes left": left,
    }


def main() -> None:
    from benchmarks.harness import print_table

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200, help="0 leaves this part out")
    parser.add_argument("--kills", type=int, default=50, help="0 leaves this part out")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        figures = over_many_rounds(Path(scratch, "rounds"), arguments.rounds) if arguments.rounds else {}
        figures |= killed_at_random(Path(scratch, "kills"), arguments.kills, arguments.seed) if arguments.kills else {}
    print_table(["Figure", "Value"], figures.items())


if __name__ == "__main__":
    main()
