"""Reading and writing Parquet, which needs the extra of that name."""

import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from indexer.io import fields
from smartspider.base.console import json_line
from smartspider.base.errors import UserError
from smartspider.exchange.entries import Entry
from smartspider.exchange.streams import Source

# A timestamp can hold neither an offset nor a bare date, so these stay text and get a timestamp beside them.
INSTANTS = {"published_utc": "published", "expires_utc": "expires"}
_TIMES = ("fetched_at", "first_seen")
_ROWS_A_READ = 100
_CHARACTERS_A_GROUP = 16_000_000


def arrow() -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise UserError("Parquet needs pyarrow; add it with `pip install pyarrow`") from None
    return pyarrow


def read_parquet(source: Source, path: Path | None) -> Iterator[Entry]:
    """Its index is at its end, so what has no `path` to be read from is first copied to a file."""
    pyarrow, number = arrow(), 0
    with path.open("rb") if path else tempfile.TemporaryFile() as file:
        if not path:
            shutil.copyfileobj(io.BufferedReader(source), file)
        try:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            for batch in table.iter_batches(_ROWS_A_READ, use_threads=False):
                for record in _with_times_as_text(pyarrow, batch).to_pylist():
                    number += 1
                    yield Entry(f"row {number}", record)
        except (pyarrow.ArrowException, OSError, ValueError):
            yield Entry(f"row {number + 1} and after", problem="the Parquet file is damaged or cut short; get it again")


def _with_times_as_text(pyarrow: Any, batch: Any) -> Any:
    """Python's datetime cannot take the nanoseconds that pandas writes."""
    return batch.cast(pyarrow.schema([_as_text(pyarrow, field) for field in batch.schema]))


def _as_text(pyarrow: Any, field: Any) -> Any:
    kind, types = field.type, pyarrow.types
    if types.is_struct(kind):
        return field.with_type(pyarrow.struct([_as_text(pyarrow, one) for one in kind]))
    if types.is_list(kind) or types.is_large_list(kind):
        return field.with_type(pyarrow.large_list(_as_text(pyarrow, kind.value_field)))
    is_time = types.is_timestamp(kind) or types.is_time(kind) or types.is_duration(kind)
    return field.with_type(pyarrow.string()) if is_time else field


def write_parquet(records: Iterable[dict[str, Any]], columns: Sequence[str], output: IO[bytes]) -> None:
    pyarrow = arrow()
    types = {"depth": pyarrow.int64(), "score": pyarrow.float64(), "topics": pyarrow.list_(pyarrow.string())}
    types |= dict.fromkeys(("passage", "words"), pyarrow.int64())
    types |= dict.fromkeys((*_TIMES, *INSTANTS), pyarrow.timestamp("us", "UTC"))
    types |= {field.name: pyarrow.float64() for field in fields.FIELDS if field.kind == "number"}
    schema = pyarrow.schema([(name, types.get(name, pyarrow.string())) for name in (*columns, *INSTANTS)])
    with pyarrow.parquet.ParquetWriter(output, schema, compression="zstd") as writer:
        for group in _groups(map(_with_timestamps, records)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


def _with_timestamps(record: dict[str, Any]) -> dict[str, Any]:
    sources = {name: name for name in _TIMES} | INSTANTS
    return record | {name: _instant(record.get(source)) for name, source in sources.items()}


def _instant(written: str | None) -> datetime | None:
    """A date or a time that names no offset counts as UTC."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(written or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None


def _groups(records: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    group, size = [], 0
    for record in records:
        extra = record["extra"] and json_line(record["extra"])  # its columns may differ from row to row
        group.append(record | {"extra": extra})
        size += 1000 + len(record["text"] or "") + len(extra or "")
        if size > _CHARACTERS_A_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group
