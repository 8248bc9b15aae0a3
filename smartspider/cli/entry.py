"""Finds the command, runs it, and turns its failure into one line and an exit code."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from indexer.errors import IndexerError
from indexer.io.program import add_collection_arguments, tune_process
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.base.keywords import Parser
from smartspider.base.phrases import joined

# Each function adds a command's arguments, and sets the defaults run(arguments) and perhaps parse(parser, words).
# Only the module in use is imported, so a search starts fast.
COMMANDS = {
    "demo": ("smartspider.cli.demo.command:demo", "crawl, index and search a small built-in site"),
    "run": ("smartspider.cli.building:run", "crawl, and index as it goes"),
    "crawl": ("smartspider.cli.building:crawl", "fetch sites and keep their on-topic articles"),
    "watch": ("smartspider.cli.building:watch", "keep looking for new articles, index them and send alerts"),
    "sites": ("smartspider.cli.sites:sites", "list the remembered sites, or drop some"),
    "index": ("smartspider.cli.building:index", "build the search model from the kept articles"),
    "search": ("search_cli:add_arguments", "search the model"),
    "serve": ("smartspider.cli.serve:serve", "search, read and run crawls in a browser"),
    "digest": ("smartspider.cli.digest:digest", "sum up the new articles as stories, in Markdown, HTML or JSON"),
    "evaluate": ("smartspider.cli.reports:evaluate", "measure each ranking against relevance judgements"),
    "status": ("smartspider.cli.reports:status", "show what became of each site's pages"),
    "why": ("smartspider.cli.reports:why", "explain what became of one address"),
    "inspect": ("smartspider.cli.reports:inspect", "show what would be read from a page, and store nothing"),
    "topic add": ("smartspider.cli.topics:add", "follow one more topic, and tag the stored articles that fit it"),
    "topic remove": ("smartspider.cli.topics:remove", "stop following a topic; its articles stay"),
    "topic show": ("smartspider.cli.topics:show", "print a topic's tree and weights as they are understood"),
    "topic list": ("smartspider.cli.topics:shipped", "name the topics that come with SmartSpider"),
    "topic grow": ("smartspider.cli.topics:grow", "write the topic with the terms learned from the kept articles"),
    "topic apply": ("smartspider.cli.topics:apply", "judge the stored articles by the current topic"),
    "mark": ("smartspider.cli.corrections:mark", "say that a page is relevant or irrelevant, or undo that"),
    "marks": ("smartspider.cli.corrections:marks", "list the marked pages"),
    "review": ("smartspider.cli.reviewing:review", "answer for the pages that would teach the filter most"),
    "alert add": ("smartspider.cli.alerts:add", "save a query whose new matches are sent by mail, chat or webhook"),
    "alert list": ("smartspider.cli.alerts:show", "show the alerts, and how their deliveries went"),
    "alert remove": ("smartspider.cli.alerts:remove", "drop an alert"),
    "alert test": ("smartspider.cli.alerts:test", "send a test message to an alert's targets"),
    "alert send": ("smartspider.cli.alerts:send", "send the new matches now"),
    "import": ("smartspider.cli.transfer:add", "add articles from files"),
    "export": ("smartspider.cli.transfer:export", "write the articles out"),
    "copy": ("smartspider.cli.transfer:copy", "copy a collection between SQLite and PostgreSQL"),
    "forget": ("smartspider.cli.transfer:forget", "remove a page or a site for good"),
}
_HELP = ("-h", "--help", "help")


def command_parser(name: str) -> argparse.ArgumentParser:
    place, purpose = COMMANDS[name]
    parser = Parser(prog=f"smartspider {name}", description=purpose[0].upper() + purpose[1:] + ".", allow_abbrev=False)
    add_collection_arguments(parser)
    module, _, function = place.partition(":")
    getattr(import_module(module), function)(parser)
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
        _complain(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes stdout once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        _complain(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
        return 1


def _complain(error: str) -> None:
    console.say(joined(": ", ["smartspider", error]))
    console.note_progress(error=error)


def _first_word(words: list[str]) -> tuple[str, list[str]]:
    """The command or action, which --data and --database may come before, and the other words."""
    leading = 0
    while leading < len(words) and words[leading].partition("=")[0] in ("--data", "--database"):
        leading += 1 if "=" in words[leading] else 2
    return (words[leading : leading + 1] or ["--help"])[0], words[:leading] + words[leading + 1 :]


def _print_commands(commands: list[str]) -> None:
    print("\n".join(f"  {command:<12} {COMMANDS[command][1]}" for command in commands))


def _run(words: list[str]) -> int:
    name, rest = _first_word(words)
    if actions := [command for command in COMMANDS if command.startswith(f"{name} ")]:
        action, after = _first_word(rest)
        if action in _HELP:
            print(f"usage: smartspider {name} ACTION [--data DIR] ...\n\nEach action has --help.\n")
            _print_commands(actions)
            return 0 if action in rest else 2
        if f"{name} {action}" not in actions:
            raise UsageError(f"`{name}` has no action {action!r}; choose from {', '.join(actions)}")
        name, rest = f"{name} {action}", after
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
    parser = command_parser(name)
    arguments = (parser.get_default("parse") or _parse)(parser, rest)
    return int(arguments.run(arguments))


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
