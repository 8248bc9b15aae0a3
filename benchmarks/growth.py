"""What ten times as much costs: articles to import, index and search, or pages to crawl.

    python -m benchmarks.growth DATA articles [--size 100000] [--duplicates off]
    python -m benchmarks.growth DATA bfs|best-first [--size 10000]

The crawled site is made of the same articles. Each has a menu of twenty links, and links to five new pages and five
older ones. The topic is the shipped one for sport.
"""

# ruff: noqa: E402
from indexer.io.program import tune_process

tune_process()

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.corpus import articles, questions, write_articles
from benchmarks.harness import Page, as_html, print_table, run, serve
from benchmarks.search_speed import QUERIES, latencies
from indexer import Searcher

_MENU, _NEW_LINKS, _OLD_LINKS = 20, 5, 5


def index_figures(data: Path, count: int, duplicates: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "collection"
        records = write_articles(data, count, Path(scratch) / "articles.jsonl")
        importing = run("import", folder, records, "--duplicates", duplicates)
        building = run("index", folder)
        searcher, queries = Searcher.open(folder), questions(data, QUERIES)
        return {
            "Articles": len(searcher),
            "Import, seconds": importing.seconds,
            "Import, CPU seconds": importing.cpu_seconds,
            "Import, peak MB": importing.megabytes,
            "Build, seconds": building.seconds,
            "Build, peak MB": building.megabytes,
            "Database, MB": (folder / "crawl.sqlite").stat().st_size / 2**20,
            "Model, MB": sum(file.stat().st_size for file in folder.glob("model/*")) / 2**20,
            "`bm25`, p95 ms": _p95(
                latencies(lambda query: searcher.search(query, ranking="bm25", snippets=False), queries)
            ),
            "`best`, p95 ms": _p95(latencies(searcher.search, queries)),
        }


def crawl_figures(data: Path, count: int, order: str) -> dict[str, float]:
    records = list(articles(data, count))

    def html_at(path: str) -> str | None:
        name = path.removeprefix("/").removeprefix("berita/") or "0"
        if not name.isdigit() or (number := int(name)) >= count:
            return None
        new = range(_NEW_LINKS * number + 1, min(_NEW_LINKS * (number + 1) + 1, count))
        targets = [*range(_MENU), *new, *random.Random(number).choices(range(number + 1), k=_OLD_LINKS)]
        links = [(f"/berita/{to}" if to else "/", records[to]["title"]) for to in targets]
        return as_html(Page(records[number]["title"], records[number]["text"], links), "id")

    with serve(html_at) as site, tempfile.TemporaryDirectory() as folder:
        flags = "--delay", 0, "--concurrency", 8, "--topic", "sport", "--order", order
        crawl = run("crawl", Path(folder), site.url + "/", *flags)
        return {
            "Pages": len(site.asked),
            "CPU ms a page": 1000 * crawl.cpu_seconds / len(site.asked),
            "Peak MB": crawl.megabytes,
            "Database, MB": Path(folder, "crawl.sqlite").stat().st_size / 2**20,
        }


def _p95(seconds: np.ndarray) -> float:
    return 1000 * float(np.percentile(seconds, 95))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["articles", "bfs", "best-first"])
    parser.add_argument("--size", type=int)
    parser.add_argument("--duplicates", default="overlap", help="for the import")
    arguments = parser.parse_args()
    data, what = arguments.data, arguments.what
    size = arguments.size or (100_000 if what == "articles" else 10_000)
    small, large = (
        index_figures(data, count, arguments.duplicates) if what == "articles" else crawl_figures(data, count, what)
        for count in (size, 10 * size)
    )
    rows = [[name, f"{small[name]:,.1f}", f"{large[name]:,.1f}", f"{large[name] / small[name]:.2f}"] for name in small]
    print_table([what, "Small", "Large", "Ratio"], rows)


if __name__ == "__main__":
    main()
