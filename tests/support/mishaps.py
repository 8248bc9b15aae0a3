"""Things to call in a command's process before it starts: `Collection.run(prepare=(function, *arguments))`."""

import os
import sqlite3
import sys
from pathlib import Path

from sqlalchemy import Engine, event


def write_pid(path):
    Path(path).write_text(str(os.getpid()))


def limit_text(characters):
    from smartspider.pages import extraction

    extraction.MOST_CHARACTERS = characters


def limit_file_size(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def fail_one_commit(after_inserting):
    """The disk is full for a moment, just as the rows for a URL with this text are to be committed."""
    state = {"armed": False, "failed": False}

    @event.listens_for(Engine, "before_cursor_execute")
    def arm(connection, cursor, statement, parameters, *_):
        state["armed"] |= statement.startswith("INSERT INTO urls") and after_inserting in str(parameters)

    @event.listens_for(Engine, "commit")
    def fail(connection):
        if state["armed"] and not state["failed"]:
            state["failed"] = True
            connection.connection.rollback()
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorname = "SQLITE_FULL"
            raise error


def give_playwright_its_own_thread():
    """As on Windows. asyncio's debug mode raises at each call that reaches a loop from the wrong thread."""
    from types import SimpleNamespace

    from scrapy_playwright import handler

    handler.platform = SimpleNamespace(system=lambda: "Windows")
    os.environ["PYTHONASYNCIODEBUG"] = "1"


def run_scrapy(*words):
    """Runs `scrapy` in place of the command."""
    from scrapy.cmdline import execute

    os.environ["SCRAPY_SETTINGS_MODULE"] = "smartspider.settings"
    sys.exit(execute(["scrapy", *words]))
