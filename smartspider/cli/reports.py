"""`status`, `why`, `inspect` and `evaluate`."""

import argparse
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from indexer.evaluation.measures import HEADINGS
from indexer.io.printing import printable
from indexer.model.options import RANKINGS
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.phrases import LANGUAGES, in_language, joined, phrase, with_number_marks, worded, wordings
from smartspider.cli.alerts import print_alert
from smartspider.collection.choices import RuleChoices, add_scoring_arguments
from smartspider.visits.outcomes import Status

_WIDTH = 80
_LONGEST_NAME = 28  # in a table that has to be divided; a longer one gets a line of its own


def status(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--broken", action="store_true", help="list dead links, with the pages that hold them")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_language(parser)
    parser.set_defaults(run=_status)


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="of the wording (default: %(default)s)")


def _status(arguments: argparse.Namespace) -> int:
    language = arguments.language
    report = Collection(arguments.data, arguments.database).status(broken=arguments.broken, language=language)
    if arguments.json:
        console.print_json(report)
    elif arguments.broken:
        _print_broken(report["broken"], language)
    else:
        _print_sites(report, language)
        for alert in report["alerts"]:
            print_alert(alert, language)
    return 0


def _print_broken(broken: list[dict[str, Any]], language: str) -> None:
    for link in broken:
        print(printable(f"{link['url']}  {link['reason']}"))
        for holder in link["linked_from"]:
            print("    " + printable(in_language(phrase("status.linked_from", url=holder), language)))
    if not broken:
        _print_wrapped(phrase("status.no_dead_links"), language)


def _print_sites(report: dict[str, Any], language: str = "en") -> None:
    for line in _overview(report):
        _print_wrapped(line, language)
    statuses = [s for s in Status if s == Status.KEPT or any(site["counts"][s] for site in report["sites"])]
    rows = (
        [
            site["site"],
            *(f"{site['counts'][status]:,}" for status in statuses),
            _figure("{:.0%}", site["harvest_rate"]),
            _figure("{:.3f}", site["mean_fetch_seconds"]),
            _figure("{:.1f}", site["pages_per_second"]),
            f"{site['bytes']:,}",
        ]
        for site in report["sites"]
    )
    outcomes = (f"outcome.{status}" for status in statuses)
    heading = ["status.site", *outcomes, "status.harvest", "status.fetch_seconds", "status.speed", "status.bytes"]
    _print_narrow_tables(
        worded(list(map(phrase, heading)), language),
        ([name, *(with_number_marks(cell, language) for cell in figures)] for name, *figures in rows),
    )
    _print_freshness([s for s in report["sites"] if s["last_asked"] or s["last_new"] or s["to_retry"]], language)
    for trap in report["traps"]:
        _print_wrapped(phrase("status.trap", n=trap["set_aside"], pattern=trap["pattern"]), language)


def _overview(report: dict[str, Any]) -> Iterator[str]:
    if any(not one["main"] for one in report["topics"]):
        counts = (phrase("status.topic_size", topic=one["name"], n=one["articles"]) for one in report["topics"])
        topic = phrase("status.topics", topics=joined(", ", counts), scoring=str(report["scoring"]))
    elif report["topic"]:
        topic = phrase("status.topic", topic=report["topic"], scoring=str(report["scoring"]))
    else:
        topic = phrase("status.no_topic")
    yield phrase("status.articles", n=report["articles"], topic=topic, duplicates=str(report["duplicates"]))
    if lengths := report.get("lengths"):
        yield phrase("status.words", n=report["words"], **lengths)
        languages = (
            phrase("status.language", language=one["language"] or phrase("status.unknown_language"), n=one["articles"])
            for one in report["languages"]
        )
        yield phrase("status.languages", languages=joined(", ", languages))
    if any(report["marks"].values()):
        yield phrase("status.marks", **report["marks"])
    if vectors := report["vectors"]:
        yield _about_vectors(**vectors)
    if watcher := report.get("watcher"):
        due = watcher["next_round"]
        yield joined(" ", [phrase("status.watcher"), due and phrase("status.next_round", time=due)])


