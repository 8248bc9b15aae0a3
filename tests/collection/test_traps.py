from datetime import date, timedelta

import pytest

from smartspider.base.article import Article
from smartspider.crawl.fetch.probes import PROBE_PATH
from smartspider.pages.empty import says_it_is_missing
from tests.support.command import on_both_databases
from tests.support.frontier import walk
from tests.support.site import Reply, article, listing, paragraphs, redirect

ARTICLES = [f"/story/{number}" for number in range(20)]


def text(number):
    return "\n".join(paragraphs(number, 1))


def growing_path(path):
    return "You are browsing the folder " + path, [path + "/a", path + "/b"]


def growing_query(path):
    return text("same"), [path + ("&" if "?" in path else "?") + f"step{len(path)}=1"]


def filters(path):
    chosen = dict(pair.split("=") for pair in path.partition("?")[2].split("&") if pair)
    choices = (chosen | {name: value} for name in ("colour", "size", "brand", "price", "sort") for value in "1234")
    queries = ["&".join(f"{name}={value}" for name, value in sorted(choice.items())) for choice in choices]
    return "", [f"/trap?{query}" for query in queries] + ARTICLES[len(path) % 10 :][:5]


def calendar(path):
    year, month, day = [*map(int, path.split("/")[2:] or (2020, 6)), 0][:3]
    first = date(year, month, 1)
    months = [f"/trap/{d.year}/{d.month}" for d in (first - timedelta(1), first + timedelta(31))]
    if day:
        return f"There are no events on {first.replace(day=day):%A %d %B %Y}. Choose another day.", months
    return f"Events in {first:%B %Y}", months + [f"/trap/{year}/{month}/{n}" for n in range(1, 29)]


def calendar_by_query(path):
    day = date.fromisoformat(path.partition("=")[2] or "2020-06-01")
    return f"Nothing is planned for {day:%A %d %B %Y}.", [f"/trap?day={day + timedelta(n)}" for n in (-1, 1)]


def beside_articles(trap):
    def page(path):
        if path == "/":
            return "", ["/trap", ARTICLES[0]]
        return (text(path), ARTICLES[int(path[7:]) + 1 :][:1]) if path in ARTICLES else trap(path)

    return page


@pytest.mark.parametrize("trap", [growing_path, growing_query, filters, calendar, calendar_by_query])
def test_a_trap_is_set_aside_and_costs_no_article(collection, trap):
    read = walk(collection, beside_articles(trap), most=250)
    assert set(ARTICLES) <= set(read)
    reasons = collection.rows("SELECT reason FROM urls WHERE cause = 'trap'")
    assert reasons and all("site.test/trap" in reason for (reason,) in reasons)


@on_both_databases
def test_daily_runs_do_not_sink_deeper_into_a_calendar(collection):
    page = beside_articles(lambda path: ("", calendar_by_query(path)[1]))
    walk(collection, page)
    costs = [len(walk(collection, page, new=True)) for _ in range(4)]
    assert costs[-1] <= costs[0] + 2


def archive(path, pages=80):
    number = int(path.rpartition("/")[2])
    return "", [f"/story/{3 * number + n}" for n in range(3)] + [f"/page/{number + 1}"] * (number + 1 < pages)


def contents(path):
    return "", [f"{path}/{n}" for n in range(3)] if path.count("/") < 6 else [f"/story/{path.replace('/', '')}"]


def wiki(path):
    number = int(path.rpartition("_")[2])
    # Runs of empty pages lie between the real ones.
    return text(number) if number % 60 < 35 else "", [
        f"/wiki/Page_{n}" for n in range(4 * number, 4 * number + 5) if n < 500
    ]


def stories(count):
    return [f"/story/{number}" for number in range(count)]


@pytest.mark.parametrize(
    ("front", "section", "articles"),
    [
        (["/page/0"], archive, 240),
        (["/page/0", "/sitemap"], archive, 240),
        (["/page/0", *stories(150)], archive, 240),
        (["/book"], contents, 243),
        (["/wiki/Page_0"], wiki, 300),
    ],
    ids=["archive", "archive in a sitemap", "archive whose first pages are known", "nested contents", "wiki"],
)
def test_large_is_not_a_trap(collection, front, section, articles):
    def page(path):
        if path.startswith("/story/"):
            return text(path), []
        return ("", {"/": front, "/sitemap": stories(240)}[path]) if path in ("/", "/sitemap") else section(path)

    walk(collection, page)
    assert not collection.rows("SELECT url FROM urls WHERE cause = 'trap'")
    assert collection.rows("SELECT count(*) FROM urls WHERE status = 'kept'") == [(articles,)]


def test_traps_are_reported_and_can_be_followed(collection, serve):
    site = serve(
        {"/": listing(["/day/0"])}, lambda r: r.path[:5] == "/day/" and listing([f"/day/{int(r.path[5:]) + 1}"])
    )
    assert f"like {site.url}/day/* as a trap" in collection.crawl(site).err
    assert f"{site.url}/day/*" in collection.run("status").out
    site.log.clear()
    collection.crawl(site, "--follow-traps", "--max-pages", 25)
    assert len(site.asked("/day/")) == 25


def test_missing_pages_that_answer_200(collection, serve):
    def wordless(request):
        return article(0, ["/bait"], title="Our town", text=[f"You asked for {request.path}.", *paragraphs(99)])

    routes = {"/": listing(["/real", "/lost/1", "/lost/2"]), "/real": article(1)}
    telltale = article(0, ["/bait"], title="Halaman tidak ditemukan", text=paragraphs(98, 1))
    sites = [
        serve(routes, wordless),
        serve(routes | {PROBE_PATH: redirect(PROBE_PATH + "/")}, wordless),
        serve(routes | {"/lost/1": telltale, "/lost/2": telltale}),
    ]
    collection.run("crawl", *(site.url for site in sites), "--delay", 0, "--duplicates", "off")
    for site in sites:
        pages = collection.pages(site)
        assert [pages[path]["status"] for path in ("/real", "/lost/1", "/lost/2")] == ["kept", "failed", "failed"]
        assert not site.asked("/bait")


def test_a_probe_that_meets_a_server_error_is_repeated_on_the_next_run(collection, serve):
    site = serve({"/": listing(["/a", "/b"]), "/a": article(1), "/b": article(2), PROBE_PATH: Reply("", 500)})
    collection.crawl(site, "--max-pages", 2)
    collection.crawl(site)
    assert len(site.asked(PROBE_PATH)) == 2


@pytest.mark.parametrize(
    ("title", "missing"),
    [
        ("404 Not Found", True),
        ("Oops! That page can’t be found.", True),
        ("Page not found | Town News", True),
        ("Town News - Page not found", True),
        ("Maaf, halaman yang Anda cari tidak ada", True),
        ("How to mend 404 Not Found", False),
        ("Korban tidak ditemukan", False),
        ("Tidak Ada", False),
    ],
)
def test_telltale_titles(title, missing):
    assert says_it_is_missing(Article(title=title, text="A short text.")) == missing
