import compileall
import gc
import os

import pytest

from indexer.io.program import tune_process
from tests.support.command import Collection
from tests.support.encoder import build_tiny_encoder
from tests.support.postgres import Postgres
from tests.support.site import Site

# Results must not depend on whether this machine has LibreOffice.
os.environ["SMARTSPIDER_THESAURI"] = os.devnull
os.environ.pop("SMARTSPIDER_DATABASE", None)
tune_process()


def pytest_configure(config):
    """Where PYTHONDONTWRITEBYTECODE is set, each process that a test starts would compile the source anew."""
    if not hasattr(config, "workerinput"):
        for folder in ("smartspider", "indexer", "tests/support"):
            compileall.compile_dir(config.rootpath / folder, quiet=2)


def pytest_collection_finish():
    gc.freeze()  # what has been imported is never garbage


@pytest.fixture
def collection(tmp_path, request):
    """In SQLite, or in PostgreSQL too for a test that is marked `on_both_databases`."""
    on_server = getattr(request, "param", "sqlite") == "postgresql"
    return Collection(tmp_path, request.getfixturevalue("postgres").new_database() if on_server else "")


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session", autouse=True)
def _encoders_outside_the_users_cache(tmp_path_factory):
    os.environ["SMARTSPIDER_ENCODERS"] = str(tmp_path_factory.mktemp("encoders"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a model that knows the words in tests/support/encoder.py."""
    return build_tiny_encoder(tmp_path_factory.mktemp("tiny-encoder"))


@pytest.fixture
def serve():
    """Starts sites, as `serve(routes)`, and stops them after the test."""
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()
