import os

import pytest

from tests.support.command import Collection
from tests.support.postgres import Postgres
from tests.support.site import Site

# Results must not depend on whether this machine has LibreOffice.
os.environ["SMARTSPIDER_THESAURI"] = os.devnull
os.environ.pop("SMARTSPIDER_DATABASE", None)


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
