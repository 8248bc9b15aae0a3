import pytest

from tests.support.frontier import rows
from tests.support.site import article, listing, paragraphs, redirect

SENTENCES = {
    "birds": "The heron left its nest, and a falcon with grey plumage followed the heron to another nest.",
    "boats": "The yacht lost its sail, and a canoe with no anchor followed the yacht under a borrowed sail.",
}
TERMS = {"birds": "heron, nest, falcon, plumage", "boats": "yacht, sail, canoe, anchor"}
ONE_BY_ONE = "--concurrency", 1, "--duplicates", "off"


@pytest.fixture
def topic(collection):
    def flags(name="birds"):
        return "--topic", collection.write(f"{name}.yaml", f"name: {name}\nlanguage: en\nconcepts: [{TERMS[name]}]\n")

    return flags


@pytest.fixture
def best_first(topic):
    return lambda name="birds": (*topic(name), "--order", "best-first", *ONE_BY_ONE)


def page(number, links=(), about=None):
    return article(number, links, text=[f"{SENTENCES.get(about, '')} {text}".strip() for text in paragraphs(number)])


def tree(first, about, size=15):
    """Pages whose addresses and anchors give nothing away."""
    below = {n: [f"/{first + child}" for child in (2 * n + 1, 2 * n + 2) if child < size] for n in range(size)}
    return {f"/{first + n}": page(first + n, links, about) for n, links in below.items()}


def three_trees():
    return {"/": listing(["/100", "/200", "/300"])} | tree(100, None) | tree(200, "boats") | tree(300, "birds")


def read(site):
    return [path for path in site.asked() if path in site.routes and path != "/"]


def test_the_budget_goes_to_the_topic_and_a_later_run_fetches_the_rest_once(collection, serve, best_first):
    site = serve(three_trees())
    done = collection.crawl(site, *best_first(), "--max-pages", 19)
    assert set(tree(300, "birds")) <= set(read(site)) and "best-first" not in done.err
    collection.crawl(site, *best_first())
    assert sorted(read(site)) == sorted(set(site.routes) - {"/"})


@pytest.mark.parametrize("earlier", ["no topic", "breadth-first", "another topic"])
def test_it_takes_over_a_frontier(collection, serve, topic, best_first, earlier):
    site = serve(three_trees())
    flags = {"no topic": ONE_BY_ONE, "breadth-first": (*topic(), *ONE_BY_ONE), "another topic": best_first("boats")}
    collection.crawl(site, *flags[earlier], "--max-pages", 10)
    site.log.clear()
    collection.crawl(site, *best_first(), "--max-pages", 21 if earlier == "another topic" else 6)
    assert sum(path.startswith("/3") for path in read(site)) >= (12 if earlier == "another topic" else 6)


def test_it_passes_through_listings_redirects_and_off_topic_pages(collection, serve, best_first):
    routes = {"/": listing(["/100", "/1"]), "/1": page(1, ["/2"], "birds"), "/2": redirect("/3"), "/3": listing(["/4"])}
    site = serve(routes | {"/4": page(4, ["/300"])} | tree(100, None, 63) | tree(300, "birds"))
    collection.crawl(site, *best_first(), "--max-pages", 28)
    assert set(tree(300, "birds")) <= set(read(site))


def test_sitemap_entries_are_ranked_by_their_words_and_by_what_their_folder_yields(collection, serve, best_first):
    routes = {f"/a/{n}": page(n) for n in range(30)} | {f"/b/{n}": page(50 + n, about="birds") for n in range(10)}
    site = serve(routes | {"/b/grey-herons": page(99, about="birds")})
    entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in site.routes)
    sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    site.routes |= {"/": listing([]), "/sitemap.xml": sitemap}
    collection.crawl(site, *best_first(), "--max-pages", 15)
    pages = [path for path in read(site) if path != "/sitemap.xml"]
    assert pages[0] == "/b/grey-herons" and sum(path.startswith("/b/") for path in pages) == 11


def test_sites_compete_for_the_budget_and_none_is_left_out(collection, serve, best_first):
    others = [serve(tree(100, None)), serve(tree(200, "boats")), serve(tree(300, "birds"))]
    site = serve({"/": listing([other.url + next(iter(other.routes)) for other in others])})
    collection.crawl(site, *best_first(), "--follow-external", "--max-pages", 23)
    assert len(read(others[2])) == 15
    collection.crawl(site, *best_first(), "--follow-external")
    assert [len(read(other)) for other in others] == [15, 15, 15]


def test_the_depth_limit_holds_and_can_be_lifted(collection, serve, best_first):
    site = serve(three_trees())
    collection.crawl(site, *best_first(), "--max-depth", 2)
    assert sorted(read(site)) == [f"/{first + n}" for first in (100, 200, 300) for n in range(3)]
    site.log.clear()
    collection.crawl(site, *best_first(), "--max-pages", 12)
    assert all(path.startswith("/3") for path in read(site))


def test_new_pages_are_found_before_the_backlog(collection, serve, best_first):
    site = serve(three_trees())
    collection.crawl(site, *best_first(), "--max-pages", 8)
    site.routes |= {"/": listing(["/100", "/200", "/300", "/heron"]), "/heron": page(7, about="birds")}
    collection.crawl(site, *best_first(), "--new", "--max-pages", 3)
    assert "/heron" in read(site)


def test_it_needs_a_topic(collection, serve):
    site = serve(three_trees())
    done = collection.crawl(site, "--order", "best-first", expect=2)
    assert "needs a topic" in done.err and "--topic" in done.err and not site.log


def test_breadth_first_keeps_no_evidence_and_suggests_best_first_after_a_poor_harvest(collection, serve, topic):
    assert "--order best-first" in collection.crawl(serve(three_trees()), *topic(), "--max-pages", 10).err
    rich = serve({"/": listing(["/300"])} | tree(300, "birds"))
    assert "best-first" not in collection.crawl(rich, "--max-pages", 10).err
    assert rows(collection.data, "SELECT (SELECT count(*) FROM link_evidence), max(priority) FROM urls") == [(0, 0)]


def test_a_topic_with_stronger_links_does_not_starve_another(collection, serve):
    birds = [f"/heron-nest-{n}" for n in range(40)]
    routes = {path: page(500 + n, birds, "birds") for n, path in enumerate(birds)} | tree(200, "boats", 31)
    site = serve(routes | tree(100, None, 31) | {"/": listing(["/100", birds[0]])})
    for name, terms in (TERMS | {"absent": "glacier, moraine"}).items():
        collection.run("topic add", name, "--keywords", terms)
    collection.crawl(site, site.url + "/200", "--order", "best-first", *ONE_BY_ONE, "--max-pages", 36)
    found = [sum(path.startswith(start) for path in read(site)) for start in ("/heron", "/2")]
    assert min(found) >= 10 and sum(found) >= 32
