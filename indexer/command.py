"""The index command: `python -m indexer` and `smartspider index`."""

import argparse
import sys
import time
from collections.abc import Sequence

from indexer.analysis.printing import printable
from indexer.location import MODEL_NAME
from indexer.options import IDF_FORMULAS, IndexOptions
from indexer.program import run_program


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--idf",
        choices=IDF_FORMULAS,
        help="the TF-IDF model's idf: smooth is scikit-learn's, log is ln(N/df), inverse is 1/df "
        "(default: as before, at first smooth)",
    )


def run(args: argparse.Namespace) -> int:
    from indexer.building import build_model

    started = time.perf_counter()
    manifest = build_model(args.data, IndexOptions(idf=args.idf), report=_report)
    if not manifest.documents:
        _report("The collection has no kept articles, so the model is empty. Crawl or import some, then index again.")
        return 0
    languages = ", ".join(f"{language or 'unknown'} {count:,}" for language, count in manifest.languages.items())
    _report(
        f"Indexed {manifest.documents:,} article{'s' * (manifest.documents != 1)} ({languages}) "
        f"in {time.perf_counter() - started:.1f} s. The model is in {args.data / MODEL_NAME}"
    )
    return 0


def _report(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m indexer", description="Build the search model of a collection.")
    add_arguments(parser)
    return run_program(parser, run, argv)
