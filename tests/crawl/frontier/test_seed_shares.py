from contextlib import closing

import pytest

from tests.support.site import Site, article, listing


def section(name, count):
    pages = {f"/{name}/{n}": article(f"{name}{n}") for n in range(count)}
    return {f"/{name}/": listing([*pages, "/long/", "/wide/"]), **pages}


@pytest.fixture
def site():
    with closing(Site(section("long", 80) | section("wide", 80) | section("short", 2))) as served:
        yield served


def test_seeds_on_one_site_share_the_budget_and_go_on_sharing(collection, site):
    seeds = [site.url + path for path in ("/long/", "/wide/", "/short/")]
    for each in (10, 25):
        collection.run("crawl", *seeds, "--delay", 0, "--max-pages", 25 if each == 10 else 30)
        kept = [path.split("/")[1] for path in collection.pages(site, "kept")]
        assert kept.count("short") == 2 and len(kept) == 2 + 2 * each
        assert abs(kept.count("long") - kept.count("wide")) <= 2
