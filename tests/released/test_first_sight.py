"""A released collection and its model gain first sight."""

import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.io.views import awaits_upgrade
from smartspider import Collection, UserError
from tests.released.stored import RECORDS, by_path


def test_the_indexer_alone_reads_a_collection_that_is_not_upgraded(stored):
    build_model(stored.data)
    assert awaits_upgrade(stored.data)
    assert Searcher.open(stored.data).search("", since="2000-01-01").total == 4


def test_the_next_index_adds_first_sight(stored):
    news = Collection(stored.data)
    with pytest.raises(UserError, match="smartspider index"):
        news.search("honey", since="2000-01-01")
    assert "smartspider index" in news.search("honey topic:bees").notices[0]
    assert news.search("honey", sort="seen").hits
    news.index()
    assert not awaits_upgrade(stored.data)
    hits = news.search(since="2000-01-01").hits
    records = by_path(news.articles())
    assert len(hits) == 4 and all(hit.first_seen for hit in hits)
    assert all("2000" < record["first_seen"] <= RECORDS[path]["fetched_at"] for path, record in records.items())
