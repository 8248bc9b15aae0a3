import string
from datetime import date

import pytest
from lxml import html

from indexer.query.notices import NOTICES
from smartspider import Collection
from smartspider.web.holdings import Holdings, Report
from smartspider.web.languages import words_in
from smartspider.web.rendering import web_address
from smartspider.web.search_pages import periods
from tests.support.site import paragraphs


def page(web, path, **parameters):
    reply = web.get(path, params=parameters or None)
    assert reply.status_code == 200, reply.text
    return html.fromstring(reply.text)


def follow(web, shown, xpath):
    return page(web, shown.xpath(f"{xpath}/@href")[0])


def hits(shown):
    return shown.xpath("//li[@class='hit']/h2/a/@href")


def test_paging_shows_every_hit_once(web):
    shown = page(web, "/", q="report", limit=50)
    seen = hits(shown)
    while shown.xpath("//a[@rel='next']"):
        shown = follow(web, shown, "//a[@rel='next']")
        seen += hits(shown)
    assert len(seen) == len(set(seen)) == web.get("/api/search?q=report").json()["total"] >= 120


def test_filters_add_up_and_come_off_again(web):
    shown = follow(web, page(web, "/", q="report", sort="date"), "//aside//a[span='a.example']")
    shown = follow(web, shown, "//svg/a[starts-with(title, 'Mar 2024')]")
    assert hits(shown) == [f"https://a.example/{number}" for number in range(110, 0, -12)]
    assert (
        "60 results"
        in follow(web, follow(web, shown, "//a[contains(., 'From:')]"), "//a[contains(., 'Before:')]").text_content()
    )


def test_a_suggestion_keeps_the_filters_out_of_the_box(web):
    shown = follow(web, page(web, "/", q="harbuor", site="b.example"), "//p[@class='suggestion']/a")
    assert shown.xpath("//input[@type='search']/@value") == ["harbour"]
    assert hits(shown) and all(url.startswith("https://b.example/") for url in hits(shown))


def test_a_filter_holds_for_every_branch_of_a_query(web):
    found = web.get("/api/search", params={"q": "NOT report OR marker4 OR marker5", "site": "b.example"}).json()
    assert [hit["url"] for hit in found["hits"]] == ["https://b.example/5"]


def test_a_minus_that_left_out_hits_links_to_the_text_itself(web):
    shown = page(web, "/", q="report -marker4", site="a.example", hl="id")
    web.cookies.clear()
    assert "-marker4 menyingkirkan 1 hasil" in shown.text_content()
    assert hits(follow(web, shown, "//p[@class='notice']/a")) == ["https://a.example/4"]


def test_the_page_can_say_every_notice():
    assert all(f"notice_{code}" in words_in("en").messages for code in NOTICES)


def test_a_bad_filter_leaves_the_query_in_the_box(web):
    shown = html.fromstring(web.get("/", params={"q": '"old river"', "after": "soon"}).text)
    assert shown.xpath("//input[@type='search']/@value") == ['"old river"']


def test_a_typed_word_is_not_listed_as_added(web):
    [added] = page(web, "/", q="marker4").xpath("//p[@class='added feedback']/text()")
    assert "marker4" not in added.removeprefix("+ ").split(", ")


def test_only_a_collection_with_a_topic_has_a_harvest(web, collection, open_web):
    collection.add([{"url": f"https://a.example/{n}", "text": " ".join(paragraphs(n))} for n in range(10)])
    assert "on topic" not in page(open_web(collection.data), "/collection").text_content().lower()
    assert "Harvest: 100%" in page(web, "/collection").text_content()


def test_a_hit_leads_to_its_copies_its_text_and_its_like(web):
    shown = page(web, "/", q="+marker0")
    assert shown.xpath("//mark/text()")[0] == "marker0"
    assert shown.xpath("//li[@class='hit']//details//a/@href") == ["https://mirror.example/0"]
    assert len(follow(web, shown, "//a[.='Read here']").xpath("//div[@class='prose']/p")) == 3
    similar = hits(follow(web, shown, "//a[.='Similar articles']"))
    assert similar and "https://a.example/0" not in similar


def test_the_collection_leads_from_a_site_to_an_article(web):
    first = follow(web, page(web, "/collection"), "//a[.='b.example']")
    second = follow(web, first, "//a[@rel='next']")
    titles = [title for shown in (first, second) for title in shown.xpath("//ul/li/div/a/text()")]
    assert titles == [f"Report {number}" for number in range(1, 120, 2)]
    assert "marker1." in follow(web, first, "//a[.='Report 1']").text_content()
    copy = follow(web, page(web, "/collection/copies"), "//a[.='mirror.example/0']")
    assert "Copy of" in copy.text_content() and copy.xpath("//dd/a[.='a.example/0']")
    assert page(web, "/collection/topic").xpath("//ul[@class='tree']/li[@aria-level]//a/text()") == [
        "river",
        "market",
        "report",
        "oddity",
    ]


def test_the_language_follows_the_browser_until_one_is_chosen(news, open_web):
    web = open_web(news.data)
    assert "Mau cari apa" in web.get("/", headers={"Accept-Language": "fr, en;q=0.5, id-ID;q=0.8"}).text
    switched = follow(web, page(web, "/", q="+marker4"), "//a[@class='language']")
    assert "1 hasil" in switched.text_content() and "1 Mei 2024" in switched.text_content()
    assert page(web, "/crawl").get("lang") == "id"


def test_both_languages_have_the_same_messages():
    def fields(language):
        return {
            key: {field for _, field, _, _ in string.Formatter().parse(str(message)) if field}
            for key, message in words_in(language).messages.items()
            if key != "languages"
        }

    assert fields("en") == fields("id")
    assert (words_in("en")("results", n=1), words_in("id")("results", n=1234)) == ("1 result", "1.234 hasil")


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,x", "//a.example/", "file:///etc/hosts"])
def test_only_web_addresses_become_links(url):
    assert web_address(url) == ""


def test_the_chart_fills_gaps_and_survives_wild_dates():
    words = words_in("en")
    assert [bar.hits for bar in periods({"2023-12": 2, "2024-02": 1}, words)] == [2, 0, 1]
    years = periods({"0001-01": 1, "2019-03": 1, "2024-02": 1, "2024-05": 2}, words)
    assert (years[0].label, years[-1][1:]) == ("2019", (3, date(2024, 1, 1), date(2025, 1, 1)))
    assert periods({"9999-12": 1}, words)[0].end is None


def test_a_slow_report_is_remembered(news, monkeypatch):
    answers = iter(range(9))
    report = Report(Holdings(Collection(news.data)), lambda _: next(answers))
    monkeypatch.setattr("smartspider.web.holdings._QUICK_SECONDS", 1e-9)
    monkeypatch.setattr("smartspider.web.holdings._REST_FACTOR", 1e9)
    assert [report.get(), report.get()] == [0, 0]
    report.forget()
    assert report.get() == 1
