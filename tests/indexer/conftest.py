import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.model.options import IndexOptions
from tests.support.views import write_views


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def indexed(data):
    """Indexes articles in `data` and opens the model."""

    def index(articles, **options):
        build_model(write_views(data, articles), IndexOptions(**options))
        return Searcher.open(data)

    return index
