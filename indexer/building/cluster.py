"""Runs a build's analysis on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from joblib import parallel_config

from indexer.analysis import ANALYSIS_VERSION
from indexer.building.parallel import WORTH_SPREADING
from indexer.errors import IndexerError

_WAIT_SECONDS = 10
_PACKAGES = ("smartspider-search", "PySastrawi", "PyStemmer")


def analysis_versions() -> tuple[object, ...]:
    return ANALYSIS_VERSION, *map(version, _PACKAGES)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """`address` is the scheduler's, such as tcp://10.0.0.5:8786."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise IndexerError('--cluster needs an extra; in the project\'s folder, run: pip install ".[dask]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_WAIT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, KeyError) as error:
        raise IndexerError(
            f"No Dask scheduler answers at {address} ({error}). Check it, or leave out --cluster."
        ) from None
    with client:
        _check_workers(client, address)
        usual = WORTH_SPREADING.set(0)
        try:
            with parallel_config(backend="dask", client=client):
                yield
        except (CancelledError, KilledWorker, ConnectionError, TimeoutError) as error:
            raise IndexerError(f"The cluster at {address} failed ({error}). The earlier model stays in use.") from None
        finally:
            WORTH_SPREADING.reset(usual)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError:
        raise IndexerError(
            f"The cluster at {address} has no workers. Start one with `dask worker {address}`."
        ) from None
    try:
        odd = [worker for worker, found in client.run(analysis_versions).items() if tuple(found) != analysis_versions()]
    except ImportError:
        odd = [f"a worker of {address}"]
    if odd:
        raise IndexerError(f"Install the same releases of {', '.join(_PACKAGES)} on {odd[0]} as here.")
