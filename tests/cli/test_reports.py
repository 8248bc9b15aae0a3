"""status, why and inspect."""

import json
import subprocess
import sys

from smartspider import Collection
from smartspider.cli.reports import _print_sites
from smartspider.visits.outcomes import Status
from tests.support.site import article, listing, paragraphs, redirect

TOPIC = "name: bees\nconcepts: [honey, hive]\n"
BEES = article(1, title="Honey", text=["The hive was full of honey.", *paragraphs(1)])


def test_status_and_why_explain_a_crawl(collection, serve):
    pages = {"/": listing(["/bees", "/other", "/dead"]), "/bees": BEES, "/other": article(2)}
    site = serve(pages)
    collection.crawl(site, "--topic", collection.write("t.yaml", TOPIC), "--no-sitemaps")

    [figures] = json.loads(collection.run("status", "--json").out)["sites"]
    assert {status: count for status, count in figures["counts"].items() if count} == dict.fromkeys(
        ["kept", "off-topic", "no-content", "failed"], 1
    )
    assert figures["harvest_rate"] == 0.3333
    assert figures["bytes"] == sum(map(len, pages.values())) + len("No such page")
    assert figures["mean_fetch_seconds"] > 0 and figures["pages_per_second"] > 0
    assert "33%" in collection.run("status").out

    why = json.loads(collection.run("why", f"127.0.0.1:{site.port}/bees?utm_source=mail", "--json").out)
    assert (why["status"], why["depth"], why["linked_from"]) == ("kept", 1, [site.url + "/"])
    assert set(why["terms"]) == {"honey", "hive"}
    assert "404" in collection.run("why", site.url + "/dead").out
    assert "not in the collection" in collection.run("why", site.url + "/never", expect=1).err


def test_inspect_gives_a_line_for_each_argument_and_stores_nothing(collection, serve):
    elsewhere = serve({"/": BEES})
    site = serve({"/old": redirect("/new"), "/new": article(2), "/away": redirect(elsewhere.url)})
    sources = [collection.write("bees.html", BEES), "absent.html", site.url + "/old", site.url + "/away"]
    done = collection.run("inspect", "--json", "--topic", collection.write("t.yaml", TOPIC), *sources, expect=1)

    saved, absent, fetched, away = done.json_lines()
    assert [line["source"] for line in done.json_lines()] == list(map(str, sources))
    assert (saved["title"], saved["language"], saved["on_topic"]) == ("Honey", "en", True)
    assert "marker2" in fetched["text"] and fetched["score"] == 0
    assert absent["text"] is None and "absent.html" in absent["error"]
    assert "another site" in away["error"] and not elsewhere.log
    assert not collection.data.exists()


def test_status_and_the_list_of_topics_load_no_slow_library(tmp_path):
    Collection(tmp_path).add([{"url": "https://a.test/1", "title": "Bees", "text": "Bees make honey."}])
    script = """import sys; from smartspider.cli import main
assert main(["status", "--data", sys.argv[1]]) == main(["topic", "list"]) == 0
assert not {"numpy", "chardet", "psutil", "scrapy"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_the_status_table_fits_80_columns_and_loses_no_figure(capsys):
    names = ["a.test", "a-rather-long-name.example.com", "very-" * 20 + "long.test"]
    figures = {"harvest_rate": 0.5, "mean_fetch_seconds": 0.25, "pages_per_second": 12.5, "bytes": 9 * 10**12}
    times = ("last_new", "last_kept", "last_asked", "next_retry")
    figures |= dict.fromkeys(times, "2024-05-06T07:08:09+00:00") | {"warning": "silent", "to_retry": 2}
    counts = [{status: 10**6 + 100 * n + place for place, status in enumerate(Status)} for n in range(3)]
    sites = [{"site": name, "counts": its, **figures} for name, its in zip(names, counts, strict=True)]
    report = {"topic": None, "articles": 3, "duplicates": "overlap", "sites": sites, "traps": [], "vectors": None}
    _print_sites(report | {"topics": [], "watcher": None, "marks": {"relevant": 1, "irrelevant": 2}})
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 80
    assert all(name in out.replace("\n", "") for name in [*names, *Status])
    assert all(out.split().count(f"{count:,}") == 1 for its in counts for count in its.values())
    assert [out.split().count(shown) for shown in ("50%", "0.250", "12.5", "9,000,000,000,000")] == [3] * 4
    assert "a.test has gone silent: nothing new since 2024-05-06 07:08 UTC" in out
