"""`review`: asks about the pages whose answer would teach the most, one key each."""

import argparse
import sys
import textwrap
from typing import Any

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console

_ANSWERS = {"y": True, "n": False}
_ECHOES = {"y": "relevant", "n": "irrelevant", "s": "skipped", "u": "undo", "q": "quit"}
_PROMPT = "Relevant? [y]es, [n]o, [s]kip, [u]ndo, [q]uit: "
_WIDTH = 80


def review(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="how many pages (default: 10)")
    parser.add_argument("--topic", metavar="NAME", help="which of several topics (default: the main one)")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each, and ask nothing")
    parser.set_defaults(run=_review)


def _review(arguments: argparse.Namespace) -> int:
    collection = Collection(arguments.data, arguments.database)
    pages = collection.review(arguments.limit, arguments.topic)
    if not pages:
        console.say("There is no page left to ask about; crawl or import more.")
    elif arguments.json:
        for page in pages:
            console.print_json(page)
    elif sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        _ask(collection, pages)
    else:
        for place in range(len(pages)):
            _show(pages, place)
        command = "smartspider mark URL" + (f" --topic {pages[0]['topic']}" if pages[0]["topic"] else "")
        console.say(f"There is no terminal to ask in. Answer with `{command} --relevant` or `--irrelevant`.")
    return 0


def _ask(collection: Collection, pages: list[dict[str, Any]]) -> None:
    """Each answer is saved as it is given."""
    keys: list[str] = []
    while len(keys) < len(pages):
        _show(pages, len(keys))
        key = _key()
        if key == "q":
            break
        if key != "u":
            if key in _ANSWERS:
                collection.mark(pages[len(keys)]["url"], _ANSWERS[key], pages[len(keys)]["topic"])
            keys.append(key)
        elif keys and keys.pop() in _ANSWERS:
            collection.mark(pages[len(keys)]["url"], None, pages[len(keys)]["topic"])
    console.say(f"Marked {keys.count('y')} relevant and {keys.count('n')} irrelevant.")


def _show(pages: list[dict[str, Any]], place: int) -> None:
    page = pages[place]
    print(printable(f"{place + 1}/{len(pages)}  {page['title'] or '(no title)'}"))
    about = f"  for {page['topic']}" if page["topic"] else ""
    print(printable(f"{page['url']}  ({page['status']}){about}"))
    print(textwrap.fill(printable(" ".join(page["opening"].split())), _WIDTH), end="\n\n")


def _key() -> str:
    from click import getchar

    print(_PROMPT, end="", flush=True)
    key = ""
    while key not in _ECHOES:
        try:
            key = getchar().lower() or "q"  # nothing is read once the terminal has gone
        except EOFError:
            key = "q"
    print(_ECHOES[key], end="\n\n")
    return key
