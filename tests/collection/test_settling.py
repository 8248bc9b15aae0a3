import random
from contextlib import closing

import pytest

from smartspider.collection.judging import Judging
from smartspider.store import Database, alerts, articles, examples, frontier, unsettled
from tests.collection.test_learning import KEYWORDS, Feed, InProcess, records
from tests.support.site import Site, article, listing

PASSING = [page | {"text": "An owl. " + page["text"]} for page in records("food", 3, 500)]
REST = records("silent", 5) + records("named", 40) + records("food", 90) + records("money", 90)
ON_TOPIC = {page["url"] for page in REST[:45]}


@pytest.fixture
def database(tmp_path):
    with Database.open(tmp_path / "data", create=True) as opened:
        yield opened


class Run(Feed):
    def __init__(self, database, pages=(), mark=-1, **topic):
        super().__init__(database, **topic)
        self.judging = Judging(self.rules, mark)
        for start in range(0, len(pages), 60):
            self.add(pages[start : start + 60])

    def finish(self):
        with self.database.write() as connection:
            self.judging.finish(connection)
            assert not unsettled.left_to(connection, -1, 0)
        return kept(self.database)


def kept(database):
    with database.read() as connection:
        rows = (frontier.row(connection, url_id) for url_id, _ in articles.with_status(connection, "kept"))
        return {row.url: row.reason for row in rows}


def test_any_order_gives_the_same_pages_for_the_same_reasons(tmp_path):
    pages, corpora = PASSING + REST, []
    for number, order in enumerate([pages, pages[::-1], random.Random(0).sample(pages, len(pages))]):
        with Database.open(tmp_path / str(number), create=True) as database:
            corpora.append(Run(database, order).finish())
    assert corpora[0] == corpora[1] == corpora[2] and corpora[0].keys() == ON_TOPIC


def test_what_an_earlier_run_kept_stays(database):
    Run(database, PASSING).finish()
    assert Run(database, PASSING + REST, mark=-2).finish().keys() == ON_TOPIC | {page["url"] for page in PASSING}


def test_the_next_run_settles_for_one_that_was_killed_and_a_mark_stands(database, tmp_path):
    Run(database, PASSING + REST)
    assert PASSING[0]["url"] in kept(database)
    InProcess(tmp_path).run("mark", PASSING[1]["url"], "--relevant")
    InProcess(tmp_path).run("mark", PASSING[0]["url"], "--irrelevant")
    final = Run(database, mark=-2).finish()
    assert PASSING[1]["url"] in final and PASSING[0]["url"] not in final


def test_a_new_topic_takes_nothing_from_a_run_that_was_killed(database):
    Run(database, PASSING)
    assert len(Run(database, mark=-2, keywords="ledger").finish()) == 3


def test_alerts_wait_for_the_last_verdict(database):
    def news():
        with database.write() as connection:
            (alert,), (_, now) = alerts.saved(connection), alerts.state(connection)
            ids = alerts.changed(connection, alert.matched_up_to, now)
            alerts.note_matches(connection, alert.name, [], [], now)
            return {row.url for row in frontier.rows(connection, ids).values()}

    with database.write() as connection:
        alerts.add(connection, "owls", "owl", [], "2000-01-01")
    run = Run(database, PASSING + REST)
    assert news() == {page["url"] for page in records("named", 40)}
    run.finish()
    assert news() == {page["url"] for page in records("silent", 5)}


def test_an_idle_run_fits_nothing(database, monkeypatch):
    Run(database, REST).finish()
    monkeypatch.delattr(Judging, "fit")
    assert Run(database, mark=-2).finish().keys() == ON_TOPIC


def test_the_bound_is_mentioned_once_it_is_passed(database, monkeypatch, capsys):
    monkeypatch.setattr("smartspider.collection.reserving.MOST_TEXTS", 15)
    Run(database, records("food", 15)).finish()
    assert "no room" not in capsys.readouterr().err
    Run(database, records("money", 20), mark=-2).finish()
    assert "no room for 20 off-topic pages" in capsys.readouterr().err


def test_pages_that_open_alike_give_one_example_in_either_order(tmp_path):
    plain = records("food", 1)[0] | {"text": " ".join(page["text"] for page in records("food", 10))}
    twins, samples = [plain, plain | {"url": "https://a.test/twin", "text": plain["text"] + " An owl."}], []
    for number, order in enumerate([twins, twins[::-1]]):
        with Database.open(tmp_path / str(number), create=True) as database:
            for page in order:
                Run(database, [page])
            with database.read() as connection:
                samples.append(examples.load(connection))
    assert samples[0] == samples[1] and len(samples[0]) == 1


def test_a_crawl_its_archive_and_topic_apply_agree(tmp_path):
    pages = {
        r["url"].removeprefix("https://a.test"): article(0, title="Notes", text=[r["text"]]) for r in PASSING + REST
    }
    pages["/a"] = pages["/named/0"]
    (tmp_path / "again").mkdir()
    crawled, imported, archive = InProcess(tmp_path), InProcess(tmp_path / "again"), tmp_path / "pages.warc.gz"
    with closing(Site({"/": listing(pages), **pages})) as site:
        done = crawled.crawl(site, "--keywords", KEYWORDS, "--warc", archive)
        imported.run("import", archive, "--keywords", KEYWORDS)
        assert set(crawled.pages(site, "kept")) == set(imported.pages(site, "kept"))
    assert "45 kept" in done.err and len(crawled.pages(status="kept")) == 45
    assert not crawled.run("topic", "apply", "--dry-run").out