def _print_freshness(sites: Sequence[dict[str, Any]], language: str) -> None:
    times = ("last_new", "last_kept", "last_asked")
    if sites:
        rows = ([site["site"], *(_minute(site[key]) for key in times)] for site in sites)
        heading = ["status.site", "status.last_new", "status.last_kept", "status.last_asked"]
        _print_narrow_tables(worded(list(map(phrase, heading)), language), rows)
    for site in sites:
        name = site["site"]
        if site["warning"] == "failing":
            code = "status.failing" if site["last_answered"] else "status.failing_lately"
            _print_wrapped(phrase(code, site=name, time=_minute(site["last_answered"])), language)
        elif site["warning"] == "silent":
            _print_wrapped(phrase("status.silent", site=name, time=_minute(site["last_new"])), language)
        if count := site["to_retry"]:
            _print_wrapped(phrase("status.retry", site=name, n=count, time=_minute(site["next_retry"])), language)


def _minute(moment: str | None) -> str:
    return moment[:16].replace("T", " ") if moment else "-"


def _about_vectors(model: str, revision: str, encoded: int, indexed: int, changing_to: str | None) -> str:
    line = phrase("status.vectors", encoded=encoded, n=indexed, model=model, revision=revision[:7])
    rest = phrase("status.encode_rest") if encoded < indexed else None
    return joined(" ", [line, rest, changing_to and phrase("status.changing", model=changing_to)])


def _print_wrapped(line: str, language: str = "en") -> None:
    print(textwrap.fill(printable(in_language(line, language)), _WIDTH, break_on_hyphens=False))


