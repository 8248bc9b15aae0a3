"""Samples, the texts of pages that were turned down, and the sizes of a corpus."""

import csv
from datetime import UTC, datetime
from hashlib import sha256

import pyarrow.parquet
import pytest
from sqlalchemy import delete

import smartspider
from smartspider.store import schema
from tests.support.command import Collection
from tests.support.site import paragraphs
from tests.web.conftest import serving

TOPIC = " zeppelin" * 9
DATES = ["2024-04-03", "2024-04-03T01:15:00+07:00", "2024-04-03T10:15:00", None]
KEPT = [
    {"url": f"https://a.test/{n}", "text": "\n".join(paragraphs(n)) + TOPIC + " é" * n, "language": "en" if n else "id"}
    | {"published": DATES[n % 4]}
    for n in range(12)
]
COPY = KEPT[1] | {"url": "https://a.test/1/the-copy"}
HELD, MARKED, LOST = (
    {"url": f"https://b.test/{n}", "text": "\n".join(paragraphs(n)) + "\n<b>Bold</b> \x1b[31m"} for n in (20, 21, 22)
)


def filled(collection, records):
    collection.add(records, "--keywords", "zeppelin")
    api = smartspider.Collection(collection.data, collection.database)
    api.mark(MARKED["url"], False)
    with collection.open() as database, database.write() as connection:
        others = schema.urls.select().with_only_columns(schema.urls.c.id).where(schema.urls.c.url != HELD["url"])
        connection.execute(delete(schema.reserve).where(schema.reserve.c.url_id.in_(others)))
    return api


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    return Collection(tmp_path_factory.mktemp("audited"))


@pytest.fixture(scope="module", autouse=True)
def corpus(command):
    return filled(command, [*KEPT, COPY, HELD, MARKED, LOST])


def urls(records):
    return [record["url"] for record in records]


def test_a_sample_is_the_lowest_lots_of_its_seed(corpus):
    for seed in (0, 1, -7):
        expected = sorted(urls(KEPT), key=lambda url: sha256(f"{seed} {url}".encode()).digest())
        for size in (1, 5, 10**30):
            assert urls(corpus.articles(sample=size, seed=seed or None)) == expected[:size]


def test_a_server_that_got_the_pages_in_another_order_gives_the_same_audit(corpus, tmp_path, postgres):
    other = filled(Collection(tmp_path, postgres.new_database()), [LOST, MARKED, HELD, *reversed(KEPT), COPY])
    here, there = (
        [(page["url"], page["digest"]) for page in one.articles(all=True, sample=15, seed=3)] for one in (corpus, other)
    )
    assert here == there and len(here) == 15
    assert all(corpus.status()[key] == other.status()[key] for key in ("words", "lengths", "languages"))


def test_only_an_audit_has_the_texts_that_are_held(corpus, command):
    done = command.run("export", "--status", "off-topic", "--status", "duplicate", "--since", "1h")
    texts = {record["url"]: record["text"] for record in done.json_lines()}
    assert texts == {one["url"]: one["text"] for one in (HELD, MARKED, COPY)} | {LOST["url"]: None}
    assert "No text is held of 1 of the 4 pages" in done.err
    assert not list(corpus.articles(status="off-topic", since="2999-01-01"))
    assert [page["text"] for page in corpus.articles(all=True) if page["status"] == "off-topic"] == [None] * 3


def test_every_format_has_the_same_sample(corpus, tmp_path):
    options = {"status": ["kept", "duplicate"], "sample": 4, "seed": 2}
    expected = urls(corpus.articles(**options))
    for name in ("out.csv", "out.parquet"):
        corpus.export(tmp_path / name, **options)
    corpus.export(tmp_path / "out", format="markdown", **options)
    assert urls(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == expected
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet")["url"].to_pylist() == expected
    assert len(list((tmp_path / "out").iterdir())) == 4
    assert list(dict.fromkeys(urls(corpus.passages(**options)))) == expected


@pytest.mark.parametrize(
    ("options", "said"), [({"status": "rejected"}, "off-topic"), ({"sample": 0}, "from 1"), ({"seed": 0}, "--sample")]
)
def test_a_mistake_names_its_remedy(corpus, options, said):
    with pytest.raises(smartspider.UserError, match=said):
        corpus.articles(**options)


def test_why_shows_the_held_text_or_says_that_there_is_none(corpus, command):
    assert [corpus.why(one["url"])["held_text"] for one in (MARKED, COPY)] == [MARKED["text"], COPY["text"]]
    shown = command.run("why", HELD["url"]).out
    assert paragraphs(20)[0] in shown and "\x1b" not in shown
    assert "No text of this page is held" in command.run("why", LOST["url"]).out


def test_the_web_page_shows_a_held_text_only_to_the_owner(command):
    with serving(command.data) as web:
        assert "&lt;b&gt;Bold" in web.get("/collection/url", params={"url": HELD["url"]}).text
        assert "No text of this page" in web.get("/collection/url", params={"url": LOST["url"]}).text
        assert "en (11), id (1)." in web.get("/collection").text
    with serving(command.data, token="a-long-enough-secret-token") as web:
        page = web.get("/collection/url", params={"url": HELD["url"]})
        assert page.status_code == 200 and "Bold" not in page.text and "No text of this page" not in page.text


def test_status_and_records_agree_on_words(corpus, command):
    lengths = sorted(len(one["text"].split()) for one in KEPT)
    status = corpus.status()
    assert status["words"] == sum(lengths) == sum(record["words"] for record in corpus.articles())
    assert list(status["lengths"].values()) == [lengths[place] for place in (0, 2, 5, 8, 11)]
    assert status["languages"][1] == {"language": "id", "articles": 1, "words": len(KEPT[0]["text"].split())}
    assert "Articles by language: en (11), id (1)." in command.run("status").out
    assert corpus.why(KEPT[3]["url"])["digest"] == sha256(KEPT[3]["text"].encode()).hexdigest()


def test_parquet_has_timestamps_and_loses_no_date(corpus, tmp_path):
    corpus.export(tmp_path / "out.parquet")
    rows, records = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist(), list(corpus.articles())
    instants = [datetime(2024, 4, *rest, tzinfo=UTC) for rest in ((3,), (2, 18, 15), (3, 10, 15))]
    assert [row["published_utc"] for row in rows[:4]] == [*instants, None]
    assert [row["published"] for row in rows[:4]] == DATES
    assert (rows[0]["fetched_at"].isoformat(), rows[0]["words"]) == (records[0]["fetched_at"], records[0]["words"])
    again = smartspider.Collection(tmp_path / "again", "")
    again.add(tmp_path / "out.parquet")
    for name in ("published", "first_seen", "digest"):
        assert [record[name] for record in again.articles()] == [record[name] for record in records]
    assert not any(record["extra"] for record in again.articles())
