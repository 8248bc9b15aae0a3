"""The crawls that hold leases, and taking leases back from those that died."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from sqlalchemy import Connection, insert, select, update

from smartspider.store import claims
from smartspider.store.schema import runs, urls
from smartspider.store.statements import clock

SILENCE_SECONDS = 60
# The start time that a system reports for one process moves a little when its clock is set.
_START_TOLERANCE = 2.0


class Others(NamedTuple):
    alive: int
    lost: int


def begin(connection: Connection) -> int:
    now, process = clock(connection), psutil.Process()
    row = {"machine": _machine(connection), "pid": process.pid, "process_started": process.create_time()}
    statement = insert(runs).values(**row, started=now, heartbeat=now).returning(runs.c.id)
    return int(connection.execute(statement).scalar_one())


def end(connection: Connection, run: int, ending: str, keep_gaps: bool = True) -> None:
    claims.give_up_all(connection, run, keep_gaps and claims.has_company(connection, run))
    connection.execute(update(urls).where(urls.c.lease == run).values(lease=None))
    connection.execute(update(runs).where(runs.c.id == run).values(ending=ending, heartbeat=clock(connection)))


def keep_alive(connection: Connection, run: int, is_starting: bool = False) -> Others:
    """Says that `run` lives, and frees the leases and sites of every run that does not."""
    now = clock(connection)
    query = select(runs, (now - runs.c.heartbeat).label("silence")).where(runs.c.ending.is_(None) | (runs.c.id == run))
    others = {row.id: row for row in connection.execute(query)}
    # After an outage, everyone has been silent.
    can_judge = others.pop(run).silence < SILENCE_SECONDS / 2
    connection.execute(update(runs).where(runs.c.id == run).values(heartbeat=now, ending=None))
    lost = 0
    for other in others.values():
        if other.machine == _machine(connection):
            alive = is_running(other.pid, other.process_started)
        else:
            alive = other.silence < SILENCE_SECONDS or not can_judge
        if not alive:
            end(connection, other.id, "lost", keep_gaps=not is_starting or len(others) > 1)
            lost += 1
    return Others(len(others) - lost, lost)


def count_commit(connection: Connection, run: int, number: int) -> bool:
    """False if the transaction with this number has been committed already."""
    counting = update(runs).where(runs.c.id == run, runs.c.commits != number).values(commits=number)
    return connection.execute(counting).rowcount == 1


def _machine(connection: Connection) -> str:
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
