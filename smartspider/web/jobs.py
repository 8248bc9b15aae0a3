"""The console's crawl, build or watch: a process of its own, which a later server finds again in DATA/console/."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from indexer.io.postgres import VARIABLE
from smartspider.api import Collection
from smartspider.base.console import PROGRESS_VARIABLE, SAID_FILE
from smartspider.base.errors import UserError
from smartspider.base.phrases import Phrase, from_json, unpacked
from smartspider.collection.runs import is_running
from smartspider.web.access import TOKEN_VARIABLE

_LOG_BYTES, _LOG_LINES = 2**14, 14
_DOUBLE_CLICK_SECONDS = 1.0
_PROGRESS_LINE = b'{"summary.counts"'
_FOR_TERMINALS = ("Next: ",)


class Job(NamedTuple):
    state: str  # crawling, judging, indexing, stopping, finished, stopped, failed or lost
    started: float
    form: dict[str, str]  # of the last crawl
    log: list[str]
    error: str | None
    command: str
    asked: str  # tells a second click from another request
    facts: dict[str, str]  # what the process gave to `note_progress`
    said: list[Phrase]

    @property
    def is_active(self) -> bool:
        return self.state in ("crawling", "judging", "indexing", "stopping")


class Jobs:
    def __init__(self, collection: Collection, folder: str = "console") -> None:
        self._data, self._database = collection.folder.absolute(), collection.database
        self._folder = self._data / folder
        self._record, self._log = self._folder / "job.json", self._folder / "job.log"
        self._notes, self._said = self._folder / "progress.jsonl", self._folder / SAID_FILE
        self.topic_file = self._folder / "wider-topic.yaml"
        self.lock = threading.RLock()

    def latest(self) -> Job | None:
        if not (record := self._load()):
            return None
        # Asked first, so that a process that has ended has said all.
        alive = is_running(record["pid"], record["process_started"])
        progress = self._progress()
        stage, error = progress.get("stage"), progress.get("error")
        if alive:
            indexing = record["command"] == "index" or stage in ("indexing", "finished")
            working = "judging" if record["command"] == "topic" else "crawling"
            state = "indexing" if indexing else "stopping" if record["stopped"] else working
        elif error:
            state = "failed"
        elif record["stopped"] or not stage:  # An older release's job noted nothing.
            state = "stopped"
        else:
            state = "finished" if stage == "finished" else "lost"
        log, asked = self._last_lines()[-_LOG_LINES:], record.get("asked", "")
        said = [] if record["command"] == "watch" else self._notices()
        return Job(state, record["started"], record["form"], log, error, record["command"], asked, progress, said)

    def printed_urls(self, offset: int, limit: int) -> list[str]:
        """Of those that the latest job listed."""
        with suppress(OSError), self._log.open(encoding="utf-8", errors="replace") as log:
            urls = (line.strip() for line in log if line.startswith(("http://", "https://")))
            return list(islice(urls, offset, offset + limit))
        return []

    def start(
        self, command: str, arguments: Sequence[str] = (), form: Mapping[str, str] | None = None, asked: str = ""
    ) -> bool:
        """False if another job is still at work. A double click, which asks for that same job, is no fault."""
        asked = asked or json.dumps([command, *arguments])
        with self.lock:
            earlier = self.latest()
            if earlier and earlier.is_active:
                return earlier.asked == asked and earlier.state != "stopping"
            try:
                process = self._spawn([command, f"--data={self._data}", *arguments])
                record = {
                    "pid": process.pid,
                    "process_started": psutil.Process(process.pid).create_time(),
                    "asked": asked,
                }
                threading.Thread(target=process.wait, daemon=True).start()
                remembered = dict(form or (earlier.form if earlier else {}))
                self._save(record | {"command": command, "started": time.time(), "stopped": False, "form": remembered})
            except OSError as error:
                raise UserError(f"cannot start a job in {self._folder}: {error.strerror}; check that folder") from None
            return True

    def stop(self) -> None:
        """As Ctrl-C does: the crawl finishes its downloads and is indexed. Asked again, it stops at once."""
        with self.lock:
            record = self._load()
            if record and is_running(record["pid"], record["process_started"]):
                if abs(time.time() - record["stopped"]) < _DOUBLE_CLICK_SECONDS:
                    return
                self._save(record | {"stopped": time.time()})
                with suppress(ProcessLookupError):
                    if sys.platform == "win32":
                        os.kill(record["pid"], signal.CTRL_BREAK_EVENT)
                    else:
                        os.killpg(record["pid"], signal.SIGTERM)

    def _spawn(self, words: Sequence[str]) -> subprocess.Popen[bytes]:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._notes.write_text(json.dumps({"stage": "started"}) + "\n", "utf-8")
        self._said.write_bytes(b"")
        with self._log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "smartspider", *words],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self._folder,  # where no seed can be taken for one of the user's files
                env={name: value for name, value in os.environ.items() if name != TOKEN_VARIABLE}
                | {VARIABLE: self._database, PROGRESS_VARIABLE: str(self._notes)},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def _load(self) -> dict[str, Any] | None:
        try:
            record: dict[str, Any] = json.loads(self._record.read_bytes())
        except (OSError, ValueError):
            return None
        return record

    def _progress(self) -> dict[str, str]:
        """What the process has given to `note_progress`."""
        facts: dict[str, str] = {}
        with suppress(OSError, ValueError):
            for line in self._notes.read_bytes().splitlines():
                facts |= {name: unpacked(fact) for name, fact in json.loads(line).items()}
        return facts

    def _notices(self) -> list[Phrase]:
        notices = []
        with suppress(OSError, ValueError), self._said.open("rb") as said:
            for line in said:
                if not line.startswith(_PROGRESS_LINE):
                    notices.append(from_json(line.decode()))
        return list(dict.fromkeys(notices))

    def _save(self, record: Mapping[str, Any]) -> None:
        spare = self._record.with_suffix(".new")
        spare.write_text(json.dumps(record), "utf-8")
        spare.replace(self._record)

    def _last_lines(self) -> list[str]:
        """Those that were said as phrases are phrases again."""
        said = {}
        for line in _tail(self._said):
            with suppress(ValueError):  # the first may be cut
                sentence = from_json(line)
                said[sentence] = sentence
        lines = (line for line in _tail(self._log) if line.strip() and not line.startswith(_FOR_TERMINALS))
        return [said.get(line, line) for line in lines]


def _tail(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _LOG_BYTES))
            return file.read().decode(errors="replace").splitlines()
    except OSError:
        return []
