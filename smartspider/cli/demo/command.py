"""`smartspider demo`: the real commands, on a site served from this process."""

import argparse
import os
import shlex
import shutil
import sys
from pathlib import Path

from indexer.io.location import DATABASE_NAME, MODEL_NAME, default_data_folder
from indexer.io.postgres import VARIABLE
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.cli.demo.server import serve_demo_site
from smartspider.cli.entry import main

DEMO_TOPIC = Path(__file__).with_name("web-design.yaml")
DEMO_QUERIES = ("pemilihan warna", "responsive layout")
_MARK = ".demo"


def demo(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(data=None, run=_demo)
    parser.epilog = (
        "Without --data it works in the folder `demo` inside the usual one, and leaves your collection alone."
    )


def _demo(arguments: argparse.Namespace) -> int:
    data = arguments.data or default_data_folder() / "demo"
    if arguments.database:
        raise UsageError("the demo starts afresh each time, so it only works in a folder; leave out --database")
    _start_afresh(data)
    where = ["--data", str(data), *["--database", ""] * bool(os.environ.get(VARIABLE))]
    with serve_demo_site() as site:
        commands = [["run", site, "--topic", str(DEMO_TOPIC), "--delay", "0"]]
        commands += [["search", query, "--limit", "3"] for query in DEMO_QUERIES]
        for command in commands:
            console.say("")
            console.say(f"$ smartspider {shlex.join(command + where)}")
            if code := main(command + where):
                return code
            sys.stdout.flush()
    console.say("")
    console.suggest("search typography", data, "")
    console.say("On a real site: smartspider run https://example.com/ --max-pages 100")
    return 0


def _start_afresh(data: Path) -> None:
    """The site has a new port each time, so an earlier demo's pages would all look like originals."""
    if (data / DATABASE_NAME).exists() and not (data / _MARK).exists():
        raise UserError(f"{data} holds a collection of yours; give the demo another folder with --data")
    try:
        for file in data.glob(f"{DATABASE_NAME}*"):
            file.unlink()
        if (data / _MARK).exists():
            shutil.rmtree(data / MODEL_NAME, ignore_errors=True)
        data.mkdir(parents=True, exist_ok=True)
        (data / _MARK).touch()
    except OSError as error:
        raise UserError(f"cannot use the folder {data}: {error.strerror}; choose another with --data") from None
