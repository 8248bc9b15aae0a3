"""`status`, `why`, `inspect` and `evaluate`."""

import argparse
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from indexer.evaluation.measures import HEADINGS
from indexer.io.printing import printable
from indexer.model.options import RANKINGS
from smartspider.api import Collection
from smartspider.base import console
from smartspider.cli.alerts import print_alert
from smartspider.collection.choices import RuleChoices, add_scoring_arguments
from smartspider.visits.outcomes import Status

_WIDTH = 80
_LONGEST_NAME = 28  # in a table that has to be divided; a longer one gets a line of its own


def status(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--broken", action="store_true", help="list dead links, with the pages that hold them")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=_status)


def _status(arguments: argparse.Namespace) -> int:
    report = Collection(arguments.data, arguments.database).status(broken=arguments.broken)
    if arguments.json:
        console.print_json(report)
    elif arguments.broken:
        _print_broken(report["broken"])
    else:
        _print_sites(report)
        for alert in report["alerts"]:
            print_alert(alert)
    return 0


def _print_broken(broken: list[dict[str, Any]]) -> None:
    for link in broken:
        print(printable(f"{link['url']}  {link['reason']}"))
        for holder in link["linked_from"]:
            print(printable(f"    linked from {holder}"))
    if not broken:
        print("No dead links were found.")


def _print_sites(report: dict[str, Any]) -> None:
    topic = f"topic: {report['topic']} ({report['scoring']})" if report["topic"] else "no topic"
    if any(not one["main"] for one in report["topics"]):
        counts = ", ".join(f"{one['name']} {one['articles']:,}" for one in report["topics"])
        topic = f"topics: {counts} ({report['scoring']})"
    kept = report["articles"]
    _print_wrapped(f"{kept:,} article{'s' * (kept != 1)}; {topic}; duplicates: {report['duplicates']}")
    if any(report["marks"].values()):
        _print_wrapped("Marks: {relevant:,} relevant, {irrelevant:,} irrelevant.".format(**report["marks"]))
    if vectors := report["vectors"]:
        _print_wrapped(_about_vectors(**vectors))
    if watcher := report.get("watcher"):
        next_round = f" Its next round is due at {watcher['next_round']}." if watcher["next_round"] else ""
        _print_wrapped(f"A watcher is running.{next_round}")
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
    _print_narrow_tables(["site", *statuses, "harvest", "fetch s", "pages/s", "bytes"], rows)
    _print_freshness([site for site in report["sites"] if site["last_asked"] or site["last_new"] or site["to_retry"]])
    for trap in report["traps"]:
        _print_wrapped(f"Trap: {trap['set_aside']:,} addresses like {trap['pattern']} were set aside.")


def _print_freshness(sites: Sequence[dict[str, Any]]) -> None:
    times = ("last_new", "last_kept", "last_asked")
    if sites:
        rows = ([site["site"], *(_minute(site[key]) for key in times)] for site in sites)
        _print_narrow_tables(["site", "last new (UTC)", "last kept", "last asked"], rows)
    for site in sites:
        name = site["site"]
        if site["warning"] == "failing":
            since = f"since {_minute(site['last_answered'])} UTC" if site["last_answered"] else "lately"
            _print_wrapped(f"Warning: {name} keeps failing: no page was read {since}. Ask `smartspider why SEED`.")
        elif site["warning"] == "silent":
            since = f"nothing new since {_minute(site['last_new'])} UTC, which is unlike it"
            _print_wrapped(f"Warning: {name} has gone silent: {since}. Check that its seed still lists its news.")
        if count := site["to_retry"]:
            pages = f"{count:,} failed page{'s' * (count != 1)}"
            _print_wrapped(f"{name}: {pages} will be tried again, from {_minute(site['next_retry'])} UTC.")


def _minute(moment: str | None) -> str:
    return moment[:16].replace("T", " ") if moment else "-"


def _about_vectors(model: str, revision: str, encoded: int, indexed: int, changing_to: str | None) -> str:
    line = f"Vectors: {encoded:,} of {indexed:,} indexed article{'s' * (indexed != 1)}, by {model} ({revision[:7]})."
    if encoded < indexed:
        line += " `smartspider index` encodes the rest."
    return f"{line} The change to {changing_to} is unfinished." if changing_to else line


def _print_wrapped(line: str) -> None:
    print(textwrap.fill(printable(line), _WIDTH, break_on_hyphens=False))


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
    parser.set_defaults(run=_why)


def _why(arguments: argparse.Namespace) -> int:
    facts = Collection(arguments.data, arguments.database).why(arguments.url)
    if arguments.json:
        console.print_json(facts)
    else:
        _print_fields(_with_terms_in_words(facts) | {"marks": list(map(_mark_in_words, facts["marks"]))})
    return 0


def _mark_in_words(mark: dict[str, Any]) -> str:
    topic = f" to {mark['topic']}" if mark["topic"] else ""
    return f"{'relevant' if mark['relevant'] else 'irrelevant'}{topic}, since {mark['marked_at']}"


def _with_terms_in_words(facts: dict[str, Any]) -> dict[str, Any]:
    terms = ", ".join(f"{term} {points:.2f}" for term, points in facts["terms"].items())
    verdicts = [
        f"{one['topic']}: {'yes' if one['tagged'] else 'no'}; {one['reason']}" for one in facts.get("verdicts", [])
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
            _print_fields(_with_terms_in_words(report) | {"text": None, "on_topic": verdict})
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
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> int:
    from smartspider.api.evaluating import evaluate

    files = (arguments.folder, arguments.queries, arguments.judgements)
    choices = (arguments.split, arguments.ranking, arguments.meaning, arguments.meaning_model)
    report = evaluate(arguments.data, arguments.database, *files, *choices)
    if arguments.json:
        console.print_json(report)
    else:
        settings = list(report["results"][0])[: -len(HEADINGS)]
        _print_table([*settings, *HEADINGS], ([_cell(value) for value in row.values()] for row in report["results"]))
    return 0


def _cell(value: str | bool | float) -> str:
    return (
        value if isinstance(value, str) else ("on" if value else "off") if isinstance(value, bool) else f"{value:.4f}"
    )


def _print_fields(fields: Mapping[str, Any]) -> None:
    """A name and a value a line. Empty values are left out, and a list takes a line for each item."""
    shown = {name: value for name, value in fields.items() if value not in (None, "", [], {})}
    width = max(map(len, shown)) + 2
    for name, value in shown.items():
        for place, item in enumerate(value if isinstance(value, list) else [value]):
            label = "" if place else name.replace("_", " ") + ":"
            print(f"{label:<{width}}{printable(f'{item:.4g}' if isinstance(item, float) else str(item))}")


def _print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [heading, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
