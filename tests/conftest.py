import os

import pytest

from tests.support.command import Collection
from tests.support.site import Site

# Results must not depend on whether this machine has LibreOffice.
os.environ["SMARTSPIDER_THESAURI"] = os.devnull


@pytest.fixture
def collection(tmp_path):
    return Collection(tmp_path)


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
