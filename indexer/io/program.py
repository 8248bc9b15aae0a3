"""What our programs share: --data, settings for the process, one-line errors and exit codes."""

import argparse
import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from indexer.errors import IndexerError
from indexer.io.location import default_data_folder
from indexer.io.postgres import VARIABLE, data_folder
from indexer.io.printing import printable


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=data_folder,
        default=str(default_data_folder()),
        metavar="DIR",
        help="the collection's folder (default: $SMARTSPIDER_DATA, else ./data)",
    )


def add_collection_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    parser.add_argument(
        "--database",
        metavar="URL",
        help=f"postgresql://user:password@host/name, in place of the folder's SQLite file (default: ${VARIABLE})",
    )


def run_program(
    parser: argparse.ArgumentParser,
    run: Callable[[argparse.Namespace], int],
    argv: Sequence[str] | None,
    parse: Callable[[argparse.ArgumentParser, list[str]], argparse.Namespace] = argparse.ArgumentParser.parse_args,
) -> int:
    add_collection_arguments(parser)
    args = parse(parser, list(sys.argv[1:] if argv is None else argv))
    tune_process()
    try:
        status = run(args)
        sys.stdout.flush()
    except IndexerError as error:
        print(f"smartspider: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has seen enough (| head). Python flushes again on exit, so give that somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def tune_process() -> None:
    """Call before NumPy is imported."""
    # Our matrices are small, and on a busy machine BLAS threads only spin for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # At Python's own pace, looking for cycles takes a tenth of the start-up and of a crawl.
    gc.set_threshold(20_000, 5, 5)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Around large imports: what they make is never garbage, so it is not searched for cycles, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
