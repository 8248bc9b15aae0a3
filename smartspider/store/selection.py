"""Which records an export holds: those with some outcomes, those since some time, or a sample of them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from heapq import nsmallest
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select, true

from smartspider.store.records import audited_records, stored_records
from smartspider.store.schema import urls
from smartspider.store.statements import in_chunks
from smartspider.visits.outcomes import Status

_READ_AT_ONCE = 100


class Selection(NamedTuple):
    every_url: bool = False
    since: datetime | None = None
    statuses: Sequence[str] = ()
    sample: int | None = None
    seed: int = 0

    @property
    def is_audit(self) -> bool:
        """Whether a page that was turned down comes with the text that is held of it."""
        return bool(self.statuses or self.sample)


def selected_records(connection: Connection, selection: Selection) -> Iterator[dict[str, Any]]:
    if not selection.is_audit:
        yield from stored_records(connection, every_url=selection.every_url, since=selection.since)
        return
    statuses = selection.statuses or (() if selection.every_url else [Status.KEPT])
    wanted: ColumnElement[bool] = urls.c.status.in_(statuses) if statuses else true()
    if selection.since:
        # A page that was never stored has no first sight.
        wanted &= func.coalesce(urls.c.first_seen, urls.c.fetched_at) >= selection.since.isoformat(timespec="seconds")
    if not selection.sample:
        is_copy = urls.c.status == Status.DUPLICATE
        for part in (~is_copy, is_copy):
            yield from (record for _, record in audited_records(connection, wanted & part))
        return
    pages = connection.execute(select(urls.c.key, urls.c.id).where(wanted).execution_options(yield_per=1000))
    drawn = nsmallest(selection.sample, ((_lot(selection.seed, key), url_id) for key, url_id in pages))
    for ids in in_chunks([url_id for _, url_id in drawn], _READ_AT_ONCE):
        records = dict(audited_records(connection, urls.c.id.in_(ids)))
        yield from (records[url_id] for url_id in ids)


def _lot(seed: int, key: str) -> bytes:
    """Published samples depend on this: it must never change."""
    return sha256(f"{seed} {key}".encode()).digest()
