import io
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from lxml import etree
from openpyxl import load_workbook

from smartspider import Collection
from tests.support.site import paragraphs

ATOM = {"a": "http://www.w3.org/2005/Atom"}
# First sight, and the article's own date.
TIMES = [("2025-01-02T00:00:00+00:00", "2020-01-01"), ("2025-01-03T00:00:00+00:00", None)]
TIMES += [("2025-01-01T00:00:00+00:00", "2024-05-01")] * 50


@pytest.fixture
def web(tmp_path, open_web):
    news = Collection(tmp_path)
    news.add(
        {"url": f"https://a.test/{n}", "title": "Report", "text": " ".join(paragraphs(n))}
        | {"first_seen": seen, "published": published}
        for n, (seen, published) in enumerate(TIMES)
    )
    with closing(sqlite3.connect(tmp_path / "crawl.sqlite")) as connection, connection:
        for number, topic in enumerate(['<b>"Big" floods', "sport"]):
            connection.execute(
                "INSERT INTO tags SELECT id, ? FROM urls WHERE url = ?", (topic, f"https://a.test/{number}")
            )
    news.index()
    return open_web(tmp_path)


def test_the_feed_the_page_the_api_and_the_workbook(web):
    feed = etree.fromstring(web.get("/feed.atom?q=report").content)
    assert feed.xpath("a:entry/a:id/text()", namespaces=ATOM)[:2] == ["https://a.test/1", "https://a.test/0"]
    assert feed.xpath("//a:updated/text()", namespaces=ATOM) == [
        TIMES[1][0],
        TIMES[1][0],
        TIMES[0][0],
        *[TIMES[2][0]] * 48,
    ]
    assert feed.xpath("//a:published/text()", namespaces=ATOM)[0] == "2020-01-01T00:00:00+00:00"

    assert web.get("/api/search?since=2025-01-02").json()["total"] == 2
    refused = web.get("/api/search?since=lately")
    assert refused.status_code == 400 and "24h" in refused.json()["error"]

    page = etree.HTML(web.get("/?q=report&since=2025-01-02").text)
    [link] = page.xpath("//aside//a[span = $name]/@href", name='<b>"Big" floods')
    narrowed = etree.HTML(web.get(link).text)
    assert narrowed.xpath("//li[@class='hit']/h2/a/@href") == ["https://a.test/0"]
    [download] = narrowed.xpath("//a[contains(@href, '.xlsx')]/@href")
    [cells] = (dict(zip(*sheet.values, strict=True)) for sheet in load_workbook(io.BytesIO(web.get(download).content)))
    assert (cells["topics"], cells["first_seen"]) == ('<b>"Big" floods', datetime(2025, 1, 2))


def test_a_copy_that_takes_over_is_the_same_entry(web, tmp_path):
    news = Collection(tmp_path)
    news.add({"url": "https://b.test/", "title": "Report", "text": " ".join(paragraphs(1)) + " A last remark."})
    news.index()
    feed = etree.fromstring(web.get("/feed.atom").content)
    found = [
        feed.xpath(f"a:entry/a:{part}", namespaces=ATOM)[0] for part in ("id/text()", "link/@href", "updated/text()")
    ]
    assert found == ["https://a.test/1", "https://b.test/", TIMES[1][0]]


def test_a_record_without_an_address_is_shown_but_never_linked(tmp_path, open_web):
    news = Collection(tmp_path)
    news.add({"id": "d1", "title": "Report", "text": " ".join(paragraphs(1))})
    news.index()
    web, url = open_web(tmp_path), next(news.articles())["url"]
    (reader,) = etree.fromstring(web.get("/feed.atom").content).xpath("a:entry/a:link/@href", namespaces=ATOM)
    pages = [web.get(path).text for path in (reader, "/?q=report", f"/collection/url?url={url}")]
    for page in (*pages, news.digest().text("html")):
        assert "Report" in page and 'href="http://record.invalid' not in page and 'href=""' not in page
    assert "### Report\n" in news.digest().text("markdown")
