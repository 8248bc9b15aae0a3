"""Runs that work side by side: which of them are alive, and how they share the sites."""

import socket
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from smartspider.store import Connection, claims, sites
from smartspider.visits.outcomes import Ending

SILENCE_SECONDS = 60
# The start time that a system reports for one process moves a little when its clock is set.
_START_TOLERANCE = 2.0


class Others(NamedTuple):
    alive: int
    lost: int


class Holdings(NamedTuple):
    own: set[str]
    asked_for: set[str]  # those of `own` that another run waits to be handed
    others: set[str]


def begin(connection: Connection) -> int:
    process = psutil.Process()
    return claims.add_run(
        connection, machine=machine_name(connection), pid=process.pid, process_started=process.create_time()
    )


def end(connection: Connection, run: int, ending: Ending, keep_gaps: bool = True) -> None:
    claims.end_run(connection, run, ending, keep_gaps and _has_company(connection, run))


def keep_alive(connection: Connection, run: int, is_starting: bool = False) -> Others:
    """Says that `run` lives, and frees the leases and sites of every run that does not."""
    others = claims.unended_runs(connection, also=run)
    # After an outage, everyone has been silent.
    can_judge = others.pop(run).silence < SILENCE_SECONDS / 2
    claims.beat(connection, run)
    lost = 0
    for other in others.values():
        if other.machine == machine_name(connection):
            alive = is_running(other.pid, other.process_started)
        else:
            alive = other.silence < SILENCE_SECONDS or not can_judge
        if not alive:
            end(connection, other.id, Ending.LOST, keep_gaps=not is_starting or len(others) > 1)
            lost += 1
    return Others(len(others) - lost, lost)


def is_being_crawled(connection: Connection) -> bool:
    return any(run.silence < SILENCE_SECONDS for run in claims.unended_runs(connection).values())


def give_up(connection: Connection, run: int, waits: Mapping[str, float]) -> None:
    """Takes the seconds until each site may next be asked."""
    is_shared = bool(waits) and _has_company(connection, run)
    for site, wait in waits.items():
        claims.give_up(connection, run, site, wait if is_shared else 0.0)


def share_out(connection: Connection, run: int, wanted: Collection[str]) -> Holdings:
    """Asks for sites among `wanted` from any run that has at least two more than this one."""
    rows = claims.held(connection)
    load = Counter(row.heir or row.holder for row in rows)
    for row in rows:
        if row.name in wanted and row.heir is None and load[row.holder] >= load[run] + 2:
            sites.change(connection, row.name, heir=run)
            load.update({row.holder: -1, run: 1})
    heirs = {row.name: row.heir for row in rows if row.holder == run}
    return Holdings(set(heirs), set(filter(heirs.get, heirs)), {row.name for row in rows} - heirs.keys())


def _has_company(connection: Connection, run: int) -> bool:
    """A gap is kept only for a run that works alongside. One that starts later reads robots.txt afresh, at once."""
    return bool(claims.unended_runs(connection).keys() - {run})


def machine_name(connection: Connection) -> str:
    """Runs on one machine can see each other's processes. A server's workers may share a host name without that."""
    if connection.dialect.name != "sqlite":
        with suppress(OSError):
            boot, processes = Path("/proc/sys/kernel/random/boot_id").read_text(), Path("/proc/self/ns/pid").stat()
            return f"{socket.gethostname()} {boot.strip()} {processes.st_ino}"
    return socket.gethostname()


def is_running(pid: int, started: float) -> bool:
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - started) < _START_TOLERANCE
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True
