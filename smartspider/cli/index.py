"""`smartspider index`."""

import argparse

from indexer import command
from smartspider import console

add_arguments = command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    code = command.run(arguments)
    if code == 0:
        console.suggest('search "your words"', arguments.data)
    return code
