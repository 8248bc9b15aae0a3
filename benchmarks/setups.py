"""What the topic filter and the search for copies cost and save: one site on loopback, crawled in four set-ups."""

import argparse
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.harness import Page, as_html, print_table, read_graph, read_table, run, serve
from indexer import Searcher

TOPIC, LABEL = "birds", "subject.Science.Biology.Birds"
ON_TOPIC, OFF_TOPIC, COPIES = 80, 160, 60
LONGEST_TEXT = 8000
ROUNDS = 15
QUERIES = ("migration of seabirds", "nest and eggs", "history of europe", "colour", "largest species in africa")


def make_site(folder: Path) -> dict[str, str]:
    """Half of the copies are exact, and half have a new headline and a line of credit."""
    graph, chance = read_graph(folder), random.Random(0)
    relevant = {f"/wiki/{page}" for page, label in read_table(folder / "labels.tsv") if label.startswith(LABEL)}
    paths = chance.sample(sorted(relevant), ON_TOPIC) + chance.sample(sorted(graph.keys() - relevant), OFF_TOPIC)
    pages = {path: Page(graph[path].title, graph[path].text[:LONGEST_TEXT], []) for path in paths}
    for number, path in enumerate(chance.sample(paths, COPIES)):
        title, text, _ = pages[path]
        edited = Page(f"{title}, explained", f"{text}\n\nThis article first appeared in another place.", [])
        pages[f"/reprints{path}"] = edited if number % 2 else pages[path]
    pages["/"] = Page("Contents", "", [(path, pages[path].title) for path in chance.sample(sorted(pages), len(pages))])
    return {path: as_html(page) for path, page in pages.items()}


def search_milliseconds(searcher: Searcher) -> float:
    """CPU time, which other work on the machine disturbs least. The first round only warms up."""
    for query in QUERIES:
        searcher.search(query)
    started = time.process_time()
    for query in QUERIES * ROUNDS:
        searcher.search(query)
    return 1000 * (time.process_time() - started) / (len(QUERIES) * ROUNDS)


def measure(url: str, *flags: object) -> list[str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        data = Path(name)
        crawl = run("crawl", data, url, "--delay", 0, *flags)
        run("index", data)
        with closing(sqlite3.connect(data / "crawl.sqlite")) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        model = sum(file.stat().st_size for file in (data / "model").rglob("*") if file.is_file())
        searcher = Searcher.open(data)
        sizes = [f"{size / 1e6:.2f}" for size in ((data / "crawl.sqlite").stat().st_size, model)]
        times = [f"{value:.1f}" for value in (crawl.seconds, crawl.cpu_seconds, search_milliseconds(searcher))]
        return [str(len(searcher)), *sizes, *times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds focus/wikispeedia and focus/topics")
    focus = parser.parse_args().data / "focus"
    topic, keep_copies = ("--topic", focus / "topics" / f"{TOPIC}.yaml"), ("--duplicates", "off")
    setups = {"plain": keep_copies, "topic only": (*topic, *keep_copies), "duplicates only": (), "both": topic}
    with serve(make_site(focus / "wikispeedia").get) as site:
        rows = [[name, *measure(site.url + "/", *flags)] for name, flags in setups.items()]
    head = ["Set-up", "Pages kept", "Database, MB", "Model, MB", "Crawl, s", "Crawl, CPU s", "Search, CPU ms"]
    print_table(head, rows)


if __name__ == "__main__":
    main()
