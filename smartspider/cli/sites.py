"""`sites`."""

import argparse

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console


def sites(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--drop", metavar="SITE|SEED", nargs="+", help="stop crawling these; their articles stay")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each seed")
    parser.set_defaults(run=_sites)


def _sites(arguments: argparse.Namespace) -> int:
    collection = Collection(arguments.data, arguments.database)
    if arguments.drop:
        for seed in collection.drop_sites(arguments.drop):
            console.say(f"Dropped {seed}; its articles stay.")
        return 0
    if not (remembered := collection.sites()):
        console.say("No site is remembered; `smartspider crawl SEED` adds one.")
    for one in remembered:
        if arguments.json:
            console.print_json(one)
            continue
        print(printable(f"{one['seed']}  {one['flags']}".rstrip()))
        if one["not_stored"]:
            print(printable(f"    also given, but not stored: {', '.join(one['not_stored'])}"))
        if one["problem"]:
            print(printable(f"    {'has never answered' if one['never_answered'] else 'failing'}: {one['problem']}"))
    return 0
