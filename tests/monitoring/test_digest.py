import json
import threading
from datetime import UTC, datetime, timedelta

import pytest
from lxml import html
from markdown_it import MarkdownIt

from smartspider import Collection, UserError
from smartspider.exchange.markdown import as_markdown
from smartspider.monitoring.digest import compiling
from smartspider.monitoring.digest.forms import web_link
from smartspider.monitoring.digest.rising import rising_words
from smartspider.monitoring.digest.stories import group
from smartspider.monitoring.digest.tellings import Telling, lead_of, without_boilerplate
from smartspider.web import digests
from tests.support.command import on_both_databases
from tests.web.conftest import serving

FERRY = [
    ("Ferry Kestrel runs aground off Port Alder", "The ferry Kestrel ran aground in fog. All 212 passengers are safe."),
    ("212 rescued from grounded ferry", "Lifeboats took 212 passengers off the Kestrel, aground near Port Alder."),
    ("Fog blamed as Kestrel is stranded", "Thick fog put the Port Alder ferry aground, its passengers were told."),
]
MARKUP = "<img src=x onerror=a()> [a](https://x.test) *b* `c` &amp; www.x.test \x1b[31m\u202e# | ~~d~~"


def filler(number, site="a.test", more=""):
    words = [f"w{number}x{n}" for n in range(24)]
    return Telling(" ".join(words[:4]) + more, " ".join(words) + ".", "en", site)


def record(url, title, text, days_ago=0):
    seen = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    return {"url": url, "title": title, "text": text, "language": "en", "first_seen": seen}


def records():
    yield from (record(f"https://a.test/old/{n}", *filler(n)[:2], days_ago=3 + n % 5) for n in range(40))
    yield from (record(f"https://{site}.test/ferry", *told) for site, told in zip("abc", FERRY, strict=True))
    yield record("https://a.test/copied", *filler(50)[:2])
    yield record("https://mirror.test/copied", *filler(50)[:2])
    yield record("https://a.test/odd_(1)", MARKUP, f"- {MARKUP}")


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    news = Collection(tmp_path_factory.mktemp("digest"), database="")
    news.add(records())
    return news


@pytest.mark.parametrize("others", [0, 100])
def test_tellings_of_one_event_are_one_story(others):
    stories = group([Telling(*told, "en") for told in FERRY] + [filler(n) for n in range(others)])
    assert sorted(map(sorted, stories)) == [[0, 1, 2], *([n + 3] for n in range(others))]


def test_a_story_may_be_large_but_does_not_span_months():
    assert len(group([Telling(*FERRY[n % 3], "en") for n in range(90)], [filler(n) for n in range(900)])) == 1
    assert len(group([Telling(*FERRY[0], "en", day=day) for day in (1, 2, 60)])) == 2


def test_articles_without_words_stay_apart():
    assert group([]) == []
    assert group([Telling("", "…"), Telling("the", "")]) == [[0], [1]]


def test_what_a_site_always_says_joins_nothing_and_leads_nothing():
    notice = filler(999).opening + " " + filler(998).opening
    tellings = [Telling(f"t{n}", f"{notice} Item i{n} came.", "en", "a.test") for n in range(6)]
    assert len(group(tellings)) == 1
    assert len(group(without_boilerplate(tellings))) == 6
    assert lead_of(without_boilerplate(tellings)[0]) == "Item i0 came."


def test_only_a_word_that_rose_is_rising():
    earlier = [filler(n, more=" market") for n in range(100)]
    period = [filler(n, more=" market the Tuesday 2031" + " flood" * (n % 2)) for n in range(100, 120)]
    new_site = [filler(n, "b.test", " recipe") for n in range(200, 220)]
    assert [(one.word, one.articles, one.expected) for one in rising_words(period + new_site, earlier)] == [
        ("flood", 10, 0)
    ]
    assert rising_words(earlier[:30], earlier) == []
    assert rising_words(period, earlier[:5]) is None
    assert rising_words(new_site, earlier) is None


@pytest.mark.parametrize("text", ["# a", "- a", "+ a", "1. a", "2) a", "> a", "===", "![a](b)", "<b>", "a\\", "_a_"])
def test_text_stays_text_in_markdown(text):
    (paragraph,) = html.fragments_fromstring(MarkdownIt().render(as_markdown(text)))
    assert (paragraph.tag, paragraph.text, len(paragraph)) == ("p", text, 0)


def test_only_web_addresses_become_links():
    assert web_link("javascript:alert(1)") == ""
    assert web_link("https://a.test/a_(b)?c=%20") == "https://a.test/a_%28b%29?c=%20"


