import csv
import io
import json
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from lxml import etree

import smartspider
from tests.support.command import Collection

ATOM = {"a": "http://www.w3.org/2005/Atom"}


def test_the_api_answers_as_the_commands_do(web, news):
    assert web.get("/api/search", params={"q": "old river"}).json() == news.search("old river")
    asked = {"q": "old river", "ranking": "bm25", "limit": 3, "offset": 2, "feedback": 1}
    flags = ("--ranking", "bm25", "--limit", 3, "--offset", 2, "--feedback")
    assert web.get("/api/search", params=asked).json() == news.search("old river", *flags)
    assert web.get("/api/status").json()["collection"] == json.loads(news.run("status", "--json").out)
    assert web.get("/api/article?url=https://mirror.example/0").json()["url"] == "https://a.example/0"


def test_suggestions_are_those_of_python_and_heed_the_filters(web, news):
    expected = [one._asdict() for one in smartspider.Collection(news.data).suggest("repo", limit=4)]
    assert web.get("/api/suggest?q=repo&limit=4").json() == {"query": "repo", "suggestions": expected}
    assert [one["kind"] for one in expected] == ["word", "title", "title", "title"]
    on_one_site = web.get("/api/suggest?q=report+&site=a.example&limit=100").json()["suggestions"]
    assert len(on_one_site) == 20 and all(one["url"].startswith("https://a.example/") for one in on_one_site)


def test_the_descriptions_match_the_answers(web):
    described, answer = web.get("/openapi.json").json(), web.get("/api/search?q=river").json()
    assert list(described["components"]["schemas"]["SearchResult"]["properties"]) == list(answer)
    assert list(described["components"]["schemas"]["Hit"]["properties"]) == list(answer["hits"][0])
    for url in etree.fromstring(web.get("/opensearch.xml").content).xpath("//*[@template]"):
        reply = web.get(url.get("template").replace("{searchTerms}", "marker7"))
        assert reply.headers["content-type"].startswith(url.get("type"))
        assert ('["marker7", ["marker70", ' if "suggestions" in url.get("type") else "Report 7") in reply.text
    assert web.head("/health").status_code == 200


@pytest.mark.parametrize(
    ("query", "code", "named"),
    [
        ("q=" + "a" * 1001, 400, "1,000"),
        ("limit=101", 400, "100"),
        ("offset=10001", 400, "10,000"),
        ("offset=-1", 400, "offset"),
        ("after=soon", 400, "after=2024-03-31"),
        ("site=a+b", 400, "site=example.com"),
        ("sort=newest", 400, "score, date"),
        ("feedback=maybe", 400, "1, 0"),
        ("similar=https://a.example/none", 404, "no article"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_request_gets_one_sentence(web, query, code, named):
    reply = web.get(f"/api/search?{query}")
    assert reply.status_code == code and named in reply.json()["error"]
    for path in ("/", "/search.csv", "/feed.atom"):
        assert web.get(f"{path}?{query}").status_code == code


def test_the_download_has_every_hit_and_no_formula(web):
    reply = web.get("/search.csv", params={"q": "report oddity\r\nX-Extra: 1", "limit": 1})
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"), newline="")))
    assert len({row["url"] for row in rows}) == len(rows) == 121 and "x-extra" not in reply.headers
    assert [row["title"][:5] for row in rows if row["site"] == "c.example"] == ["'=1+1"]
    assert web.get("/search.csv?q=river&delimiter=semicolon").text.startswith("\ufeffrank;title;")
    assert "comma, semicolon" in web.get("/search.csv?q=river&delimiter=tab").text


@pytest.mark.parametrize(
    "asked",
    ["q=old+river", "q=river&sort=date", "q=marker7+market&ranking=cosine", "lang=en", "similar=https://a.example/0"],
)
def test_the_download_lists_what_the_pages_do(web, asked):
    found = web.get(f"/api/search?{asked}&site=a.example&limit=100").json()
    rows = csv.DictReader(io.StringIO(web.get(f"/search.csv?{asked}&site=a.example").content.decode("utf-8-sig")))
    listed = [(row["url"], row["snippet"], float(row["score"])) for row in rows]
    assert listed == [(hit["url"], hit["snippet"], round(hit["score"], 4)) for hit in found["hits"]]
    assert len(listed) == found["total"] > 1


def test_text_stays_text_in_the_feed(web):
    feed = etree.fromstring(web.get("/feed.atom", params={"q": "+oddity </title>\x01"}).content)
    [entry] = feed.xpath("a:entry", namespaces=ATOM)
    assert entry.findtext("a:title", namespaces=ATOM).startswith("=1+1 <script>")
    assert entry.findtext("a:updated", namespaces=ATOM)


def test_a_model_folder_is_enough(news, tmp_path, open_web):
    shutil.copytree(news.data / "model", tmp_path / "model")
    web = open_web(tmp_path)
    for path in ("/?q=marker7", "/article?url=https://b.example/7", "/feed.atom?q=marker7+oddity"):
        assert "Report 7" in web.get(path).text
    assert "No collection to show" in web.get("/collection").text
    assert web.get("/api/status").json() == {"indexed": 121, "stale": False, "job": None, "collection": None}


def test_a_new_model_is_used_without_a_failed_request(news, tmp_path, open_web):
    collection = Collection(tmp_path)
    shutil.copytree(news.data, collection.data)
    web = open_web(collection.data)
    collection.add([{"url": "https://d.example/", "title": "Newcomer", "text": "A newcomer by the river."}])
    assert "has changed since" in web.get("/").text
    with ThreadPoolExecutor() as pool:
        build, codes = pool.submit(collection.run, "index"), set()
        while not build.done():
            codes.add(web.get("/api/search?q=river").status_code)
    assert build.result() and codes == {200}
    assert web.get("/api/search?q=newcomer").json()["hits"][0]["url"] == "https://d.example/"
    (collection.data / "model/manifest.json").write_text("damaged")
    assert web.get("/health").json()["indexed"] == 122


def test_a_damaged_database_is_named_to_its_keeper_and_searching_goes_on(news, tmp_path, open_web):
    shutil.copytree(news.data / "model", tmp_path / "model")
    (tmp_path / "crawl.sqlite").write_bytes(b"no database" * 100)
    own, public = open_web(tmp_path), open_web(tmp_path, host="0.0.0.0")
    for path in ("/", "/?q=marker7"):
        assert f"{tmp_path / 'crawl.sqlite'} is damaged" in own.get(path).text
        assert "crawl.sqlite" not in public.get(path).text
    assert "Report 7" in own.get("/?q=marker7").text


def test_the_command_serves_an_empty_folder_and_names_a_port_in_use(collection):
    with collection.start("serve", "--port", 0) as server:
        try:
            url, port = re.search(r"(http://127.0.0.1:(\d+)/)", server.stderr.readline()).groups()
            assert httpx.get(url + "health", trust_env=False).json() == {"status": "ok", "indexed": None}
            assert httpx.get(url + "api/search?q=a", trust_env=False).status_code == 503
            assert "choose another --port" in collection.run("serve", "--port", port, expect=1).err
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=20)[1] == ""
    assert not collection.data.exists()
