"""`mark` and `marks`."""

import argparse
from typing import Any

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console

_WORDS = {True: "relevant", False: "irrelevant"}
_NEEDS = {
    "crawl": "its text is not held, so the next crawl of its site fetches it",
    "import": "its text is not held; import it again, or give it to `smartspider crawl` as a seed",
}


def mark(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("urls", nargs="+", metavar="URL", help="a page of the collection")
    answers = parser.add_mutually_exclusive_group(required=True)
    answers.add_argument("--relevant", action="store_true", help="keep it, whatever the topic says")
    answers.add_argument("--irrelevant", action="store_true", help="set it and its copies aside")
    answers.add_argument("--clear", action="store_true", help="undo the mark, and judge the page afresh")
    parser.add_argument("--topic", metavar="NAME", help="which of several topics (default: the main one)")
    parser.set_defaults(run=_mark)


def _mark(arguments: argparse.Namespace) -> int:
    relevant = None if arguments.clear else arguments.relevant
    for page in Collection(arguments.data, arguments.database).mark(arguments.urls, relevant, arguments.topic):
        console.say(_in_words(page))
    return 0


def _in_words(page: dict[str, Any]) -> str:
    if page["relevant"] is not None:
        outcome = page["status"] + (f", under {', '.join(page['topics'])}" if page["topics"] else "")
        return f"Marked {page['url']} {_WORDS[page['relevant']]}: {_NEEDS.get(page['needs'], outcome)}."
    if page["changed"]:
        return f"Cleared the mark on {page['url']}: {page['status']} ({page['reason']})."
    return f"{page['url']} has no mark to clear."


def marks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", metavar="NAME", help="only those for this topic")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
    parser.set_defaults(run=_marks)


def _marks(arguments: argparse.Namespace) -> int:
    found = Collection(arguments.data, arguments.database).marks(arguments.topic)
    for page in found:
        if arguments.json:
            console.print_json(page)
        else:
            cells = (
                page["marked_at"][:10],
                f"{_WORDS[page['relevant']]:<10}",
                page["url"],
                page["topic"],
                page["title"],
            )
            print(printable("  ".join(filter(None, cells))))
    if not found:
        console.say("No page is marked. `smartspider review` offers those that are most worth an answer.")
    return 0
