import gzip
import hashlib
import json
from dataclasses import replace

import pytest

from smartspider import Collection, UserError
from smartspider.collection import provenance
from smartspider.topics import Concept, Label, Topic, load_topic
from smartspider.topics.json_form import description
from smartspider.topics.writing import to_yaml
from tests.support.site import article, listing

FLOOD = {"url": "https://a.test/1", "title": "Flood", "text": "The flood covered the town. The flood rose all night."}
TOPIC = Topic(
    "water",
    "en",
    (
        Concept((Label("flood"), Label("banjir", "id"))),
        Concept((Label("levee"),), parent=0, weight=0.3, learned=True),
        Concept((Label("drought"),), excludes=True),
    ),
    (("car", "automobile"),),
)


def opened(collection):
    return Collection(collection.data, collection.database)


def test_a_crawl_is_recorded_without_secrets_and_rounds_share_a_record(collection, serve):
    site = serve({"/": listing(["/1"]), "/1": article(1)})
    seed = site.url + "/?token=hush1&hush2"
    collection.run("crawl", seed, site.url, "--delay", 0, "--exclude", "/no", "--header", "Cookie: id=hush3")
    for _ in range(2):
        collection.run("crawl", "--new", "--thrifty")
    crawl, watch = opened(collection).status()["runs"]
    assert "hush" not in json.dumps([crawl, watch])
    assert (crawl["command"], crawl["ending"], crawl["counts"]["kept"]) == ("crawl", "finished", 1)
    assert (crawl["options"]["header"], crawl["options"]["exclude"]) == (["Cookie"], ["/no"])
    assert (watch["command"], watch["rounds"]) == ("watch", 2)
    assert watch["options"]["seeds"][site.url + "/?token=...&..."] == {"exclude": ["/no"], "delay": 0}


def test_an_address_is_recorded_without_what_may_open_it():
    assert provenance.without_secrets("https://me:hush@a.test/x;s=hush?key=hush#hush") == "https://a.test/x?key=..."


def test_a_manifest_that_no_longer_fits_is_pointed_out(collection, capsys):
    (news := opened(collection)).add([FLOOD])
    for manifest, is_stale in [(False, False), (True, False), (True, False), (False, True)]:
        news.export(collection.folder / "out.jsonl", manifest=manifest)
        assert ("out.jsonl.manifest.json describes an earlier export" in capsys.readouterr().err) == is_stale


def test_a_run_records_the_pages_that_the_reserve_had_no_room_for(collection, monkeypatch):
    monkeypatch.setattr("smartspider.collection.reserving.MOST_TEXTS", 3)
    for start, count in [(0, 3), (3, 2)]:
        pages = [{"url": f"https://a.test/{n}", "text": f"Rice {n}."} for n in range(start, start + count)]
        opened(collection).add(pages, keywords="flood")
    assert [run["counts"].get("beyond_reserve") for run in opened(collection).status()["runs"]] == [None, 2]


def test_a_manifest_has_the_runs_their_topics_and_a_checksum(collection):
    news = opened(collection)
    news.add([FLOOD], topic=collection.write("water.yaml", to_yaml(TOPIC)))
    news.add_topic("fire", keywords="fire")
    news.remove_topic("fire")
    news.mark(FLOOD["url"])
    news.export(packed := collection.folder / "out.csv.gz", manifest=True)
    news.export(collection.folder / "notes", format="markdown", manifest=True)
    for name in ("out.csv.gz", "notes"):
        manifest = json.loads((collection.folder / f"{name}.manifest.json").read_text())
        (file,) = manifest["files"]
        assert file["sha256"] == hashlib.sha256((collection.folder / file["path"]).read_bytes()).hexdigest()
        assert manifest["counts"] == {"records": 1, "by_status": {"kept": 1}}
    assert b"Flood" in gzip.decompress(packed.read_bytes())
    assert [run["command"] for run in manifest["runs"]] == ["import", "topic add", "topic remove"]
    assert len(manifest["topics"]) == 2
    assert [(mark["url"], mark["relevant"]) for mark in manifest["marks"]] == [(FLOOD["url"], True)]
    news.forget(FLOOD["url"])
    assert news.status()["runs"][-1]["counts"] == {"addresses": 1, "removed": 1}
    shown = manifest["topics"][manifest["runs"][0]["topics"][0]["digest"]]
    assert load_topic(collection.write("again.json", json.dumps(shown))) == TOPIC
    with pytest.raises(UserError, match="add --output FILE"):
        news.export(None, manifest=True)


def test_each_stored_topic_is_written_out_and_read_back(collection):
    news = opened(collection)
    news.add_topic("fire", keywords="fire")
    news.add_topic("wet", collection.write("water.yaml", to_yaml(TOPIC)))
    for form in ("--json", "--yaml"):
        file = collection.write("shown", collection.run("topic", "show", "wet", form, "--data", collection.data).out)
        assert load_topic(file) == replace(TOPIC, name="wet")
    assert provenance.topic_digest(load_topic(file)) == news.status()["runs"][-1]["topics"][1]["digest"]


def test_a_shown_topic_that_is_spoilt_is_refused(collection):
    shown = json.dumps(description(TOPIC))
    for text, cause in [(f"{shown}\n{shown}", "several topics"), (shown[:-9], "--yaml")]:
        with pytest.raises(UserError, match=cause):
            load_topic(collection.write("shown.json", text))
