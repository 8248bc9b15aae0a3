import signal

import pytest

from smartspider.cli import main
from tests.released.stored import unpack


@pytest.fixture
def stored(tmp_path):
    """The collection that the release wrote."""
    return unpack(tmp_path)


@pytest.fixture
def ask(tmp_path, monkeypatch, capsys):
    """Runs a command that does not crawl in this process, which is quicker, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SMARTSPIDER_DATA", raising=False)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def run(*words, expect=0):
        try:
            code = main(list(words))
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        assert code == expect, printed.err
        return printed.err if code else printed.out

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)
