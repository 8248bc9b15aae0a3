"""Runs a build's analysis and encoding on a Dask cluster."""

import asyncio
import logging
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from indexer.analysis import ANALYSIS_VERSION
from indexer.build.parallel import CLUSTER, Cluster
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
        asyncio.run(_greet(address))
        client = Client(address, timeout=_WAIT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, KeyError) as error:
        raise IndexerError(
            f"No Dask scheduler answers at {address} ({str(error) or 'timed out'}). Check it, or leave out --cluster."
        ) from None
    with client:
        _check_workers(client, address)
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        executor = client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        before = CLUSTER.set(Cluster(executor, max(1, threads)))
        # A task carries its texts, and Dask would advise the user to send them some other way.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            yield
        except (CancelledError, KilledWorker, ConnectionError, TimeoutError) as error:
            raise IndexerError(f"The cluster at {address} failed ({error}). The saved model stays in use.") from None
        finally:
            CLUSTER.reset(before)


async def _greet(address: str) -> None:
    """Client would wait for ever on a port that is open but silent, such as the dashboard's."""
    from distributed.comm.core import connect
    from distributed.security import Security

    arguments = Security().get_connection_args("client")  # type: ignore[no-untyped-call]
    async with asyncio.timeout(_WAIT_SECONDS):
        connection = await connect(address, _WAIT_SECONDS, **arguments)  # type: ignore[no-untyped-call]
        await connection.close()


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError:
        raise IndexerError(
            f"The cluster at {address} has no workers. Start one with `dask worker {address}`."
        ) from None
    try:
        odd = [worker for worker, found in client.run(analysis_versions).items() if tuple(found) != analysis_versions()]
    except Exception:  # a worker that cannot unpickle our function answers with a plain Exception
        odd = [f"a worker of {address}"]
    if odd:
        raise IndexerError(f"Install the same releases of {', '.join(_PACKAGES)} on {odd[0]} as here.")
