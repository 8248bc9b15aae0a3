"""What `python -m indexer` and `python search_cli.py` share: --data, one-line errors and exit codes."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from indexer.analysis.printing import printable
from indexer.analysis.threads import use_one_blas_thread
from indexer.errors import IndexerError
from indexer.location import default_data_folder


def run_program(
    parser: argparse.ArgumentParser, run: Callable[[argparse.Namespace], int], argv: Sequence[str] | None
) -> int:
    parser.add_argument(
        "--data",
        type=lambda text: Path(text).expanduser(),
        default=default_data_folder(),
        metavar="DIR",
        help="the collection's folder (default: $SMARTSPIDER_DATA, else ./data)",
    )
    args = parser.parse_args(argv)
    use_one_blas_thread()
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
