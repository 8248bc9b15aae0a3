"""The crawls that hold leases, and taking leases back from those that died."""

import socket
import time

import psutil
from sqlalchemy import Connection, insert, select, update

from smartspider.store.schema import runs, urls

SILENCE_SECONDS = 60
# The start time that a system reports for one process moves a little when its clock is set.
_START_TOLERANCE = 2.0


def begin(connection: Connection) -> int:
    now, process = time.time(), psutil.Process()
    row = {"machine": socket.gethostname(), "pid": process.pid, "process_started": process.create_time()}
    statement = insert(runs).values(**row, started=now, heartbeat=now).returning(runs.c.id)
    return int(connection.execute(statement).scalar_one())


def end(connection: Connection, run: int, ending: str) -> None:
    connection.execute(update(urls).where(urls.c.lease == run).values(lease=None))
    connection.execute(update(runs).where(runs.c.id == run).values(ending=ending, heartbeat=time.time()))


def keep_alive(connection: Connection, run: int) -> None:
    """Says that `run` lives, and frees the leases of every run that does not."""
    now = time.time()
    connection.execute(update(runs).where(runs.c.id == run).values(heartbeat=now, ending=None))
    for other in connection.execute(select(runs).where(runs.c.ending.is_(None), runs.c.id != run)).all():
        if other.machine == socket.gethostname():
            alive = _is_running(other.pid, other.process_started)
        else:
            alive = now - other.heartbeat < SILENCE_SECONDS
        if not alive:
            end(connection, other.id, "lost")


def _is_running(pid: int, started: float) -> bool:
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and abs(process.create_time() - started) < _START_TOLERANCE
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True
