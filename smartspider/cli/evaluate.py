"""`smartspider evaluate`."""

import argparse
import time
from pathlib import Path

from indexer import Searcher
from indexer.evaluation.beir import find_file, find_judgements, indexed_corpus
from indexer.evaluation.judgements import read_judgements
from indexer.evaluation.measures import HEADINGS
from indexer.evaluation.questions import Joined, finder_by_url, join
from indexer.evaluation.runs import Runner, Setting
from indexer.io.location import MODEL_NAME
from indexer.io.query_file import read_queries
from indexer.model.mapped import Model
from indexer.model.options import RANKINGS
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.cli.output import print_json, print_table
from smartspider.pages import detect_language
from smartspider.urls.address import parse_address

_MOST_NAMED = 5
_REPORT_SECONDS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="a BEIR folder; without a corpus in it, --data is searched"
    )
    parser.add_argument("--queries", type=Path, metavar="FILE", help="JSON Lines, TSV or CSV (default: DIR's)")
    parser.add_argument(
        "--judgements", "--qrels", type=Path, metavar="FILE", help="BEIR TSV, TREC qrels or CSV (default: DIR's)"
    )
    parser.add_argument("--split", metavar="NAME", help="which file of DIR/qrels to use (default: test, else dev)")
    parser.add_argument("--ranking", action="append", choices=RANKINGS, help="only this one; may be repeated")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    corpus, queries_file, judgements_file = _files(arguments)
    judgements = read_judgements(judgements_file)
    queries = dict(read_queries(queries_file)) if queries_file else None
    if queries is None and not any(one.text for one in judgements):
        raise UserError(f"{judgements_file} has no column `query` with the queries' words; give --queries FILE")
    if corpus:
        with indexed_corpus(corpus, detect_language, console.say) as (model, numbers):
            joined = join(queries, judgements, numbers.get, count_unknown=True)
            _report_gaps(joined, "not in the corpus, counted as missed")
            _evaluate(Runner(model), joined, judgements_file, arguments)
        return 0
    if Searcher.open(arguments.data).is_stale():
        console.say("The model is older than the crawl; `smartspider index` brings it up to date.")
    model = Model.open(arguments.data / MODEL_NAME)
    joined = join(queries, judgements, finder_by_url(model, _key_of), count_unknown=False)
    _report_gaps(joined, "not in the collection, left out")
    _evaluate(Runner(model, operators=True), joined, judgements_file, arguments)
    return 0


def _files(arguments: argparse.Namespace) -> tuple[Path | None, Path | None, Path]:
    """The corpus, the queries and the judgements."""
    folder = arguments.folder
    if arguments.split and (folder is None or arguments.judgements):
        raise UsageError("--split chooses among the judgements of DIR; give it with DIR and without --judgements")
    if folder is None:
        if arguments.judgements is None:
            raise UsageError("give a BEIR folder, or --judgements FILE to evaluate your own collection")
        return None, arguments.queries, arguments.judgements
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder; give a BEIR folder, unpacked, or a file after --judgements")
    judgements = arguments.judgements or find_judgements(folder, arguments.split)
    if judgements is None:
        raise UserError(f"{folder} has no qrels/test.tsv, qrels.tsv or judgements.csv; give --judgements FILE")
    if (folder / MODEL_NAME).is_dir():
        arguments.data = folder
    return find_file(folder, "corpus"), arguments.queries or find_file(folder, "queries"), judgements


def _key_of(url: str) -> str:
    """People copy addresses with or without the scheme, www and the last slash."""
    address = parse_address(url if "://" in url else f"http://{url}")
    return address.key.partition("://")[2].removeprefix("www.").removesuffix("/") if address else url


def _report_gaps(joined: Joined, fate_of_unknown: str) -> None:
    for what, names in (
        (f"Judged documents {fate_of_unknown}", joined.unknown_documents),
        ("Judged queries that the file of queries lacks, left out", joined.unknown_queries),
        ("Queries with no relevant document, left out", joined.unanswered_queries),
    ):
        if names:
            more = ", ... (--json lists all)" if len(names) > _MOST_NAMED else ""
            console.say(f"{what} ({len(names):,}): {', '.join(names[:_MOST_NAMED])}{more}")
    if not any(document >= 0 for question in joined.questions for document in question.grades):
        raise UserError("no query has a relevant document here; check that the judgements fit the queries and articles")


def _evaluate(runner: Runner, joined: Joined, source: Path, arguments: argparse.Namespace) -> None:
    rankings = list(dict.fromkeys(arguments.ranking or RANKINGS))
    console.say(f"Queries: {len(joined.questions):,}, judged in {source}. Documents: {runner.model.size:,}.")
    if not runner.uses_links:
        console.say("There are no links, so the pagerank switch changes nothing.")
    results, reported = [], time.monotonic()
    for setting, measures in runner.compare(joined.questions, rankings):
        results.append((setting, measures))
        if time.monotonic() - reported > _REPORT_SECONDS:
            console.say(f"Measured {len(results)} of {8 * len(rankings)} settings")
            reported = time.monotonic()
    if arguments.json:
        rows = [setting._asdict() | measures._asdict() for setting, measures in results]
        gaps = {name: value for name, value in joined._asdict().items() if name != "questions"}
        print_json({"documents": runner.model.size, "queries": len(joined.questions), "results": rows} | gaps)
        return
    print_table(
        [*Setting._fields, *HEADINGS],
        (
            [setting.ranking, *("on" if on else "off" for on in setting[1:]), *(f"{value:.4f}" for value in measures)]
            for setting, measures in results
        ),
    )
