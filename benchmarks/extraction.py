"""Extraction beside trafilatura, on sites that the model was not trained on: python -m benchmarks.extraction DATA"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import trafilatura

from smartspider.pages import extract_article, parse_html
from training.examples import container_text, page_bytes, read_truth
from training.extraction import TRAINING_SET

HANDBOOK = Path("/usr/share/doc/debian-handbook/html/id-ID")
HANDBOOK_TEXT = "body > div:is(.section, .chapter, .appendix, .preface)"

Scores = list[tuple[int, int, int]]  # for each page: shared, found and true units


def ours(body: bytes) -> str:
    return extract_article(parse_html(body, "https://saved.test/")).text


def theirs(body: bytes) -> str:
    return trafilatura.extract(body, include_comments=False) or ""


def words(text: str) -> Counter:
    return Counter(re.findall(r"\w+", text.lower()))


def runs_of_four(text: str) -> Counter:
    tokens = re.findall(r"\w+", text)
    return Counter(tuple(tokens[start : start + 4]) for start in range(max(len(tokens) - 3, bool(tokens))))


def mean_f1(scores: Scores) -> float:
    return mean(2 * shared / (found + true) if found + true else 1.0 for shared, found, true in scores)


def f1_of_means(scores: Scores) -> float:
    precision = mean(shared / found for shared, found, _ in scores if found)
    recall = mean(shared / true for shared, _, true in scores if true)
    return 2 * precision * recall / (precision + recall)


def compare(name: str, pages: list[tuple[bytes, str]], units: Callable[[str], Counter], f1: Callable) -> None:
    scores: dict[Callable, Scores] = {ours: [], theirs: []}
    seconds = dict.fromkeys(scores, 0.0)
    for body, truth in pages:
        true = units(truth)
        for extract in scores:
            started = time.process_time()
            text = extract(body)
            seconds[extract] += time.process_time() - started
            found = units(text)
            scores[extract].append(((true & found).total(), found.total(), true.total()))
    cells = [name, len(pages), *(f"{f1(each):.3f}" for each in scores.values())]
    cells.append(" / ".join(str(sum(2 * shared < true for shared, _, true in each)) for each in scores.values()))
    cells += [f"{1000 * seconds[theirs] / len(pages):.0f}", f"{seconds[ours] / seconds[theirs]:.2f}"]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds extraction/")
    folders = [truth.parent for truth in sorted((parser.parse_args().data / "extraction").glob("*/truth.jsonl"))]
    # Imports and models load once for a whole crawl, so neither side pays for them here.
    for extract in (ours, theirs):
        extract(b"<p>Ceci est une phrase qui est assez longue pour que sa langue soit reconnue.</p>" * 5)
    print("| Set | Pages | F1 | trafilatura's F1 | Pages under half kept | trafilatura's ms a page | CPU ratio |")
    print("|---" * 7 + "|")
    for folder in folders:
        if folder.name != TRAINING_SET:
            rows = read_truth(folder)
            metric = (words, mean_f1) if "type" in rows[0] else (runs_of_four, f1_of_means)
            compare(folder.name, [(page_bytes(folder, row), row["text"]) for row in rows], *metric)
    if HANDBOOK.is_dir():
        bodies = [file.read_bytes() for file in sorted(HANDBOOK.glob("*.html"))]
        pages = [(body, text) for body in bodies if (text := container_text(body, HANDBOOK_TEXT))]
        compare("debian-handbook id-ID", pages, words, mean_f1)


if __name__ == "__main__":
    main()
