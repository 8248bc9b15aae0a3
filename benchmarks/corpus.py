"""Makes Indonesian collections of any size from real text, and gives real queries to ask of them.

    python -m benchmarks.corpus DATA 100000 > articles.jsonl

An article is as long as a real news article. It is made of runs of words from that article and from others of its
section, so it has a subject, real phrases and real word frequencies, but is a copy of nothing. One word in a hundred is
an invented name from an open-ended Zipf distribution, so the vocabulary keeps growing as a real one does.
"""

import argparse
import gzip
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from benchmarks.harness import read_graph, read_table, run

RUN_WORDS = 6
OWN_SHARE = 0.2
NAME_SHARE = 0.01
SITES = 200
_SYLLABLES = [consonant + vowel for consonant in "bcdghjklmnprstwy" for vowel in "aiueo"]
_PARAGRAPH_WORDS = 48


def articles(data: Path, count: int, seed: int = 0) -> Iterator[dict[str, str]]:
    """Records for `smartspider import`. A smaller count gives the beginning of a larger one."""
    sources, sections = _sources(data)
    random = np.random.default_rng(seed)
    for number in range(count):
        title, own, section = sources[random.integers(len(sources))]
        runs = len(own) // RUN_WORDS
        from_own = random.binomial(runs, OWN_SHARE)
        pieces = np.concatenate([_runs(own, from_own, random), _runs(sections[section], runs - from_own, random)])
        words = pieces[random.permutation(runs)].ravel().tolist()
        for rank in random.zipf(1.25, random.binomial(len(words), NAME_SHARE)).tolist():
            words[random.integers(len(words))] = _name(rank)
        paragraphs = (" ".join(words[at : at + _PARAGRAPH_WORDS]) for at in range(0, len(words), _PARAGRAPH_WORDS))
        yield {
            "url": f"https://berita{number % SITES}.example/{number}",
            "title": title,
            "text": "\n\n".join(paragraphs),
            "language": "id",
            "published": str(date(2020, 1, 1) + timedelta(days=number % 1800)),
        }


def write_articles(data: Path, count: int, path: Path, seed: int = 0) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in articles(data, count, seed))
    return path


@contextmanager
def collection(data: Path, count: int, kept_in: Path | None) -> Iterator[Path]:
    """A data folder with `count` articles. One that is `kept_in` a folder is made only once."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = kept_in or Path(scratch) / "collection"
        if not folder.exists():
            run("import", folder, write_articles(data, count, Path(scratch) / "articles.jsonl"), "--duplicates", "off")
        yield folder


def arguments_for(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the collection here for the next benchmark")
    return parser.parse_args()


def questions(data: Path, count: int) -> list[str]:
    """Questions that people wrote, from TyDi QA."""
    lines = (data / "retrieval/tydiqa-id/queries.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines[:count]]


def headline_queries(data: Path, count: int) -> list[str]:
    """The first three words of real headlines."""
    return [" ".join(page.title.split()[:3]) for page in list(read_graph(data / "focus/berita").values())[:count]]


def _sources(data: Path) -> tuple[list[tuple[str, np.ndarray, str]], dict[str, np.ndarray]]:
    """Each real article's title, words and section, and all the words of each section."""
    labels = dict(map(tuple, read_table(data / "focus/berita/labels.tsv")))
    real = [(p.title, p.text, labels[path.split("/")[-1]]) for path, p in read_graph(data / "focus/berita").items()]
    with gzip.open(data / "retrieval/tydiqa-id/corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        passages = [row for row in map(json.loads, lines) if len(row["text"].split()) >= 100]
    real += [(row.get("title", ""), row["text"], "wikipedia") for row in passages]
    sources = [(title, np.array(text.split(), object), section) for title, text, section in real]
    by_section = defaultdict(list)
    for _, words, section in sources:
        by_section[section].append(words)
    return sources, {section: np.concatenate(several) for section, several in by_section.items()}


def _runs(words: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    return words[random.integers(len(words) - RUN_WORDS + 1, size=(count, 1)) + np.arange(RUN_WORDS)]


def _name(rank: int) -> str:
    rank = (rank + len(_SYLLABLES) ** 2) % len(_SYLLABLES) ** 5
    return "".join(_SYLLABLES[rank // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(4)).title()


if __name__ == "__main__":
    for each in articles(Path(sys.argv[1]), int(sys.argv[2])):
        print(json.dumps(each))
