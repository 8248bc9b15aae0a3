"""How well the digest groups news, and what it costs: python -m benchmarks.stories DATA_FOLDER

stories.tsv is model-labelled, from titles and first words: the first 200 articles whose first full date is
17 September 2019 (tuning), and 19 September (test). A story is one event with its previews, reactions and consequences.
"""

import argparse
import csv
import json
import lzma
import re
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations, cycle, islice
from pathlib import Path

from smartspider import Collection
from smartspider.monitoring.digest.stories import group
from smartspider.monitoring.digest.tellings import OPENING, Telling, without_boilerplate

Pages = dict[str, dict[str, str]]
WEEK_BEFORE = re.compile(r"\b1[0-3](/0?9/| September )2019")


def telling(page: dict[str, str]) -> Telling:
    return Telling(page["title"], page["text"][:OPENING], "id")


def pairs(groups: Iterable[list[int]]) -> set[tuple[int, int]]:
    return {pair for members in groups for pair in combinations(sorted(members), 2)}


def quality(pages: Pages) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    week_before = [page for page in pages.values() if WEEK_BEFORE.search(page["text"])]
    history = [telling(page) for page in week_before if page["id"] not in {row["id"] for row in labels}][:2000]
    print("| Half | Earlier articles | Labelled pairs | Precision | Recall |\n|---|---|---|---|---|")
    for half in ("tuning", "test"):
        rows = [row for row in labels if row["half"] == half]
        stories = defaultdict(list)
        for number, row in enumerate(rows):
            stories[row["story"]].append(number)
        truth, sample = pairs(stories.values()), [pages[row["id"]] for row in rows]
        tellings = without_boilerplate([telling(page) for page in sample])
        for earlier in ([], history):
            found = pairs(group(tellings, earlier))
            right = len(found & truth)
            print(f"| {half} | {len(earlier)} | {len(truth)} | {right / len(found):.2f} | {right / len(truth):.2f} |")


def cost(pages: Pages, size: int) -> None:
    """Beyond the size of the set, its articles come again at other addresses."""
    records = (
        {"url": f"https://site{n % 20}.test/{n}", "title": page["title"], "text": page["text"], "language": "id"}
        for n, page in enumerate(islice(cycle(pages.values()), size))
    )
    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(folder, database="")
        collection.add(records, duplicates="off")
        started = time.process_time()
        collection.digest().text("html")
        seconds = time.process_time() - started
        tracemalloc.start()
        collection.digest().text("html")
        print(f"| {size:,} | {seconds:.1f} | {tracemalloc.get_traced_memory()[1] / 1e6:.0f} |", flush=True)
        tracemalloc.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds focus/berita/")
    parser.add_argument("--sizes", type=int, nargs="*", default=[1000, 10_000], help="articles in the period")
    arguments = parser.parse_args()
    with lzma.open(arguments.data / "focus/berita/pages.jsonl.xz") as lines:
        pages = {page["id"]: page for page in map(json.loads, lines)}
    quality(pages)
    print("\n| Articles | CPU seconds | Peak MB allocated |\n|---|---|---|")
    for size in arguments.sizes:
        cost(pages, size)


if __name__ == "__main__":
    main()
