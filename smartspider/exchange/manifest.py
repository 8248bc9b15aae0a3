"""The file beside an export that says what it holds and how its corpus was made."""

import argparse
import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from indexer.io.when import parse_when
from smartspider.base.errors import UsageError
from smartspider.collection import marking, provenance
from smartspider.exchange.markdown import file_name
from smartspider.store import Connection, history, options
from smartspider.topics import Topic
from smartspider.topics.json_form import description

VERSION = 1
_OF_A_MARK = ("url", "topic", "relevant", "marked_at")
_OPTIONS = ("all", "status", "passages", "sample", "seed", "delimiter")


def manifest_path(output: Path) -> Path:
    return Path(f"{os.path.abspath(output)}.manifest.json")  # noqa: PTH100 - a link keeps its name


class Manifest:
    def __init__(self, output: Path | None, form: str, arguments: argparse.Namespace) -> None:
        """Refuses an output that cannot be read back, before anything is written."""
        if not output or (os.path.exists(output) and not (output.is_file() or output.is_dir())):  # noqa: PTH110 - no OSError
            raise UsageError("--manifest is written beside a file, not a pipe or standard output; add --output FILE")
        self._output = Path(os.path.abspath(output))  # noqa: PTH100 - a link keeps its name
        self.path = manifest_path(self._output)
        self._is_folder = form == "markdown"
        since = None if arguments.since is None else parse_when(arguments.since).isoformat(timespec="seconds")
        self._options = {"format": form, "since": since} | {name: getattr(arguments, name) for name in _OPTIONS}
        if arguments.sample:
            self._options["seed"] = arguments.seed or 0
        self._statuses: Counter[str | None] = Counter()
        self._names: list[str] = []
        self._origin: dict[str, Any] = {}

    def noting(self, connection: Connection, records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        """Passes the records on. Where they are read twice, the last reading counts."""
        self._statuses, self._names, self._origin = Counter(), [], _origin(connection)
        for record in records:
            if not self._is_folder or record["text"] is not None:
                self._statuses[record.get("status")] += 1
                self._names += [file_name(record["url"])] if self._is_folder else []
            yield record

    def content(self) -> bytes:
        """Once the export is in its place."""
        paths = [self._output / name for name in sorted(self._names)] if self._is_folder else [self._output]
        by_status = {status: count for status, count in self._statuses.most_common() if status}
        manifest = {
            "manifest_version": VERSION,
            "created": provenance.now(),
            "release": provenance.release(),
            "options": self._options,
            "counts": {"records": self._statuses.total(), "by_status": by_status},
            "files": [self._file(path) for path in paths],
        }
        return f"{json.dumps(manifest | self._origin, indent=2)}\n".encode()

    def _file(self, path: Path) -> dict[str, Any]:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            return {"path": path.relative_to(self._output.parent).as_posix(), "bytes": file.tell(), "sha256": digest}


def _origin(connection: Connection) -> dict[str, Any]:
    runs = provenance.listed(connection, most=None)
    saved = history.topics(connection, sorted({topic["digest"] for run in runs for topic in run["topics"] or ()}))
    topics = {digest: description(Topic.from_json(text).in_tree_order()) for digest, text in sorted(saved.items())}
    marks = [{name: mark[name] for name in _OF_A_MARK} for mark in marking.listed(connection)]
    return {"collection": options.collection_id(connection), "runs": runs, "topics": topics, "marks": marks}
