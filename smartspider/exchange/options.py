"""The flags of `import` and `export`, in a module that is cheap to import."""

import argparse

from smartspider.collection.choices import add_rule_arguments
from smartspider.visits.outcomes import Status

FORMATS = ("jsonl", "csv", "xlsx", "parquet", "markdown")


def add_import_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base-url", metavar="URL", help="the address that a folder of saved pages stands for")
    parser.add_argument("--dates", choices=["day-first", "month-first"], help="how to read a date such as 03/04/2024")
    add_rule_arguments(parser)


def add_export_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=FORMATS, help="as the ending of --output says, else jsonl")
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="instead of standard output; packed if it ends in .gz, .xz or .zst; for markdown, a folder",
    )
    add(
        "--delimiter",
        choices=[",", ";"],
        metavar="MARK",
        default=",",
        help="for CSV: ; where Excel uses decimal commas",
    )
    add("--force", action="store_true", help="replace --output even from an empty or different database")
    add("--since", metavar="WHEN", help="only what was first seen since then: 24h, 7d, 2024-03-31")
    add("--manifest", action="store_true", help="also write FILE.manifest.json: runs, topics, counts and a checksum")
    add("--all", action="store_true", help="every URL, not only the kept articles")
    add(
        "--status",
        action="append",
        choices=[status.value for status in Status],
        metavar="OUTCOME",
        help="only pages with this outcome, such as off-topic, with any text that is held; may be repeated",
    )
    add("--sample", type=int, metavar="N", help="only N pages, drawn at random")
    add("--seed", type=int, metavar="S", help="a whole number that decides the sample (default: 0)")
    add("--passages", action="store_true", help="a record for each passage, with its heading and link")
