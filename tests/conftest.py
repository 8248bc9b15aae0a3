import compileall
import gc
import os
import signal
import tempfile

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

MEMORY_FOLDER = "/dev/shm"


def _memory_can_hold_files():
    """A container's is often tiny, or may not hold programs."""
    if not os.access(MEMORY_FOLDER, os.W_OK):
        return False
    disk = os.statvfs(MEMORY_FOLDER)
    return disk.f_bavail * disk.f_frsize > 3 * 2**30 and not disk.f_flag & os.ST_NOEXEC


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        return
    # A shell's background job ignores Ctrl-C, and so would each command that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # On a disk, each fsync takes milliseconds, and deleting PostgreSQL's files takes seconds.
    if "TMPDIR" not in os.environ and _memory_can_hold_files():
        os.environ["TMPDIR"] = tempfile.tempdir = MEMORY_FOLDER
    # Where PYTHONDONTWRITEBYTECODE is set, each process that a test starts would compile the source anew.
    for folder in ("smartspider", "indexer", "tests/support"):
        compileall.compile_dir(config.rootpath / folder, quiet=2)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than the cores, as many tests wait: for a site's pace, a timeout or a page to come to rest."""
    from joblib import cpu_count  # which knows of a container's limit

    return None if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else min(cpu_count() + 2, 12)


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
