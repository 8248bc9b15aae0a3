"""What a user's answers gain, as F1 on later pages: python -m benchmarks.corrections DATA_FOLDER [TOPIC...]

Every other page is imported, and `review` is answered truly, ten pages at a time. The remaining pages are then imported
into a copy of the collection. DATA_FOLDER is as for benchmarks.topic_filter.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from benchmarks.harness import read_table
from benchmarks.topic_filter import BASE, read_set
from smartspider import Collection

ANSWERS = (0, 40, 100)
ROUND = 10


def later_f1(collection: Collection, later: list[dict[str, Any]], relevant: set[str]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Collection(shutil.copytree(collection.folder, Path(scratch, "copy")), database="")
        copy.add(later)
        kept = {record["url"] for record in copy.articles()}
    return float(f1_score([page["url"] in relevant for page in later], [page["url"] in kept for page in later]))


def answered_f1s(records: list[dict[str, Any]], topic: Path, relevant: set[str]) -> list[float]:
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(folder, database="")
        collection.add(records[::2], topic=str(topic), duplicates="off")
        for answers in range(0, max(ANSWERS) + 1, ROUND):
            asked = {page["url"] for page in collection.review(ROUND)} if answers else set()
            for urls, is_relevant in ((asked & relevant, True), (asked - relevant, False)):
                if urls:
                    collection.mark(sorted(urls), is_relevant)
            if answers in ANSWERS:
                scores.append(later_f1(collection, records[1::2], relevant))
    return scores


def supervised_f1(features: Any, truth: list[bool]) -> float:
    """Logistic regression that is given the true label of every earlier page."""
    model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
    return float(f1_score(truth[1::2], model.fit(features[::2], truth[::2]).predict(features[1::2])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("topics", nargs="*", help="only these")
    arguments = parser.parse_args()
    data = arguments.data / "focus" if (arguments.data / "focus").is_dir() else arguments.data
    columns = [*(f"{count} answers" for count in ANSWERS), "every label"]
    print(f"| Topic | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, dataset, prefixes, *_ in read_table(data / "topics" / "index.tsv"):
            if arguments.topics and name not in arguments.topics:
                continue
            _, file, features = read_set(data / dataset, Path(scratch))
            with file.open(encoding="utf-8") as lines:
                records = [json.loads(line) for line in lines]
            labels = read_table(data / dataset / "labels.tsv")
            relevant = {BASE + page for page, label in labels if label.startswith(tuple(prefixes.split(",")))}
            scores = answered_f1s(records, data / "topics" / f"{name}.yaml", relevant)
            scores.append(supervised_f1(features, [record["url"] in relevant for record in records]))
            print(f"| {name} | {' | '.join(f'{score:.2f}' for score in scores)} |", flush=True)


if __name__ == "__main__":
    main()
