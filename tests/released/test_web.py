"""The released routes, their parameters and their JSON, from `smartspider serve`."""

import re

import httpx
import pytest

from tests.released.stored import ANSWERS, RECORDS, SITE, assert_holds, assert_keys, unpack

TOKEN = "a token of the right length"
SEARCH = "q similar site lang after before sort ranking thesaurus feedback pagerank limit offset counts explain"
HONEY = SITE + "/honey"
PAGES = [
    ("/", {"q": "honey", "hl": "id"}, "text/html", "The honey"),
    ("/article", {"url": HONEY}, "text/html", "wooden frames"),
    ("/collection", {"offset": 0}, "text/html", "127.0.0.1"),
    ("/collection/site", {"name": RECORDS["/"]["site"], "status": "failed", "after": 0}, "text/html", "/broken"),
    ("/collection/url", {"url": SITE + "/train"}, "text/html", "/train"),
    ("/collection/copies", {"after": 0}, "text/html", "/reprint"),
    ("/collection/topic", {"offset": 0}, "text/html", "queen"),
    ("/crawl", {}, "text/html", "/crawl/sign-in"),
    ("/feed.atom", {"q": "honey"}, "application/atom+xml", HONEY),
    ("/search.csv", {"q": "honey", "delimiter": "semicolon"}, "text/csv", ";"),
    ("/opensearch.xml", {}, "application/opensearchdescription+xml", "{searchTerms}"),
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SMARTSPIDER_ADMIN_TOKEN", TOKEN)
        server = unpack(tmp_path_factory.mktemp("served")).start("serve", "--port", 0)
    with server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://127\S+", line)))
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as opened:
                yield opened
        finally:
            server.kill()


@pytest.mark.parametrize(("path", "parameters", "kind", "text"), PAGES, ids=[page[0] for page in PAGES])
def test_a_page_answers(client, path, parameters, kind, text):
    reply = client.get(path, params=parameters)
    assert (reply.status_code, reply.headers["content-type"].partition(";")[0]) == (200, kind)
    assert text in re.sub("</?mark>", "", reply.text)


@pytest.mark.parametrize("path", ["/api/search", "/feed.atom", "/search.csv"])
def test_a_search_keeps_its_parameters(client, path):
    described = client.get("/openapi.json").json()["paths"][path]["get"]["parameters"]
    assert_keys([parameter["name"] for parameter in described], SEARCH)


def test_json_of_the_api(client):
    assert_holds(client.get("/api/search?q=honey&ranking=cosine").json(), ANSWERS["search"]["honey"])
    names = "url title text site language published expires author organisation place"
    article = {name: RECORDS["/honey"][name] for name in names.split()} | {"also_at": [SITE + "/reprint"]}
    assert_holds(client.get("/api/article", params={"url": HONEY}).json(), article)
    status = {"indexed": 4, "stale": False, "job": None, "collection": ANSWERS["status"]}
    assert_holds(client.get("/api/status").json(), status)
    assert_holds(client.get("/health").json(), {"status": "ok", "indexed": 4})


@pytest.mark.parametrize(("path", "code"), [("/api/search?q=a&limit=many", 400), ("/api/article?url=unknown", 404)])
def test_a_failure_of_the_api(client, path, code):
    reply = client.get(path)
    assert reply.status_code == code
    assert reply.json()["error"]


def test_the_console_takes_the_admin_token(client):
    for action in ("start", "resume", "index", "stop", "sign-in", "sign-out"):
        assert client.post("/crawl/" + action).status_code == 403, action
    csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/crawl").text)[1]
    try:
        assert (
            "/crawl/start"
            in client.post("/crawl/sign-in", data={"csrf": csrf, "token": TOKEN}, follow_redirects=True).text
        )
        assert client.get("/crawl/progress").is_success
    finally:
        client.cookies.clear()
