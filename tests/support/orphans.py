"""Kills a process, and waits for all that it started to end by themselves."""

from contextlib import suppress

import psutil

from tests.support.waiting import until


def _runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill_and_see_its_children_end(parent):
    """Returns their names."""
    children = psutil.Process(parent.pid).children(recursive=True)
    names = [child.info["name"] for child in psutil.process_iter(["name"]) if child in children]
    parent.kill()
    try:
        until(lambda: not any(map(_runs, children)), 40)
    finally:
        for child in filter(_runs, children):
            child.kill()
    return names
