"""A model that was built before fields could be searched gains them at the next index."""

from indexer import Searcher
from indexer.build import build_model, documents
from smartspider import Collection
from tests.support.vacancies import index_vacancies


def test_a_released_collection(stored):
    news = Collection(stored.data)
    assert [one.code for one in news.search("author:club salary:>5").notices] == ["older_model"] * 2
    news.index()
    assert {hit.fields["author"] for hit in news.search("author:club").hits} == {"The Club"}


def test_segments_without_fields_are_replaced_though_no_article_has_changed(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(documents, "packed_field_words", lambda columns: {})
        index_vacancies(tmp_path)
    assert not Searcher.open(tmp_path).search("tokobaru").hits
    build_model(tmp_path)
    assert Searcher.open(tmp_path).search("tokobaru").matches == 1
