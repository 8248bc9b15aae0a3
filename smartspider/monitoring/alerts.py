"""Saving queries as alerts, and queueing the new articles that match them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.followed import topic_names
from smartspider.collection.page_writer import timestamp
from smartspider.monitoring import targets
from smartspider.store import Connection, Database, Row, alerts, options
from smartspider.store.statements import storable

if TYPE_CHECKING:
    from indexer.searcher import Searcher

LONGEST_NAME = 60
MOST_TARGETS = 20


def check_alert(name: str, query: str, addresses: Sequence[str]) -> None:
    """No complaint quotes what was given, as an address may have been typed in the wrong place."""
    from indexer.query.parsing import parse_query

    targets.require_extra()
    if not all(isinstance(text, str) for text in (name, query, *addresses)):
        raise UsageError("give an alert's name, query and targets as text")
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME) or "://" in name:
        raise UsageError(f"an alert's name is one line of 1 to {LONGEST_NAME} characters, and no address")
    parsed = parse_query(query)
    if not (parsed.tokens or parsed.conditions) or storable(query) != query:
        raise UsageError("the query has nothing to search for; give words or operators, as to `search`")
    if parsed.notices:
        raise UsageError(f"the query would not be read as it is written. {parsed.notices[0]}")
    if not 1 <= len(addresses) <= MOST_TARGETS:
        raise UsageError(f"give an alert from 1 to {MOST_TARGETS} targets, each with --to URL")
    for number, address in enumerate(addresses, 1):
        if not address.strip() or not address.strip().isprintable():
            raise UsageError(f"target {number} is empty or not one line; put a $VARIABLE in single quotes")
        try:
            targets.open_service(address.strip())
        except targets.UnsetVariableError as unset:
            console.say(f"Target {number} was not checked: {unset}.")
        except UserError as error:
            raise UsageError(f"target {number} ({targets.shown(address)}): {error}") from None


def add_alert(connection: Connection, name: str, query: str, addresses: Sequence[str]) -> None:
    if any(alert.name == name for alert in alerts.saved(connection)):
        raise UserError(f"there is an alert {name!r} already; choose another name, or `alert remove` it first")
    alerts.add(connection, name, query, list(dict.fromkeys(address.strip() for address in addresses)), timestamp())
    _warn_of_unknown_topics(connection, query)


def _warn_of_unknown_topics(connection: Connection, query: str) -> None:
    """A misspelt topic would keep the alert silent for good. It is no error, as the topic may be added later."""
    from indexer.model.labels import label_key
    from indexer.query.conditions import leaves
    from indexer.query.parsing import parse_query

    names = topic_names(options.load(connection)).values()
    asked = {one.words[0] for one, _ in leaves(parse_query(query).conditions) if one.field == "topic"}
    if asked.difference(map(label_key, names)):
        remedy = f"It has {', '.join(names)}" if names else "Add it with `smartspider topic add`"
        console.say(f"Warning: the query names a topic that the collection does not have. {remedy}.")


def remove_alert(connection: Connection, name: str) -> None:
    alerts.remove(connection, named(connection, name).name)


def named(connection: Connection, name: str) -> Row[Any]:
    saved = {alert.name: alert for alert in alerts.saved(connection)}
    if not isinstance(name, str) or name not in saved:
        remedy = f"choose from {', '.join(saved)}" if saved else "`smartspider alert add` makes one"
        raise UserError(f"there is no alert of that name; {remedy}")
    return saved[name]


def describe_alerts(connection: Connection) -> list[dict[str, Any]]:
    """Each alert and the state of its targets, without their secrets."""

    def describe(target: Row[Any]) -> dict[str, Any]:
        state = {name: getattr(target, name) for name in ("sent", "last_sent", "failures", "error")}
        waiting = alerts.count_waiting(connection, target)
        return {"number": target.number, "to": targets.shown(target.address), "waiting": waiting} | state

    return [
        {
            "name": alert.name,
            "query": alert.query,
            "added": alert.added,
            "targets": [describe(target) for target in alerts.targets(connection, alert.name)],
        }
        for alert in alerts.saved(connection)
    ]


def queue_matches(database: Database, searcher: Searcher) -> None:
    """Looks at the changes that the model has taken in since the last time, so one that it takes in late is seen late.

    What is queued and how far an alert has looked commit together.
    """
    model_of, indexed = searcher.built_from()
    with database.write() as connection:
        collection, changes = alerts.state(connection)
        if model_of != collection or indexed > changes:  # as after a backup was restored
            return
        for alert in alerts.saved(connection):
            if alert.matched_up_to < indexed:
                matched = searcher.matching(alert.query, alerts.changed(connection, alert.matched_up_to, indexed))
                known = alerts.already_known(connection, alert, matched)
                alerts.note_matches(connection, alert.name, matched, [n for n in matched if n not in known], indexed)
