"""A thrifty round costs a few requests however large the site is, and yet misses nothing for good."""

import random
import time
from types import SimpleNamespace

import pytest
from scrapy.http import Response

from smartspider.base.article import Article
from smartspider.collection import explaining, freshness, runs
from smartspider.collection.recorder import Recorder
from smartspider.crawl.fetch.replies import ReplyReader
from smartspider.crawl.frontier.feeder import Feeder
from smartspider.crawl.frontier.preparing import prepare_frontier
from smartspider.crawl.options import CrawlOptions
from smartspider.store import sites
from smartspider.urls import parse_address
from smartspider.visits.outcomes import Ending, Kind, Status
from smartspider.visits.scope import Scope
from smartspider.visits.visit import Fetch, Visit
from tests.support.command import on_both_databases
from tests.support.site import Reply, Site, article, listing, paragraphs

ORIGIN, SITE = "http://site.test", "site.test"
HOUR, DAY = 3600, 86400


class Paper:
    """Ten stories a page, with no validators. `extra` holds the stories that only one address names."""

    def __init__(self, count, tags=False, index=None, feed=False, restless=False):
        self.count, self.tags, self.index, self.feed, self.restless = count, tags, index, feed, restless
        self.extra, self.failing, self.random = {}, set(), random.Random(0)

    def __call__(self, path):
        if path in self.failing or "all" in self.failing:
            return Reply("", 500)
        stories = [f"/story/s{n}x" for n in range(self.count)]
        extra = self.extra.get(path, [])
        number = int("".join(filter(str.isdigit, path)) or 1)
        if path.startswith("/story"):
            return Reply(listing([f"/tag/t{number // 5}x"] * (self.tags and number < self.count)))
        if path == "/" or path.startswith("/page/"):
            named = stories[::-1][10 * number - 10 : 10 * number] + [f"/page/{number + 1}"] * (10 * number < self.count)
            named += self.random.sample(stories, 3 * self.restless) + [f"/section/c{n}x" for n in range(6 * self.tags)]
            return Reply(
                listing(named + extra, '<link rel="alternate" type="application/rss+xml" href="/feed">' * self.feed)
            )
        if path.startswith(("/tag", "/section")):
            return Reply(listing(stories[5 * number : 5 * number + 5] + extra))
        if path == "/feed":
            items = "".join(f"<item><link>{ORIGIN}{story}</link></item>" for story in stories[-10:] + extra)
            return Reply(f"<rss><channel>{items}</channel></rss>")
        if path == "/sitemap.xml" and self.index:
            maps = (f"<loc>{ORIGIN}/map{n}.xml</loc>{self.lastmod(f'/map{n}.xml')}" for n in range(self.count // 20))
            return Reply(f"<sitemapindex>{''.join(f'<sitemap>{one}</sitemap>' for one in maps)}</sitemapindex>")
        if path.startswith("/map"):
            named = stories[20 * number : 20 * number + 20] + extra
            return Reply(f"<urlset>{''.join(f'<url><loc>{ORIGIN}{one}</loc></url>' for one in named)}</urlset>")
        return Reply("", 404)

    def lastmod(self, path):
        today = time.strftime("%Y-%m-%d", time.gmtime())
        stamps = {
            "dated": f"{today}T00:00:{len(self.extra.get(path, [])):02}Z",
            "now": f"{today}T00:00:00.{time.monotonic_ns()}Z",
        }
        return f"<lastmod>{stamps[self.index]}</lastmod>" if self.index in stamps else ""


def crawl(collection, paper, thrifty=True, new=True):
    """The real frontier, reader and recorder, without a network. Returns the paths that were asked for."""
    seed = SimpleNamespace(address=parse_address(ORIGIN + "/"))
    scope, asked = Scope([seed.address]), []
    options = CrawlOptions(collection.data, [ORIGIN], new=new, thrifty=thrifty)

    def visit(lease):
        asked.append(path := lease.url.removeprefix(ORIGIN))
        reply = paper(path)
        made = Visit(scope.target(lease.url), lease, Fetch(reply.status), kind=Kind(lease.kind))
        response = Response(lease.url, reply.status, body=reply.body.encode())
        ReplyReader(scope, lambda site: True).read(made, lease, response, [])
        if not made.status and path.startswith("/story"):
            made.article = Article(title="", text=" ".join(paragraphs(int(path[8:-1]), 1)))
        elif not made.status:
            made.kind = Kind.LISTING
            made.decide(Status.NO_CONTENT, "no text")
        return made

    with collection.open() as database, database.write() as connection:
        run = runs.begin(connection)
        prepare_frontier(connection, run, [seed], scope, options)
        feeder, recorder = Feeder(run, 24, None, None), Recorder(None, run, thrifty=thrifty)
        feeder.offer(scope.sites)
        while not feeder.idle:
            feeder.took(leases := feeder.lease(connection, feeder.wanted(lambda site: False)))
            feeder.offer(recorder.record(connection, [visit(lease) for lease in leases]).sites_with_work)
            for lease in leases:
                feeder.settle(lease, tried=True)
        runs.end(connection, run, Ending.FINISHED)
    return asked


def rounds_until(collection, paper, path, most):
    return next((n for n in range(1, most + 1) if path in crawl(collection, paper)), None)


def ask(collection, question):
    with collection.open() as database, database.write() as connection:
        return question(connection)


SHAPES = {
    "pages": {},
    "tags": {"tags": True},
    "feed": {"feed": True},
    "restless": {"restless": True},
    "undated index": {"index": "undated"},
    "dated index": {"index": "dated"},
    "index dated now": {"index": "now"},
    "everything": {"tags": True, "feed": True, "index": "dated", "restless": True},
}


@pytest.mark.parametrize("shape", ["everything", "index dated now"])
def test_an_idle_round_asks_for_a_few_addresses(collection, shape):
    paper = Paper(200, **SHAPES[shape])
    assert len(crawl(collection, paper)) > 220
    assert max(len(crawl(collection, paper)) for _ in range(6)) <= 9


@on_both_databases
def test_what_only_one_listing_names_comes_in_turn_and_that_listing_is_then_asked_each_round(collection):
    paper = Paper(60, tags=True, index="undated")
    crawl(collection, paper, thrifty=False, new=False)
    places = ["/section/c5x", "/tag/t11x", "/page/5", "/map1.xml"]
    paper.extra = {place: [f"/story/s{900 + n}x"] for n, place in enumerate(places)}
    asked = [crawl(collection, paper) for _ in range(12)]
    for place, [story] in paper.extra.items():
        [found] = [n for n, paths in enumerate(asked) if story in paths]
        assert all(place in paths for paths in asked[found : found + 5])
    assert min(map(len, [crawl(collection, paper) for _ in range(5)])) == 6


def test_a_sitemap_that_its_index_dates_anew_is_read_at_once(collection):
    paper = Paper(100, index="dated")
    crawl(collection, paper)
    paper.extra["/map2.xml"] = ["/story/s900x"]
    assert rounds_until(collection, paper, "/story/s900x", 1)


def test_a_dead_site_costs_little_and_its_stories_come_when_it_is_back(collection):
    paper = Paper(60, tags=True)
    crawl(collection, paper)
    paper.failing, paper.count = {"all"}, 95
    assert [crawl(collection, paper) for _ in range(8)][-3:] == [["/"]] * 3
    assert ask(collection, explaining.site_figures)[0]["warning"] == "failing"
    paper.failing = set()
    assert {f"/story/s{n}x" for n in range(60, 95)} <= set(crawl(collection, paper))
    assert ask(collection, explaining.site_figures)[0]["warning"] is None


@on_both_databases
def test_a_failing_page_waits_ever_longer_and_is_never_abandoned(collection):
    paper, story = Paper(5), "/story/s1x"
    paper.failing = {story}

    def let_pass(seconds):
        tried = f"fetched_at = '{freshness.moment(time.time() - seconds)}', retry_at = retry_at - {seconds}"
        ask(collection, lambda c: c.exec_driver_sql(f"UPDATE urls SET {tried} WHERE status = 'failed'"))

    assert all(story in crawl(collection, paper) for _ in range(3))
    for waited, wait in [(HOUR, 2 * HOUR), (3 * HOUR, 6 * HOUR), (30 * DAY, 7 * DAY)]:
        let_pass(waited)
        assert story in crawl(collection, paper) and story not in crawl(collection, paper)
        [(at,)] = collection.rows("SELECT retry_at FROM urls WHERE status = 'failed'")
        assert at - time.time() == pytest.approx(wait, abs=30)
    said = ask(collection, lambda connection: explaining.explain(connection, ORIGIN + story))["next_try"]
    assert said == ask(collection, explaining.site_figures)[0]["next_retry"] == freshness.moment(at)
    paper.failing = set()
    let_pass(7 * DAY)
    assert crawl(collection, paper, thrifty=False, new=False) == [story]
    assert ask(collection, explaining.site_figures)[0]["to_retry"] == 0


def test_a_quiet_site_is_asked_less_often_within_a_bound_and_warned_of_against_its_habit(collection):
    def rounds_between(connection, quiet, every):
        sites.change(connection, SITE, news_at=DAY, asked_at=DAY + quiet)
        return next(n for n in range(1, 99) if freshness.due_sites(connection, [SITE], every, DAY + quiet + n * every))

    def warning_after(connection, name, lull, silence):
        for n in range(1, 8):
            sites.change(connection, name, asked_at=n * lull)
            freshness.note_news(connection, name, n * lull + 1, on_topic=False)
        sites.change(connection, name, asked_at=7 * lull + silence)
        return freshness.warning(sites.named(connection, [name])[name])

    with collection.open() as database, database.write() as connection:
        assert freshness.due_sites(connection, [SITE], 900, 0) == [SITE]
        assert [rounds_between(connection, quiet, 900) for quiet in (0, HOUR, 4 * HOUR, 99 * DAY)] == [1, 1, 2, 4]
        assert rounds_between(connection, 99 * DAY, DAY) == 1
        assert warning_after(connection, "hourly", HOUR, 2 * DAY) == "silent"
        assert warning_after(connection, "weekly", 7 * DAY, 14 * DAY) is None


def test_the_commands_ask_conditionally_and_report_the_news(collection):
    def front(request):
        tag = f'"{len(stories)}"'
        is_same = request.headers["If-None-Match"] == tag
        return Reply("", 304) if is_same else Reply(listing([*stories, "/broken"]), headers={"ETag": tag})

    stories = ["/1"]
    site = Site({"/": front, "/1": article(1), "/2": article(2), "/broken": Reply("", 403)})
    try:
        collection.crawl(site, "--new", "--thrifty")
        stories.append("/2")
        site.log.clear()
        collection.crawl(site, "--new", "--thrifty")
    finally:
        site.close()
    assert set(site.asked()) - {"/broken"} == {"/robots.txt", "/", "/sitemap.xml", "/2"}
    assert [one.headers.get("If-None-Match") for one in site.log if one.path == "/"] == ['"1"']
    said = " ".join(collection.run("status").out.split())
    assert "last new" in said and "1 failed page will be tried again" in said
    assert "add --new" in collection.crawl(site, "--thrifty", expect=2).err
