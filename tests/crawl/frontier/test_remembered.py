import sqlite3
from contextlib import closing

import pytest

from smartspider import Collection, UserError
from smartspider.store.migrations.earlier_seeds import earlier_seeds
from smartspider.urls import parse_address
from smartspider.visits.scope import Reach, Scope
from tests.released.stored import unpack
from tests.support.command import on_both_databases
from tests.support.site import article, listing, redirect


def api(collection):
    return Collection(collection.data, collection.database)


def numbered(request):
    last = request.path.rpartition("/")[2]
    return article(int(last), [f"/deep/{int(last) + 100}"] * (int(last) < 100)) if last.isdigit() else None


@on_both_databases
def test_each_site_keeps_its_own_scope_and_pace_until_it_is_dropped(collection, serve):
    outside = serve({}, numbered)
    slow = serve({"/": listing([])}, numbered)
    roaming = serve({"/": listing([])}, numbered)
    collection.run("crawl", slow.url, "--delay", 0.2, "--exclude", "/b/", "--max-depth", 1, "--no-sitemaps")
    collection.crawl(roaming, "--follow-external", "--allow-host", "127.0.0.1")
    slow.routes["/"] = listing(["/a/1", "/a/2", "/b/3", outside.url + "/104"])
    roaming.routes["/"] = listing(["/b/5", outside.url + "/106"])
    slow.log.clear()
    collection.run("crawl", "--new", "--workers", 1 if collection.database else 2)
    assert sorted(slow.asked(("/a/", "/b/", "/deep/"))) == ["/a/1", "/a/2"]
    assert "/sitemap.xml" not in slow.asked() and "/sitemap.xml" in roaming.asked()
    assert slow.log[-1].at - slow.log[0].at > 0.15 * (len(slow.log) - 1)
    assert {"/b/5", "/deep/105"} <= set(roaming.asked()) and outside.asked("/10") == ["/106"]

    api(collection).drop_sites(roaming.url.removeprefix("http://"))
    roaming.log.clear()
    collection.run("crawl", "--new", "--max-depth", 2, "--delay", 0)
    assert sorted(slow.asked("/deep")) == ["/deep/101", "/deep/102"] and not roaming.log
    assert api(collection).why(roaming.url + "/b/5")["status"] == "kept"
    assert collection.run("sites").out == f"{slow.url}/  --exclude /b/ --max-depth 1 --no-sitemaps --delay 0.2\n"
    with pytest.raises(UserError, match="not a remembered site"):
        api(collection).drop_sites(roaming.url)
    api(collection).forget(slow.url.removeprefix("http://"))
    assert "remembers none" in collection.run("crawl", expect=2).err


def test_a_secret_is_not_stored_and_goes_only_to_the_site_that_had_it(collection, serve):
    private, public = serve({"/": article(1)}), serve({"/": article(2)})
    collection.crawl(private, "--header", "x-token: hunter2")
    collection.crawl(public)
    assert not any(b"hunter2" in file.read_bytes() for file in collection.data.glob("crawl.sqlite*"))
    assert f"{private.port} was given --header X-Token" in collection.run("crawl", "--new").err
    private.log.clear()
    assert "not stored" not in collection.run("crawl", "--new", "--header", "X-Token: hunter2").err
    assert {one.headers["X-Token"] for one in private.log} == {"hunter2"}
    assert not any("X-Token" in one.headers for one in public.log)
    assert "name the seeds" in collection.run("crawl", "--header", "Cookie: a=b", expect=2).err


def test_a_seed_that_never_answers_is_shown_and_in_the_end_dropped(collection, serve):
    alive, dead = serve({"/": article(1)}), serve()
    dead.close()
    collection.run("crawl", alive.url, dead.url, "--delay", 0)
    assert {one["seed"]: one["never_answered"] for one in api(collection).sites()} == {
        alive.url + "/": False,
        dead.url + "/": True,
    }
    with closing(sqlite3.connect(collection.data / "crawl.sqlite", isolation_level=None)) as connection:
        connection.execute("UPDATE seeds SET added = added - 8 * 86400")
    assert f"{dead.url}/ has never answered" in collection.run("crawl", "--new").err
    assert [one["seed"] for one in api(collection).sites()] == [alive.url + "/"]


@pytest.mark.parametrize(
    ("url", "is_admitted"),
    [("a.test/x/1", True), ("a.test/y/1", True), ("a.test/z/1", False), ("blog.a.test/z/1", True)],
)
def test_seeds_that_share_a_site_admit_what_any_of_them_does(url, is_admitted):
    seeds = [parse_address(f"https://{seed}") for seed in ("a.test/x/", "a.test/y/", "blog.a.test/")]
    scope = Scope(seeds, reaches=[Reach(("/x/",)), Reach(("/y/",)), Reach()])
    assert (scope.target(f"https://{url}").cause is None) == is_admitted


def test_a_released_collection_gains_its_seed(tmp_path):
    [seed] = Collection(unpack(tmp_path).data).sites()
    assert seed["seed"] == f"http://{seed['site']}/" and "follow_external" not in seed["options"]


@on_both_databases
def test_the_scope_of_an_earlier_crawl_is_read_from_what_it_left(collection, serve):
    paths = ["/news/sport/1", "/news/sport/draft/2", "/news/arts/3"]
    site = serve({"/": redirect("/home"), "/home": listing(paths)}, numbered)
    collection.crawl(site, "--include", "sport", "--include", "deep", "--exclude", "draft", "--max-depth", 1)
    with collection.open() as database, database.write() as connection:
        [seed] = earlier_seeds(connection)
        connection.exec_driver_sql("UPDATE seeds SET options = '{}'".format(seed["options"]))
    assert seed["url"] == site.url + "/" and '"max_depth": 1' in seed["options"]
    site.routes["/home"] = listing([*paths, "/news/sport/4", "/news/arts/5"])
    collection.run("crawl", "--new", "--delay", 0)
    assert site.asked("/news") + site.asked("/deep") == ["/news/sport/1", "/news/sport/4"]
