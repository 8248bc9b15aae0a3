from collections import Counter

import pytest

from smartspider import Collection, UserError
from smartspider.collection.merging.choosing import Version, theirs_wins
from tests.released.stored import RECORDS, by_path, unpack
from tests.support import command
from tests.support.site import article, listing, paragraphs, redirect

LINKS = "SELECT a.key, b.key, relation, anchor FROM links, urls a, urls b WHERE a.id = source_id AND b.id = target_id"
EARLY, LATE = "2024-01-01T00:00:00+00:00", "2024-02-01T00:00:00+00:00"


def record(number, host="a.test", about="", **more):
    text = "\n".join(paragraphs(number)) + f" {about}" * 5
    return {"url": f"https://{host}/{number}", "title": f"Story {number} {about}", "text": text} | more


def every_url(news):
    return {page["url"]: page for page in news.articles(all=True)}


@command.on_both_databases
def test_a_crawl_comes_whole_and_merging_again_changes_nothing(collection, serve, tmp_path):
    (tmp_path / "other").mkdir()
    other = command.Collection(tmp_path / "other")
    pages = {"/1": article(1, ["/2"]), "/2": article(2), "/copy": article(2), "/old": redirect("/1", 301)}
    site = serve({"/": listing([*pages, "/missing", "https://elsewhere.invalid/"]), **pages})
    other.crawl(site)
    theirs, ours = Collection(other.data, ""), Collection(collection.data, collection.database)
    theirs.mark(site.url + "/1")
    ours.add([record(9)])
    assert ours.add(other.data).counts == +Counter(theirs.status()["sites"][0]["counts"])
    merged = every_url(ours)
    assert merged.pop("https://a.test/9") and merged == every_url(theirs)
    assert {page["status"] for page in merged.values()} >= {"kept", "duplicate", "redirected", "failed"}
    assert sorted(collection.rows(LINKS)) == sorted(other.rows(LINKS)) != []
    assert ours.marks() == theirs.marks() != []
    assert sorted(run["command"] for run in ours.status()["runs"]) == ["crawl", "import", "merge"]
    before = every_url(ours), ours.status(), collection.rows("SELECT changes FROM collection")
    assert set(ours.add(other.data / "crawl.sqlite").counts) == {"unchanged"}
    assert before == (every_url(ours), ours.status(), collection.rows("SELECT changes FROM collection"))
    with pytest.raises(UserError, match="into itself"):
        theirs.add(other.data)
    collection.crawl(site, "--refresh")
    assert ours.status()["runs"][-1]["counts"]["unchanged"] >= 3
    assert ours.index() == 3


def test_copies_marks_topics_and_forgotten_pages_between_the_two(tmp_path):
    ours, theirs = Collection(tmp_path / "ours", ""), Collection(tmp_path / "theirs", "")
    ours.add_topic("news", keywords="flood")
    theirs.add_topic("news", keywords="flood, fire")
    ours.add([record(n, about="flood") for n in (1, 2, 3)] + [record(4, about="fire")])
    theirs.add([record(1, "b.test", "flood"), *(record(n, about="flood") for n in (2, 3)), record(4, about="fire")])
    theirs.mark("https://a.test/2", relevant=False, topic="news")
    ours.forget("https://a.test/3")
    for _ in range(2):
        ours.add(theirs.folder)
        assert [topic["name"] for topic in ours.topics()] == ["news", "news-2"]
        assert {url: (page["status"], page["topics"]) for url, page in every_url(ours).items()} == {
            "https://a.test/1": ("kept", ["news", "news-2"]),
            "https://b.test/1": ("duplicate", ["news-2"]),
            "https://a.test/2": ("kept", ["news"]),
            "https://a.test/3": ("excluded", []),
            "https://a.test/4": ("kept", ["news-2"]),
        }
    assert [(mark["url"], mark["topic"]) for mark in ours.marks()] == [("https://a.test/2", "news-2")]


@command.on_both_databases
@pytest.mark.parametrize("order", [1, -1])
def test_a_topic_is_not_lost_to_a_copy_that_was_never_judged(collection, tmp_path, order):
    judged, mirror = Collection(tmp_path / "judged", ""), Collection(tmp_path / "mirror", "")
    judged.add(record(1, about="flood"), keywords="flood")
    fuller = record(1, "b.test", "flood")
    mirror.add(fuller | {"text": fuller["text"] + " More came to light later."})
    (ours := Collection(collection.data, collection.database)).add([judged.folder, mirror.folder][::order])
    assert [(page["url"], page["topics"]) for page in ours.articles()] == [(fuller["url"], ["flood"])]


def test_an_address_is_refused_without_being_repeated(tmp_path):
    with pytest.raises(UserError, match="`copy` a collection on a server") as refusal:
        Collection(tmp_path, "").add("postgresql://user:secret@db.test/news")
    assert "secret" not in str(refusal.value)


def test_rejected_pages_go_with_their_copies_and_an_interrupted_merge_leaves_nothing(tmp_path, monkeypatch):
    ours, theirs = Collection(tmp_path / "ours", ""), Collection(tmp_path / "theirs", "")
    theirs.add([record(1), record(2), record(3, "b.test")])
    theirs.mark("https://a.test/1", relevant=False)
    ours.add([record(1), record(1, "c.test"), record(3)])
    ours.mark("https://a.test/3", relevant=False)
    before = every_url(ours)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("smartspider.collection.merging.take_ties", interrupt)
        ours.add(theirs.folder)
    assert every_url(ours) == before
    ours.add(theirs.folder)
    assert [page["url"] for page in ours.articles()] == ["https://a.test/2"]


def test_a_released_collection_is_merged_and_not_changed(tmp_path):
    released = unpack(tmp_path).data
    before = {path: path.read_bytes() for path in released.iterdir() if path.is_file()}
    ours = Collection(tmp_path / "ours", "")
    ours.add(released)
    assert {path: path.read_bytes() for path in released.iterdir() if path.is_file()} == before
    merged = by_path(ours.articles(all=True))
    for name in ("status", "reason", "depth", "fetched_at", "text"):
        assert {path: merged[path][name] for path in RECORDS} == {path: page[name] for path, page in RECORDS.items()}
    crawl, *_, merge = ours.status()["runs"]
    assert (crawl["command"], crawl["options"], merge["command"]) == ("crawl", None, "merge")
    assert crawl["ending"] and crawl["merged_from"] == merge["options"]["collection"]
    assert ours.topics() == Collection(released, "").topics() != []


@pytest.mark.parametrize(
    ("ours", "theirs", "said", "wins"),
    [
        (("kept", None, EARLY), ("kept", None, LATE), {}, True),
        (("kept", None, LATE), ("kept", None, LATE), {}, False),
        (("kept", None, EARLY), ("gone", "missing", LATE), {}, True),
        (("kept", None, EARLY), ("gone", "missing", LATE), {None: True}, False),
        (("kept", None, EARLY), ("failed", "temporary", LATE), {}, False),
        (("kept", None, EARLY), ("off-topic", None, LATE), {}, False),
        (("kept", None, LATE), ("off-topic", None, EARLY), {None: False}, True),
        (("queued", None, None), ("failed", "missing", EARLY), {}, True),
        (("excluded", "forgotten", EARLY), ("kept", None, LATE), {None: True}, False),
    ],
)
def test_which_version_stands(ours, theirs, said, wins):
    assert theirs_wins(Version(*ours), Version(*theirs), said) == wins
