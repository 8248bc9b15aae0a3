import re
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from smartspider.web.access import Access
from smartspider.web.app import create_app
from tests.support.browser import browser  # noqa: F401
from tests.support.command import Collection
from tests.support.site import paragraphs


class Client(httpx.Client):
    def act(self, action, **fields):
        """Sends one of the console's forms, as its page would."""
        found = re.search(r'name="csrf" value="(\w+)"', self.get("/crawl").text)
        return self.post(f"/crawl/{action}", data={"csrf": found[1] if found else ""} | fields)


@contextmanager
def serving(data, **access):
    """Always on loopback, whatever address `access` is told of."""
    server = uvicorn.Server(uvicorn.Config(create_app(data, Access(**access)), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        with Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False, timeout=60) as client:
            yield client
        server.should_exit = True
        thread.join()


@pytest.fixture
def open_web(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as servers:
        yield lambda data, **access: servers.enter_context(serving(data, **access))


@pytest.fixture(scope="session")
def news(tmp_path_factory):
    """120 dated articles on two sites, one with a copy, and an undated one full of markup."""
    records = [
        {
            "url": f"https://{'ab'[number % 2]}.example/{number}",
            "title": f"Report {number}",
            "text": "\n\n".join(paragraphs(number)),
            "language": "en",
            "published": f"2024-{number % 12 + 1:02}-{number // 12 + 1:02}",
        }
        for number in range(120)
    ]
    records.append(records[0] | {"url": "https://mirror.example/0"})
    markup = "<script>document.title='run'</script><img src=x onerror=\"document.title='run'\">]]>\x0b\uffff"
    records.append(
        {"url": "https://c.example/'x'?a=1&b=2", "title": f"=1+1 {markup}", "text": f"oddity {markup} river"}
    )
    collection = Collection(tmp_path_factory.mktemp("news"))
    collection.add(records, "--keywords", "river, market, report, oddity", "--threshold", 0, "--no-learning")
    collection.run("index")
    return collection


@pytest.fixture(scope="session")
def web(news):
    with serving(news.data) as client:
        yield client
