"""How often the right page of a manual is among the first three hits, without and with sections.

    python -m benchmarks.sections [--postgresql DIR] [--python DIR] [--keep DIR]

The questions in sections.tsv and their pages are model-written, and were written before any was tried.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from benchmarks.harness import print_table, read_table, run, serve
from indexer import Searcher
from indexer.io.location import MODEL_NAME
from indexer.model.mapped import Model

MANUALS = {"postgresql": "/usr/share/doc/postgresql-doc-15/html", "python": "/usr/share/doc/python3.11/html"}
_REPEATS = 5

Question = tuple[str, list[str]]  # with the pages that answer it


def crawl(manual: Path, data: Path) -> None:
    files = {f"/{path.relative_to(manual).as_posix()}": path for path in manual.rglob("*.html")}
    with serve(lambda path: files[path].read_bytes() if path in files else None) as site:
        run("run", data, f"{site.url}/index.html", "--delay", 0, "--follow-traps", "--no-meaning")


def measure(searcher: Searcher, questions: list[Question]) -> list[object]:
    ranks, linked = [], 0
    for query, pages in questions:
        hits = searcher.search(query).hits
        right = [(rank, hit) for rank, hit in enumerate(hits, 1) if urlsplit(hit.url).path[1:] in pages]
        ranks += [rank for rank, _ in right[:1]]
        linked += any(rank <= 3 and hit.section for rank, hit in right[:1])
    started = time.process_time()
    for query, _ in questions * _REPEATS:
        searcher.search(query)
    milliseconds = 1000 * (time.process_time() - started) / (_REPEATS * len(questions))
    reciprocal = fmean([1 / rank for rank in ranks] + [0] * (len(questions) - len(ranks)))
    top_three = f"{sum(rank <= 3 for rank in ranks)} of {len(questions)}"
    return [ranks.count(1), top_three, linked, f"{reciprocal:.2f}", f"{milliseconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, folder in MANUALS.items():
        parser.add_argument(f"--{name}", type=Path, default=Path(folder), help="the manual's folder")
    parser.add_argument("--keep", type=Path, help="a folder for the crawls, which are not made again")
    arguments, table, rows = parser.parse_args(), read_table(Path(__file__).with_suffix(".tsv")), []
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name in MANUALS:
            data = (arguments.keep or Path(scratch)) / name
            if not data.exists():
                crawl(getattr(arguments, name), data)
            questions = [(query, pages.split()) for manual, query, pages in table if manual == name]
            for label in ("off", "on"):
                model = Model.open(data / MODEL_NAME)
                for segment in model.segments if label == "off" else ():
                    segment.sections = None
                rows.append([f"{name}, {model.size:,} pages", label, *measure(Searcher(model), questions)])
    print_table(["Manual", "Sections", "First", "Top three", "with a section", "MRR@10", "CPU ms"], rows)


if __name__ == "__main__":
    main()
