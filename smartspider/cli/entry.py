"""Finds the command, runs it, and turns its failure into one line and an exit code."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from indexer.errors import IndexerError
from indexer.io.postgres import data_folder
from indexer.io.program import add_database_argument
from indexer.io.tuning import tune_process
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError

# Each module has add_arguments(parser) and run(arguments), and may have parse(parser, words).
# Only the one in use is imported, so a search starts fast.
COMMANDS = {
    "demo": ("smartspider.cli.demo.command", "crawl, index and search a small built-in site"),
    "run": ("smartspider.cli.run", "crawl, then index"),
    "crawl": ("smartspider.cli.crawl", "fetch sites and keep their on-topic articles"),
    "index": ("smartspider.cli.index", "build the search model from the kept articles"),
    "search": ("search_cli", "search the model"),
    "serve": ("smartspider.cli.serve", "search, read and run crawls in a browser"),
    "evaluate": ("smartspider.cli.evaluate", "measure each ranking against relevance judgements"),
    "status": ("smartspider.cli.status", "show what became of each site's pages"),
    "why": ("smartspider.cli.why", "explain what became of one address"),
    "inspect": ("smartspider.cli.inspect", "show what would be read from a page, and store nothing"),
    "topic show": ("smartspider.cli.topic_show", "print a topic's tree and weights as they are understood"),
    "topic list": ("smartspider.cli.topic_list", "name the topics that come with SmartSpider"),
    "topic grow": ("smartspider.cli.topic_grow", "write the topic with the terms learned from the kept articles"),
    "topic apply": ("smartspider.cli.topic_apply", "judge the stored articles by the current topic"),
    "import": ("smartspider.cli.importing", "add articles from files"),
    "export": ("smartspider.cli.export", "write the articles out"),
    "copy": ("smartspider.cli.copy", "copy a collection between SQLite and PostgreSQL"),
    "forget": ("smartspider.cli.forget", "remove a page or a site for good"),
}
_HELP = ("-h", "--help", "help")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def command_parser(name: str) -> argparse.ArgumentParser:
    module, purpose = COMMANDS[name]
    parser = _Parser(prog=f"smartspider {name}", description=purpose[0].upper() + purpose[1:] + ".", allow_abbrev=False)
    parser.add_argument(
        "--data",
        metavar="DIR",
        type=data_folder,
        default=str(console.default_data_folder()),
        help="the collection's folder ($SMARTSPIDER_DATA, else ./data)",
    )
    add_database_argument(parser)
    import_module(module).add_arguments(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    warnings.filterwarnings("ignore", message=".*PySocks")
    tune_process()
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except (UserError, IndexerError) as error:
        console.say(f"smartspider: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes stdout once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        console.say(f"smartspider: {error.filename or 'input or output failed'}: {error.strerror or error}")
        return 1


def _first_word(words: list[str]) -> tuple[str, list[str]]:
    """The command or action, which --data and --database may come before, and the other words."""
    leading = 0
    while leading < len(words) and words[leading].partition("=")[0] in ("--data", "--database"):
        leading += 1 if "=" in words[leading] else 2
    return (words[leading : leading + 1] or ["--help"])[0], words[:leading] + words[leading + 1 :]


def _print_commands(commands: list[str]) -> None:
    print("\n".join(f"  {command:<11} {COMMANDS[command][1]}" for command in commands))


def _run(words: list[str]) -> int:
    name, rest = _first_word(words)
    if name == "topic":
        action, after = _first_word(rest)
        actions = [command for command in COMMANDS if command.startswith("topic ")]
        if action in _HELP:
            print("usage: smartspider topic ACTION [--data DIR] ...\n\nEach action has --help.\n")
            _print_commands(actions)
            return 0 if action in rest else 2
        name, rest = f"topic {action}", after
        if name not in actions:
            raise UsageError(f"`topic` has no action {action!r}; choose from {', '.join(actions)}")
    if name in _HELP:
        print("usage: smartspider COMMAND [--data DIR] ...\n\nA topical search engine. Each command has --help.\n")
        _print_commands(list(COMMANDS))
        return 0 if words else 2
    if name == "--version":
        from importlib.metadata import version

        print(f"smartspider {version('smartspider-search')}")
        return 0
    if name not in COMMANDS:
        raise UsageError(f"there is no command {name!r}; choose from {', '.join(COMMANDS)}")
    module = import_module(COMMANDS[name][0])
    return int(module.run(getattr(module, "parse", _parse)(command_parser(name), rest)))


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
