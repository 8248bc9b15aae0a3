"""What PageRank and anchor text do for finding known pages in a real linked site.

python -m benchmarks.pagerank /usr/share/doc/postgresql-doc-15/html

The queries are the entries of the manual's back-of-book index that lead to one page. The index is withheld from the
crawl, so that neither its words nor its links are evidence.
"""

import argparse
from collections import defaultdict
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import lxml.html

from benchmarks.harness import ndcg_gain, print_table, run, serve
from indexer.evaluation.judgements import Question
from indexer.evaluation.measures import mean
from indexer.evaluation.runs import DEFAULT, Runner
from indexer.io.location import MODEL_NAME
from indexer.model.mapped import Model
from indexer.ranking import lexical, pipeline

BOOK_INDEX = "bookindex.html"


def known_items(book_index: Path) -> dict[str, str]:
    """Each entry's page, from DocBook's index. A sub-entry follows the words of its entry."""
    pages = defaultdict(set)
    for entry in lxml.html.fromstring(book_index.read_bytes()).iter("dt"):
        terms = [*entry.xpath("ancestor::dd/preceding-sibling::dt[1]"), entry]
        words = " ".join((term.text or "").strip(", \n") for term in terms).strip()
        pages[words].update(link.partition("#")[0] for link in entry.xpath("a[@class='indexterm']/@href"))
    return {words: min(found) for words, found in pages.items() if words and len(found) == 1}


def crawl(manual: Path, data: Path) -> str:
    files = {f"/{path.name}": path for path in manual.glob("*.html") if path.name != BOOK_INDEX}
    with serve(lambda path: files[path].read_text("utf-8") if path in files else None) as site:
        run("run", data, f"{site.url}/index.html", "--delay", 0, "--follow-traps")
    return site.url


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manual", type=Path, help=f"a DocBook manual's folder, with index.html and {BOOK_INDEX}")
    manual = parser.parse_args().manual
    items = known_items(manual / BOOK_INDEX)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        site = crawl(manual, Path(scratch))
        model = Model.open(Path(scratch, MODEL_NAME))
        targets = {words: model.document_at(f"{site}/{page}") for words, page in items.items()}
        questions = [Question(words, {page: 1}) for words, page in targets.items() if page is not None]
        print(f"{model.size:,} articles; {len(questions):,} of {len(items):,} entries lead to one of them.\n")
        runner, measured = Runner(model), {}
        for name, setting, taken_out in (
            ("neither", DEFAULT._replace(pagerank=False), nullcontext()),
            ("PageRank", DEFAULT, patch.multiple(lexical, ANCHORS=0)),
            ("anchor text", DEFAULT, patch.multiple(pipeline, PAGERANK=0)),
            ("both (the default)", DEFAULT, nullcontext()),
            ("both, feedback off", DEFAULT._replace(feedback=False), nullcontext()),
        ):
            with taken_out:
                measured[name] = runner.measure_each(questions, setting)
    # With one relevant page, average precision is the reciprocal rank.
    print_table(
        ["`best` with", "first", "in the top 10", "MRR", "nDCG@10", "gain"],
        (
            [
                name,
                f"{fmean(one.map == 1 for one in each):.1%}",
                f"{mean(each).recall:.1%}",
                f"{mean(each).map:.3f}",
                f"{mean(each).ndcg:.3f}",
                ndcg_gain(each, measured["neither"]),
            ]
            for name, each in measured.items()
        ),
    )


if __name__ == "__main__":
    main()
