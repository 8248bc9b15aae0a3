"""Keeps an export, which may be the last copy of its texts, from being replaced by mistake."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import is_zipfile

from smartspider.base.errors import UserError
from smartspider.collection.explaining import find_row
from smartspider.exchange.entries import Entry
from smartspider.exchange.sources import read_entries
from smartspider.store import Connection
from smartspider.visits.outcomes import Status

_FIRST_CHECKED, _THEN_ONE_IN = 200, 50


def check_replacing(path: Path, connection: Connection, is_empty: bool) -> None:
    """An export does not name its database. It is from another if it has an article that this one has never read."""
    remedy = "check --data and --database, choose another name, or add --force to replace it"
    if is_empty and is_zipfile(path):  # a workbook, which cannot be read back
        raise UserError(f"this database has nothing to export, and {path} may hold articles; {remedy}")
    for number, entry in enumerate(_entries(path)):
        if is_empty and (entry.record or entry.problem or entry.visit):
            raise UserError(f"this database has nothing to export, and {path} is not empty; {remedy}")
        record = entry.record if isinstance(entry.record, dict) else {}
        if record.get("text") and record.get("url") and (number < _FIRST_CHECKED or number % _THEN_ONE_IN == 0):
            row = find_row(connection, str(record["url"]))
            if not row or row.status == Status.QUEUED:
                raise UserError(f"{path} is from a different database, as this one lacks {record['url']}; {remedy}")


def _entries(path: Path) -> Iterator[Entry]:
    with suppress(UserError):
        yield from (entry for _, entry in read_entries(path, None, lambda line: None))
