"""Outages, gates and blocks, which pass, and must lose nothing when they have."""

from tests.support.site import Reply, article, listing, redirect

PATHS = [f"/a/{n}" for n in range(6)]


def articles():
    return {path: article(n) for n, path in enumerate(PATHS)}


def test_an_outage_takes_no_article_until_it_has_lasted(collection, serve):
    site = serve({"/": listing(PATHS), "/down": Reply("", 503), **articles()})
    collection.crawl(site)
    before = {path: page["text"] for path, page in collection.pages(site, "kept").items()}
    site.routes |= {"/a/0": redirect("/down"), "/a/1": Reply(""), "/a/2": article(9, text=["We will be back soon."])}
    for _ in range(2):
        collection.crawl(site, "--refresh")
        assert {path: page["text"] for path, page in collection.pages(site, "kept").items()} == before
    site.routes["/down"] = article(7)
    collection.crawl(site, "--refresh")
    assert [collection.pages(site)[path]["status"] for path in PATHS[:2]] == ["redirected", "no-content"]


def test_pages_behind_one_cookie_gate_are_all_kept_in_any_run(collection, serve):
    sent_away = []

    def page(request):
        if "ok=1" in request.headers.get("Cookie", ""):
            return articles()[request.path]
        sent_away.append(request.path)
        return redirect("/gate")

    def gate(_):
        return redirect(sent_away[-1], **{"Set-Cookie": "ok=1"})

    site = serve({"/": listing(PATHS[:3]), "/gate": gate} | dict.fromkeys(PATHS, page))
    collection.crawl(site)
    assert set(collection.pages(site, "kept")) == set(PATHS[:3])
    site.routes["/"] = listing(PATHS)
    collection.crawl(site, "--new")
    assert set(collection.pages(site, "kept")) == set(PATHS)


def test_the_daily_run_picks_up_what_was_blocked_diverted_or_missing(collection, serve):
    routes = {"/": listing([*PATHS, "/blog"]), "/wait": listing([]), "/blog": redirect("/may"), "/may": listing(["/"])}
    site = serve(routes | dict.fromkeys(PATHS[:4], redirect("/wait")) | {"/a/4": Reply("", 403)})
    collection.crawl(site)
    site.routes |= articles() | {"/blog": redirect("/june"), "/june": listing(["/b"]), "/b": article(8)}
    site.routes["/sitemap.xml"] = (
        f"<b>Warning</b><?xml version='1.0'?><urlset><url><loc>{site.url}/a/5</loc></url></urlset>"
    )
    collection.crawl(site, "--new")
    assert set(collection.pages(site, "kept")) == {*PATHS, "/b"}


def test_a_bounded_daily_run_reads_the_news_first_and_skips_old_sitemaps(collection, serve):
    def index(day):
        entry = "<sitemap><loc>{}</loc><lastmod>{}</lastmod></sitemap>".format
        return f"<sitemapindex>{entry('/old.xml', '2010-01-01')}{entry('/now.xml', day)}</sitemapindex>"

    tags = {f"/{name}": listing(["/"]) for name in "abcdefghijkl"}
    routes = {"/": listing([*tags, "/news/"]), "/news/": listing(PATHS[:1]), "/sitemap.xml": index("2010-01-01")}
    site = serve(routes | tags | articles() | dict.fromkeys(["/old.xml", "/now.xml"], "<urlset></urlset>"))
    collection.crawl(site)
    site.routes |= {"/news/": listing(PATHS[:2]), "/sitemap.xml": index("2999-01-01")}
    collection.crawl(site, "--new", "--max-pages", 4)
    assert "/a/1" in collection.pages(site, "kept")
    assert len(site.asked("/old.xml")) == 1 < len(site.asked("/now.xml"))


def test_a_pattern_behind_an_unknown_bot_check_comes_back_with_a_refresh(collection, serve):
    paths = [f"/a/{n}" for n in range(70)]
    site = serve(
        {"/": listing(paths)} | dict.fromkeys(paths, article(0, text=["Un instant, nous examinons votre navigateur."]))
    )
    assert "as a trap" in collection.crawl(site).err
    site.routes |= {path: article(n) for n, path in enumerate(paths)}
    collection.crawl(site, "--refresh")
    assert set(collection.pages(site, "kept")) == set(paths)


def test_an_archive_of_files_long_headers_and_a_refresh_header_are_read_through(collection, serve):
    archive = {f"/list/{n}": listing([f"/files/{n}.zip", f"/list/{n + 1}"]) for n in range(40)}
    moved = Reply("", headers={"Refresh": "0; url=/end"})
    end = Reply(article(1), headers={"Content-Security-Policy": "img-src " + "a.test " * 4000})
    site = serve({"/": listing(["/list/0"]), **archive, "/list/40": moved, "/end": end})
    collection.crawl(site)
    assert list(collection.pages(site, "kept")) == ["/end"]
