"""An imported record's own columns, as one JSON object."""

import json
import math
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, time
from typing import Any

from smartspider.exchange.entries import bare_name
from smartspider.exchange.parquet import INSTANTS
from smartspider.store.records import FIELDS
from smartspider.visits.outcomes import Status

MOST_CHARACTERS = 1_000_000
DEEPEST = 30
_EXPORTED = frozenset(map(bare_name, (*FIELDS, *INSTANTS)))


def own_columns(record: dict[str, Any], unread: dict[str, Any]) -> dict[str, Any]:
    """What an export had under `extra`, and those of the `unread` columns that are not an export's own."""
    named = {bare_name(name): value for name, value in record.items()}
    # In any other file, a column such as `score` or `topics` is the user's.
    is_export = named.get("status") in tuple(Status) and named.keys() >= {"reason", "duplicateof"}
    earlier: dict[str, Any] = {}
    columns = {}
    for name, value in unread.items():
        if bare_name(name) == "extra" and (inside := _object_in(value)) is not None:
            earlier |= inside
        elif bare_name(name) == "extra" or not (is_export and bare_name(name) in _EXPORTED):
            columns[name] = value
    return earlier | columns


def as_json(columns: dict[str, Any], warn: Callable[[str], None]) -> str | None:
    """The smallest columns get in first, so that one of vectors or pictures does not cost a record its label."""
    plain, sizes = {}, {}
    for name, value in columns.items():
        try:
            plain[name] = _plain(value, DEEPEST)
            sizes[name] = len(json.dumps({name: plain[name]}, ensure_ascii=False))
        except RecursionError:
            warn(f"the column {name[:60]!r} is left out, as it is nested over {DEEPEST} deep; flatten it")
    total = 0
    for name in sorted(sizes, key=sizes.__getitem__):
        if (total := total + sizes[name]) > MOST_CHARACTERS:
            del plain[name]
            limit = f'"extra" holds up to {MOST_CHARACTERS:,} characters'
            warn(f"the column {name[:60]!r} is left out, as {limit}; keep it in a file of its own")
    return json.dumps(plain, ensure_ascii=False) if plain else None


def _object_in(value: Any) -> dict[str, Any] | None:
    """A table holds it as JSON."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return {}
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value.strip() or "{}")
    return {str(name): one for name, one in value.items()} if isinstance(value, Mapping) else None


def _plain(value: Any, levels: int) -> Any:
    """In JSON's own types."""
    if levels < 0:
        raise RecursionError
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): _plain(one, levels - 1) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(one, levels - 1) for one in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return value if value is None or isinstance(value, str | int) else str(value)
