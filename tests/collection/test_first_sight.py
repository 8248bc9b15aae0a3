from datetime import timedelta

import pytest

from smartspider import Collection, UserError
from tests.support.site import article, listing, paragraphs, redirect

OLD = "2020-02-03T04:05:06+00:00"


def record(name, number, **more):
    return {"url": f"https://{name}.test/", "title": "Report", "text": "\n\n".join(paragraphs(number))} | more


def seen(news, **options):
    return {one["url"][8:-6]: one["first_seen"] for one in news.articles(**options)}


@pytest.mark.parametrize("collection", ["sqlite", "postgresql"], indirect=True)
def test_nothing_makes_an_article_new_again(collection):
    news = Collection(collection.data, collection.database)
    news.add([record(name, n, first_seen="2020-02-03T11:05:06+07:00") for n, name in enumerate("abcd")])
    fuller = record("fuller", 1)
    fuller["text"] += " A last remark was added."
    news.add([record("a", 10, first_seen="2023-01-01"), fuller, record("heir", 2), record("d", 3, title="", text="")])
    news.forget("https://c.test/")
    news.add([record("d", 3), record("new", 4)])
    found = seen(news)
    assert found.pop("new") > "2025" and found == dict.fromkeys(["a", "fuller", "heir", "d"], OLD)
    assert seen(news, all=True)["c"] is None

    news.index()
    first_urls = {hit.url[8:-6]: hit.first_url for hit in news.search(since=OLD).hits if hit.first_url}
    assert first_urls == {"fuller": "https://b.test/", "heir": "https://c.test/"}
    for since, names in {"1h": {"new"}, timedelta(hours=1): {"new"}, OLD: {*found, "new"}, "2999-01-01": set()}.items():
        news.export(path := collection.folder / "new.jsonl", since=since)
        assert set(seen(news, since=since)) == {hit.url[8:-6] for hit in news.search(since=since).hits} == names
        assert len(path.read_text().splitlines()) == len(names)
    with pytest.raises(UserError, match="24h"):
        news.articles(since="yesterday")


def test_a_refresh_a_move_and_a_spell_of_absence_keep_it(collection, serve):
    site = serve({"/": listing(["/a", "/b", "/c"]), "/a": article(1), "/b": article(2), "/c": article(3)})
    collection.crawl(site)
    with collection.open() as database, database.write() as connection:
        connection.exec_driver_sql(f"UPDATE urls SET first_seen = '{OLD}' WHERE first_seen IS NOT NULL")
    site.routes |= {"/a": article(4), "/b": redirect("/moved", 301), "/moved": article(2)}
    del site.routes["/c"]
    collection.crawl(site, "--refresh")
    assert collection.pages(site)["/c"]["status"] == "gone"
    site.routes |= {"/": listing(["/a", "/b", "/c", "/new"]), "/c": article(3), "/new": article(5)}
    collection.crawl(site, "--refresh")
    found = {path: page["first_seen"] for path, page in collection.pages(site, "kept").items()}
    assert found.pop("/new") > "2025" and found == dict.fromkeys(["/a", "/moved", "/c"], OLD)
