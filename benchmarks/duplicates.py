"""Pairwise F1 and CPU time of the duplicate detectors: python -m benchmarks.duplicates DATA_FOLDER [--sweep]

DATA_FOLDER holds (itself or under duplicates/) one folder per set, named real-* or constructed-*, each with a
docs.jsonl.gz of `title`, `text` and `cluster`.
"""

import argparse
import gzip
import json
import time
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from statistics import mean

from smartspider.article import Article
from smartspider.duplicates import make_detector

# The store's bounds on a search that is not exhaustive.
MAX_CANDIDATES = 20
MAX_HOLDERS = 50
KINDS = ("real", "constructed")


def read_set(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = sorted(map(json.loads, lines), key=lambda row: row["text"][::-1])  # an order that tells nothing
    return [Article(row["title"], row["text"]) for row in rows], [row["cluster"] for row in rows]


def cluster(detector, fingerprints, same_site=False):
    """For each article, the kept one that stands for it. As in the store, only kept articles are looked up."""
    holders = defaultdict(list)
    kept_as = []
    for number, fingerprint in enumerate(fingerprints):
        shared = Counter(other for key in fingerprint.keys for other in holders[key])
        candidates = (
            other
            for other, count in shared.most_common(None if detector.exhaustive else MAX_CANDIDATES)
            if count >= detector.min_shared_keys
            and detector.may_be_copy(fingerprint.digest, fingerprints[other].digest)
        )
        original = next(
            (other for other in candidates if detector.is_copy(fingerprint, fingerprints[other], same_site=same_site)),
            None,
        )
        if original is not None:
            if fingerprint.size <= fingerprints[original].size:
                kept_as.append(original)
                continue
            kept_as = [number if kept == original else kept for kept in kept_as]
            for key in fingerprints[original].keys:
                holders[key] = [other for other in holders[key] if other != original]
        kept_as.append(number)
        for key in fingerprint.keys:
            if detector.exhaustive or len(holders[key]) < MAX_HOLDERS:
                holders[key].append(number)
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
    for method, same_site in (("overlap", False), ("overlap", True), ("simhash", False)):
        detector = make_detector(method)
        detector.fingerprint(Article("", "Lazy imports are not timed."))
        print(method + (", all on one site" if same_site else ""))
        f1, start = {}, time.process_time()
        for name, (articles, true) in sets.items():
            found = cluster(detector, [detector.fingerprint(article) for article in articles], same_site)
            precision, recall, f1[name] = scores(found, true)
            print(f"  {name:20} precision {precision:.3f}  recall {recall:.3f}  F1 {f1[name]:.3f}")
        milliseconds = 1000 * (time.process_time() - start) / sum(len(true) for _, true in sets.values())
        print(f"  mean F1, real / constructed: {means(f1)}; {milliseconds:.2f} CPU ms an article")


def sweep(sets, differences=(0, 2, 5, 10, 20)):
    print(f"simhash, mean F1 (real / constructed) by bits and sentence difference {differences}")
    for bits in (3, 6, 8, 10, 12, 14, 16):
        fingerprint = make_detector("simhash", simhash_bits=bits).fingerprint
        prints = {name: list(map(fingerprint, articles)) for name, (articles, _) in sets.items()}
        cells = []
        for difference in differences:
            detector = make_detector("simhash", simhash_bits=bits, sentence_difference=difference)
            cells.append(means({name: scores(cluster(detector, prints[name]), sets[name][1])[2] for name in sets}))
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
