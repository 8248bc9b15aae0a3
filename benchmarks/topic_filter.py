"""F1 and CPU time of the topic filter: python -m benchmarks.topic_filter DATA_FOLDER [TOPIC...]

DATA_FOLDER holds (itself or under focus/) topics/index.tsv, whose columns are a topic's name, its data set and the
label prefixes that count as on topic; topics/NAME.yaml; and for each data set pages.jsonl.xz and labels.tsv.

With --across-languages each topic is read from translated_topics/ beside this file, in the language that its pages are
not in, and is tried on a seeded sample of them. That needs the `meaning` extra.

With --crawl the pages are served on loopback and crawled in two opposite orders, with learning.
"""

import argparse
import json
import lzma
import random
import tempfile
import time
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from benchmarks.harness import Page, as_html, read_table, run, serve
from smartspider.collection.choices import RuleChoices
from smartspider.collection.rules import adopt_rules, chosen_values
from smartspider.exchange.importing import Importer
from smartspider.pages import detect_language
from smartspider.store import Database
from smartspider.store.records import stored_records

BASE = "https://set.test/"
METHODS: dict[str, dict[str, Any]] = {
    "weighted": {"scoring": "weighted"},
    "balanced": {"learning": False},
    "learning": {},
}
ACROSS_LANGUAGES: dict[str, dict[str, Any]] = {
    "words, with learning": {},
    "meaning": {"meaning": True, "learning": False},
    "meaning, with learning": {"meaning": True},
}
TRANSLATED = Path(__file__).with_name("translated_topics")
CRAWL_COLUMNS = ["crawl", "crawl, reversed", "kept by both", "kept by one"]
SAMPLE = 2000


@lru_cache(maxsize=1)
def read_set(folder: Path, scratch: Path, sample: int | None = None) -> tuple[list[str], Path, Any]:
    """The pages' ids, a file of them to import, and their features for the supervised classifier."""
    with lzma.open(folder / "pages.jsonl.xz", "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    if sample and sample < len(pages):
        pages = random.Random(0).sample(pages, sample)
    file = scratch / "records.jsonl"
    with file.open("w", encoding="utf-8") as records:
        for page in pages:
            record = {"url": BASE + page["id"], "title": page["title"], "text": page["text"]}
            print(json.dumps(record | {"language": detect_language(page["text"])}), file=records)
    texts = (f"{page['title']} {page['text'][:4000]}" for page in pages)
    return [page["id"] for page in pages], file, TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts)


def kept_by_import(file: Path, topic: Path, choices: Mapping[str, Any]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder, Database.open(Path(folder), create=True) as database:
        with database.write() as connection:
            rules = adopt_rules(connection, chosen_values(RuleChoices(str(topic), duplicates="off", **choices)))
        importer = Importer(database, rules, print)
        importer.add_file(file)
        importer.finish()
        with database.read() as connection:
            return {record["url"].removeprefix(BASE) for record in stored_records(connection, every_url=False)}


def kept_by_crawl(records: list[dict[str, str]], topic: Path) -> set[str]:
    """The front page lists the records in their order."""
    by_path = {"/" + record["url"].removeprefix(BASE): record for record in records}

    def html_at(path: str) -> str | None:
        if record := by_path.get(path):
            return as_html(Page(record["title"], record["text"], []), record["language"] or "")
        return as_html(Page("", "", [(each, each) for each in by_path])) if path == "/" else None

    with tempfile.TemporaryDirectory() as folder, serve(html_at) as site:
        run("crawl", Path(folder), site.url, "--topic", topic, "--duplicates", "off", "--delay", 0, "--follow-traps")
        with Database.open(Path(folder)) as database, database.read() as connection:
            return {
                record["url"].removeprefix(f"{site.url}/") for record in stored_records(connection, every_url=False)
            }


def crawl_row(file: Path, topic: Path, ids: list[str], truth: list[bool]) -> list[str]:
    with file.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    forward, backward = kept_by_crawl(records, topic), kept_by_crawl(records[::-1], topic)
    scores = (f1_score(truth, [page in kept for page in ids]) for kept in (forward, backward))
    return [*(f"{score:.2f}" for score in scores), str(len(forward & backward)), str(len(forward ^ backward))]


def supervised(features: Any, truth: list[bool]) -> Any:
    """Logistic regression that is given the true labels, by five-fold cross-validation."""
    model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
    return cross_val_predict(model, features, truth, cv=StratifiedKFold(5, shuffle=True, random_state=0))


def one_language_row(file: Path, topic: Path, ids: list[str], truth: list[bool], features: Any) -> list[str]:
    scores, seconds = [], {}
    for method, choices in METHODS.items():
        started = time.process_time()
        kept = kept_by_import(file, topic, choices)
        seconds[method] = time.process_time() - started
        scores.append(f1_score(truth, [page in kept for page in ids]))
    scores.append(f1_score(truth, supervised(features, truth)))
    return [*(f"{score:.2f}" for score in scores), f"{seconds['learning'] / seconds['balanced']:.1f}"]


def across_languages_row(file: Path, topic: Path, ids: list[str], truth: list[bool], model: str | None) -> list[str]:
    scores = []
    for choices in ACROSS_LANGUAGES.values():
        kept = kept_by_import(file, topic, choices | {"meaning_model": model} if "meaning" in choices else choices)
        scores.append(f1_score(truth, [page in kept for page in ids]))
    return [f"{score:.2f}" for score in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("topics", nargs="*", help="only these")
    parser.add_argument("--across-languages", action="store_true", help="with each topic in the other language")
    parser.add_argument("--meaning-model", metavar="NAME|DIR", help="the encoder for that")
    parser.add_argument("--crawl", action="store_true", help="in a crawl, not an import")
    parser.add_argument("--sample", type=int, metavar="N", help="only so many pages of each data set")
    arguments = parser.parse_args()
    data = arguments.data / "focus" if (arguments.data / "focus").is_dir() else arguments.data
    across = arguments.across_languages
    columns = [*ACROSS_LANGUAGES] if across else [*METHODS, "supervised", "CPU, learning over balanced"]
    columns = CRAWL_COLUMNS if arguments.crawl else columns
    sample = arguments.sample or (SAMPLE if across else None)
    print(f"| Topic | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, dataset, prefixes, *_ in read_table(data / "topics" / "index.tsv"):
            if arguments.topics and name not in arguments.topics:
                continue
            ids, file, features = read_set(data / dataset, Path(scratch), sample)
            labels = read_table(data / dataset / "labels.tsv")
            relevant = {page for page, label in labels if label.startswith(tuple(prefixes.split(",")))}
            truth = [page in relevant for page in ids]
            if arguments.crawl:
                row = crawl_row(file, data / "topics" / f"{name}.yaml", ids, truth)
            elif across:
                row = across_languages_row(file, TRANSLATED / f"{name}.yaml", ids, truth, arguments.meaning_model)
            else:
                row = one_language_row(file, data / "topics" / f"{name}.yaml", ids, truth, features)
            print(f"| {name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
