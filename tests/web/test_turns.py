import asyncio
import itertools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from indexer.searcher import Searcher
from smartspider.web.turns import Turns


def test_quick_work_runs_alone_and_in_order(monkeypatch):
    monkeypatch.setattr("smartspider.web.turns._LONGEST_TURN_SECONDS", 60)
    events, turns = [], Turns()

    def work(number):
        events.append(number)
        time.sleep(0.005)
        events.append(number)
        return 1 / number

    async def queue():
        return await asyncio.gather(*(turns.take(lambda n=n: work(n)) for n in (2, 0, 1)), return_exceptions=True)

    half, failure, whole = asyncio.run(queue())
    assert events == [2, 2, 0, 0, 1, 1] and (half, type(failure), whole) == (0.5, ZeroDivisionError, 1)


def test_slow_work_holds_nobody_up():
    turns, overtaken = Turns(), threading.Event()

    async def queue():
        return await asyncio.gather(turns.take(lambda: overtaken.wait(30)), turns.take(overtaken.set))

    assert asyncio.run(queue()) == [True, None]


def test_other_routes_answer_while_searches_wait(web, monkeypatch):
    search, started, may_go = Searcher.search, threading.Event(), threading.Event()

    def held(*arguments, **options):
        started.set()
        assert may_go.wait(30)
        return search(*arguments, **options)

    monkeypatch.setattr(Searcher, "search", held)
    with ThreadPoolExecutor(50) as pool:  # more than FastAPI has threads
        waiting = [pool.submit(web.get, "/api/search?q=marker7") for _ in range(50)]
        assert started.wait(30)
        time.sleep(0.2)
        try:
            assert {web.get(path, timeout=10).status_code for path in ("/health", "/static/base.css")} == {200}
        finally:
            may_go.set()
    assert {each.result().status_code for each in waiting} == {200}


def test_an_endless_download_starts_and_stops_with_its_client(web, monkeypatch):
    every_hit, making = Searcher.every_hit, threading.Event()

    def endless(*arguments, **options):
        for hit in itertools.cycle(every_hit(*arguments, **options)):
            making.set()
            yield hit

    def has_stopped():
        making.clear()
        return not making.wait(0.5)

    monkeypatch.setattr(Searcher, "every_hit", endless)
    with socket.create_connection((web.base_url.host, web.base_url.port), 30) as client, client.makefile("rb") as reply:
        client.sendall(b"GET /search.csv?q=river HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert any(line.startswith(b"1000,") for line in reply)
    assert any(has_stopped() or time.sleep(0.1) for _ in range(100))
