"""Vacancies through a crawl, an import and an upgrade."""

import pytest
from sqlalchemy import insert, select, text

from indexer.io.postgres import Server
from smartspider import Collection
from smartspider.store import Database
from smartspider.store.migrations import upgrade
from smartspider.store.postgres import PostgreSQL
from smartspider.store.schema import articles, urls
from smartspider.store.sqlite import SQLite
from tests.pages.test_metadata import linked
from tests.support.site import Site, article, listing, paragraphs

TEXT = "\n".join(paragraphs(1))


def vacancy(title, employer="Maju", town="Tangerang"):
    facts = {"title": title, "hiringOrganization": employer, "jobLocation": town, "baseSalary": "Rp 8.000.000"}
    return linked({"@type": "JobPosting", "description": TEXT} | facts)


def test_vacancies_with_one_description_are_no_copies_and_a_refresh_tells_so(collection):
    posts = [("Driver",), ("Senior Driver",), ("Driver", "Jaya"), ("Driver", "Maju", "Tangerang Selatan"), ("Driver",)]
    routes = {
        f"/{n}": f"<title>Portal</title>{vacancy(*post)}<script src=/a.js></script>" for n, post in enumerate(posts)
    }
    routes |= {f"/old{n}": article(2, title="Cook") for n in (1, 2)}
    site = Site({"/": listing(routes), **routes})
    collection.crawl(site)
    assert len(collection.pages(site, "kept")) == 5
    assert len(collection.pages(site, "duplicate")) == 2
    for n, town in ((1, "Bogor"), (2, "Medan")):
        site.routes[f"/old{n}"] = article(2, title="Cook", head=vacancy("Cook", town=town))
    collection.crawl(site, "--refresh")
    site.close()
    assert [(page["type"], page["salary_monthly"]) for page in collection.pages(site, "kept").values()] == [
        ("job", 8_000_000)
    ] * 6


def test_an_import_reads_fields_as_people_write_them(tmp_path):
    rows = [
        {"Gaji": "Rp 6-9 juta", "employmentType": ["FULL_TIME"], "Employer": "Maju", "title": "Driver"},
        {"type": "JobPosting", "organisation": "PT Maju", "title": "Lowongan Driver di Maju"},
        {"type": "job", "title": "Senior Driver", "salary": 24_000, "Currency": "usd", "Salary period": "yearly"},
        {"type": {"kind": "news"}, "salary": "ask 2 people", "employment": "maybe", "text": "Other words."},
    ]
    collection = Collection(tmp_path)
    collection.add({"url": f"https://s{n}.test/", "text": TEXT} | row for n, row in enumerate(rows))
    found = [(one["type"], one["employment"], one["salary_monthly"]) for one in collection.articles()]
    assert found == [("job", "full-time", 9_000_000), ("job", None, 2000), ("article", None, None)]


@pytest.mark.parametrize("on_server", [False, True], ids=["sqlite", "postgresql"])
def test_an_upgrade_gives_types_and_makes_the_next_refresh_fetch_in_full(tmp_path, request, on_server):
    url = request.getfixturevalue("postgres").new_database() if on_server else ""
    backend = PostgreSQL(Server.chosen(url), True) if url else SQLite(tmp_path, True)
    old = [("Jobs are scarce", None), ("Lowongan sopir", "Medan"), ("Driver", "Remote"), ("Jazz festival", "Medan")]
    old += [("Job fair", "Medan"), ("Driver", "Medan")]
    with Database(backend) as database:
        backend.prepare(is_empty=True)
        with database.write() as connection:
            upgrade(connection, "0003")
            common = {"url": "u", "origin": "o", "reason": "", "etag": "e"}
            connection.execute(insert(urls).values(id=99, key="feed", status="no-content", kind="feed", **common))
            for n, (title, place) in enumerate(old):
                connection.execute(insert(urls).values(id=n, key=str(n), status="kept", **common))
                connection.execute(insert(articles).values(url_id=n, change=0, title=title, text="t", place=place))
    with Database.open(tmp_path, url=url) as database, database.read() as connection:
        types = connection.scalars(text("SELECT type FROM index_articles ORDER BY id")).all()
        assert types == ["article", "job", "job", "event", None, None]
        assert connection.scalars(select(urls.c.key).where(urls.c.etag.is_not(None))).all() == ["feed"]
