"""How a corpus was made. What is recorded is named here and by each caller, so a new option cannot leak a secret."""

import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from smartspider.base.errors import UserError
from smartspider.collection.followed import saved_topics, topic_names
from smartspider.store import Connection, Database, history, options
from smartspider.topics import Topic
from smartspider.topics.naming import MAIN
from smartspider.urls import parse_address
from smartspider.visits.outcomes import Ending

MOST_LISTED = 100
WATCH = "watch"
RULES = ("scoring", "threshold", "learning", "duplicates", "simhash_bits", "sentence_difference")
_SHOWN = ("id", "command", "started", "ended", "ending", "release", "options", "rules", "topics", "encoder", "counts")
_BY_SEED = "seeds"

Facts = Mapping[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def release() -> str:
    from importlib.metadata import version

    return version("smartspider-search")


def without_secrets(url: str) -> str:
    """The server, the path and the names in the query, any of whose values may be a token."""
    if not (address := parse_address(url)):
        return ""
    place, _, query = address.url.partition("?")
    names = "&".join(f"{pair.partition('=')[0]}=..." if "=" in pair else "..." for pair in query.split("&") if pair)
    return place.partition(";")[0] + (f"?{names}" if names else "")


def topic_digest(topic: Topic) -> str:
    """The same under any name, and after being written out and read back."""
    return hashlib.sha256(replace(topic.in_tree_order(), name="").to_json().encode()).hexdigest()


def begin(connection: Connection, command: str, chosen: Facts, run_id: int | None = None) -> str:
    """Records a run under the collection's present rules, and returns its id.

    The rounds of a watch share a record until a rule or an option changes, or another command is run.
    """
    run = {"command": command, "release": release(), "options": dict(chosen), **_rules(connection)}
    identifier = secrets.token_hex(16)
    if command == WATCH:
        alike = run | {"options": {name: value for name, value in chosen.items() if name != _BY_SEED}}
        marks = [options.collection_id(connection), history.last_number(connection, but_command=WATCH), alike]
        identifier = hashlib.sha256(json.dumps(marks).encode()).hexdigest()[:32]
    if earlier := history.find(connection, identifier):
        joined = {**chosen, _BY_SEED: earlier["options"][_BY_SEED] | chosen[_BY_SEED]}
        rounds = earlier["rounds"] + 1
        history.change(connection, identifier, options=joined, rounds=rounds, run_id=run_id, ended=None, ending=None)
    else:
        history.add(connection, run | {"id": identifier, "started": now(), "run_id": run_id, "counts": {}})
    return identifier


def end(connection: Connection, identifier: str, ending: Ending, counts: Mapping[str, int]) -> None:
    if run := history.find(connection, identifier):
        total = Counter(run["counts"])
        total.update(counts)
        history.change(connection, identifier, ended=now(), ending=ending, counts=total)


def note(connection: Connection, command: str, chosen: Facts, **counts: int) -> None:
    """For a run that is all in the caller's transaction."""
    end(connection, begin(connection, command, chosen), Ending.FINISHED, counts)


@contextmanager
def recording(database: Database, command: str, chosen: Facts) -> Iterator[dict[str, int]]:
    """For a run of many transactions. Gives the counts, to be filled in."""
    identifier = database.transact(lambda connection: begin(connection, command, chosen))
    counts: dict[str, int] = {}
    try:
        yield counts
    except BaseException as error:
        ending = Ending.FAILED if isinstance(error, Exception) else Ending.INTERRUPTED
        database.keep_waiting = lambda: False
        with suppress(UserError), database.write() as connection:
            end(connection, identifier, ending, counts)
        raise
    with database.write() as connection:
        end(connection, identifier, Ending.FINISHED, counts)


def listed(connection: Connection, most: int | None = MOST_LISTED) -> list[dict[str, Any]]:
    """The latest runs, the oldest first."""
    shown = (*_SHOWN, "rounds", "merged_from")
    return [{name: run[name] for name in shown} for run in history.latest(connection, most)]


def _rules(connection: Connection) -> dict[str, Any]:
    values = options.load(connection)
    names, saved = topic_names(values), saved_topics(values)
    digests = {key: topic_digest(Topic.from_json(text)) for key, text in saved.items()}
    history.define_topics(connection, {digests[key]: text for key, text in saved.items()})
    model = values.get("meaning")
    return {
        "rules": {name: values.get(name) for name in RULES},
        "topics": [{"name": names[key], "main": key == MAIN, "digest": digests[key]} for key in saved],
        "encoder": _encoder(model) if model else None,
    }


def _encoder(model: Facts) -> dict[str, Any]:
    path = PurePath(model["name"])
    return {"name": path.name if path.is_absolute() else model["name"], "revision": model.get("revision")}
