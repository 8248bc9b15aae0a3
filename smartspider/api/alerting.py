"""A round of alerts: matching, sending, and saying how each delivery went."""

from collections.abc import Callable

from indexer.errors import IndexerError
from indexer.searcher import Searcher
from smartspider.base import console
from smartspider.monitoring import targets
from smartspider.monitoring.alerts import named, queue_matches
from smartspider.monitoring.sending import Delivery, send_trial, send_waiting
from smartspider.store import Database, alerts


def send_alerts(database: Database, searcher: Callable[[], Searcher]) -> list[Delivery]:
    with database.read() as connection:
        if not alerts.saved(connection):
            return []
    try:
        queue_matches(database, searcher())
    except IndexerError as error:  # What is queued can go without a model.
        console.say(f"No new matches were looked for. {error}")
    deliveries = send_waiting(database)
    for one in deliveries:
        if one.error:
            _say(one, f"{one.error}. Kept for the next round: {one.waiting:,}.")
        else:
            more = f"; {one.waiting:,} more will follow" if one.waiting else ""
            _say(one, f"sent {one.articles:,} article{'s' * (one.articles != 1)}{more}.")
    return deliveries


def try_alert(database: Database, name: str) -> list[Delivery]:
    targets.require_extra()
    with database.read() as connection:
        alert = named(connection, name)
        rows = alerts.targets(connection, alert.name)
    deliveries = send_trial(alert, rows)
    for one in deliveries:
        _say(one, f"{one.error or 'sent a test message'}.")
    return deliveries


def _say(delivery: Delivery, outcome: str) -> None:
    console.say(f"Alert {delivery.alert}, target {delivery.number} ({delivery.to}): {outcome}")
