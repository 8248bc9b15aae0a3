import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from smartspider.crawl.fetch.pace import FAILURES_TO_GIVE_UP, LONGEST_RETRY_AFTER, Pace, retry_after
from smartspider.middlewares.robots import MOST_BYTES, parse_robots
from tests.support.project import crawl
from tests.support.site import Reply, article, listing, redirect, text_file

EVERYONE = "User-agent: *\nDisallow: /a\n"


def in_turn(*replies):
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def times(site, path):
    return [request.at for request in site.log if request.path == path]


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        (EVERYONE, "/ab", False),
        (EVERYONE, "/A", True),
        ("\ufeff" + EVERYONE.replace("\n", "\r"), "/a", False),
        (EVERYONE + "User-agent: SMARTSPIDER\nDisallow:", "/a", True),  # RFC 9309, 2.2.1
        (EVERYONE + "User-agent: Smart\nDisallow:", "/a", False),
        ("User-agent: SmartSpider/1.0\nUser-agent: x\nDisallow: /a", "/a", False),
        ("User-agent: smartspider\nDisallow: /b\nUser-agent: smartspider\nDisallow: /a", "/a", False),
        (EVERYONE + "Allow: /a/b", "/a/b", True),  # 2.2.2
        (EVERYONE + "Allow: /a", "/a", True),
        (EVERYONE + "Allow: /*?page=\nDisallow: /private/", "/private/x?page=2", False),
        (EVERYONE + "Disallow: /*?page=\nAllow: /publish/", "/publish/x?page=2", True),
        (EVERYONE + "Disallow: /*?a&b\nAllow: /open/", "/open/?a&b", True),
        (EVERYONE + "Allow: /b$c\nDisallow: /b*cd", "/b$cd", False),
        (EVERYONE + "Allow: /é\nDisallow: /%C3%A9", "/%C3%A9", True),
        (EVERYONE + "Disallow: /é", "/%C3%A9", False),
        (EVERYONE + "Disallow: /*.php$", "/b/c.php", False),  # 2.2.3
        (EVERYONE + "Disallow: /*.php$", "/b/c.php?d", True),
    ],
)
def test_robots_rules(rules, path, allowed):
    assert parse_robots(rules.encode()).can_fetch("http://a.test" + path, "smartspider") == allowed


def test_a_rule_is_not_cut_short_at_the_size_limit():
    start = EVERYONE.encode().ljust(MOST_BYTES - len("\nAllow: /a"), b"#")
    assert not parse_robots(start + b"\nAllow: /a/only").can_fetch("http://a.test/a", "smartspider")


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        (" 120 ", 120),
        ("Sun, 06 Nov 1994 08:50:37 GMT", 60),  # RFC 9110, 5.6.7
        ("Sunday, 06-Nov-94 08:50:37 GMT", 60),
        ("Sun Nov  6 08:50:37 1994", 60),
        ("Sat, 05 Nov 1994 08:50:37 GMT", 0),
        ("9" * 400, LONGEST_RETRY_AFTER),
        *[(nonsense, None) for nonsense in ("", "-1", "soon", "²")],
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after(value, seconds):
    assert retry_after(value, "Sun, 06 Nov 1994 08:49:37 GMT") == seconds


