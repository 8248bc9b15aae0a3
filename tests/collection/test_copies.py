import random
from contextlib import nullcontext
from itertools import permutations

import pytest
from sqlalchemy import delete, event, select

from smartspider.base.article import Article
from smartspider.collection.copies import Copies
from smartspider.collection.recorder import Recorder
from smartspider.duplicates import make_detector
from smartspider.store import articles, schema
from smartspider.store.schema import fingerprints, urls
from smartspider.visits.scope import Target
from smartspider.visits.visit import Visit
from tests.support.command import on_both_databases

DETECTOR = make_detector("overlap")


def words(seed, count=150):
    rng = random.Random(seed)
    return "".join("".join(rng.choices("abdegiklmnorstu", k=6)) + " " for _ in range(count))


@pytest.fixture
def connection(collection):
    with collection.open() as database, database.write() as connection:
        yield connection


def add(connection, named):
    """Each article is on a site of its name. Returns all the copies, with the names that they point at."""
    visits = [Visit(Target(name, f"https://{name}/", name, name), article=article) for name, article in named]
    for visit in visits:
        visit.fingerprint = DETECTOR.fingerprint(visit.article)
    Recorder(DETECTOR).record(connection, visits)
    rows = {row.id: row for row in connection.execute(select(urls))}
    return {row.url: rows[row.duplicate_of].url for row in rows.values() if row.duplicate_of}


def orders(**texts):
    named = [(name, Article(name, text)) for name, text in texts.items()]
    return pytest.mark.parametrize("named", list(permutations(named)))


@orders(first=words(1), second=words(2), digest=words(1) + words(2), reprint=words(1, 140))
def test_a_digest_swallows_nothing(connection, named):
    assert add(connection, named) == {"reprint": "first"}


@orders(short=words(1, 110), longer=words(1, 150), whole=words(1, 200))
def test_cut_copies_point_at_the_fullest(connection, named):
    assert add(connection, named) == {"short": "whole", "longer": "whole"}


@on_both_databases
def test_likeness_is_not_handed_down_a_chain(connection):
    def version(n):
        return Article("Flood", "".join(words(part, 50) for part in range(n, n + 4)) + words(9, n))

    assert add(connection, [(name, version(n)) for n, name in enumerate("abc")]) == {"b": "c"}


def test_copies_are_found_among_thousands_that_share_boilerplate(connection, monkeypatch):
    boilerplate = words("about us", 300)

    def advert(n, lead=""):
        return Article(words(n, 2), lead + words(n, 20) + boilerplate)

    assert add(connection, [(f"page{n}", advert(n)) for n in range(2000)]) == {}
    keys = [*(new := DETECTOR.fingerprint(advert(2000))).keys, *new.spare_keys()]
    assert len(articles.holders(connection, keys)) <= len(keys)
    assert len(connection.execute(select(fingerprints)).all()) < 2000 * 25

    loaded, load = [], articles.load
    monkeypatch.setattr(articles, "load", lambda *arguments: loaded.append(arguments) or load(*arguments))
    chosen = (0, 7, 16, 1000, 1999)
    found = add(connection, [(f"copy{n}", advert(n, "Reposted: ")) for n in chosen])
    assert found == {f"page{n}": f"copy{n}" for n in chosen}
    assert len(loaded) <= 3 * len(chosen)


def test_one_shared_phrase_makes_no_candidate(connection, monkeypatch):
    # Under 24 words every run is a key.
    phrase, other = words("stock phrase", 7), words("another", 4)
    add(connection, [("first", Article("A", f"{phrase} {words(1, 10)} {other}"))])
    loaded, load = [], articles.load
    monkeypatch.setattr(articles, "load", lambda *arguments: loaded.append(arguments) or load(*arguments))
    add(connection, [("second", Article("B", f"{words(2, 14)} {phrase}"))])
    assert not loaded
    add(connection, [("third", Article("C", f"{other} {words(3, 10)} {phrase}"))])
    assert len(loaded) == 1


@on_both_databases
def test_a_batch_leaves_the_copies_and_keys_that_single_articles_do(connection, monkeypatch):
    rng = random.Random(1)
    texts = ["".join(words(phrase, 8) for phrase in rng.sample(range(20), 5)) + words(n, 15) for n in range(20, 110)]
    texts += [text + words(text, 3) for text in rng.sample(texts, 20)]
    named = [(f"page{rng.randrange(100)}", Article("Story", text)) for text in rng.sample(texts, len(texts))]

    def outcome():
        for table in (urls, schema.articles, fingerprints):
            connection.execute(delete(table))
        add(connection, named[:50])
        copies = add(connection, named[50:])
        names = dict(connection.execute(select(urls.c.id, urls.c.url)).all())
        return copies, {(key, names.get(holder)) for key, holder, _ in connection.execute(select(fingerprints))}

    copies, keys = outcome()
    assert copies and any(holder is None for _, holder in keys)  # some keys became boilerplate
    monkeypatch.setattr(Copies, "batch", lambda *_: nullcontext())
    assert outcome() == (copies, keys)


def test_a_batch_reads_and_writes_its_keys_once(connection):
    statements = []
    event.listen(connection, "before_cursor_execute", lambda _, __, statement, *___: statements.append(statement))
    add(connection, [(f"page{n}", Article("Story", words(n))) for n in range(50)])
    assert [statement.split()[0] for statement in statements if "fingerprints" in statement] == ["SELECT", "INSERT"]
