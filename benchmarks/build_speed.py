"""Building the model, adding 1% more articles to it, its size, and how soon a crawled page is found.

    python -m benchmarks.build_speed DATA [--articles 100000] [--keep DIR] [--release PROGRAM DIR] [--no-obvious]

Each build is a process of its own, timed from start to end with its workers. Of the additions, the median counts.
"""

import argparse
import json
import shutil
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.corpus import articles, collection, write_articles
from benchmarks.harness import Page, Timing, as_html, print_table, run, serve, timed
from smartspider import Collection

ADDITIONS = 3
CRAWLED_PAGES, CRAWL_DELAY = 60, 0.5
_OBVIOUS = """
import sqlite3, sys
from Sastrawi.Stemmer.StemmerFactory import StemmerFactory
from sklearn.feature_extraction.text import TfidfVectorizer
rows = sqlite3.connect(sys.argv[1] + "/crawl.sqlite").execute("SELECT title || ' ' || text FROM index_articles")
TfidfVectorizer(preprocessor=StemmerFactory().create_stemmer().stem).fit_transform(text for (text,) in rows)
"""


def database_alone(kept: Path, folder: Path) -> Path:
    folder.mkdir()
    shutil.copy(kept / "crawl.sqlite", folder)
    return folder


def size_ratio(folder: Path) -> float:
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as connection:
        pages, free, size = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
    return float(sum(file.stat().st_size for file in folder.glob("model/*")) / ((pages - free) * size))


def indexing_more(data: Path, folder: Path, count: int, seed: int) -> Timing:
    records = (one | {"url": f"{one['url']}-{seed}"} for one in articles(data, count, seed))
    (file := folder / "more.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    run("import", folder, file)
    return run("index", folder)


def release_build(program: str, kept: Path, data: Path, count: int, spare: Path) -> Timing:
    """It imports the articles itself, as it may not read our database."""
    if not kept.exists():
        records = write_articles(data, count, spare / "articles.jsonl")
        timed([program, "import", "--data", kept, records, "--duplicates", "off"])
    return timed([program, "index", "--data", database_alone(kept, spare / "release")])


def delays(data: Path, folder: Path) -> list[float]:
    """From serving each page, which is before its commit, to finding it. The crawl is kept from ending."""
    records = list(articles(data, CRAWLED_PAGES, ADDITIONS + 1))
    served: dict[int, float] = {}
    found: dict[int, float] = {}
    news = Collection(folder, "")

    def html_at(path: str) -> str | None:
        if not path[1:].isdigit():
            return None
        if (number := int(path[1:])) == CRAWLED_PAGES:
            time.sleep(3600)
        served[number] = time.monotonic()
        text = f"{records[number]['text']} penanda{number}"
        return as_html(Page(f"{records[number]['title']} penanda{number}", text, [(f"/{number + 1}", "lanjut")]), "id")

    def all_are_found() -> bool:
        while len(found) in served and news.search(f'"penanda{len(found)}"', ranking="bm25").total:
            found[len(found)] = time.monotonic()
        return len(found) == CRAWLED_PAGES

    with serve(html_at) as site:
        run("run", folder, site.url + "/0", "--delay", CRAWL_DELAY, "--max-depth", CRAWLED_PAGES, until=all_are_found)
    if len(found) < CRAWLED_PAGES:
        raise SystemExit(f"Only {len(found)} pages were found during the crawl.")
    return [found[number] - served[number] for number in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the collection here for the next benchmark")
    parser.add_argument(
        "--release", nargs=2, metavar=("PROGRAM", "DIR"), help="another `smartspider`, and where it keeps its own"
    )
    parser.add_argument("--no-obvious", action="store_true", help="leave out TfidfVectorizer over PySastrawi")
    arguments = parser.parse_args()
    data, count = arguments.data, arguments.articles
    with collection(data, count, arguments.keep) as kept, tempfile.TemporaryDirectory() as spare:
        folder, timings = database_alone(kept, Path(spare, "collection")), {}
        if not arguments.no_obvious:
            timings["`TfidfVectorizer` over PySastrawi's `stem()`"] = timed([sys.executable, "-c", _OBVIOUS, folder])
        if arguments.release:
            program, its_own = arguments.release
            timings["The release's full build"] = release_build(program, Path(its_own), data, count, Path(spare))
        full = timings["A full build"] = run("index", folder)
        size = size_ratio(folder)
        several = [indexing_more(data, folder, count // 100, seed) for seed in range(1, ADDITIONS + 1)]
        more = timings["`index` after 1% more"] = sorted(several, key=lambda one: one.cpu_seconds)[ADDITIONS // 2]
        print_table(
            ["Build", "Seconds", "CPU seconds", "Peak MB", "Seconds, over a full build's", "CPU, over a full build's"],
            [
                [
                    name,
                    *(f"{figure:.1f}" for figure in (each.seconds, each.cpu_seconds)),
                    f"{each.megabytes:.0f}",
                    f"{each.seconds / full.seconds:.2f}",
                    f"{each.cpu_seconds / full.cpu_seconds:.2f}",
                ]
                for name, each in timings.items()
            ],
        )
        print(f"\n`index` after 1% more takes {full.cpu_seconds / more.cpu_seconds:.1f} times less CPU.")
        print(f"Model size over database size, free pages aside: {size:.2f}", flush=True)
        waits = delays(data, folder)
        print(f"From a page served to its being found: median {median(waits):.1f} s, at most {max(waits):.1f} s")


if __name__ == "__main__":
    main()
