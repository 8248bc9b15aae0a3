"""`smartspider status`."""

import argparse
from typing import Any

from indexer.io.printing import printable
from smartspider.cli.output import print_json, print_table
from smartspider.collection.explaining import status_report
from smartspider.store import Database, reports
from smartspider.visits.outcomes import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--broken", action="store_true", help="list dead links, with the pages that hold them")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    with Database.open(arguments.data) as database, database.read() as connection:
        if arguments.broken:
            report: dict[str, Any] = {"broken": reports.broken_links(connection)}
        else:
            report = status_report(connection)
    if arguments.json:
        print_json(report)
    elif arguments.broken:
        _print_broken(report["broken"])
    else:
        _print_sites(report)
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
    print(printable(f"{report['articles']:,} articles; {topic}; duplicates: {report['duplicates']}"), end="\n\n")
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
    print_table(["site", *statuses, "harvest", "fetch s", "pages/s", "bytes"], rows)
    for trap in report["traps"]:
        print(printable(f"Trap: {trap['set_aside']:,} addresses like {trap['pattern']} were set aside."))


def _figure(form: str, value: float | None) -> str:
    return "-" if value is None else form.format(value)
