"""`smartspider inspect`."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from indexer.io.printing import printable
from smartspider.base import console
from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.cli.output import print_fields, print_json
from smartspider.collection.choices import RuleChoices, add_scoring_arguments
from smartspider.collection.judging import load_classifier
from smartspider.collection.rules import Rules, build_rules, chosen_values, merged
from smartspider.pages import File, Form, NoArticle, Unreadable, extract_article, form_of, parse_html
from smartspider.pages.files import saved_type
from smartspider.pages.shells import looks_empty
from smartspider.store import Database, options
from smartspider.topics.belief import strength_of, weigh
from smartspider.topics.examples import words_of
from smartspider.visits.visit import DEFAULT_MEGABYTES

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

_MOST_BYTES = int(DEFAULT_MEGABYTES * 2**20)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="FILE|URL", help="a saved page, PDF or text, or an address to fetch"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
    add_scoring_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    rules, classifier = _rules(arguments)
    failed = False
    for place, source in enumerate(arguments.sources):
        try:
            report = _report(source, _article(source), rules, classifier)
        except UserError as error:
            console.say(f"smartspider: {error}")
            failed = True
            report = dict.fromkeys(_report(source, Article("", ""), rules, None)) | {
                "source": source,
                "error": str(error),
            }
        if arguments.json:
            print_json(report)
        elif "error" not in report:
            _print_report(report, gap=place > 0)
    return int(failed)


def _rules(arguments: argparse.Namespace) -> tuple[Rules, Classifier | None]:
    chosen = chosen_values(RuleChoices.from_arguments(arguments))
    if not Database.is_named(arguments.data):
        return build_rules(merged({}, chosen)), None
    with Database.open(arguments.data) as database, database.read() as connection:
        rules = build_rules(merged(options.load(connection), chosen))
        return rules, load_classifier(connection, rules)


def _article(source: str) -> Article:
    if source.lower().startswith(("http://", "https://")):
        from smartspider.crawl.fetch.single_page import fetch_page

        body, url, content_type = fetch_page(source, _MOST_BYTES)
    else:
        body, url = _read(Path(source)), "https://saved.invalid/" + quote(Path(source).name, errors="replace")
        content_type = saved_type(body, source)
    if len(body) > _MOST_BYTES:
        raise UserError(f"{source} is larger than {DEFAULT_MEGABYTES:g} MB, the limit for a page")
    if not (form := form_of(body, content_type or "")):
        raise UserError(f"{source} is not a web page, a PDF or plain text; give one of those")
    try:
        if form is Form.HTML:
            document = parse_html(body, url)
            if looks_empty(body, document):
                console.say(f"{source}: needs JavaScript; `crawl --render browser` runs its scripts")
            return extract_article(document)
        article, note = File(form, body, url).read()
        if note:
            console.say(f"{source}: {note}")
        return article
    except (Unreadable, NoArticle) as error:
        raise UserError(f"{source} cannot be read: {error}") from None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"cannot read {path}: {error.strerror}; give a file, or an address that starts with https://"
        ) from None


def _report(source: str, article: Article, rules: Rules, classifier: Classifier | None) -> dict[str, Any]:
    report = {"source": source, **asdict(article), "score": None, "on_topic": None, "reason": None, "terms": {}}
    report["learned_terms"] = []
    if not rules.scorer:
        return report
    relevance = rules.scorer.score(article)
    report |= asdict(relevance)
    if classifier:
        words = words_of(article)
        verdict = weigh(relevance, strength_of(relevance, rules.scorer.threshold), words, classifier, rules.may_reject)
        report |= {"on_topic": verdict.on_topic, "reason": verdict.reason}
        report["learned_terms"] = classifier.telling_words(words)
    return report


def _print_report(report: dict[str, Any], gap: bool) -> None:
    terms = ", ".join(f"{term} {points:.2f}" for term, points in report["terms"].items())
    verdict = {True: "yes", False: "no", None: None}[report["on_topic"]]
    print(end="\n" * gap)
    learned = ", ".join(report["learned_terms"])
    print_fields(report | {"text": None, "terms": terms, "learned_terms": learned, "on_topic": verdict})
    print()
    print("\n".join(map(printable, report["text"].split("\n"))) or "(no article text)")
