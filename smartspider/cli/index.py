"""`smartspider index`."""

import argparse

from indexer import command
from smartspider.collection.advice import suggest_next

add_arguments = command.add_arguments
check = command.check


def run(arguments: argparse.Namespace) -> int:
    code = command.run(arguments)
    if code == 0:
        suggest_next('search "your words"', arguments.data)
    return code