def test_the_pace_follows_slow_answers_and_failures(monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    pace, unthrottled = Pace(1), Pace(0)
    for each in (pace, unthrottled):
        each.asking()
        each.answered(4)
    assert (pace.wait_left(), unthrottled.wait_left()) == (4, 0)
    for _ in range(5):
        pace.answered(0)
    assert pace.wait_left() == 1
    pauses = []
    for number in range(FAILURES_TO_GIVE_UP):
        assert not pace.given_up
        pace.failed(f"/{number}", whole_site=True)
        pauses.append(pace.pause_left())
    assert pace.given_up and pauses[0] < pauses[1] < pauses[5] < pauses[-1] == 15


def test_a_site_that_fails_page_after_page_is_named_once_while_the_crawl_goes_on(collection, serve):
    routes = {f"/{n}": Reply("", 502) for n in range(5)}
    said = crawl(collection, serve({"/": listing(routes), **routes}), settings="RETRY_TIMES = 0").err
    assert said.count("failed for 4 pages in a row") == 1 and said.index("in a row") < said.index("Finished")


def test_robots_txt_and_directives(collection, serve):
    def tagged(number, value):
        return Reply(article(number, [f"/from{number}"]), headers={"X-Robots-Tag": value})

    routes = {
        "/secret": article(1),
        "/detour": redirect("/secret/too"),
        "/noindex": article(2, ["/from2"], head='<meta name="ROBOTS" content="noindex">'),
        "/nofollow": article(3, ["/from3"], head='<meta name="robots" content="nofollow">'),
        "/none": tagged(4, "None"),
        "/others": tagged(5, "otherbot: noindex, nofollow"),
        "/ours": tagged(6, "max-snippet: 5, smartspider: noindex"),
    }
    # These rules are on another server, and larger than --max-size.
    elsewhere = serve({"/rules": text_file("User-agent: *\nDisallow: /secret\n" + "#" * 200_000)})
    site = serve(routes | {"/": listing(routes), "/robots.txt": redirect(elsewhere.url + "/rules")})
    collection.crawl(site, "--contact", "https://a.test/bot", "--max-size", 0.1)
    pages = collection.pages(site)
    assert {path for path, page in pages.items() if page["status"] == "kept"} == {"/nofollow", "/others"}
    assert "robots.txt" in pages["/secret"]["reason"] and "robots.txt" in pages["/secret/too"]["reason"]
    assert not site.asked("/secret") and site.asked("/robots") == ["/robots.txt"]
    assert sorted(site.asked("/from")) == ["/from2", "/from5", "/from6"]
    (agent,) = {request.headers["User-Agent"] for request in site.log}
    assert agent.startswith("SmartSpider/") and "+https://a.test/bot" in agent


def test_a_failing_robots_txt_keeps_the_crawl_out_until_the_next_run(collection, serve):
    site = serve({"/robots.txt": Reply("", 500), "/": article(1)})
    assert "robots.txt could not be read (HTTP 500" in collection.crawl(site, expect=1).err
    assert set(site.asked()) == {"/robots.txt"}
    site.routes["/robots.txt"] = Reply("", 403)  # RFC 9309, 2.3.1.3
    collection.crawl(site)
    assert list(collection.pages(site, "kept")) == ["/"]


def test_sites_get_the_waits_that_they_ask_for(collection, serve):
    def busy_until_a_date(_):
        if len(times(dated, "/")) > 1:
            return article(3)
        return Reply("", 503, {"Retry-After": formatdate(time.time() + 3, usegmt=True)})

    robots = text_file("User-agent: *\nCrawl-delay: 0.6")
    delayed = serve({"/robots.txt": robots, "/": listing(["/1", "/2"]), "/1": article(1)})
    counted = serve({"/": in_turn(Reply("", 429, {"Retry-After": "2"}), article(2))})
    dated = serve({"/": busy_until_a_date})
    flaky = serve({"/": in_turn(Reply("", 502), Reply("", 502), article(4))})
    closed = serve({"/": Reply("", 429, {"Retry-After": "3600"})})
    started = time.monotonic()
    done = collection.run("crawl", delayed.url, counted.url, dated.url, flaky.url, closed.url, "--delay", 0)
    assert len(collection.pages(status="kept")) == 4
    assert all(request.at - started >= 0.6 * turn for turn, request in enumerate(delayed.log))
    for site, least in ((counted, 2), (dated, 1.5), (flaky, 0.5)):
        assert min(later - earlier for earlier, later in pairwise(times(site, "/"))) >= least
    assert "Retry-After" in done.err
    assert "Retry-After" in collection.crawl(closed, expect=1).err
    assert len(times(closed, "/")) == 1


def test_by_default_a_site_gets_a_request_a_second(collection, serve):
    site = serve({"/": article(1)})
    started = time.monotonic()
    collection.run("crawl", site.url)
    assert site.asked() == ["/robots.txt", "/", "/sitemap.xml"]
    assert site.log[-1].at - started >= 2


def test_a_site_gets_two_connections_at_most(collection, serve):
    serving, counts = [], []

    def slowly(handler):
        serving.append(handler)
        counts.append(len(serving))
        time.sleep(0.05)
        serving.remove(handler)

    collection.crawl(serve({"/": listing(f"/{n}" for n in range(12))}, otherwise=slowly))
    assert len(counts) >= 12 and max(counts) <= 2
