"""The model follows a crawl."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

import search_cli
import smartspider
from indexer import Searcher, following
from indexer.build import build_model
from indexer.following import Followed
from indexer.io.locks import ENCODING, FOLLOWING, holding
from indexer.meaning import resolve
from indexer.model.coverage import vector_coverage
from indexer.model.options import IndexOptions
from tests.support.orphans import kill_and_see_its_children_end
from tests.support.site import article, listing
from tests.support.views import write_views
from tests.support.waiting import until


def manifest(data):
    return json.loads((data / "model/manifest.json").read_text())


def followers():
    return [one for one in psutil.Process().children() if following.__name__ in one.cmdline()]


@pytest.fixture
def held_site(serve):
    """Its last page waits for `go_on`."""
    go_on = threading.Event()
    site = serve({"/": listing(["/a", "/b"]), "/a": article(1, links=["/c"]), "/b": article(2)})
    site.routes["/c"], site.go_on = lambda request: go_on.wait(90) and article(3), go_on
    yield site
    go_on.set()


def finds(news, word):
    with suppress(smartspider.UserError):
        return news.search(word, ranking="bm25").hits
    return []


def follow_through(monkeypatch, followed, steps, cpu_seconds=None):
    """Takes a step at each of the follower's rests, and returns their lengths."""
    rests, steps = [], iter(steps)
    clock = SimpleNamespace(sleep=lambda seconds: (rests.append(seconds), next(steps)()), process_time=float)
    if cpu_seconds:
        clock.process_time = iter(cpu_seconds).__next__
    monkeypatch.setattr(following, "time", clock)
    with pytest.raises(StopIteration):
        following.follow(followed)
    return rests


def test_python_searches_a_server_while_it_is_crawled(tmp_path, held_site, postgres, monkeypatch, capsys):
    monkeypatch.setenv("no_proxy", "*")
    news = smartspider.Collection(tmp_path / "data", postgres.new_database())
    with ThreadPoolExecutor() as pool:
        running = pool.submit(news.run, held_site.url, delay=0, idf="log", no_office_thesauri=True)
        try:
            until(lambda: running.done() or finds(news, "marker1"))
            assert not running.done() and news.is_followed() and len(followers()) == 1
            assert manifest(news.folder)["options"] == {"idf": "log", "office_thesauri": False}
        finally:
            held_site.go_on.set()
        assert running.result().articles == 3
    assert finds(news, "marker3") and manifest(news.folder)["vectorizer"]
    assert not news.is_followed() and not followers() and "cannot be searched" not in capsys.readouterr().err


def test_the_command_is_searched_meanwhile_and_leaves_no_process_when_killed(collection, held_site):
    news = smartspider.Collection(collection.data, "")
    with collection.start("run", held_site.url, "--delay", 0) as run:
        try:
            until(lambda: finds(news, "marker1"))
            assert kill_and_see_its_children_end(run)
        finally:
            run.kill()
    assert finds(news, "marker1") and not news.is_followed()


def test_vectors_follow_the_words_from_a_process_of_their_own(data, tiny_encoder):
    def counts():
        return tuple(map((vector_coverage(data / "model") or {}).get, ("indexed", "encoded")))

    lines, options = [], IndexOptions(meaning=True, meaning_model=resolve(tiny_encoder))
    (write_views(data, ["gaji guru"]) / "model").mkdir()
    with following.following(Followed(data, "", options, force=False), lines.append):
        with holding(data / "model" / ENCODING):  # as if encoding took long
            until(lambda: counts() == (1, 0))
            write_views(data, ["gaji guru", "harga beras"])
            until(lambda: counts() == (2, 0))
        until(lambda: counts() == (2, 2))
    assert not lines and not followers()


def test_a_search_asks_for_an_index_only_when_no_run_will_make_one(data, capsys):
    def complaint():
        assert search_cli.main(["gaji", "--data", str(data)]) == 0
        return capsys.readouterr().err

    build_model(write_views(data, ["gaji guru"]))
    write_views(data, ["gaji guru", "gaji buruh"])
    with holding(data / "model" / FOLLOWING):
        assert not complaint()
    assert "`smartspider index` brings it up to date" in complaint()


def test_it_builds_only_for_a_change_and_never_an_empty_model(data, monkeypatch):
    seen = []

    def look():
        seen.append((manifest(data)["changes"], (data / "model/manifest.json").stat().st_mtime_ns))

    build_model(write_views(data, ["gaji guru"]))
    steps = [look, look, lambda: write_views(data, []), look, lambda: write_views(data, ["harga beras"]), look, look]
    follow_through(monkeypatch, Followed(data, "", IndexOptions(), force=True), steps)
    assert [changes for changes, _ in seen] == [1, 1, 1, 3, 3] and len(set(seen)) == 2
    assert Searcher.open(data).search("beras").total == 1


def test_it_rests_in_proportion_to_what_updates_usually_cost(data, monkeypatch):
    costs = [30, 0.1, 0.1, 60, 5, 5]
    steps = [lambda: write_views(data, ["gaji guru"])] * len(costs)
    clock = [moment for cost in costs for moment in (0, cost)]
    rests = follow_through(monkeypatch, Followed(data, "", IndexOptions(), force=False), steps, clock)
    assert rests == [2, 2, 2, 2, 2, 10, 10]


def test_an_update_that_starts_afresh_keeps_the_synonyms_and_links(data, tmp_path):
    others = {"links": [(0, 1, "cuaca")], "synonyms": [["honor", "upah"]]}
    build_model(write_views(data, ["upah buruh", "hujan lebat"], **others))
    (tmp_path / "overrides").write_text("stop: lebat")
    assert build_model(data, IndexOptions(overrides=str(tmp_path / "overrides")), finish=False).vectorizer
    assert [Searcher.open(data).search(word).hits[0].url[-1] for word in ("honor", "cuaca")] == ["0", "1"]


def test_a_failure_or_a_death_is_one_line(data, monkeypatch):
    lines, followed = [], Followed(write_views(data, ["gaji guru"]), "", IndexOptions(synonyms=("absent.txt",)), False)
    with following.following(followed, lines.append):
        until(lambda: lines)
    with following.following(followed, lines.append):
        until(followers)[0].kill()
        until(lambda: len(lines) == 2)
    monkeypatch.setattr("sys.executable", str(data / "absent"))
    with following.following(followed, lines.append):
        assert len(lines) == 3
    assert len(lines) == 3 and all(line.startswith("New articles cannot be searched") for line in lines)
    assert "Cannot read absent.txt" in lines[0] and "died" in lines[1] and "\n" not in "".join(lines)
