"""Each count on the page and in the API is what its click gives, from wherever earlier clicks have led."""

import csv
import io
import random
import re
import sqlite3
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import html

from indexer.build import build_model
from indexer.model.options import IndexOptions
from tests.support.meaning import filler
from tests.support.views import write_views
from tests.web.conftest import serving

SUBJECTS = ["flood river rain homes", "rice prices harvest market", "goalkeeper football match", "doctor vaccine"]
HOSTS = ["a.test", "www.a.test", "news.a.test", "a.test:8080", "b.test", "b.test/jobs"]
# In UTC, the first two are in another month than where they were written.
DATES = ["2024-03-01T02:00:00+07:00", "2024-03-31T23:00:00-05:00", "2024-03-20", "2024-04-02", "2024-05-31", None]
TOPICS = ["Weather", "Food, drink", "Sport"]
FIELDS = {
    "author": ["Sari", "SARI", "Sari Dewi", None],
    "organisation": ['PT "Maju", Tbk', "Harvest & Co", None],
    "place": ["Medan", "Medan; Kota Medan", None],
    "type": ["job", "article"],
    "employment": ["contract", "contract; part-time", None],
    "salary_min": [5_000_000, 7_999_999, None],
    "salary_max": [8_000_000],
    "salary_currency": ["IDR", "IDR", None],
    "salary_period": ["month"],
    "salary_monthly": [8_000_000],
}
STARTS = [
    "q=flood",
    "q=harvest&meaning=0&place=medan&salary=>=6000000",
    "q=banjir+sungai",
    "q=flood+harvset+-doctor&meaning=0&sort=date",
    "q=goalkeeper+site:a.test+site:b.test&after=2024-03-15&before=2024-05-15",
    "q=rain+OR+doctor&topic=weather",
    "q=rice&ranking=cosine&feedback=1&site=b.test/jobs",
    "similar=https://a.test/0",
    "since=2025-01-02&site=news.a.test",
]


def made_article(number, pick):
    host = pick.choice(HOSTS) if number else HOSTS[0]
    subject = pick.choice(SUBJECTS).split()
    return {
        "url": f"https://{host}/{number}",
        "site": host.removeprefix("www.").partition("/")[0],
        "text": f"{' '.join(pick.choices(subject, k=4))} {filler(number, 2)}",
        "language": pick.choice(["en", "en", "en", "de"]),
        "published": pick.choice(DATES),
    }


@pytest.fixture(scope="module")
def web(tmp_path_factory, tiny_encoder):
    pick = random.Random(1)
    data = write_views(tmp_path_factory.mktemp("counts"), [made_article(number, pick) for number in range(400)])
    with closing(sqlite3.connect(data / "crawl.sqlite")) as connection, connection:
        connection.executescript(
            """ALTER TABLE index_articles ADD first_seen; ALTER TABLE index_articles ADD first_url;
            UPDATE index_articles SET first_seen = '2025-01-0' || (id % 4 + 1) || 'T00:00:00+00:00';
            CREATE TABLE index_topics (article_id, topic)"""
        )
        known = {row[1] for row in connection.execute("PRAGMA table_info(index_articles)")}
        for name, values in FIELDS.items():
            if name not in known:
                connection.execute(f"ALTER TABLE index_articles ADD {name}")
            rows = [(pick.choice(values), 3 * number + 2) for number in range(400)]
            connection.executemany(f"UPDATE index_articles SET {name} = ? WHERE id = ?", rows)
        tags = [(3 * number + 2, name) for number in range(400) for name in pick.sample(TOPICS, pick.randrange(3))]
        connection.executemany("INSERT INTO index_topics VALUES (?, ?)", tags)
    build_model(data, IndexOptions(meaning=True, meaning_model=str(tiny_encoder), office_thesauri=False))
    with serving(data) as client:
        yield client


def answer(web, link, **changes):
    return web.get("/api/search", params=dict(parse_qsl(urlsplit(link).query)) | {"limit": 1} | changes).json()


def promises(page):
    """Each link with a count, and that count."""
    facets = {one.get("href"): one.xpath("string(span[@class='count'])") for one in page.xpath("//aside//li/a")}
    bars = {one.get("href"): one.findtext("title").split()[-2] for one in page.xpath("//aside//svg/a")}
    return {link: int(count) for link, count in (facets | bars).items() if count}


@pytest.mark.parametrize("start", STARTS)
def test_each_count_equals_its_click(web, start):
    pick, link, promised = random.Random(start), f"/?{start}", None
    for _ in range(2):
        page, result = html.fromstring(web.get(link).text), answer(web, link, counts=1)
        assert int(re.match(r"\d+", page.findtext(".//h1"))[0]) == result["total"] == (promised or result["total"])
        offered = promises(page)
        assert offered and {one: answer(web, one)["total"] for one in offered} == offered
        for order in page.xpath("//div[@class='toolbar']/nav/a[contains(@href, 'sort=')]/@href"):
            assert [answer(web, order)[key] for key in ("total", "matches")] == [result["total"], result["matches"]]
        for facet, counts in result["counts"].items():
            if facet != "month":
                name, count = pick.choice(list(counts.items()))
                assert answer(web, link, **{facet.replace("language", "lang"): name})["total"] == count
        link, promised = pick.choice(list(offered.items()))


def test_every_facet_is_tried(web):
    facets = {"site", "language", "month", "topic", "author", "org", "place", "type", "employment", "salary"}
    assert set(answer(web, f"/?{STARTS[0]}", counts=1)["counts"]) == facets


def test_a_facet_narrows_a_typed_site(web):
    assert answer(web, "/?q=flood+site:a.test&site=b.test")["total"] == 0
    both, narrow = (answer(web, f"/?q=flood+site:a.test{facet}")["total"] for facet in ("", "&site=news.a.test"))
    assert 0 < narrow < both


@pytest.mark.parametrize("sort", ["score", "date"])
def test_the_page_counts_and_labels_related_hits(web, sort):
    link = f"/?q=market&meaning=0&limit=100&sort={sort}"
    page, result = html.fromstring(web.get(link).text), answer(web, link, limit=100)
    total, matches = result["total"], result["matches"]
    assert page.xpath("string(//h1)") == f"{total} results: {matches} matches, {total - matches} related"
    labelled = page.xpath("//li[@class='hit'][.//*[@class='related']]/h2/a/@href")
    assert labelled and labelled == [hit["url"] for hit in result["hits"] if "market" not in hit["snippet"]]
    rows = csv.DictReader(io.StringIO(web.get(link.replace("/", "/search.csv", 1)).text))
    assert sum(row["is_match"] == "False" for row in rows) == total - matches
    assert ">Terkait<" in web.get(link, headers={"Accept-Language": "id"}).text
