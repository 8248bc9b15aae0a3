"""Measures each ranking against judgements, on a collection or on a BEIR folder."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from indexer import Searcher
from indexer.evaluation.beir import find_file, find_judgements, indexed_corpus
from indexer.evaluation.differences import CONFIDENCE, difference
from indexer.evaluation.judgements import Joined, finder_by_url, join, read_judgements
from indexer.evaluation.measures import Measures, mean
from indexer.evaluation.runs import Runner, Setting
from indexer.io.location import MODEL_NAME
from indexer.io.table_file import read_queries
from indexer.model.mapped import Model
from indexer.model.options import RANKINGS, IndexOptions
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.pages import detect_language
from smartspider.urls.address import parse_address

_MOST_NAMED = 5
_REPORT_SECONDS = 5


def evaluate(
    data: Path,
    database: str | None,
    folder: Path | None,
    queries_file: Path | None,
    judgements_file: Path | None,
    split: str | None,
    rankings: Sequence[str] | None,
    meaning: bool | None = None,
    meaning_model: str | None = None,
    *,
    per_query: bool = False,
    compare: Sequence[str] = (),
) -> dict[str, Any]:
    if unknown := [name for name in rankings or () if name not in RANKINGS]:
        raise UsageError(f"there is no ranking {unknown[0]!r}; choose from {', '.join(RANKINGS)}")
    if pair := _pair(compare, rankings, meaning):
        meaning = True if any(setting.meaning for setting in pair) else meaning if meaning_model else False
    if meaning_model and meaning is False:
        raise UsageError("give either --meaning-model or --no-meaning")
    meaning = True if meaning_model else meaning
    if rankings and "best" not in rankings:
        if meaning:
            raise UsageError("meaning is a part of the ranking best; add --ranking best, or leave out --meaning")
        meaning = False
    corpus, queries_file, judgements_file = _files(folder, queries_file, judgements_file, split)
    data = folder if folder and (folder / MODEL_NAME).is_dir() else data
    judgements = read_judgements(judgements_file)
    queries = dict(read_queries(queries_file)) if queries_file else None
    if queries is None and not any(one.text for one in judgements):
        raise UserError(f"{judgements_file} has no column `query` with the queries' words; give --queries FILE")
    if corpus:
        options = IndexOptions(meaning=meaning, meaning_model=meaning_model)
        with indexed_corpus(corpus, detect_language, console.say, options) as (model, numbers):
            joined = join(queries, judgements, numbers.get, count_unknown=True)
            _report_gaps(joined, "not in the corpus, counted as missed")
            return _evaluate(Runner(model, meaning=meaning), joined, judgements_file, rankings, pair, per_query)
    if meaning_model:
        raise UsageError("a collection is searched with its own vectors; give --meaning-model to `smartspider index`")
    searcher = Searcher.open(data, database=database)
    if searcher.is_stale() and not searcher.is_followed():
        console.say("The model is older than the crawl; `smartspider index` brings it up to date.")
    model = Model.open(data / MODEL_NAME)
    joined = join(queries, judgements, finder_by_url(model, _key_of), count_unknown=False)
    _report_gaps(joined, "not in the collection, left out")
    runner = Runner(model, operators=True, meaning=meaning)
    return _evaluate(runner, joined, judgements_file, rankings, pair, per_query)


def _pair(names: Sequence[str], rankings: Sequence[str] | None, meaning: bool | None) -> list[Setting]:
    if len(names) not in (0, 2):
        raise UsageError("compare takes two settings, such as best+feedback and bm25")
    if names and rankings:
        raise UsageError("--compare names the rankings itself; leave out --ranking")
    pair = [Setting.named(name) for name in names]
    if any(setting.meaning and (meaning is False or setting.ranking != "best") for setting in pair):
        raise UsageError("+meaning is a part of the ranking best; write best+meaning, without --no-meaning")
    return pair


def _files(
    folder: Path | None, queries: Path | None, judgements: Path | None, split: str | None
) -> tuple[Path | None, Path | None, Path]:
    """The corpus, the queries and the judgements."""
    if split and (folder is None or judgements):
        raise UsageError("--split chooses among the judgements of DIR; give it with DIR and without --judgements")
    if folder is None:
        if judgements is None:
            raise UsageError("give a BEIR folder, or --judgements FILE to evaluate your own collection")
        return None, queries, judgements
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder; give a BEIR folder, unpacked, or a file after --judgements")
    judgements = judgements or find_judgements(folder, split)
    if judgements is None:
        raise UserError(f"{folder} has no qrels/test.tsv, qrels.tsv or judgements.csv; give --judgements FILE")
    return find_file(folder, "corpus"), queries or find_file(folder, "queries"), judgements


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


def _evaluate(
    runner: Runner, joined: Joined, source: Path, rankings: Sequence[str] | None, pair: list[Setting], per_query: bool
) -> dict[str, Any]:
    settings = pair or runner.settings(list(dict.fromkeys(rankings or RANKINGS)))
    if not runner.meaning.is_on and any(setting.meaning for setting in settings):
        raise UserError("there are no vectors to measure +meaning with; run `smartspider index --meaning`")
    console.say(f"Queries: {len(joined.questions):,}, judged in {source}. Documents: {runner.model.size:,}.")
    if not runner.uses_links:
        console.say("There are no links, so the pagerank switch changes nothing.")
    for notice in runner.meaning.notices:
        console.say(notice)
    results, reported = [], time.monotonic()
    for setting, measures in runner.compare(joined.questions, settings):
        results.append((setting, measures))
        if time.monotonic() - reported > _REPORT_SECONDS:
            console.say(f"Measured {len(results)} of {len(settings)} settings")
            reported = time.monotonic()

    def row(setting: Setting, measures: Measures) -> dict[str, Any]:
        values = setting._asdict() | measures._asdict()
        return {name: value for name, value in values.items() if name != "meaning" or runner.meaning.is_on}

    rows = [row(setting, mean(measures)) for setting, measures in results]
    report: dict[str, Any] = {"documents": runner.model.size, "queries": len(joined.questions), "results": rows}
    if per_query:
        report["per_query"] = [
            {"query": name, "text": question.text} | row(setting, measures[place])
            for place, (name, question) in enumerate(zip(joined.ids, joined.questions, strict=True))
            for setting, measures in results
        ]
    if pair:
        report["comparison"] = _comparison(*results[0], *results[1])
    return report | {name: value for name, value in joined._asdict().items() if name not in ("questions", "ids")}


def _comparison(a: Setting, of_a: list[Measures], b: Setting, of_b: list[Measures]) -> dict[str, Any]:
    differences = {
        name: difference([one[place] for one in of_a], [one[place] for one in of_b])._asdict()
        for place, name in enumerate(Measures._fields)
    }
    return {"a": a.name, "b": b.name, "confidence": CONFIDENCE, "differences": differences}
