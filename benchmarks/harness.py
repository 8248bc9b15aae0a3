"""What the benchmarks share: a site on loopback, the real command, a labelled link graph, and tables."""

import json
import lzma
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from indexer.evaluation.differences import difference
from indexer.evaluation.measures import Measures


@dataclass
class Site:
    url: str = ""
    asked: list[str] = field(default_factory=list)  # the paths of the pages that were served, in order


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float  # 0 on Windows
    output: str
    megabytes: float  # the peak of the process and its children together, sampled four times a second


class Page(NamedTuple):
    title: str
    text: str
    links: list[tuple[str, str]]  # path and anchor


class _QuietServer(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_: Any) -> None:
        """A crawler that is stopped hangs up."""


@contextmanager
def serve(html_at: Callable[[str], str | bytes | None]) -> Iterator[Site]:
    """`html_at(path)` gives a page, or None if there is none."""
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            page = html_at(self.path) or b""
            body = page.encode() if isinstance(page, str) else page
            if body:
                site.asked.append(self.path)
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    with _QuietServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def run(verb: str, data: Path, *arguments: object, until: Callable[[], bool] | None = None) -> Timing:
    """Runs `smartspider VERB` in a process of its own, to its end or until `until` holds."""
    return timed([sys.executable, "-m", "smartspider", verb, "--data", data, *arguments], until)


def timed(command: Sequence[object], until: Callable[[], bool] | None = None, accept: Sequence[int] = (0,)) -> Timing:
    started, before = time.perf_counter(), os.times()
    words, environment = list(map(str, command)), os.environ | {"no_proxy": "*"}
    with subprocess.Popen(
        words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        stopped, peak = False, 0
        while True:
            try:
                output, errors = process.communicate(timeout=0.1 if until else 0.25)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(process.pid))
                if stopped := stopped or bool(until and until()):
                    process.kill()
    if process.returncode not in accept and not stopped:
        raise SystemExit(f"{' '.join(words)} failed:\n{errors}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Timing(time.perf_counter() - started, cpu, output, peak / 2**20)


def _memory(pid: int) -> int:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def read_graph(folder: Path) -> dict[str, Page]:
    """The pages of a `pages.jsonl.xz` (id, title, text, links), by path."""
    with lzma.open(folder / "pages.jsonl.xz", "rt", encoding="utf-8") as lines:
        return {
            f"/wiki/{row['id']}": Page(row["title"], row["text"], [(f"/wiki/{to}", text) for to, text in row["links"]])
            for row in map(json.loads, lines)
        }


def read_table(path: Path) -> list[list[str]]:
    """The rows of a tab-separated file, without its header."""
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def as_html(page: Page, language: str = "en") -> str:
    title = escape(page.title)
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in page.text.split("\n\n"))
    links = "".join(f'<li><a href="{escape(path)}">{escape(anchor)}</a></li>' for path, anchor in page.links)
    return (
        f'<!doctype html><html lang="{language}"><title>{title}</title>'
        f"<article><h1>{title}</h1>{paragraphs}</article><nav><ul>{links}</ul></nav></html>"
    )


def ndcg_gain(these: Sequence[Measures], over: Sequence[Measures]) -> str:
    """The mean difference in nDCG@10, and the half-width of its 95% interval over the queries."""
    gain, _, high = difference([one.ndcg for one in these], [one.ndcg for one in over])
    return f"{gain:+.3f}" if high is None else f"{gain:+.3f} ± {high - gain:.3f}"


def print_table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, to paste into the docs."""
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
