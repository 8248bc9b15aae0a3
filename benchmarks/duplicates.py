"""Pairwise F1 and CPU time of the duplicate detectors: python -m benchmarks.duplicates DATA_FOLDER [--sweep]

DATA_FOLDER holds (itself or under duplicates/) one folder per set, named real-* or constructed-*, each with a
docs.jsonl.gz of `title`, `text` and `cluster`.
"""

import argparse
import gzip
import json
import tempfile
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean

from datasketch import MinHash, MinHashLSH
from sqlalchemy import select

from smartspider.base.article import Article
from smartspider.collection.recorder import Recorder
from smartspider.duplicates import make_detector
from smartspider.duplicates.detector import split_words
from smartspider.store import Database
from smartspider.store.schema import urls
from smartspider.visits.scope import Target
from smartspider.visits.visit import Visit

KINDS = ("real", "constructed")


def read_set(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = sorted(map(json.loads, lines), key=lambda row: row["text"][::-1])  # an order that tells nothing
    return [Article(row["title"], row["text"]) for row in rows], [row["cluster"] for row in rows]


def store(detector, articles, same_site=False):
    """For each article, the kept one that stands for it in a new collection."""
    visits = []
    for number, article in enumerate(articles):
        site = "outlet.test" if same_site else f"outlet{number}.test"
        url = f"https://{site}/{number}"
        visits.append(Visit(Target(url, url, f"https://{site}", site), article=article))
        visits[-1].fingerprint = detector and detector.fingerprint(article)
    with (
        tempfile.TemporaryDirectory() as folder,
        Database.open(Path(folder), create=True) as database,
        database.write() as connection,
    ):
        Recorder(detector).record(connection, visits)
        kept_as = {row.url: row.duplicate_of or row.id for row in connection.execute(select(urls))}
    return [kept_as[visit.target.url] for visit in visits]


def minhash(articles, threshold):
    """datasketch's index, in memory, over the same runs of three words."""
    index, kept_as = MinHashLSH(threshold=threshold, num_perm=128), []
    texts = (split_words(article.text) for article in articles)
    runs = ([" ".join(words[at : at + 3]).encode() for at in range(max(len(words) - 2, 1))] for words in texts)
    for number, sketch in enumerate(MinHash.generator(runs, num_perm=128)):
        kept_as.append(min(index.query(sketch), default=number))
        if kept_as[-1] == number:
            index.insert(number, sketch)
    return kept_as


def pairs(labels):
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[label].append(number)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def scores(found, true):
    """Precision, recall and F1 over pairs."""
    found, true = pairs(found), pairs(true)
    right = len(found & true)
    return right / max(len(found), 1), right / len(true), 2 * right / (len(found) + len(true))


def means(f1):
    return " / ".join(f"{mean([v for name, v in f1.items() if name.startswith(kind)] or [0]):.3f}" for kind in KINDS)


def compare(sets):
    overlap, simhash = make_detector("overlap"), make_detector("simhash")
    methods = {
        "off (storing alone)": lambda articles: store(None, articles),
        "overlap": lambda articles: store(overlap, articles),
        "overlap, all on one site": lambda articles: store(overlap, articles, same_site=True),
        "simhash": lambda articles: store(simhash, articles),
        "datasketch at 0.4, in memory": lambda articles: minhash(articles, 0.4),
        "datasketch at 0.5, in memory": lambda articles: minhash(articles, 0.5),
    }
    store(overlap, [Article("", "Lazy imports are not timed.")])
    for method, cluster in methods.items():
        print(method)
        f1, start = {}, time.process_time()
        for name, (articles, true) in sets.items():
            precision, recall, f1[name] = scores(cluster(articles), true)
            print(f"  {name:20} precision {precision:.3f}  recall {recall:.3f}  F1 {f1[name]:.3f}")
        milliseconds = 1000 * (time.process_time() - start) / sum(len(true) for _, true in sets.values())
        print(f"  mean F1, real / constructed: {means(f1)}; {milliseconds:.2f} CPU ms an article")


def sweep(sets, differences=(0, 2, 5, 10, 20)):
    print(f"simhash, mean F1 (real / constructed) by bits and sentence difference {differences}")
    for bits in (3, 6, 8, 10, 12, 14, 16):
        cells = []
        for difference in differences:
            detector = make_detector("simhash", simhash_bits=bits, sentence_difference=difference)
            cells.append(means({name: scores(store(detector, texts), true)[2] for name, (texts, true) in sets.items()}))
        print(f"| {bits} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sweep", action="store_true", help="try SimHash's two thresholds instead")
    arguments = parser.parse_args()
    paths = [path for path in sorted(arguments.folder.rglob("docs.jsonl.gz")) if path.parent.name.startswith(KINDS)]
    if not paths:
        parser.error(f"{arguments.folder} holds no real-*/docs.jsonl.gz or constructed-*/docs.jsonl.gz")
    (sweep if arguments.sweep else compare)({path.parent.name: read_set(path) for path in paths})


if __name__ == "__main__":
    main()
