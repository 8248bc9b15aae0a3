"""`smartspider topic list`."""

import argparse

from smartspider.cli.output import print_json
from smartspider.topics import catalogue, load_topic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")


def run(arguments: argparse.Namespace) -> int:
    for name, (indonesian, *_) in catalogue.NAMES.items():
        path = catalogue.path_of(name)
        count = len(load_topic(path).concepts)
        if arguments.json:
            print_json({"name": name, "indonesian_name": indonesian, "concepts": count, "file": str(path)})
        else:
            print(f"{name:<20}{indonesian:<20}{count} concepts in English and Indonesian")
    return 0