def _print_narrow_tables(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The columns that do not fit go to another table below, which repeats the first."""
    lines = [heading, *([printable(cell) for cell in row] for row in rows)]
    first, *widths = (max(map(len, column)) + 2 for column in zip(*lines, strict=True))
    first -= 2
    if first + sum(widths) > _WIDTH:
        first = max(len(line[0]) for line in lines if len(line[0]) <= _LONGEST_NAME)
    tables: list[list[int]] = [[]]
    for column, width in enumerate(widths):
        if first + sum(widths[other] for other in tables[-1]) + width > _WIDTH:
            tables.append([])
        tables[-1].append(column)
    for columns in tables:
        print()
        for name, *cells in lines:
            if len(name) > first:
                _print_wrapped(name)
            label = name if len(name) <= first else ""
            print(label.ljust(first) + "".join(cells[column].rjust(widths[column]) for column in columns))


def _figure(form: str, value: float | None) -> str:
    return "-" if value is None else form.format(value)


def why(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_language(parser)
    parser.set_defaults(run=_why)


def _why(arguments: argparse.Namespace) -> int:
    facts = Collection(arguments.data, arguments.database).why(arguments.url, language=arguments.language)
    if arguments.json:
        console.print_json(facts)
    else:
        del facts["reason_code"]
        held = facts.pop("held_text")
        words = {"status": phrase(f"outcome.{facts['status']}"), "marks": list(map(_mark_in_words, facts["marks"]))}
        facts["extra"] = facts["extra"] and console.json_line(facts["extra"])
        _print_fields(_with_terms_in_words(facts) | words, arguments.language)
        if facts["status"] != Status.KEPT:
            print()
            _print_wrapped(phrase("why.held_text" if held else "why.no_text"), arguments.language)
            for line in held.split("\n") if held else ():
                print(printable(line))
    return 0


def _mark_in_words(mark: dict[str, Any]) -> str:
    said = phrase("why.relevant" if mark["relevant"] else "why.irrelevant")
    code = "why.mark_for" if mark["topic"] else "why.mark"
    return phrase(code, mark=said, topic=mark["topic"] or "", time=mark["marked_at"])


def _with_terms_in_words(facts: dict[str, Any]) -> dict[str, Any]:
    terms = ", ".join(f"{term} {points:.2f}" for term, points in facts["terms"].items())
    verdicts = [
        phrase("why.yes" if one["tagged"] else "why.no", topic=one["topic"], reason=one["reason"])
        for one in facts.get("verdicts", [])
    ]
    learned = ", ".join(facts["learned_terms"])
    return facts | {"terms": terms, "learned_terms": learned, "verdicts": verdicts if len(verdicts) > 1 else None}


def inspect(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="FILE|URL", help="a saved page, PDF or text, or an address to fetch"
    )
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
    add_scoring_arguments(parser)
    parser.set_defaults(run=_inspect)


def _inspect(arguments: argparse.Namespace) -> int:
    collection, failed = Collection(arguments.data, arguments.database), False
    for place, report in enumerate(collection.inspect(arguments.sources, RuleChoices.from_arguments(arguments))):
        if "error" in report:
            console.say(f"smartspider: {report['error']}")
            failed = True
        if arguments.json:
            console.print_json(report)
        elif "error" not in report:
            verdict = {True: "yes", False: "no", None: None}[report["on_topic"]]
            print(end="\n" * (place > 0))
            _print_fields(_with_terms_in_words(report) | {"text": None, "outline": None, "on_topic": verdict})
            print()
            print("\n".join(map(printable, report["text"].split("\n"))) or "(no article text)")
    return int(failed)


def evaluate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="a BEIR folder; without a corpus in it, --data is searched"
    )
    parser.add_argument("--queries", type=Path, metavar="FILE", help="JSON Lines, TSV or CSV (default: DIR's)")
    parser.add_argument(
        "--judgements", "--qrels", type=Path, metavar="FILE", help="BEIR TSV, TREC qrels or CSV (default: DIR's)"
    )
    parser.add_argument("--split", metavar="NAME", help="which file of DIR/qrels to use (default: test, else dev)")
    parser.add_argument("--ranking", action="append", choices=RANKINGS, help="only this one; may be repeated")
    parser.add_argument(
        "--meaning",
        action=argparse.BooleanOptionalAction,
        help="measure best with meaning too (default: where the collection has vectors)",
    )
    parser.add_argument("--meaning-model", metavar="NAME|DIR", help="the encoder for a BEIR folder's corpus")
    parser.add_argument("--per-query", action="store_true", help="also give each query's scores")
    parser.add_argument(
        "--compare",
        nargs=2,
        metavar=("A", "B"),
        help="only these two settings, such as best+feedback and bm25, with an interval for A minus B",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> int:
    names = ("queries", "judgements", "split", "ranking", "meaning", "meaning_model", "per_query", "compare")
    options = {name: getattr(arguments, name) for name in names}
    report = Collection(arguments.data, arguments.database).evaluate(arguments.folder, **options)
    if arguments.json:
        console.print_json(report)
        return 0
    _print_scores(report["results"])
    if arguments.per_query:
        print()
        _print_scores([{name: row[name] for name in row if name != "text"} for row in report["per_query"]])
    if arguments.compare:
        print()
        _print_comparison(report["comparison"])
    return 0


def _print_scores(rows: Sequence[dict[str, Any]]) -> None:
    settings = list(rows[0])[: -len(HEADINGS)]
    _print_table([*settings, *HEADINGS], ([_cell(value) for value in row.values()] for row in rows))


def _print_comparison(comparison: dict[str, Any]) -> None:
    print(f"{comparison['a']} minus {comparison['b']}, with its {comparison['confidence']:.0%} interval (paired t):")
    figures = ([_figure("{:+.4f}", value) for value in one.values()] for one in comparison["differences"].values())
    rows = ([name, *cells] for name, cells in zip(HEADINGS, figures, strict=True))
    _print_table(["measure", "difference", "from", "to"], rows)


def _cell(value: str | bool | float) -> str:
    return (
        value if isinstance(value, str) else ("on" if value else "off") if isinstance(value, bool) else f"{value:.4f}"
    )


def _print_fields(fields: Mapping[str, Any], language: str = "en") -> None:
    """A name and a value a line. Empty values are left out, and a list takes a line for each item."""
    shown = {
        str(wordings(language).get(f"field.{name}", name)): worded(value, language)
        for name, value in fields.items()
        if value not in (None, "", [], {})
    }
    width = max(map(len, shown)) + 2
    for name, value in shown.items():
        for place, item in enumerate(value if isinstance(value, list) else [value]):
            label = "" if place else name.replace("_", " ") + ":"
            digits = "" if not isinstance(item, float) else ".4g" if item < 1000 else ".0f"
            print(f"{label:<{width}}{printable(format(item, digits))}")


def _print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [heading, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
