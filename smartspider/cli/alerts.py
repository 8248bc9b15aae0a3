"""`alert add`, `list`, `remove`, `test` and `send`."""

import argparse
from typing import Any

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.errors import UsageError
from smartspider.base.phrases import in_language, phrase


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call it")
    parser.add_argument("query", metavar="QUERY", help="words and operators as for `search`, in one pair of quotes")
    parser.add_argument(
        "--to",
        action="append",
        required=True,
        metavar="URL",
        help="an Apprise address, or '$VARIABLE' to read one at each sending; may be repeated",
    )
    parser.set_defaults(run=_add, parse=_parse_discreetly)


def _parse_discreetly(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    """argparse would quote the words that are left over, and they may hold a secret."""
    arguments, others = parser.parse_known_args(words)
    if others:
        raise UsageError("`alert add` takes a NAME, one QUERY in quotes, and --to before each address; see its --help")
    return arguments


def _add(arguments: argparse.Namespace) -> int:
    _collection(arguments).add_alert(arguments.name, arguments.query, to=arguments.to)
    console.say(f"Added the alert {arguments.name}. `run` and `watch` send its matches from now on.")
    return 0


def show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each alert")
    parser.set_defaults(run=_show)


def _show(arguments: argparse.Namespace) -> int:
    alerts = _collection(arguments).alerts()
    for alert in alerts:
        (console.print_json if arguments.json else print_alert)(alert)
    if not alerts:
        console.say("There are no alerts; `smartspider alert add` makes one.")
    return 0


def print_alert(alert: dict[str, Any], language: str = "en") -> None:
    print(printable(in_language(phrase("status.alert", name=alert["name"], query=alert["query"]), language)))
    for target in alert["targets"]:
        code = "status.alert_sent_last" if target["last_sent"] else "status.alert_sent"
        sent = phrase(code, n=target["sent"], time=target["last_sent"] or "", waiting=target["waiting"])
        print(f"  {target['number']}. {target['to']}  {in_language(sent, language)}")
        if target["error"]:
            failed = phrase("status.alert_failed", n=target["failures"], error=target["error"])
            print(f"     {in_language(failed, language)}")


def remove(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the alert")
    parser.set_defaults(run=_remove)


def _remove(arguments: argparse.Namespace) -> int:
    _collection(arguments).remove_alert(arguments.name)
    console.say(f"Removed the alert {arguments.name}.")
    return 0


def test(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the alert")
    parser.set_defaults(run=_test)


def _test(arguments: argparse.Namespace) -> int:
    return int(any(delivery.error for delivery in _collection(arguments).test_alert(arguments.name)))


def send(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_send)


def _send(arguments: argparse.Namespace) -> int:
    collection = _collection(arguments)
    deliveries = collection.send_alerts()
    if not deliveries:
        console.say("Nothing to send. An article is matched once `index` has taken it in.")
    return int(any(delivery.error for delivery in deliveries))


def _collection(arguments: argparse.Namespace) -> Collection:
    return Collection(arguments.data, arguments.database)