@on_both_databases
def test_the_most_covered_story_comes_first(collection):
    collection.add(records())
    digest = json.loads(collection.run("digest", "--format", "json").out)
    assert [sorted(story["sites"]) for story in digest["stories"]] == [
        ["a.test", "b.test", "c.test"],
        ["a.test", "mirror.test"],
        ["a.test"],
    ]
    assert (digest["stories"][0]["title"], digest["stories"][0]["lead"]) == FERRY[0]
    assert digest["stories"][1]["articles"][0]["also_at"] == ["https://mirror.test/copied"]
    assert (digest["articles"], sum(digest["days"].values())) == (5, 45)
    assert "kestrel" in [one["word"] for one in digest["rising"]]
    collection.run("digest", "--since", "30d", "--language", "id", "--limit", 2, "-o", "month.html")
    shown = html.parse(collection.folder / "month.html").getroot().text_content()
    assert "45 artikel baru" in shown
    assert "Dan 41 berita lagi" in shown
    assert "terlalu sedikit" in shown


def test_stories_stand_under_their_topics(tmp_path):
    news = Collection(tmp_path, database="")
    news.add(records())
    news.add_topic("ferries", keywords="ferry, aground, passengers")
    news.add_topic("volcanoes", keywords="lava, eruption")
    headings = [line for line in news.digest().text().splitlines() if line.startswith("## ")]
    assert headings[:2] == ["## ferries", "## Other stories"]
    narrowed = news.digest(topic="Ferries")
    assert [(story.topics, len(story.articles)) for story in narrowed.stories] == [(["ferries"], 3)]
    assert sum(narrowed.days.values()) == 3
    assert "Nothing is new" in news.digest(topic="volcanoes").text()


def test_crawled_text_stays_text_and_nothing_is_loaded(news):
    digest = news.digest()
    title = digest.stories[-1].title
    assert title.startswith("<img src=x onerror=a()> [a](https://x.test) *b*")
    for source in (digest.text("html"), MarkdownIt().enable("strikethrough").render(digest.text())):
        page = html.fromstring(source)
        assert page.xpath("//h3/a")[-1].text == title
        assert f"- {title}" in [paragraph.text for paragraph in page.xpath("//p")]
        assert len(page.xpath("//@href")) == 5
        assert not page.xpath("//script | //link | //@src")
    assert not {"\x1b", "\u202e"} & set("".join(map(digest.text, ("markdown", "html", "json"))))


def test_a_quiet_period_says_when_the_last_article_came(tmp_path):
    quiet = Collection(tmp_path, database="")
    quiet.add(record("https://a.test/", *FERRY[0]) | {"first_seen": "2020-02-03T04:05:06Z"})
    for form in ("markdown", "html"):
        assert "Nothing is new in this period. The last new article came on 2020-02-03 04:05" in quiet.digest().text(
            form
        )
    assert quiet.digest("9999999w").articles == 1


def test_too_many_articles_are_counted_and_the_newest_grouped(news, monkeypatch):
    monkeypatch.setattr(compiling, "MOST_ARTICLES", 5)
    digest = news.digest("30d")
    assert (digest.articles, digest.left_out, len(digest.stories)) == (45, 40, 3)
    assert "Only the newest 5 are grouped" in digest.text()


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda news: news.digest("soon"), "not a time"),
        (lambda news: news.digest("2999-01-01"), "still to come"),
        (lambda news: news.digest(topic="sport"), "no topic 'sport'"),
        (lambda news: news.digest().save(news.folder / "crawl.sqlite", "html"), "database"),
        (lambda news: news.digest().text("pdf"), "no format"),
        (lambda news: news.digest().text(limit=0), "1 or more"),
        (lambda news: news.digest().save(news.folder / "a.pdf"), "not written as .pdf"),
        (lambda news: news.digest().save(news.folder / "absent/a.md"), "cannot write"),
    ],
)
def test_a_mistake_is_named(news, mistake, named):
    with pytest.raises(UserError, match=named):
        mistake(news)


def test_the_front_page_shows_the_digest_and_offers_its_files(news):
    news.index()
    with serving(news.folder) as web:
        download = web.get("/digest", params={"format": "json"})
        assert "attachment" in download.headers["content-disposition"]
        page = html.fromstring(web.get("/").text)
        assert page.xpath("//h3/a/text()") == [story["title"] for story in download.json()["stories"]]
        assert FERRY[0][1] in web.get(page.xpath("//h3/a/@href")[0]).text
        assert page.xpath("//input[@type='search']")
        assert not page.xpath("//main//img")
        assert "45 artikel baru" in web.get("/digest", params={"period": "30d", "hl": "id"}).text
        assert "45 new articles" in web.get("/", params={"period": "30d"}).text
        assert web.get("/digest", params={"period": "1y"}).status_code == 400


def test_a_slow_digest_holds_no_page_up_and_is_made_once(news, monkeypatch):
    asked, ready, made = [], threading.Event(), news.digest()
    monkeypatch.setattr(news, "digest", lambda period: (asked.append(period), ready.wait(30), made)[-1])
    kept = digests.Digests(news)
    assert [kept.get("24h", 0.01), kept.get("24h", 0.01)] == [None, None]
    ready.set()
    assert kept.get("24h") is kept.get("24h") is made
    assert asked == ["24h"]
